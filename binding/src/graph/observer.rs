use std::cell::Cell;
use std::collections::HashSet;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

use smallbox::{SmallBox, smallbox};

use super::dependencies::{Dependencies, Dependency};
use super::memo::pass_doubt;
use super::runtime::Shelf;
use super::sensor::Trip;
use super::{Cause, context, out_of_line, runtime, with_cause};
use crate::place::{Anchor, At, NodeKey, Ops, Position, Watch};

/// Something that depends on places: a callback, an effect, or a cached value.
///
/// A list has one for each row, so every byte counts.
pub(crate) struct Observer {
    /// Counts up from one observer to the next. The lowest two bits are its [`Role`].
    serial: u64,
    /// The depth of the outermost place that woke it.
    depth: Cell<u32>,
    pub(super) state: Cell<State>,
    /// Whether the last wake is still being acted on, so that another need not be passed along.
    pub(super) told: Cell<bool>,
    pub(crate) name: Cell<Option<super::Name>>,
    cause: Shelf<Cause>,
    pub(super) dependencies: Dependencies,
    body: Cell<Body>,
}

#[derive(Clone, Copy)]
enum Role {
    /// Runs a closure, and keeps the dependencies that it was given. The others find their own.
    Callback,
    Effect,
    Cache,
    Sensor,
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
    /// It is taken out while it runs, and when the observer ends.
    Reaction(Reaction),
    Relay(Option<Relay>),
}

/// Where an observer that never runs by itself passes a wake on to.
#[derive(Clone)]
enum Relay {
    /// The root of a memo's store.
    Cache(Weak<Anchor>),
    /// One piece of a memo.
    Sensor(Trip),
}

impl Body {
    const NONE: Self = Self::Relay(None);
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
        let role = if tracks { Role::Effect } else { Role::Callback };
        Self::new(role, Body::Reaction(smallbox!(react)))
    }

    /// The observer of what the getter of the memo at `root` reads.
    pub(super) fn caching(root: &Rc<Anchor>) -> Rc<Self> {
        Self::new(
            Role::Cache,
            Body::Relay(Some(Relay::Cache(Rc::downgrade(root)))),
        )
    }

    pub(super) fn sensing(trip: Trip) -> Rc<Self> {
        Self::new(Role::Sensor, Body::Relay(Some(Relay::Sensor(trip))))
    }

    #[inline(always)]
    fn new(role: Role, body: Body) -> Rc<Self> {
        thread_local!(static COUNT: Cell<u64> = const { Cell::new(0) });
        Rc::new(Self {
            serial: COUNT.replace(COUNT.get() + 1) << 2 | role as u64,
            depth: Cell::new(u32::MAX),
            state: Cell::new(State::Clean),
            told: Cell::new(false),
            name: Cell::new(None),
            cause: Shelf::new(),
            dependencies: Dependencies::default(),
            body: Cell::new(body),
        })
    }

    #[inline]
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    #[inline(always)]
    fn is(&self, role: Role) -> bool {
        self.serial & 3 == role as u64
    }

    #[inline(always)]
    fn reacts(&self) -> bool {
        self.is(Role::Callback) || self.is(Role::Effect)
    }

    #[inline(always)]
    pub(super) fn is_cache(&self) -> bool {
        self.is(Role::Cache)
    }

    /// Lends `visit` the relay, if the observer has one. `visit` must not reach any observer.
    #[inline(always)]
    fn relay<Out>(&self, visit: impl FnOnce(&Relay) -> Option<Out>) -> Option<Out> {
        let body = ManuallyDrop::new(self.body.replace(Body::NONE));
        let out = match &*body {
            Body::Relay(Some(relay)) => visit(relay),
            _ => None,
        };
        std::mem::forget(self.body.replace(ManuallyDrop::into_inner(body)));
        out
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
    #[inline]
    pub(crate) fn depend_on(self: &Rc<Self>, at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
        at.subscribe(watch, ops, self);
        let key = NodeKey::new(at.position(), watch);
        self.dependencies.push(Dependency {
            anchor: Rc::clone(at.anchor()),
            key,
        });
    }

    /// Drops all but the first `count` dependencies.
    #[inline(always)]
    pub(super) fn keep_dependencies(&self, count: usize) {
        self.dependencies
            .truncate(count, |one| one.anchor.unsubscribe(one.key, self.serial));
    }

    /// Marks the observer for a change to a place at `depth`. `level` counts the recursion.
    #[inline(always)]
    pub(crate) fn wake(self: &Rc<Self>, urgency: Urgency, depth: u32, level: u32) {
        let Some(is_news) = self.mark(urgency) else {
            return;
        };
        if !self.reacts() {
            return if is_news {
                self.pass_on(depth, level)
            };
        }
        self.depth.set(depth.min(self.depth.get()));
        if let Some(cause) = context::current() {
            self.cause.replace(Some(cause));
        }
        if is_news {
            runtime::enqueue(self);
        }
    }

    #[inline(never)]
    fn pass_on(&self, depth: u32, level: u32) {
        if let Some(root) = self.cache() {
            pass_doubt(root, depth, level);
        } else if let Some(Relay::Sensor(trip)) = self.relay(|relay| Some(relay.clone())) {
            trip.sound(depth, level);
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
        while self.state.get() == State::Doubtful || self.is(Role::Callback) {
            // A getter may drop this observer, and with it the list.
            let cached = |one: &Dependency| one.anchor.is_cached().then(|| Rc::clone(&one.anchor));
            match self.dependencies.with(|all| all.get(next).map(cached)) {
                Some(anchor) => anchor.iter().for_each(Anchor::refresh),
                None => break,
            }
            next += 1;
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
        struct Running<'a>(&'a Observer, ManuallyDrop<Body>);

        impl Drop for Running<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                let body = std::mem::replace(&mut *self.1, Body::NONE);
                match self.0.is_disposed() {
                    true => out_of_line(|| drop(body)),
                    false => std::mem::forget(self.0.body.replace(body)),
                }
            }
        }

        crate::write::report_run(self);
        let mut running = Running(self, ManuallyDrop::new(self.body.replace(Body::NONE)));
        if let Body::Reaction(react) = &mut *running.1 {
            match self.is(Role::Effect) {
                true => self.tracked(|| react(self)),
                false => react(self),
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
        if self.reacts() {
            self.state.set(self.state.get().max(State::Doubtful));
        }
    }

    /// The root of the memo's store, if this is a memo's observer.
    #[inline]
    pub(crate) fn cache(&self) -> Option<Rc<Anchor>> {
        self.relay(|relay| match relay {
            Relay::Cache(root) => root.upgrade(),
            Relay::Sensor(_) => None,
        })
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
        for dependency in self.dependencies.iter() {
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
        let is_gone = |one: Dependency| one.key.is(Watch::Value) && !one.anchor.is_present();
        self.is(Role::Callback) && self.dependencies.iter().any(is_gone)
    }

    /// Visits each place that the observer depends on. For a derived value, those that it reads.
    pub(crate) fn each_watched(&self, visit: &mut dyn FnMut(&Rc<Anchor>, Position)) {
        let (mut pending, mut seen) = (Vec::from_iter(self.dependencies.iter()), HashSet::new());
        pending.reverse();
        while let Some(Dependency { anchor, key }) = pending.pop() {
            match anchor
                .memo()
                .filter(|memo| memo.owner.is_none())
                .map(|memo| &memo.observer)
            {
                Some(memo) if memo.dependencies.len() > 0 => {
                    if seen.insert(memo.serial) {
                        memo.dependencies
                            .with(|all| pending.extend(all.iter().rev().cloned()));
                    }
                }
                _ => visit(&anchor, key.position()),
            }
        }
    }

    /// Ends the observer and frees what it holds.
    #[inline]
    pub(crate) fn dispose(&self) {
        self.state.set(State::Disposed);
        self.keep_dependencies(0);
        self.cause.take();
        self.body.set(Body::NONE);
    }
}
