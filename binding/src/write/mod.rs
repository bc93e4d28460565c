//! The way of a write: check that it may happen, make it in place, mark who must hear of it.

mod announce;
mod diff;
mod entry;
mod listen;
mod through;

use std::any::Any;
use std::rc::Rc;

use keyway_lens::PathError;
use keyway_lens::shape::ValueOps;
use keyway_lens::step::AnyEdit;

pub(crate) use announce::{announce, wake, wake_kind};
use announce::{announce_simple, each_twin};
pub(crate) use diff::{follow, follow_inside, freeze, republish};
pub(crate) use entry::edit_entry;
pub use listen::{Change, Event, Listener, Told};
pub(crate) use listen::{Writer, add_listener, has_listeners, report, report_run};

use crate::graph::{self, batch, out_of_line};
use crate::panics::FirstPanic;
use crate::place::{At, Link, Locked, View, Watch};
use crate::state::{self, State, typed, typed_mut};

/// The target had vanished, so nothing was written.
pub(crate) struct Dropped;

impl From<PathError> for Dropped {
    fn from(_: PathError) -> Self {
        Self
    }
}

/// Whether a write to `at`, a place in a plain root, is allowed and concerns no one.
#[inline(always)]
pub(crate) fn is_quiet(at: At<'_>) -> bool {
    !at.anchor_has_nodes() && is_unheeded(at)
}

/// Whether a write to `at` is allowed, and concerns only the observers at and above it.
#[inline(always)]
fn is_simple(at: At<'_>) -> bool {
    let (anchor, store) = (at.anchor(), at.anchor().store());
    !(anchor.is_cached() || anchor.gone.get() || store.is_aliased() || store.lagging.any())
        && is_unheeded(at)
        && !at.has_nodes_beneath()
}

/// Whether nothing is under way in the store of `at`, and no listener minds it.
#[inline(always)]
fn is_unheeded(at: At<'_>) -> bool {
    let store = at.anchor().store();
    at.is_unshared()
        && store.listeners.borrow().is_empty()
        && store.editing.borrow().is_empty()
        && !graph::is_deriving()
}

/// Replaces the value at `at`, which [`is_quiet`].
#[inline(always)]
pub(crate) fn set_quietly<T: State>(at: At<'_>, mut value: T) {
    if let Some(place) = at.lock().get_mut() {
        std::mem::swap(typed_mut(place), &mut value);
    }
}

/// Replaces the value at `at`.
#[inline(always)]
#[track_caller]
pub(crate) fn set<T: State>(at: At<'_>, mut value: T) -> Result<(), Dropped> {
    check(at)?;
    if at.anchor().is_cached() {
        return through::write(
            at,
            AnyEdit::Assign(&mut Some(value)),
            Some(ValueOps::of::<T>()),
        );
    }
    let swap = |place: &mut dyn Any, value: &mut T| {
        // Comparing a large value is costly, and no use if only what lies beneath is watched.
        let is_moot = std::mem::needs_drop::<T>() && !is_verdict_needed(at);
        let changed = is_moot || !state::same(typed(place), value);
        std::mem::swap(typed_mut(place), value);
        changed
    };
    batch(move || exchange(at, &mut value, ValueOps::of::<T>(), swap, |old| old))
}

/// Whether anyone may learn if a write to `at` changed its value.
#[inline]
fn is_verdict_needed(at: At<'_>) -> bool {
    let mut is_needed = !at.anchor().is_root() || has_listeners(at);
    if !is_needed {
        at.each_above(|node, _| is_needed |= node.is(Watch::Value));
    }
    is_needed
}

/// [`set`], for a value whose type is erased. `value` is left holding the old one.
pub(crate) fn set_any(at: At<'_>, value: &mut dyn Any, ops: ValueOps) -> Result<(), Dropped> {
    check(at)?;
    if at.anchor().is_cached() {
        return through::write(
            at,
            AnyEdit::Update(&mut |place| at.ty().swap(place, value)),
            Some(ops),
        );
    }
    let swap = |place: &mut dyn Any, value: &mut dyn Any| {
        let changed = !state::same_any(place, value, ops);
        at.ty()
            .swap(place, value)
            .expect("a place is given a value of its type");
        changed
    };
    batch(|| exchange(at, value, ops, swap, |old| old))
}

/// Lets `swap` put `value` in place and say whether that changed anything.
#[inline(always)]
fn exchange<T: ?Sized>(
    at: At<'_>,
    value: &mut T,
    ops: ValueOps,
    swap: impl FnOnce(&mut dyn Any, &mut T) -> bool,
    erase: impl FnOnce(&T) -> &dyn Any,
) -> Result<(), Dropped> {
    let mut locked = at.lock();
    let changed = swap(locked.get_mut().ok_or(Dropped)?, value);
    replaced(at, &locked, erase(value), ops, changed);
    Ok(())
}

#[inline(always)]
fn replaced(at: At<'_>, locked: &Locked<'_>, old: &dyn Any, ops: ValueOps, changed: bool) {
    if has_listeners(at) {
        out_of_line(move || {
            locked.get(at).map(|new| {
                report(
                    at,
                    Change::Replaced { old, new, changed },
                    Writer::holding(locked, Some(ops)),
                )
            })
        });
    }
    announce(at, locked, Some(old), changed, &mut |twin| {
        if let Some(new) = locked.get(twin) {
            diff::beneath(
                Watch::Branch,
                Some(View::new(twin, old)),
                None,
                View::new(twin, new),
            );
        }
    });
}

/// Lets `edit` change a copy of the value, and then stores that.
#[inline]
#[track_caller]
pub(crate) fn update<T: State, Out>(
    at: At<'_>,
    edit: impl FnOnce(&mut T) -> Out,
) -> Result<Out, Dropped> {
    batch(|| {
        let mut copy = copy_for_edit(at, |value| typed::<T>(value).clone())?;
        let out = editing(at, ValueOps::of::<T>(), || edit(&mut copy));
        set(at, copy).map(|()| out)
    })
}

/// [`update`], for a value whose type is erased.
pub(crate) fn update_any<Out>(
    at: At<'_>,
    ops: ValueOps,
    edit: impl FnOnce(&mut dyn Any) -> Result<Out, Dropped>,
) -> Result<Out, Dropped> {
    batch(|| {
        let mut copy = copy_for_edit(at, ops.clone)?;
        let out = editing(at, ops, || edit(&mut *copy))?;
        set_any(at, &mut *copy, ops).map(|()| out)
    })
}

#[inline]
#[track_caller]
fn copy_for_edit<Copy>(at: At<'_>, clone: impl FnOnce(&dyn Any) -> Copy) -> Result<Copy, Dropped> {
    check(at)?;
    at.anchor().refresh_for_read();
    at.lend(clone).ok_or(Dropped)
}

/// Runs `edit`, during which a write that the edited copy would overwrite is refused.
#[inline]
pub(crate) fn editing<Out>(at: At<'_>, ops: ValueOps, edit: impl FnOnce() -> Out) -> Out {
    struct Finish<'a>(At<'a>);

    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            let _location = self.0.anchor().store().editing.borrow_mut().pop();
        }
    }

    // What a getter reads is known only by what it gives, so that is compared afterwards.
    let before = at.anchor().memo().and_then(|_| at.lend(ops.clone));
    at.anchor().store().editing.borrow_mut().push(at.to_owned());
    let finish = Finish(at);
    let out = edit();
    drop(finish);
    if let Some(before) = before.filter(|before| (ops.eq)(&**before, &**before)) {
        at.anchor().refresh();
        if at.lend(|now| (ops.eq)(&*before, now)) == Some(false) {
            refuse_overlap("what it is made from", at);
        }
    }
    out
}

/// Lets `edit` change the value where it lies.
#[inline(always)]
#[track_caller]
pub(crate) fn update_in_place<Out>(
    at: At<'_>,
    ops: Option<ValueOps>,
    edit: impl FnOnce(&mut dyn Any) -> Out,
) -> Result<Out, Dropped> {
    at.anchor().warm_up();
    if !is_simple(at) {
        return update_in_place_fully(at, ops, edit);
    }
    batch(
        #[inline(always)]
        move || {
            let (mut locked, mut panics) = (at.lock(), FirstPanic::default());
            let value = locked.get_mut().ok_or(Dropped)?;
            let out = panics.catch(|| edit(value));
            announce_simple(at, &locked);
            panics.resume();
            out.ok_or(Dropped)
        },
    )
}

#[inline(never)]
#[track_caller]
fn update_in_place_fully<Out>(
    at: At<'_>,
    ops: Option<ValueOps>,
    edit: impl FnOnce(&mut dyn Any) -> Out,
) -> Result<Out, Dropped> {
    check(at)?;
    let mut panics = FirstPanic::default();
    batch(|| {
        let edit = |value: &mut dyn Any| panics.catch(|| edit(value));
        let out = if at.anchor().is_cached() {
            through::update_in_place(at, ops, edit)
        } else {
            let mut locked = at.lock();
            let (old, is_for_twins) = before_edit(at, &locked, ops);
            let out = locked.get_mut().map(edit).ok_or(Dropped)?;
            after_edit(at, &locked, old.as_deref(), ops, is_for_twins);
            Ok(out)
        };
        panics.resume();
        out?.ok_or(Dropped)
    })
}

/// Copies what is watched beneath `at`, and the whole value if a listener needs it. So does a row
/// that is held by another way and may lose its id, and the flag says that there is one.
#[inline]
fn before_edit(
    at: At<'_>,
    locked: &Locked<'_>,
    ops: Option<ValueOps>,
) -> (Option<Box<dyn Any>>, bool) {
    let mut is_for_twins = false;
    each_twin(at, |twin| {
        is_for_twins |= twin.span().is_whole()
            && !Rc::ptr_eq(twin.anchor(), at.anchor())
            && matches!(twin.anchor().link(), Link::Row(_))
            && Rc::strong_count(twin.anchor()) > 1;
        if twin.has_nodes_beneath()
            && let Some(value) = locked.get(twin)
        {
            freeze(Watch::Branch, View::new(twin, value));
        }
    });
    let ops = ops.filter(|_| is_for_twins || listen::needs_old(at));
    (
        ops.and_then(|ops| locked.get(at).map(ops.clone)),
        is_for_twins,
    )
}

fn after_edit(
    at: At<'_>,
    locked: &Locked<'_>,
    old: Option<&dyn Any>,
    ops: Option<ValueOps>,
    is_for_twins: bool,
) {
    if has_listeners(at) {
        out_of_line(move || {
            locked.get(at).map(|new| {
                report(
                    at,
                    Change::EditedInPlace { old, new },
                    Writer::holding(locked, ops),
                )
            })
        });
    }
    announce(
        at,
        locked,
        old.filter(|_| is_for_twins),
        true,
        &mut |twin| {
            if let Some(new) = locked.get(twin) {
                let kept = twin.anchor().keep(None);
                diff::beneath(Watch::Branch, None, kept.as_deref(), View::new(twin, new));
            }
        },
    );
}

/// Panics if a write to `at` is not allowed now, and fails if `at` has vanished.
#[inline(always)]
#[track_caller]
pub(crate) fn check(at: At<'_>) -> Result<(), Dropped> {
    graph::check_may_write(at);
    let anchor = at.anchor();
    if anchor.is_cached() {
        anchor.refresh();
    }
    catch_up(at);
    if !anchor.is_present() {
        at.check_unlocked();
        return Err(Dropped);
    }
    if !anchor.store().editing.borrow().is_empty() {
        check_not_edited(at);
    }
    Ok(())
}

/// Has the store's tables ready to follow a write to `at`.
#[inline(always)]
fn catch_up(at: At<'_>) {
    let lagging = &at.anchor().store().lagging;
    if lagging.any() {
        out_of_line(move || lagging.catch_up(Some(at)));
    }
}

#[inline(never)]
#[track_caller]
fn check_not_edited(at: At<'_>) {
    let editing = at.anchor().store().editing.borrow();
    if let Some(edited) = editing.iter().find(|edited| edited.at().overlaps(at)) {
        refuse_overlap(at, edited.at());
    }
}

#[cold]
#[track_caller]
fn refuse_overlap(written: impl std::fmt::Display, edited: At<'_>) -> ! {
    panic!(
        "{written} was written inside an `update` of {edited}, whose copy would overwrite it; \
         change the copy that `update` lends, or write after it returns"
    )
}
