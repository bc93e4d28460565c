//! Writes to a place in a memo's store. They go to the setter, and come back through the getter,
//! so that a setter which clamps or rejects wakes only those whose value really changed.

use std::any::Any;

use keyway_lens::PathError;
use keyway_lens::shape::ValueOps;
use keyway_lens::step::AnyEdit;

use super::announce::wake_all_above;
use super::{Change, Dropped, Writer, has_listeners, report};
use crate::graph::{Sent, batch, nested, untracked};
use crate::place::At;
use crate::state::same_any;

#[inline(never)]
pub(super) fn write(at: At<'_>, edit: AnyEdit<'_>, ops: Option<ValueOps>) -> Result<(), Dropped> {
    let route = at.route();
    let root = route[0].anchor();
    let memo = root.memo().ok_or(Dropped)?;
    at.check_unlocked();
    batch(|| {
        // The rows on the way are found by position, so the cache must match what the setter edits.
        if route.len() > 1 {
            root.refresh_for_read();
            super::check(at)?;
        }
        let old = ops
            .filter(|_| has_listeners(at))
            .and_then(|ops| Some((at.lend(ops.clone)?, ops)));
        let send = || {
            if route.len() == 1 && at.span().is_whole() {
                return memo.source.write(root, edit, ops);
            }
            let mut edit = Some(edit);
            let mut edit_inside = |whole: &mut dyn Any| {
                let (edit, place) = edit.take().zip(at.within(whole)).ok_or(PathError::Absent)?;
                edit.apply(place, at.ty())
            };
            memo.source
                .write(root, AnyEdit::Update(&mut edit_inside), ops)
        };
        // The owner may be one of a long chain.
        let sent = nested(|| untracked(send))?;
        memo.invalidate();
        refresh_keeping_rows(&route);
        if memo.source.is_reference() {
            touch(at);
        }
        if let Some((old, ops)) = old.filter(|_| sent == Sent::Directly) {
            let old = &*old;
            root.refresh();
            at.lend(|new| {
                report(
                    at,
                    Change::Replaced {
                        old,
                        new,
                        changed: !same_any(old, new, ops),
                    },
                    Writer {
                        locked: None,
                        ops: Some(ops),
                    },
                )
            });
        }
        Ok(())
    })
}

/// A write that came through a row keeps that row, even if it changed the id.
fn refresh_keeping_rows(route: &[At<'_>]) {
    let rows = || {
        route
            .iter()
            .filter_map(|at| Some((at.anchor().table()?, at.anchor())))
    };
    if rows().next().is_some() {
        rows().for_each(|(table, row)| table.written_row.set(row.index()));
        route[0].anchor().refresh();
        rows().for_each(|(table, _)| table.written_row.set(None));
    }
}

/// A memo has no place to edit, so this edits a copy, and then wakes as an edit in place does.
pub(super) fn update_in_place<Out>(
    at: At<'_>,
    ops: Option<ValueOps>,
    edit: impl FnOnce(&mut dyn Any) -> Out,
) -> Result<Out, Dropped> {
    let Some(ops) = ops else {
        // The owner of a computed member, of a type that may not be `Clone`. No user code waits
        // in `edit` but a setter, so it can run inside the owner's own setter.
        let (mut edit, mut out) = (Some(edit), None);
        let mut once = |value: &mut dyn Any| {
            out = edit.take().map(|edit| edit(value));
            Ok(())
        };
        write(at, AnyEdit::Update(&mut once), None)?;
        return out.ok_or(Dropped);
    };
    let out = super::update_any(at, ops, |copy| Ok(edit(copy)))?;
    touch(at);
    Ok(out)
}

/// Wakes the observers at and above `at`, out to the store that it is computed from.
pub(crate) fn touch(at: At<'_>) {
    for at in std::iter::successors(Some(at), |at| at.anchor().owner()) {
        wake_all_above(at);
    }
}
