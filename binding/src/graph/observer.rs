use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Cause, context, out_of_line, runtime, with_cause};
use crate::place::{Anchor, At, NodeKey, Ops, Position, Watch};

/// Something that depends on places: a callback, an effect, or a cached value.
pub(crate) struct Observer<B: ?Sized = dyn Body> {
    serial: u64,
    /// The depth of the outermost place that woke it.
    depth: Cell<u32>,
    /// While it runs: the dependencies before this were read in this run.
    pub(super) cursor: Cell<u32>,
    /// While it runs: whether it has an index of its dependencies.
    pub(super) has_positions: Cell<bool>,
    pub(super) state: Cell<State>,
    /// Whether the last wake is still being acted on, so that another need not be passed along.
    pub(super) told: Cell<bool>,
    /// Whether the body finds its dependencies anew on each run.
    tracks: bool,
    is_memo: bool,
    cause: Cell<Option<Rc<Cause>>>,
    pub(super) dependencies: RefCell<SmallVec<[Dependency; 1]>>,
    body: B,
}

#[derive(Clone)]
pub(super) struct Dependency {
    pub(super) anchor: Rc<Anchor>,
    pub(super) key: NodeKey,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Clean,
    /// A cached value that it depends on may have changed.
    Doubtful,
    Dirty,
    Disposed,
}

/// How sure a wake is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    Doubtful,
    Dirty,
    /// A cached value did change: a doubt becomes certain, and no one else is woken.
    Confirmed,
}

pub(crate) trait Body {
    /// Reacts to a change.
    fn run(&self, observer: &Rc<Observer>);
    /// Drops what the body holds, unless it is running.
    fn release(&self) {}
    /// Tells the observers of a cached value that it may have changed.
    fn pass_doubt(&self, _depth: u32, _level: u32) {}
}

/// The body of an observer that runs a closure.
struct Reaction<F>(RefCell<Option<F>>);

impl<F: FnMut()> Body for Reaction<F> {
    fn run(&self, observer: &Rc<Observer>) {
        /// Frees the closure of an observer that was dropped while it ran.
        struct Finish<'a>(&'a Observer);

        impl Drop for Finish<'_> {
            #[inline]
            fn drop(&mut self) {
                if self.0.state.get() == State::Disposed {
                    self.0.dispose();
                }
            }
        }

        let _finish = Finish(observer);
        if let Some(react) = &mut *self.0.borrow_mut() {
            if observer.tracks {
                observer.tracked(react)
            } else {
                react()
            }
        }
    }

    fn release(&self) {
        let react = self.0.try_borrow_mut().map(|mut react| react.take());
        drop(react);
    }
}

impl Observer {
    /// An observer that runs `react`. If it `tracks`, it depends on whatever that reads.
    #[inline]
    pub(crate) fn reacting(tracks: bool, react: impl FnMut() + 'static) -> Rc<Self> {
        Self::new(tracks, false, Reaction(RefCell::new(Some(react))))
    }

    #[inline]
    pub(super) fn new(tracks: bool, is_memo: bool, body: impl Body + 'static) -> Rc<Self> {
        thread_local!(static SERIAL: Cell<u64> = const { Cell::new(0) });
        Rc::new(Observer {
            serial: SERIAL.replace(SERIAL.get() + 1),
            depth: Cell::new(u32::MAX),
            cursor: Cell::new(0),
            has_positions: Cell::new(false),
            state: Cell::new(State::Clean),
            told: Cell::new(false),
            tracks,
            is_memo,
            cause: Cell::new(None),
            dependencies: RefCell::default(),
            body,
        })
    }

    #[inline]
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    /// Outer places first, and then the older observer.
    #[inline]
    pub(super) fn order(&self) -> (u32, u64) {
        (self.depth.get(), self.serial)
    }

    /// Adds a dependency that the observer does not have yet.
    pub(crate) fn depend_on(self: &Rc<Self>, at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
        at.subscribe(watch, ops, self);
        let key = NodeKey::new(at.position(), watch);
        self.dependencies.borrow_mut().push(Dependency {
            anchor: Rc::clone(at.anchor()),
            key,
        });
    }

    /// Marks the observer for a change to a place at `depth`. `level` counts the recursion.
    #[inline(always)]
    pub(crate) fn wake(self: &Rc<Self>, urgency: Urgency, depth: u32, level: u32) {
        let state = match (urgency, self.state.get()) {
            (Urgency::Confirmed, State::Doubtful) => return self.state.set(State::Dirty),
            (Urgency::Confirmed, _) | (_, State::Disposed) => return,
            (Urgency::Doubtful, state) => state.max(State::Doubtful),
            (Urgency::Dirty, _) => State::Dirty,
        };
        self.state.set(state);
        let is_news = !self.told.replace(true);
        if self.is_memo {
            if is_news {
                self.body.pass_doubt(depth, level);
            }
            return;
        }
        self.depth.set(depth.min(self.depth.get()));
        if let Some(cause) = context::current() {
            self.cause.set(Some(cause));
        }
        if is_news {
            runtime::enqueue(self);
        }
    }

    /// Settles a doubt, and says whether the observer must run.
    #[inline(always)]
    pub(super) fn take_due(&self) -> bool {
        self.told.set(false);
        // A body that does not track may not read its cached values, so they are all refreshed here.
        let mut next = 0;
        while self.state.get() == State::Doubtful || !self.tracks {
            let dependencies = self.dependencies.borrow();
            let Some(dependency) = dependencies.get(next) else {
                break;
            };
            next += 1;
            if dependency.anchor.memo().is_some() {
                // A getter may drop this observer, and with it the list.
                let anchor = Rc::clone(&dependency.anchor);
                drop(dependencies);
                anchor.refresh();
            }
        }
        let state = self.state.get();
        if state != State::Disposed {
            self.state.set(State::Clean);
        }
        state == State::Dirty
    }

    #[inline(always)]
    pub(super) fn run_if_due(self: &Rc<Self>) {
        self.depth.set(u32::MAX);
        let run = || {
            self.guarded(|| {
                if self.take_due() {
                    self.run_now();
                }
            });
        };
        match self.cause.take() {
            None => run(),
            cause => out_of_line(|| with_cause(cause, run)),
        }
    }

    #[inline(always)]
    pub(super) fn run_now(self: &Rc<Self>) {
        crate::write::report_run(self);
        self.body.run(self);
    }

    /// Runs `body`. If that panics, the observer runs again on the next wake of any kind.
    #[inline(always)]
    pub(super) fn guarded(&self, body: impl FnOnce()) {
        struct OnPanic<'a>(&'a Observer);

        impl Drop for OnPanic<'_> {
            fn drop(&mut self) {
                self.0.state.set(self.0.state.get().max(State::Dirty));
                self.0.rearm();
            }
        }

        let on_panic = OnPanic(self);
        body();
        std::mem::forget(on_panic);
    }

    /// Takes the observer out of the queue without running it.
    pub(super) fn stand_down(&self) {
        self.told.set(false);
        self.cause.take();
        self.rearm();
    }

    /// Has the stale values that this depends on pass along their next wake.
    fn rearm(&self) {
        for dependency in self.dependencies.borrow().iter() {
            if let Some(memo) = dependency
                .anchor
                .memo()
                .filter(|memo| memo.observer.told.replace(false))
            {
                super::with_stack(|| memo.observer.rearm());
            }
        }
    }

    /// Visits each place that the observer depends on. For a derived value, those that it reads.
    pub(crate) fn each_watched(&self, visit: &mut dyn FnMut(&Rc<Anchor>, Position)) {
        let (mut pending, mut seen) = (self.dependencies.borrow().to_vec(), HashSet::new());
        pending.reverse();
        while let Some(Dependency { anchor, key }) = pending.pop() {
            match anchor
                .memo()
                .filter(|memo| memo.owner.is_none())
                .map(|memo| &memo.observer)
            {
                Some(memo) if !memo.dependencies.borrow().is_empty() => {
                    if seen.insert(memo.serial) {
                        pending.extend(memo.dependencies.borrow().iter().rev().cloned());
                    }
                }
                _ => visit(&anchor, key.position()),
            }
        }
    }

    /// Ends the observer and frees what it holds.
    pub(crate) fn dispose(&self) {
        self.state.set(State::Disposed);
        for dependency in self.dependencies.take() {
            dependency.anchor.unsubscribe(dependency.key, self.serial);
        }
        self.cause.take();
        self.body.release();
    }
}
