//! Tells the places at and above a write, on every way that leads to it.

use std::any::Any;
use std::rc::Rc;

use keyway_lens::shape::Shape;
use smallvec::{SmallVec, smallvec};

use super::follow_inside;
use crate::graph::Urgency;
use crate::place::{Anchor, At, Link, Locked, Node, Watch};

/// One anchor that a write passes through.
struct Passage<'a> {
    /// The place in that anchor which is, or leads to, the written one.
    at: At<'a>,
    /// Whether the write came by this anchor, and not by a twin of it.
    is_own: bool,
    /// Whether `at` is the written place itself.
    is_target: bool,
}

#[inline(always)]
fn each_passage(target: At<'_>, mut visit: impl FnMut(Passage<'_>)) {
    if target.anchor().store().aliased.get() {
        return each_aliased_passage(target, &mut visit);
    }
    let (mut next, mut is_target) = (Some(target), true);
    while let Some(at) = next {
        visit(Passage {
            at,
            is_own: true,
            is_target,
        });
        (next, is_target) = (at.anchor().parent(), false);
    }
}

fn each_aliased_passage(target: At<'_>, visit: &mut dyn FnMut(Passage<'_>)) {
    let route = target.route();
    let mut twins: SmallVec<[Rc<Anchor>; 4]> = smallvec![Rc::clone(route[0].anchor())];
    for (position, own) in route.iter().enumerate() {
        let next = route.get(position + 1);
        let mut next_twins = SmallVec::new();
        for twin in twins.iter().filter(|twin| !twin.gone.get()) {
            let at = own.on(twin);
            visit(Passage {
                at,
                is_own: Rc::ptr_eq(twin, own.anchor()),
                is_target: next.is_none(),
            });
            if let Some(next) = next.filter(|_| !twin.gone.get()) {
                next.anchor().twins_at(at, &mut next_twins);
            }
        }
        twins = next_twins;
    }
}

/// Visits `target` in each anchor that reaches it.
#[inline]
pub(crate) fn each_twin(target: At<'_>, mut visit: impl FnMut(At<'_>)) {
    if !target.anchor().store().aliased.get() {
        return visit(target);
    }
    each_aliased_passage(target, &mut |passage| {
        if passage.is_target {
            visit(passage.at);
        }
    });
}

/// Wakes the observers at and above `target`, and calls `beneath` for it in each anchor.
#[inline(always)]
pub(crate) fn announce(
    target: At<'_>,
    locked: &Locked<'_>,
    old: Option<&dyn Any>,
    changed: bool,
    mut beneath: impl FnMut(At<'_>),
) {
    each_passage(
        target,
        |Passage {
             at,
             is_own,
             is_target,
         }| {
            let anchor = at.anchor();
            let old = old.filter(|_| is_target && at.span().is_whole());
            match anchor.link() {
                Link::Row(row) if row.table.minds(at.span()) => {
                    if let Some(new) = locked.get(At::whole(anchor)) {
                        row.table
                            .keying()
                            .row_written(anchor, is_own, changed, old, new);
                    }
                }
                Link::Inside(inside) if at.span().is_whole() => {
                    if let Some(id) = &inside.id
                        && let Some(new) = locked.get(at)
                        && Shape::of_value(new).and_then(|shape| shape.id(new)) != Some(&**id)
                    {
                        for twin in inside.branch.insides_by(&*inside.step) {
                            if !matches!(twin.link(), Link::Inside(link) if link.id.is_none()) {
                                follow_inside(&twin, Some(old.unwrap_or(new)), Some(new));
                            }
                        }
                    }
                }
                _ => {}
            }
            if !anchor.gone.get() {
                wake_above(at, changed);
                if is_target {
                    beneath(at);
                }
            }
        },
    );
}

/// Wakes the observers at and above `at` in its own anchor.
#[inline]
pub(crate) fn wake_above(at: At<'_>, changed: bool) {
    at.each_above(|node, depth| {
        if (changed && node.is(Watch::Value)) || node.is(Watch::Write) {
            wake(at.anchor(), node, depth);
        }
    });
}

/// Wakes the observers of one kind in `anchor`.
pub(crate) fn wake_kind(anchor: &Anchor, watch: Watch) {
    anchor.each_node(|node, depth| {
        if node.is(watch) {
            wake(anchor, node, depth);
        }
    });
}

#[inline]
pub(crate) fn wake(anchor: &Anchor, node: &Node, depth: u32) {
    let is_refresh = anchor.memo().is_some_and(|memo| memo.is_running());
    let urgency = if is_refresh {
        Urgency::Confirmed
    } else {
        Urgency::Dirty
    };
    node.each_observer(|observer| observer.wake(urgency, depth, 0));
}

/// Wakes the observers at and above `target` on every way to it, with nothing compared.
pub(super) fn wake_all_above(target: At<'_>) {
    each_passage(target, |Passage { at, .. }| {
        wake_above(at, true);
        if let Link::Row(row) = at.anchor().link() {
            row.table.keying().row_updated(at.anchor());
        }
    });
}
