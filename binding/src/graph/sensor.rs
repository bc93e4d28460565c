//! Lets a cached value be mended piece by piece, each piece with dependencies of its own.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::{Observer, Urgency};
use crate::place::Anchor;

/// Makes one cached value stale when any of its sensors is woken, and notes which.
#[derive(Default)]
pub(crate) struct Alarm {
    cache: RefCell<Weak<Anchor>>,
    tripped: RefCell<Vec<u32>>,
}

impl Alarm {
    /// Says which cached value to make stale.
    pub(crate) fn connect(&self, cache: &Rc<Anchor>) {
        self.cache.replace(Rc::downgrade(cache));
    }

    /// The keys of the sensors that were woken since the last call.
    pub(crate) fn take_tripped(&self) -> Vec<u32> {
        self.tripped.take()
    }
}

/// Depends on all that it has watched. Once woken it is quiet until [`Sensor::take_due`].
pub(crate) struct Sensor(Rc<Observer>);

/// An alarm, and the key that it knows one sensor by.
pub(super) struct Wire(Rc<Alarm>, u32);

impl Wire {
    #[cold]
    pub(super) fn sound(&self, depth: u32, level: u32) {
        self.0.tripped.borrow_mut().push(self.1);
        let cache = self.0.cache.borrow().upgrade();
        if let Some(memo) = cache.as_deref().and_then(Anchor::memo) {
            memo.observer.wake(Urgency::Dirty, depth, level);
        }
    }
}

impl Sensor {
    pub(crate) fn new(alarm: &Rc<Alarm>, key: u32) -> Self {
        Self(Observer::sensing(Wire(Rc::clone(alarm), key)))
    }

    /// Runs `body`, and adds what it reads to the dependencies.
    pub(crate) fn watch<Out>(&self, body: impl FnOnce() -> Out) -> Out {
        self.0.tracked_after(self.0.dependencies.len(), body)
    }

    /// Whether a dependency has changed. If so, the sensor starts again with none.
    pub(crate) fn take_due(&self) -> bool {
        let is_due = self.0.take_due();
        if is_due {
            self.0.keep_dependencies(0);
        }
        is_due
    }
}

impl Drop for Sensor {
    fn drop(&mut self) {
        self.0.dispose();
    }
}
