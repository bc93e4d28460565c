//! One frame of a thousand keyframe tracks.

use std::time::Duration;

use keyway::prelude::*;

use crate::meter::Meter;
use crate::report::{Report, Row, Target};
use crate::tally::Watcher;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 120);

fn frame(meter: &mut Meter) {
    let (clock, second) = (ManualClock::install(), Duration::from_secs(1));
    let values = Store::new(vec![0.0; 1000]).binding();
    let timeline = (0..1000).fold(KeyframeTimeline::new(values.get()), |timeline, index| {
        let track = KeyframeTrack::new(keypath!(Vec<f64>[index]));
        timeline.track(match index % 3 {
            0 => track.linear(1.0, second).linear(0.0, second),
            1 => track.cubic(1.0, second).cubic(0.0, second),
            _ => track.spring_for(1.0, Spring::bouncy(), second).spring_for(
                0.0,
                Spring::bouncy(),
                second,
            ),
        })
    });
    let animator = KeyframeAnimator::new(&values, timeline);
    let _observer = values.on_change(|| Watcher::Leaf.saw(0));
    animator.repeat();
    Watcher::Leaf.take();
    let frames = meter.repeat(|_| clock.advance(FRAME));
    assert_eq!(Watcher::Leaf.take().0, frames);
}

pub fn run(report: &mut Report) {
    let target = Target::AtMost(FRAME.as_nanos() as f64 * 0.05);
    report.row(&Row {
        allocations: Some(0.0),
        ..Row::beside(
            "X6 one frame of 1,000 keyframe tracks",
            target,
            &frame,
            &|_| (),
        )
    });
}
