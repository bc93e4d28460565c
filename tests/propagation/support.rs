//! The state that the tests share.

use std::collections::HashMap;

use keyway::prelude::*;

pub(crate) use heard::Heard;
pub(crate) use logs::logs_of;
pub(crate) use panics::panic_of;
pub(crate) use trips::*;

#[path = "../common/heard.rs"]
mod heard;
#[path = "../common/logs.rs"]
mod logs;
#[path = "../common/panics.rs"]
mod panics;
#[path = "../common/trips.rs"]
mod trips;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct App {
    pub(crate) trip: Trip,
    pub(crate) trips: Vec<Trip>,
    pub(crate) route: Route,
    pub(crate) tags: HashMap<String, u32>,
    pub(crate) rating: f64,
}

/// An app with the trips 1 to Oslo, 2 to Bern and 3 to Rome.
pub(crate) fn app() -> Binding<App> {
    Store::new(App {
        trips: three_trips(),
        ..App::default()
    })
    .binding()
}

/// A closure that owns clones of the named values.
macro_rules! owning {
    ([$($name:ident),*] $closure:expr) => {{
        $(let $name = $name.clone();)*
        $closure
    }};
}
pub(crate) use owning;
