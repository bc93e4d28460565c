use std::cell::Cell;
use std::collections::HashSet;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

use smallbox::{SmallBox, smallbox};

use super::dependencies::{Dependencies, Dependency};
use super::memo::pass_doubt;
use super::runtime::Shelf;
use super::sensor::Wire;
use super::{Cause, Name, context, out_of_line, runtime, with_cause};
use crate::place::{Anchor, At, NodeKey, Ops, Position, Watch};

/// Something that depends on places: a callback, an effect, or a cached value.
///
/// A list has one for each row, so every byte counts.
pub(crate) struct Observer {
    // The halves of a 48-bit number that counts up from one observer to the next.
    serial_low: u32,
    serial_high: u16,
    pub(super) state: Cell<State>,
    /// Whether the last wake is still being acted on, so that another need not be passed along.
    pub(super) told: Cell<bool>,
    pub(super) dependencies: Dependencies,
    body: Body,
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
    Reaction {
        /// Whether the closure finds its dependencies anew on each run.
        tracks: bool,
        name: Cell<Option<Name>>,
        /// The depth of the outermost place that woke it.
        depth: Cell<u32>,
        cause: Shelf<Cause>,
        /// It is taken out while it runs, and when the observer ends.
        closure: Cell<Option<Closure>>,
    },
    /// The root of a memo's store. A memo is pulled, so it never runs by itself.
    Cache(Weak<Anchor>),
    /// Watches for one piece of a memo.
    Sensor(Wire),
}

/// Has room for a closure that holds one binding, with no allocation of its own.
type Closure = SmallBox<dyn FnMut(&Rc<Observer>), [usize; 2]>;

impl Observer {
    /// An observer that runs `react`. If it `tracks`, it depends on whatever that reads.
    #[inline]
    pub(crate) fn reacting(tracks: bool, mut react: impl FnMut() + 'static) -> Rc<Self> {
        Self::reacting_as(tracks, move |_| react())
    }

    /// As [`reacting`](Self::reacting), for a closure that needs its own observer.
    #[inline]
    pub(crate) fn reacting_as(tracks: bool, react: impl FnMut(&Rc<Self>) + 'static) -> Rc<Self> {
        Self::new(Body::Reaction {
            tracks,
            name: Cell::new(None),
            depth: Cell::new(u32::MAX),
            cause: Shelf::new(),
            closure: Cell::new(Some(smallbox!(react))),
        })
    }

    /// The observer of what the getter of the memo at `root` reads.
    pub(super) fn caching(root: &Rc<Anchor>) -> Rc<Self> {
        Self::new(Body::Cache(Rc::downgrade(root)))
    }

    pub(super) fn sensing(wire: Wire) -> Rc<Self> {
        Self::new(Body::Sensor(wire))
    }

    #[inline(always)]
    fn new(body: Body) -> Rc<Self> {
        thread_local!(static SERIAL: Cell<u64> = const { Cell::new(0) });
        let serial = SERIAL.with(|next| next.replace(next.get() + 1));
        Rc::new(Self {
            serial_low: serial as u32,
            serial_high: (serial >> 32) as u16,
            state: Cell::new(State::Clean),
            told: Cell::new(false),
            dependencies: Dependencies::default(),
            body,
        })
    }

    #[inline]
    pub(crate) fn serial(&self) -> u64 {
        u64::from(self.serial_high) << 32 | u64::from(self.serial_low)
    }

    /// Where a callback or an effect keeps its name.
    pub(crate) fn name(&self) -> Option<&Cell<Option<Name>>> {
        match &self.body {
            Body::Reaction { name, .. } => Some(name),
            Body::Cache(_) | Body::Sensor(_) => None,
        }
    }

    /// Whether the observer keeps the dependencies that it was given.
    #[inline(always)]
    fn is_callback(&self) -> bool {
        matches!(self.body, Body::Reaction { tracks: false, .. })
    }

    /// Reads both ends of the observer, only to bring it into the cache.
    #[inline(always)]
    pub(crate) fn touch(self: &Rc<Self>) {
        std::hint::black_box((Rc::strong_count(self), self.state.get()));
    }

    /// Outer places first, and then the older observer.
    #[inline]
    pub(super) fn order(&self) -> (u32, u64) {
        match &self.body {
            Body::Reaction { depth, .. } => (depth.get(), self.serial()),
            Body::Cache(_) | Body::Sensor(_) => (u32::MAX, self.serial()),
        }
    }

    /// Adds a dependency that the observer does not have yet.
    #[inline(always)]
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
            .truncate(count, |one| one.anchor.unsubscribe(one.key, self.serial()));
    }

    /// Marks the observer for a change to a place at `depth`. `level` counts the recursion.
    #[inline(always)]
    pub(crate) fn wake(self: &Rc<Self>, urgency: Urgency, depth: u32, level: u32) {
        let Some(is_news) = self.mark(urgency) else {
            return;
        };
        match &self.body {
            Body::Reaction {
                depth: least,
                cause,
                ..
            } => {
                least.set(depth.min(least.get()));
                if let Some(current) = context::current() {
                    cause.replace(Some(current));
                }
                if is_news {
                    runtime::enqueue(self);
                }
            }
            _ if !is_news => {}
            Body::Cache(root) => pass_doubt(root, depth, level),
            Body::Sensor(wire) => wire.sound(depth, level),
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
        while self.state.get() == State::Doubtful || self.is_callback() {
            // A getter may drop this observer, and with it the list.
            let cached = |one: &Dependency| one.anchor.is_cached().then(|| Rc::clone(&one.anchor));
            match self.dependencies.get(next, cached) {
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
            observer.guarded(
                #[inline(always)]
                || {
                    if observer.take_due() {
                        observer.run_now();
                    }
                },
            );
        }

        if let Body::Reaction { depth, cause, .. } = &self.body {
            depth.set(u32::MAX);
            match cause.is_set() {
                false => run(self),
                true => out_of_line(|| with_cause(cause.take(), || run(self))),
            }
        }
    }

    #[inline(always)]
    pub(super) fn run_now(self: &Rc<Self>) {
        /// Puts the closure back, unless the observer was ended while it ran.
        struct Running<'a>(
            &'a Observer,
            &'a Cell<Option<Closure>>,
            ManuallyDrop<Option<Closure>>,
        );

        impl Drop for Running<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                std::mem::forget(self.1.replace(self.2.take()));
                if self.0.is_disposed() {
                    out_of_line(|| self.1.take());
                }
            }
        }

        let Body::Reaction {
            tracks, closure, ..
        } = &self.body
        else {
            return;
        };
        crate::write::report_run(self);
        if let Some(react) = &mut *Running(self, closure, ManuallyDrop::new(closure.take())).2 {
            match tracks {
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
        if matches!(self.body, Body::Reaction { .. }) {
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
        if let Body::Reaction { cause, .. } = &self.body {
            cause.take();
        }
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
        self.is_callback() && self.dependencies.iter().any(is_gone)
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
                    if seen.insert(memo.serial()) {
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
        if let Body::Reaction { cause, closure, .. } = &self.body {
            cause.take();
            closure.take();
        }
    }
}
