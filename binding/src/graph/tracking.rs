//! Records which places the running effect or getter reads.
//!
//! Most runs read what the last one did, in the same order. Those only move a cursor.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use foldhash::HashMap;

use super::Observer;
use super::observer::Dependency;
use crate::place::{Anchor, At, NodeKey, Ops, Watch};

/// Up to this many dependencies are searched one by one.
const FEW: usize = 8;

struct Run {
    observer: Rc<Observer>,
    /// The dependencies before this were read in this run.
    cursor: usize,
    /// Where each dependency is, once a run has left the usual order.
    #[allow(clippy::box_collection, reason = "keeps a run cheap to move")]
    positions: Option<Box<HashMap<Identity, usize>>>,
}

type Identity = (*const Anchor, NodeKey);

thread_local! {
    static TRACKING: Cell<bool> = const { Cell::new(false) };
    // Empty whenever no call is under way, so it needs no destructor.
    static RUN: ManuallyDrop<RefCell<Option<Run>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

#[inline(always)]
pub(crate) fn is_tracking() -> bool {
    TRACKING.get()
}

/// Runs `body` without making the effect or derived value around it depend on what it reads.
#[inline]
pub fn untracked<Out>(body: impl FnOnce() -> Out) -> Out {
    struct Restore(bool);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            TRACKING.set(self.0);
        }
    }

    let _restore = Restore(TRACKING.replace(false));
    body()
}

/// Makes the running effect or getter, if any, depend on `at`.
#[inline(always)]
pub(crate) fn track(at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
    #[inline(never)]
    fn record(at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
        RUN.with(|run| {
            if let Some(run) = &mut *run.borrow_mut() {
                run.read(at, watch, ops);
            }
        });
    }

    if is_tracking() {
        record(at, watch, ops);
    }
}

impl Dependency {
    #[inline]
    fn identity(&self) -> Identity {
        (Rc::as_ptr(&self.anchor), self.key)
    }
}

impl Run {
    #[inline]
    fn read(&mut self, at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
        let identity = (Rc::as_ptr(at.anchor()), NodeKey::new(at.span(), watch));
        let expected = self
            .observer
            .dependencies
            .borrow()
            .get(self.cursor)
            .map(Dependency::identity);
        if expected == Some(identity) {
            self.cursor += 1;
        } else {
            self.read_out_of_order(identity, at, watch, ops);
        }
    }

    #[inline(never)]
    fn read_out_of_order(
        &mut self,
        identity: Identity,
        at: At<'_>,
        watch: Watch,
        ops: Option<&'static Ops>,
    ) {
        if self.observer.state.get() == super::observer::State::Disposed {
            return;
        }
        let known = self.observer.dependencies.borrow();
        let count = known.len();
        let position = if count <= FEW {
            known.iter().position(|one| one.identity() == identity)
        } else {
            let index = || Box::new(known.iter().map(Dependency::identity).zip(0..).collect());
            self.positions
                .get_or_insert_with(index)
                .get(&identity)
                .copied()
        };
        drop(known);
        let position = position.unwrap_or_else(|| {
            self.observer.depend_on(at, watch, ops);
            count
        });
        if position >= self.cursor {
            let mut known = self.observer.dependencies.borrow_mut();
            known.swap(self.cursor, position);
            if let Some(positions) = &mut self.positions {
                positions
                    .extend([self.cursor, position].map(|index| (known[index].identity(), index)));
            }
            self.cursor += 1;
        }
    }

    /// Drops the dependencies that this run did not read.
    #[cold]
    fn prune(&self) {
        let mut known = self.observer.dependencies.borrow_mut();
        let unread: Vec<_> = known.drain(self.cursor..).collect();
        if known.len() * 4 < known.capacity() {
            known.shrink_to_fit();
        }
        drop(known);
        for dependency in unread {
            dependency
                .anchor
                .unsubscribe(dependency.key, self.observer.serial());
        }
    }
}

impl Observer {
    /// Runs `body`, and makes what it reads the observer's dependencies.
    #[inline]
    pub(crate) fn tracked<Out>(self: &Rc<Self>, body: impl FnOnce() -> Out) -> Out {
        struct Finish(Option<Run>, bool);

        impl Drop for Finish {
            #[inline]
            fn drop(&mut self) {
                TRACKING.set(self.1);
                if let Some(run) = RUN.with(|run| run.replace(self.0.take()))
                    && run.cursor < run.observer.dependencies.borrow().len()
                {
                    run.prune();
                }
            }
        }

        let run = Run {
            observer: Rc::clone(self),
            cursor: 0,
            positions: None,
        };
        let _finish = Finish(
            RUN.with(|outer| outer.replace(Some(run))),
            TRACKING.replace(true),
        );
        body()
    }
}
