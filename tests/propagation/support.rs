//! The state that the tests share, and a record of what observers heard.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use keyway::prelude::*;

pub(crate) use trips::*;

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

#[derive(Default)]
pub(crate) struct Heard {
    lines: Rc<RefCell<Vec<String>>>,
    scope: Scope,
}

impl Heard {
    /// Notes `name` each time `binding` changes.
    pub(crate) fn change<T: State>(&self, name: &'static str, binding: &impl Bindable<T>) {
        let lines = Rc::clone(&self.lines);
        self.scope.keep(
            binding
                .to_read_only()
                .on_change(move || lines.borrow_mut().push(name.into())),
        );
    }

    /// Notes each new value of `binding`.
    pub(crate) fn value<T: State + Debug>(&self, binding: &impl Bindable<T>) {
        let lines = Rc::clone(&self.lines);
        self.scope.keep(
            binding
                .to_read_only()
                .observe(move |value| lines.borrow_mut().push(format!("{value:?}"))),
        );
    }

    /// Notes what `read` gives on each run of an effect but the first.
    pub(crate) fn effect<T: Debug>(&self, read: impl Fn() -> T + 'static) {
        let (lines, mut is_first) = (Rc::clone(&self.lines), true);
        self.scope.effect(move || {
            let line = format!("{:?}", read());
            if !std::mem::take(&mut is_first) {
                lines.borrow_mut().push(line);
            }
        });
    }

    /// What was noted since the last call, in order.
    pub(crate) fn take(&self) -> String {
        self.lines.take().join(" ")
    }
}

/// The message that `body` panics with.
pub(crate) fn panic_of(body: impl FnOnce()) -> String {
    let panic = panic::catch_unwind(AssertUnwindSafe(body)).expect_err("it panics");
    panic
        .downcast_ref::<String>()
        .cloned()
        .unwrap_or_else(|| panic.downcast_ref::<&str>().unwrap().to_string())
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
