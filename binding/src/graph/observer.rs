use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::{Rc, Weak};

use smallbox::{SmallBox, smallbox};
use smallvec::SmallVec;

use super::memo::pass_doubt;
use super::runtime::Shelf;
use super::sensor::Trip;
use super::{Cause, context, out_of_line, runtime, with_cause};
use crate::place::{Anchor, At, NodeKey, Ops, Position, Watch};

/// Something that depends on places: a callback, an effect, or a cached value.
pub(crate) struct Observer {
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
    pub(crate) name: Cell<Option<super::Name>>,
    cause: Shelf<Cause>,
    pub(super) dependencies: RefCell<SmallVec<[Dependency; 1]>>,
    body: Body,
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
}

enum Body {
    /// A closure. It is taken out while it runs, and when the observer ends.
    Reaction(Cell<Option<Reaction>>),
    /// The root of a memo's store. A memo is pulled, so it never runs by itself.
    Cache(Weak<Anchor>),
    /// Watches for one piece of a memo.
    Sensor(Box<Trip>),
}

/// Has room for a closure that holds one binding, with no allocation of its own.
type Reaction = SmallBox<dyn FnMut(&Rc<Observer>), [usize; 2]>;

impl Observer {
    /// An observer that runs `react`. If it `tracks`, it depends on whatever that reads.
    #[inline]
    pub(crate) fn reacting(tracks: bool, mut react: impl FnMut() + 'static) -> Rc<Self> {
        Self::reacting_as(tracks, move |_| react())
    }

    /// As [`reacting`](Self::reacting), for a closure that needs its own observer.
    #[inline]
    pub(crate) fn reacting_as(tracks: bool, react: impl FnMut(&Rc<Self>) + 'static) -> Rc<Self> {
        Self::new(tracks, Body::Reaction(Cell::new(Some(smallbox!(react)))))
    }

    /// The observer of what the getter of the memo at `root` reads.
    pub(super) fn caching(root: &Rc<Anchor>) -> Rc<Self> {
        Self::new(true, Body::Cache(Rc::downgrade(root)))
    }

    pub(super) fn sensing(trip: Trip) -> Rc<Self> {
        Self::new(true, Body::Sensor(Box::new(trip)))
    }

    #[inline]
    fn new(tracks: bool, body: Body) -> Rc<Self> {
        thread_local!(static SERIAL: Cell<u64> = const { Cell::new(0) });
        Rc::new(Self {
            serial: SERIAL.replace(SERIAL.get() + 1),
            depth: Cell::new(u32::MAX),
            cursor: Cell::new(0),
            has_positions: Cell::new(false),
            state: Cell::new(State::Clean),
            told: Cell::new(false),
            tracks,
            name: Cell::new(None),
            cause: Shelf::new(),
            dependencies: RefCell::default(),
            body,
        })
    }

    #[inline]
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    /// Reads both ends of the observer, only to bring it into the cache.
    #[inline(always)]
    pub(crate) fn touch(self: &Rc<Self>) {
        std::hint::black_box((Rc::strong_count(self), self.state.get()));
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
        let Some(is_news) = self.mark(urgency) else {
            return;
        };
        match &self.body {
            Body::Reaction(_) => {}
            _ if !is_news => return,
            Body::Cache(root) => return pass_doubt(root, depth, level),
            Body::Sensor(trip) => return trip.sound(depth, level),
        }
        self.depth.set(depth.min(self.depth.get()));
        if let Some(cause) = context::current() {
            self.cause.replace(Some(cause));
        }
        if is_news {
            runtime::enqueue(self);
        }
    }

    /// Raises the state, and says whether that is news to pass on. An ended observer gives `None`.
    #[inline(always)]
    pub(super) fn mark(&self, urgency: Urgency) -> Option<bool> {
        self.state.set(match (urgency, self.state.get()) {
            (_, State::Disposed) => return None,
            (Urgency::Doubtful, state) => state.max(State::Doubtful),
            (Urgency::Dirty, _) => State::Dirty,
        });
        Some(!self.told.replace(true))
    }

    /// A cached value did change, so a doubt becomes certain. No one else is woken.
    #[inline(always)]
    pub(crate) fn confirm(&self) {
        if self.state.get() == State::Doubtful {
            self.state.set(State::Dirty);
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
        #[inline(always)]
        fn run(observer: &Rc<Observer>) {
            observer.depth.set(u32::MAX);
            observer.guarded(
                #[inline(always)]
                || {
                    if observer.take_due() {
                        observer.run_now();
                    }
                },
            );
        }

        match self.cause.is_set() {
            false => run(self),
            true => out_of_line(|| with_cause(self.cause.take(), || run(self))),
        }
    }

    #[inline(always)]
    pub(super) fn run_now(self: &Rc<Self>) {
        /// Puts the closure back, unless the observer was ended while it ran.
        struct Running<'a>(&'a Observer, &'a Cell<Option<Reaction>>, Option<Reaction>);

        impl Drop for Running<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                if self.0.state.get() != State::Disposed {
                    std::mem::forget(self.1.replace(self.2.take()));
                }
            }
        }

        let Body::Reaction(reaction) = &self.body else {
            return;
        };
        crate::write::report_run(self);
        if let Some(react) = &mut Running(self, reaction, reaction.take()).2 {
            if self.tracks {
                self.tracked(|| react(self))
            } else {
                react(self)
            }
        }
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

    /// Lets a cached value [`confirm`](Self::confirm) a change to a callback that was not woken.
    pub(super) fn suspect(&self) {
        if matches!(self.body, Body::Reaction(_)) {
            self.state.set(self.state.get().max(State::Doubtful));
        }
    }

    /// The root of the memo's store, if this is a memo's observer.
    #[inline]
    pub(crate) fn cache(&self) -> Option<Rc<Anchor>> {
        match &self.body {
            Body::Cache(root) => root.upgrade(),
            _ => None,
        }
    }

    /// Notes that a run was left out, since the observer's target has vanished.
    #[cold]
    pub(crate) fn miss(&self) {
        self.state.set(self.state.get().max(State::Dirty));
    }

    #[inline]
    pub(crate) fn is_disposed(&self) -> bool {
        self.state.get() == State::Disposed
    }

    /// Whether the observer has yet to hear of a change.
    pub(crate) fn is_owed(&self) -> bool {
        self.state.get() == State::Dirty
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

    /// Whether this is the callback of a value that has vanished, which stays silent.
    pub(crate) fn is_muted(&self) -> bool {
        let is_gone = |one: &Dependency| one.key.is(Watch::Value) && !one.anchor.is_present();
        !self.tracks && self.dependencies.borrow().iter().any(is_gone)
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
        if let Body::Reaction(reaction) = &self.body {
            reaction.take();
        }
    }
}
