//! Does things once Slint has handled an input event.
//!
//! A widget's property is locked while its edit reaches a model, and reading it then panics. So the
//! edit is written at once, and the app's observers wait for Slint's next *turn*: a round of its
//! `changed` handlers. Slint takes turns at the end of each input event, and before it draws.

mod bell;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use keyway_binding::extend::Postponed;
use slint::{Timer, TimerMode};

use bell::Bell;

#[derive(Default)]
struct Turns {
    /// Whether Slint is known to have a backend on this thread.
    is_enabled: Cell<bool>,
    number: Cell<u64>,
    bell: RefCell<Option<Bell>>,
    /// Wakes the event loop after an edit that came with no event.
    alarm: Timer,
    edits: Postponed,
    has_edits: Cell<bool>,
    tasks: RefCell<Vec<Box<dyn FnOnce()>>>,
}

thread_local!(static TURNS: Turns = Turns::default());

pub(crate) fn enable() {
    TURNS.with(|turns| turns.is_enabled.set(true));
}

/// Asks for a turn, and gives a number that changes with it, or `None` if this thread hears of none.
pub(crate) fn number() -> Option<u64> {
    TURNS.with(|turns| {
        turns.request();
        turns.is_enabled.get().then(|| turns.number.get())
    })
}

/// Runs `task` in the next turn, after the observers that wait for it.
pub(crate) fn next(task: impl FnOnce() + 'static) {
    TURNS.with(|turns| {
        if turns.is_enabled.get() {
            turns.tasks.borrow_mut().push(Box::new(task));
            turns.request();
        }
    });
}

/// Runs `task` once the `changed` handlers that are due now have all run.
pub(crate) fn after_next(task: impl FnOnce() + 'static) {
    next(|| next(task));
}

/// Runs `write` as one undo step, and leaves the app's observers for the next turn.
pub(crate) fn postponing(write: impl FnOnce()) {
    TURNS.with(|turns| {
        turns.expect_edits();
        turns.edits.begin_step();
        turns.edits.batch(write);
    });
}

/// Runs `body` and no observer, for Slint takes no notice while it is asking for a row.
pub(crate) fn quietly<Out>(body: impl FnOnce() -> Out) -> Out {
    TURNS.with(|turns| {
        if !turns.is_enabled.get() {
            return body();
        }
        turns.expect_edits();
        turns.edits.silent_batch(body)
    })
}

impl Turns {
    fn request(&self) {
        if self.is_enabled.get() && self.bell.borrow().is_none() {
            self.bell.replace(bell::pull(|| TURNS.with(Self::take)));
        }
    }

    fn expect_edits(&self) {
        self.request();
        if !self.has_edits.replace(true) {
            self.alarm
                .start(TimerMode::SingleShot, Duration::ZERO, || ());
        }
    }

    fn take(&self) {
        self.bell.take();
        self.number.update(|number| number + 1);
        let tasks = self.tasks.take();
        if self.has_edits.take() {
            self.alarm.stop();
            self.edits.finish();
        }
        tasks.into_iter().for_each(|task| task());
    }
}
