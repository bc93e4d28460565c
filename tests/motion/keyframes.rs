use std::time::Duration;

use keyway::Velocity;
use keyway::prelude::*;

use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

#[track_caller]
fn assert_samples_within(tolerance: f64, track: KeyframeTrack<Pose, f64>, samples: &[(u64, f64)]) {
    let timeline = timeline(track);
    for (time, expected) in samples {
        assert_within(tolerance, timeline.value(ms(*time)).x, *expected);
    }
}

#[track_caller]
fn assert_samples(track: KeyframeTrack<Pose, f64>, samples: &[(u64, f64)]) {
    assert_samples_within(2e-6, track, samples);
}

/// The velocity just before and just after the first second.
#[track_caller]
fn assert_joint(track: KeyframeTrack<Pose, f64>, before: f64, after: f64) {
    let timeline = timeline(track);
    let velocity = |time| timeline.velocity(keypath!(Pose.x), time).unwrap().get();
    assert_near(velocity(SECOND), before);
    assert_near(velocity(SECOND + Duration::from_nanos(1)), after);
}

#[test]
fn linear_keyframes_match_swiftui() {
    assert_samples(
        x().linear(1.0, SECOND).linear(0.5, SECOND),
        &[(250, 0.25), (1250, 0.875), (3000, 0.5)],
    );
    assert_samples(
        x().linear_with(1.0, SECOND, Curve::ease_in()),
        &[
            (100, 0.017027),
            (250, 0.093465),
            (500, 0.315357),
            (750, 0.621861),
        ],
    );
}

#[test]
fn cubic_keyframes_match_swiftui() {
    let two = || x().cubic(1.0, SECOND).cubic(0.5, SECOND);
    assert_samples(
        two(),
        &[
            (100, 0.025750),
            (250, 0.144531),
            (500, 0.468750),
            (750, 0.808594),
        ],
    );
    assert_samples(
        two(),
        &[(1250, 0.957031), (1500, 0.781250), (1750, 0.589844)],
    );

    let uneven = || x().cubic(10.0, ms(100)).cubic(30.0, ms(300));
    assert_samples_within(1e-3, uneven(), &[(25, 1.211), (50, 4.062), (75, 7.383)]);
    assert_samples_within(
        1e-3,
        uneven(),
        &[(175, 16.289), (250, 22.812), (325, 27.930)],
    );
}

#[test]
fn a_cubic_uses_the_velocities_it_is_given() {
    assert_samples(
        x().cubic_with(1.0, SECOND, Some(2.0), Some(-1.0)),
        &[(100, 0.199), (250, 0.484375), (500, 0.875), (750, 1.078125)],
    );
}

#[test]
fn a_cubic_adopts_the_next_start_velocity() {
    assert_samples(
        x().cubic(1.0, SECOND)
            .cubic_with(0.0, SECOND, Some(3.0), None),
        &[
            (250, 0.015625),
            (500, 0.125),
            (750, 0.421875),
            (1250, 1.265625),
            (1500, 0.875),
        ],
    );
}

#[test]
fn a_cubic_ignores_the_previous_end_velocity() {
    assert_samples(
        x().cubic_with(1.0, SECOND, None, Some(-2.0))
            .cubic(0.0, SECOND),
        &[
            (250, 0.25),
            (500, 0.75),
            (750, 1.125),
            (1250, 0.84375),
            (1500, 0.5),
        ],
    );
}

#[test]
fn a_cubic_takes_the_velocity_of_another_kind_of_neighbour() {
    let spring = Spring::bouncy();
    assert_joint(x().linear(2.0, SECOND).cubic(0.0, SECOND), 2.0, 2.0);
    assert_joint(x().cubic(2.0, SECOND).linear(-1.0, SECOND), -3.0, -3.0);
    assert_joint(
        x().spring_for(1.0, spring, SECOND).cubic(0.0, SECOND),
        0.001159,
        0.001159,
    );
    assert_joint(x().cubic(2.0, SECOND).spring(0.0, spring), 0.0, 0.0);
    assert_joint(
        x().cubic(2.0, SECOND)
            .spring_with(0.0, spring, None, Some(4.0)),
        4.0,
        4.0,
    );
    assert_joint(
        x().linear(2.0, SECOND).move_to(5.0).cubic(0.0, SECOND),
        2.0,
        0.0,
    );
    assert_joint(
        x().cubic(2.0, SECOND).move_to(5.0).linear(0.0, SECOND),
        0.0,
        -5.0,
    );
}

#[test]
fn a_curve_hands_on_its_end_slope_unless_it_is_vertical() {
    let after = |curve| x().linear_with(1.0, SECOND, curve).cubic(0.0, SECOND);
    assert_joint(after(Curve::ease_in()), 1.0 / 0.58, 1.0 / 0.58);
    assert_joint(after(Curve::circular_in()), 0.0, 0.0);
}

#[test]
fn a_move_shows_just_after_its_instant_except_at_the_ends() {
    assert_samples(
        x().linear(1.0, SECOND).move_to(5.0).linear(0.0, SECOND),
        &[(1000, 1.0), (1250, 3.75), (1500, 2.5)],
    );
    assert_samples(x().linear(1.0, SECOND).move_to(5.0), &[(1000, 5.0)]);
    assert_samples(x().move_to(4.0).move_to(5.0), &[(0, 5.0)]);
}

#[test]
fn spring_keyframes_match_swiftui() {
    let two = || {
        x().spring_for(1.0, Spring::bouncy(), SECOND)
            .spring(0.0, Spring::smooth())
    };
    assert_samples(
        two(),
        &[(1000, 1.000072), (1250, 0.179000), (1500, 0.013603)],
    );
    assert_samples(
        two(),
        &[(1750, 0.000841), (2000, 0.000047), (9000, 0.000047)],
    );
    assert_samples(
        x().linear(1.0, SECOND)
            .spring_for(0.0, Spring::bouncy(), SECOND),
        &[(1250, 0.025578)],
    );
}

#[test]
fn a_spring_that_is_cut_off_hands_on_its_value() {
    let track = x()
        .spring_for(10.0, Spring::new(ms(400), 0.0), ms(200))
        .linear(0.0, ms(200));
    assert_samples_within(1e-3, track, &[(200, 8.210), (250, 6.158), (300, 4.105)]);
}

#[test]
fn a_spring_without_a_duration_lasts_until_it_settles() {
    let lasts = |target, spring| timeline(x().spring(target, spring)).duration();
    assert_eq!(lasts(1.0, Spring::smooth()), ms(1000));
    assert_eq!(lasts(0.01, Spring::smooth()), ms(600));
    assert_eq!(lasts(100.0, Spring::smooth()), ms(1400));
    assert_near(lasts(1.0, Spring::bouncy()).as_secs_f64(), 1.306476);
}

#[test]
fn a_keyframe_of_no_length_gives_its_target() {
    for jump in [
        x().linear(4.0, ms(0)),
        x().cubic(4.0, ms(0)),
        x().spring_for(4.0, Spring::bouncy(), ms(0)),
        x().move_to(4.0),
    ] {
        let samples = [(0, 4.0), (500, 6.0), (1000, 8.0)];
        assert_samples(jump.clone().linear(8.0, SECOND), &samples);
        assert_samples(jump.cubic(8.0, SECOND), &samples);
    }
}

#[test]
fn tracks_run_side_by_side_and_leave_the_rest() {
    let initial = Pose {
        scale: 1.0,
        label: "kept".into(),
        ..Pose::default()
    };
    let timeline = KeyframeTimeline::new(initial.clone())
        .track(x().linear(8.0, ms(2000)))
        .track(KeyframeTrack::new(keypath!(Pose.scale)).linear(2.0, ms(500)))
        .track(KeyframeTrack::new(keypath!(Pose.offset)));
    assert_eq!(timeline.duration(), ms(2000));
    assert_eq!(timeline.value(ms(0)), initial);
    assert_eq!(
        timeline.value(SECOND),
        Pose {
            x: 4.0,
            scale: 2.0,
            ..initial
        }
    );
    assert_eq!(
        [-1.0, f64::NAN, 0.25, 9.0].map(|at| timeline.value_at_progress(at).x),
        [0.0, 0.0, 2.0, 8.0]
    );
    assert_eq!(
        timeline.velocity(keypath!(Pose.scale), SECOND),
        Some(0.0.into())
    );
    assert_eq!(timeline.velocity(keypath!(Pose.offset), SECOND), None);
}

#[test]
fn of_two_tracks_on_one_place_the_later_wins() {
    let timeline = timeline(x().linear(8.0, ms(2000))).track(x().linear(-2.0, SECOND));
    assert_eq!(
        [500, 1500].map(|time| timeline.value(ms(time)).x),
        [-1.0, -2.0]
    );
    assert_eq!(
        timeline.velocity(keypath!(Pose.x), ms(500)),
        Some((-2.0).into())
    );
}

#[test]
fn a_bad_keyframe_is_refused_by_name() {
    let refused = |target, start_velocity, end_velocity| {
        let keyframe = Keyframe::Cubic {
            target,
            duration: SECOND,
            start_velocity,
            end_velocity,
        };
        x().try_then(keyframe).unwrap_err().parameter()
    };
    assert_eq!(refused(f64::NAN, None, None), "target");
    assert_eq!(
        refused(1.0, Some(f64::INFINITY.into()), None),
        "start_velocity"
    );
    assert_eq!(
        refused(1.0, None, Some(Velocity::new([1.0, 2.0]))),
        "end_velocity"
    );
}

#[test]
#[should_panic(expected = "invalid keyframe: `target` must be finite, but is inf")]
fn a_shorthand_panics_with_the_cause() {
    let _ = x().move_to(f64::INFINITY);
}

#[test]
fn a_track_that_starts_on_nan_starts_on_its_first_target() {
    let timeline = KeyframeTimeline::new(Pose {
        x: f64::NAN,
        ..Pose::default()
    })
    .track(x().cubic(2.0, SECOND).linear(4.0, SECOND));
    assert_eq!([0, 1500].map(|time| timeline.value(ms(time)).x), [2.0, 3.0]);
}
