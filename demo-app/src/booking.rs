//! The animation that plays when a trip is booked.

use std::time::Duration;

use keyway::prelude::*;

use crate::state::Lab;

/// One frame of the ticket. Each value is 0 before the trip is booked.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Pose {
    /// How far along its route the plane is.
    pub flight: f32,
    /// How high the plane is.
    pub altitude: f32,
    /// How large the stamp is.
    pub stamp: f32,
    /// How brightly the ticket shines.
    pub glow: f32,
}

impl Pose {
    /// Where the animation ends.
    pub const BOOKED: Self = Self {
        flight: 1.0,
        altitude: 0.0,
        stamp: 1.0,
        glow: 0.0,
    };
}

/// The four tracks, with the spring that the Motion page has set.
pub(crate) fn timeline(lab: &Binding<Lab>) -> KeyframeTimeline<Pose> {
    let ms = Duration::from_millis;
    let flight = KeyframeTrack::new(keypath!(Pose.flight)).cubic(1.0, ms(900));
    let altitude = KeyframeTrack::new(keypath!(Pose.altitude))
        .cubic(1.0, ms(400))
        .cubic(0.0, ms(500));
    let stamp = KeyframeTrack::new(keypath!(Pose.stamp))
        .linear(0.0, ms(750))
        .spring(1.0, spring(lab).unwrap_or(Spring::bouncy()))
        .move_to(1.0);
    let glow = KeyframeTrack::new(keypath!(Pose.glow))
        .linear(0.0, ms(750))
        .linear(1.0, ms(150))
        .linear(0.0, ms(600));
    KeyframeTimeline::new(Pose::default())
        .track(flight)
        .track(altitude)
        .track(stamp)
        .track(glow)
}

/// The inspector can put any number in the lab, and not all of them make a spring.
fn spring(lab: &Binding<Lab>) -> Option<Spring> {
    let pace = Duration::try_from_secs_f64(lab.pace().get()).ok()?;
    Spring::try_new(pace, lab.bounce().get()).ok()
}
