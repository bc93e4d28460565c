use std::f64::consts::TAU;
use std::time::Duration;

use keyway::prelude::*;
use proptest::prelude::*;

use crate::support::*;

#[track_caller]
fn assert_row(sample: impl Fn(Duration) -> f64, row: [f64; 5]) {
    for (time, expected) in [50, 100, 250, 500, 1000].into_iter().zip(row) {
        assert_near(sample(ms(time)), expected);
    }
}

#[test]
fn smooth_matches_swiftui() {
    let spring = Spring::smooth();
    assert_row(
        |t| spring.value(1.0, 0.0, t),
        [0.131311, 0.357740, 0.821026, 0.986399, 0.999953],
    );
    assert_row(
        |t| spring.value(1.0, 2.0, t),
        [0.184660, 0.414661, 0.842633, 0.988267, 0.999960],
    );
    assert_eq!(spring.settling_duration(), ms(800));
}

#[test]
fn bouncy_matches_swiftui() {
    let spring = Spring::bouncy();
    assert_row(
        |t| spring.value(1.0, 0.0, t),
        [0.145715, 0.423302, 0.984087, 1.014498, 1.000072],
    );
    assert_row(
        |t| spring.velocity(1.0, 0.0, t),
        [4.917049, 5.707558, 1.526265, -0.210951, 0.001159],
    );
    assert_near(spring.settling_duration().as_secs_f64(), 1.044713);
}

#[test]
fn an_overdamped_spring_matches_swiftui() {
    let spring = Spring::new(ms(1000), -0.5);
    assert_row(
        |t| spring.value(1.0, 0.0, t),
        [0.033576, 0.096998, 0.292983, 0.535728, 0.799926],
    );
    assert_eq!(spring.settling_duration(), ms(4200));
}

#[test]
fn constants_are_true_and_convert_both_ways() {
    let spring = Spring::new(ms(1000), -0.5);
    assert_near(spring.damping_ratio(), 2.0);
    assert_near(spring.stiffness(), TAU * TAU);
    assert_near(spring.damping(), 4.0 * TAU);

    let heavy = Spring::physical(3.0, 3.0 * spring.stiffness(), 3.0 * spring.damping());
    assert_eq!((heavy.mass(), heavy.duration()), (3.0, ms(1000)));
    assert_near(heavy.bounce(), -0.5);
    assert_near(Spring::snappy().bounce(), 0.15);
}

#[test]
fn a_bad_parameter_is_refused_by_name() {
    assert_eq!(
        Spring::try_new(ms(0), 0.0).unwrap_err().parameter(),
        "duration"
    );
    for bounce in [f64::NAN, f64::INFINITY, 1.0, -1.0, 7.0] {
        assert_eq!(
            Spring::try_new(ms(1), bounce).unwrap_err().parameter(),
            "bounce"
        );
    }
    for bad in [f64::NAN, f64::INFINITY, 0.0, -1.0] {
        let errors = [
            Spring::try_physical(bad, 1.0, 1.0).unwrap_err(),
            Spring::try_physical(1.0, bad, 1.0).unwrap_err(),
            Spring::try_physical(1.0, 1.0, bad).unwrap_err(),
            Spring::smooth()
                .settling_duration_for(1.0, 0.0, bad)
                .unwrap_err(),
        ];
        assert_eq!(
            errors.map(|error| error.parameter()),
            ["mass", "stiffness", "damping", "epsilon"]
        );
    }
}

#[test]
#[should_panic(expected = "invalid spring: `bounce` must be above -1 and below 1, but is NaN")]
fn the_plain_constructor_panics_with_the_cause() {
    Spring::new(ms(500), f64::NAN);
}

#[test]
fn extreme_springs_settle_and_stay_finite() {
    let nearly_one = 1.0 - f64::EPSILON;
    for duration in [Duration::from_nanos(1), ms(500), Duration::MAX] {
        for bounce in [-nearly_one, -1e-15, 0.0, 1e-15, nearly_one] {
            for target in [1.0, f64::MAX] {
                let spring = Spring::new(duration, bounce);
                let timeline = timeline(x().spring(target, spring).spring(-target, spring));
                assert!(timeline.duration() > Duration::ZERO);
                for progress in [0.0, 1e-9, 0.5, 1.0 - f64::EPSILON, 1.0] {
                    assert!(
                        timeline.value_at_progress(progress).x.is_finite(),
                        "{spring:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn passing_through_the_target_is_not_settling() {
    let settles =
        |target, velocity| Spring::smooth().settling_duration_for(target, velocity, 0.001);
    assert_eq!(settles(0.0, 0.0), Ok(ms(0)));
    assert_eq!(settles(0.0, 10.0), Ok(ms(800)));
    // This one is exactly on its target after 0.1 s, at speed.
    assert_eq!(settles(1.0, 2.0 * TAU + 10.0), Ok(ms(700)));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn velocity_is_the_slope(bounce in -0.9..0.9, start in -5.0..5.0, time in 1..2000u64) {
        let spring = Spring::new(ms(700), bounce);
        let (time, step) = (ms(time), Duration::from_micros(1));
        let rise = spring.value(2.0, start, time + step) - spring.value(2.0, start, time - step);
        assert_near(spring.velocity(2.0, start, time), rise / 2e-6);
    }

    #[test]
    fn settling_agrees_with_a_plain_scan(
        bounce in prop_oneof![Just(0.0), -0.6..0.0],
        target in prop_oneof![-2.0..2.0, -0.02..0.02],
        start in -40.0..40.0,
    ) {
        let spring = Spring::new(ms(600), bounce);
        let outside = |time: &u64| (spring.value(target, start, ms(*time)) - target).abs() >= 0.01;
        let scanned = (0..5000).rfind(outside).map_or(0, |time| (time / 100 + 1) * 100);
        prop_assert_eq!(spring.settling_duration_for(target, start, 0.01), Ok(ms(scanned)));
    }
}
