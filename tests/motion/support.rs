use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use keyway::prelude::*;

pub(crate) use crate::seeded::seeded;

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

/// A pose, an animator that has been triggered on it, and the clock.
pub(crate) fn playing(
    timeline: KeyframeTimeline<Pose>,
) -> (Binding<Pose>, KeyframeAnimator<Pose>, ManualClock) {
    let clock = ManualClock::install();
    let pose = Store::new(Pose::default()).binding();
    let animator = KeyframeAnimator::new(&pose, timeline);
    animator.trigger();
    (pose, animator, clock)
}

/// From 0 to 10 in a second.
pub(crate) fn slide() -> KeyframeTimeline<Pose> {
    timeline(x().linear(10.0, ms(1000)))
}

/// Counts the calls of the callback that it subscribes.
pub(crate) struct Calls {
    count: Rc<Cell<u32>>,
    _subscription: Subscription,
}

impl Calls {
    pub(crate) fn of(subscribe: impl FnOnce(Box<dyn FnMut()>) -> Subscription) -> Self {
        let count = Rc::new(Cell::new(0));
        let counter = Rc::clone(&count);
        let _subscription = subscribe(Box::new(move || counter.update(|count| count + 1)));
        Self {
            count,
            _subscription,
        }
    }

    pub(crate) fn count(&self) -> u32 {
        self.count.get()
    }
}

/// The velocity of `value` over the next microsecond.
pub(crate) fn measure_velocity(clock: &ManualClock, value: impl Fn() -> f64) -> f64 {
    let before = value();
    clock.advance(Duration::from_micros(1));
    (value() - before) / 1e-6
}
