//! The tracks of the booking animation, with a scrubber and the spring's controls.

use keyway::prelude::*;

use super::Window;
use crate::Session;
use crate::booking::{Pose, timeline};
use crate::state::Lab;
use crate::ui::Motion;

/// How many straight lines make a curve.
const SEGMENTS: u32 = 200;

/// The curve of one track.
#[derive(Clone, PartialEq, KeyPaths)]
pub(crate) struct Plot {
    #[keyway(id)]
    pub(crate) name: String,
    pub(crate) keyframes: &'static str,
    /// An SVG path in a square of 1000.
    pub(crate) commands: String,
}

pub(super) fn bind(window: &Window, session: &Session) {
    let (motion, lab) = (window.global::<Motion>(), session.app.planner.lab());
    motion.model(Motion::set_lab, &lab);
    motion.derive(Motion::set_plots, &lab, |lab| plots(&timeline(lab)));
    motion.derive(Motion::set_seconds, &lab, |lab| {
        timeline(lab).duration().as_secs_f32()
    });
    motion.derive(Motion::set_pose, &lab, |lab| {
        timeline(lab).value_at_progress(lab.playhead().get())
    });

    // The playhead is animated too. Dragging it is a write to its track, which stops the play.
    let player = KeyframeAnimator::new(&lab, KeyframeTimeline::new(Lab::default()));
    motion.on(Motion::on_play, &lab, move |lab| {
        let sweep = KeyframeTrack::new(keypath!(Lab.playhead))
            .move_to(0.0)
            .linear(1.0, timeline(lab).duration());
        player.set_timeline(KeyframeTimeline::new(lab.get()).track(sweep));
        player.trigger();
    });
}

fn plots(timeline: &KeyframeTimeline<Pose>) -> Vec<Plot> {
    let at = |step| timeline.value_at_progress(f64::from(step) / f64::from(SEGMENTS));
    let poses: Vec<_> = (0..=SEGMENTS).map(at).collect();
    vec![
        plot(keypath!(Pose.flight).into(), "cubic", &poses),
        plot(keypath!(Pose.altitude).into(), "cubic, cubic", &poses),
        plot(keypath!(Pose.stamp).into(), "hold, spring", &poses),
        plot(keypath!(Pose.glow).into(), "hold, linear, linear", &poses),
    ]
}

fn plot(track: KeyPath<Pose, f32>, keyframes: &'static str, poses: &[Pose]) -> Plot {
    let values = || poses.iter().map(|pose| track.get(pose));
    let top = values().fold(1.0, f32::max);
    let point = |(value, step): (f32, u32)| {
        format!(
            "{} {:.0}",
            step * 1000 / SEGMENTS,
            1000.0 * (1.0 - value / top)
        )
    };
    let points: Vec<_> = values().zip(0..).map(point).collect();
    Plot {
        name: track.to_string(),
        keyframes,
        commands: format!("M {}", points.join(" L ")),
    }
}
