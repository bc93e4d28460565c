//! All that the planner's windows share, as plain data.

mod sample;
mod settings;
mod trip;

use keyway::prelude::*;

pub use settings::{Accent, Currency, Settings, TextSize};
pub use trip::{Stop, Trip};

/// The root of the state.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Planner {
    /// The trips, in the user's own order.
    pub trips: Vec<Trip>,
    /// What the Settings page edits.
    pub settings: Settings,
    /// What the Motion page edits.
    pub lab: Lab,
    /// How far the check of the fares is, from 0 to 1, while it runs.
    pub progress: Option<f32>,
}

/// The spring of the booking animation, and the moment of it that the Motion page shows.
#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub struct Lab {
    /// From 0 to 1.
    pub playhead: f64,
    /// In seconds.
    pub pace: f64,
    /// How far the spring overshoots.
    pub bounce: f64,
}

impl Default for Lab {
    fn default() -> Self {
        Self {
            playhead: 0.25,
            pace: 0.4,
            bounce: 0.5,
        }
    }
}
