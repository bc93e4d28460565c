use keyway::prelude::*;
use proptest::prelude::*;

use crate::support::*;

fn named() -> [Curve; 7] {
    [
        Curve::linear(),
        Curve::ease_in(),
        Curve::ease_out(),
        Curve::ease_in_out(),
        Curve::circular_in(),
        Curve::circular_out(),
        Curve::circular_in_out(),
    ]
}

#[test]
fn ease_out_mirrors_ease_in() {
    for (at, expected) in [
        (0.1, 0.017027),
        (0.25, 0.093465),
        (0.5, 0.315357),
        (0.75, 0.621861),
    ] {
        assert_near(Curve::ease_in().value(at), expected);
        assert_near(Curve::ease_out().value(1.0 - at), 1.0 - expected);
    }
    assert_near(Curve::ease_in_out().value(0.5), 0.5);
    assert_eq!(Curve::ease_in_out(), Curve::bezier(0.42, 0.0, 0.58, 1.0));
}

#[test]
fn circular_curves_lie_on_circles() {
    assert_near(Curve::circular_in().value(0.6), 0.2);
    assert_near(Curve::circular_out().value(0.4), 0.8);
    assert_near(Curve::circular_in_out().value(0.3), 0.1);
    assert_near(Curve::circular_in_out().value(0.7), 0.9);
}

#[test]
fn input_is_clamped() {
    for curve in named() {
        let values = [-1.0, f64::NAN, 0.0, 1.0, f64::INFINITY].map(|at| curve.value(at));
        assert_eq!(values, [0.0, 0.0, 0.0, 1.0, 1.0], "{curve:?}");
    }
}

#[test]
fn velocity_is_the_slope() {
    for curve in named() {
        for at in [0.1, 0.3, 0.8] {
            let slope = (curve.value(at + 1e-6) - curve.value(at - 1e-6)) / 2e-6;
            assert_near(curve.velocity(at), slope);
        }
    }
}

#[test]
fn an_end_slope_is_the_true_limit() {
    assert_near(Curve::ease_in().velocity(0.0), 0.0);
    assert_near(Curve::ease_in().velocity(1.0), 1.0 / 0.58);
    assert_near(Curve::ease_out().velocity(0.0), 1.0 / 0.58);
    assert_near(Curve::bezier(0.0, 0.0, 0.0, 0.0).velocity(0.0), 1.0);
    assert_near(Curve::bezier(1.0, 1.0, 1.0, 1.0).velocity(1.0), 1.0);
    assert_eq!(
        Curve::bezier(1.0, 0.0, 1.0, 1.0).velocity(1.0),
        f64::INFINITY
    );
}

#[test]
fn a_bad_control_point_is_refused_by_name() {
    let refused = |x1, y1, x2, y2| Curve::try_bezier(x1, y1, x2, y2).unwrap_err().parameter();
    assert_eq!(refused(-0.1, 0.0, 1.0, 1.0), "x1");
    assert_eq!(refused(0.0, f64::NAN, 1.0, 1.0), "y1");
    assert_eq!(refused(0.0, 0.0, f64::NAN, 1.0), "x2");
    assert_eq!(refused(0.0, 0.0, 1.0, f64::INFINITY), "y2");
    assert!(Curve::bezier(0.3, 1.6, 0.6, 1.0).value(0.5) > 1.0);
}

#[test]
#[should_panic(expected = "invalid curve: `x2` must be from 0 to 1, but is 1.5")]
fn the_plain_constructor_panics_with_the_cause() {
    Curve::bezier(0.0, 0.0, 1.5, 1.0);
}

fn unit() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_bezier_in_the_unit_square_rises_between_its_ends(
        (x1, y1, x2, y2) in (unit(), unit(), unit(), unit()),
    ) {
        let rise = x().move_to(0.1).linear_with(0.7, ms(100), Curve::bezier(x1, y1, x2, y2));
        let timeline = timeline(rise);
        let mut previous = 0.1;
        for time in 0..=100 {
            let value = timeline.value(ms(time)).x;
            prop_assert!((0.1..=0.7).contains(&value) && value >= previous, "{value} at {time}");
            previous = value;
        }
    }
}
