//! Batches, and the rounds in which observers run when the outermost one ends.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use super::{Observer, untracked};
use crate::place::At;

/// How many times observers may wake each other after one write before Keyway gives up and panics.
pub const MAX_ROUNDS: u32 = 1000;

/// The queue keeps this much room between writes, so that most allocate nothing.
const KEPT_CAPACITY: usize = 1024;

pub(super) struct Runtime {
    batches: Cell<u32>,
    /// The round that observers are running in, from 1, or else 0.
    round: Cell<u32>,
    /// Whether the queue has an observer.
    pending: Cell<bool>,
    /// How many getters of cached values are running.
    pub(super) deriving: Cell<u32>,
    step: Cell<u64>,
}

type Queue = Vec<Rc<Observer>>;
type Panic = Box<dyn Any + Send>;

thread_local! {
    pub(super) static RUNTIME: Runtime = const {
        Runtime {
            batches: Cell::new(0),
            round: Cell::new(0),
            pending: Cell::new(false),
            deriving: Cell::new(0),
            step: Cell::new(0),
        }
    };
    /// The observers of the next round, and a spare buffer for the round that runs.
    static QUEUES: (RefCell<Queue>, Cell<Queue>) = const { (RefCell::new(Vec::new()), Cell::new(Vec::new())) };
}

/// Makes the writes in `body` one change: each observer runs once, when the outermost batch ends.
///
/// A batch spans every store on its thread. Reads inside it see its writes. If `body` panics, what
/// it wrote stays and observers hear of it.
///
/// ```
/// use keyway_binding::prelude::*;
///
/// let (count, runs) = (Store::new(0).binding(), Store::new(0).binding());
/// let counter = runs.clone();
/// let _watching = count.on_change(move || counter.update(|runs| *runs += 1));
/// batch(|| {
///     count.set(1);
///     count.set(2);
/// });
/// assert_eq!(runs.get(), 1);
/// ```
#[inline(always)]
pub fn batch<Out>(body: impl FnOnce() -> Out) -> Out {
    RUNTIME.with(|runtime| runtime.batches.set(runtime.batches.get() + 1));
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    let is_due = RUNTIME.with(|runtime| {
        runtime.batches.set(runtime.batches.get() - 1);
        let is_outermost = runtime.batches.get() == 0 && runtime.round.get() == 0;
        runtime
            .step
            .set(runtime.step.get() + u64::from(is_outermost && !runtime.pending.get()));
        is_outermost && runtime.pending.get()
    });
    let late_panic = if is_due { flush() } else { None };
    match (result, late_panic) {
        (Ok(out), None) => out,
        (Err(panic), _) | (_, Some(panic)) => panic::resume_unwind(panic),
    }
}

/// A number that stays the same through one outermost write or batch and its observers' reactions.
pub fn current_step() -> u64 {
    RUNTIME.with(|runtime| runtime.step.get())
}

#[inline(always)]
pub(crate) fn round() -> u32 {
    RUNTIME.with(|runtime| runtime.round.get())
}

#[inline(always)]
#[track_caller]
pub(crate) fn check_may_write(at: At<'_>) {
    #[cold]
    #[track_caller]
    fn refuse(at: At<'_>) -> ! {
        panic!(
            "{at} was written inside a `derived` or a getter, which may only read; use an `effect`"
        )
    }

    if RUNTIME.with(|runtime| runtime.deriving.get()) > 0 {
        refuse(at);
    }
}

#[inline]
pub(super) fn enqueue(observer: &Rc<Observer>) {
    // While the thread ends, the queue may be gone. No one is left to tell then.
    if QUEUES
        .try_with(|queues| queues.0.borrow_mut().push(Rc::clone(observer)))
        .is_ok()
    {
        RUNTIME.with(|runtime| runtime.pending.set(true));
    }
}

/// Runs a new observer for the first time: now, or at the end of the batch that is open.
pub(crate) fn start(observer: &Rc<Observer>) {
    if RUNTIME.with(|runtime| runtime.round.get() > 0 && runtime.batches.get() == 0) {
        super::with_stack(|| untracked(|| observer.run_now()));
    } else {
        batch(|| observer.wake(super::Urgency::Dirty, u32::MAX, 0));
    }
}

/// Runs rounds until no observer is left, and gives the first panic among them.
#[inline(never)]
fn flush() -> Option<Panic> {
    let mut first_panic = None;
    let mut running = QUEUES.with(|queues| queues.1.take());
    untracked(|| {
        while RUNTIME.with(|runtime| runtime.pending.replace(false)) {
            let round = round() + 1;
            RUNTIME.with(|runtime| runtime.round.set(round));
            QUEUES.with(|queues| std::mem::swap(&mut running, &mut queues.0.borrow_mut()));
            if running.len() > 1 {
                running.sort_unstable_by_key(|observer| observer.order());
            }
            let mut observers = running.drain(..);
            let mut run_rest = AssertUnwindSafe(|| match round > MAX_ROUNDS {
                true => cut_off(observers.by_ref().collect()),
                false => observers
                    .by_ref()
                    .for_each(|observer| observer.run_if_due()),
            });
            while let Err(panic) = panic::catch_unwind(AssertUnwindSafe(&mut *run_rest)) {
                first_panic.get_or_insert(panic);
            }
        }
    });
    RUNTIME.with(|runtime| {
        runtime.round.set(0);
        runtime.step.set(runtime.step.get() + 1);
    });
    QUEUES.with(|queues| {
        running.shrink_to(KEPT_CAPACITY);
        queues.0.borrow_mut().shrink_to(KEPT_CAPACITY);
        queues.1.set(running);
    });
    first_panic
}

#[cold]
fn cut_off(observers: Queue) {
    const SHOWN: usize = 8;
    let mut paths = Vec::new();
    for observer in &observers {
        observer.stand_down();
        observer.each_watched(&mut |anchor, span| {
            if paths.len() < SHOWN && !paths.contains(&anchor.name(span)) {
                paths.push(anchor.name(span));
            }
        });
    }
    assert!(
        observers.is_empty(),
        "observers were still waking each other after {MAX_ROUNDS} rounds, and were cut off; \
         they watch {}. An observer must stop changing what it, or its partner, watches",
        paths.join(", ")
    );
}
