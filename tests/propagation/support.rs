//! The state that the tests share, and a record of what was logged.

use std::cell::RefCell;
use std::collections::HashMap;

use keyway::prelude::*;

pub(crate) use heard::Heard;
pub(crate) use panics::panic_of;
pub(crate) use trips::*;

#[path = "../common/heard.rs"]
mod heard;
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

/// The warnings that `body` logs on this thread.
pub(crate) fn logs_of(body: impl FnOnce()) -> Vec<String> {
    thread_local!(static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

    struct Logger;

    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, record: &log::Record<'_>) {
            LINES.with_borrow_mut(|lines| lines.push(record.args().to_string()));
        }

        fn flush(&self) {}
    }

    static INSTALL: std::sync::Once = std::sync::Once::new();
    INSTALL.call_once(|| {
        log::set_logger(&Logger).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
    });
    LINES.take();
    body();
    LINES.take()
}

/// A closure that owns clones of the named values.
macro_rules! owning {
    ([$($name:ident),*] $closure:expr) => {{
        $(let $name = $name.clone();)*
        $closure
    }};
}
pub(crate) use owning;
