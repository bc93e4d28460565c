//! The trips that several suites test with.

use keyway::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Trip {
    #[keyway(id)]
    pub(crate) id: u64,
    pub(crate) city: String,
    pub(crate) nights: u32,
    pub(crate) stops: Vec<String>,
    pub(crate) note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) enum Route {
    #[default]
    Home,
    Editor(Trip),
    Map {
        x: u32,
        y: u32,
    },
}

pub(crate) fn trip(id: u64, city: &str) -> Trip {
    Trip {
        id,
        city: city.into(),
        ..Trip::default()
    }
}

/// The trips 1 to Oslo, 2 to Bern and 3 to Rome.
pub(crate) fn three_trips() -> Vec<Trip> {
    vec![trip(1, "Oslo"), trip(2, "Bern"), trip(3, "Rome")]
}
