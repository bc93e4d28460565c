use std::time::Duration;

use keyway::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Pose {
    pub(crate) x: f64,
    pub(crate) scale: f32,
    pub(crate) offset: (f64, f64),
    pub(crate) label: String,
}

pub(crate) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub(crate) fn x() -> KeyframeTrack<Pose, f64> {
    KeyframeTrack::new(keypath!(Pose.x))
}

pub(crate) fn timeline<Value: Animatable>(
    track: KeyframeTrack<Pose, Value>,
) -> KeyframeTimeline<Pose> {
    KeyframeTimeline::new(Pose::default()).track(track)
}

#[track_caller]
pub(crate) fn assert_within(tolerance: f64, found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64) {
    assert_within(2e-6, found, expected);
}

pub(crate) fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}
