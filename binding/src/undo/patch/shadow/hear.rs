//! Keeps the tags in step with a store's writes, at a cost that a flood of them can bear.
//!
//! A verb says what it did. Any other write has to be compared with the old value, and an edit in
//! place must even be given a copy of that. So once such writes have proved costly, the shadow keeps
//! one copy and falls behind. It catches up when the user next needs it.

use std::any::Any;
use std::rc::Rc;

use keyway_lens::kind::Target;
use keyway_lens::shape::{Type, ValueOps};
use keyway_lens::step::AnyEdit;

use super::{Effort, Shadow, Shadows};
use crate::undo::patch::kind::ops_of;
use crate::undo::patch::path::Hop;
use crate::undo::patch::search::Rows;
use crate::undo::patch::{Path, splice};
use crate::write::Change;

/// A write that has this many rows compared is costly.
const LONG: usize = 1024;

/// So many edits in place are followed one by one, whatever else their copies hold.
const MOST_COPIES: usize = 16;

/// A write that has been made.
#[derive(Clone, Copy)]
pub(crate) struct Write<'a> {
    pub(crate) path: &'a Path,
    pub(crate) change: Change<'a>,
    /// The type of the target, and how to copy it.
    pub(crate) ty: &'static Type,
    pub(crate) ops: Option<ValueOps>,
    /// Lends the whole state.
    pub(crate) state: Lender<'a>,
}

type Lender<'a> = &'a dyn Fn(&mut dyn FnMut(&dyn Any));

/// The shadows on a path.
#[derive(Default)]
struct Found {
    /// The outermost one that is behind, and how many hops lead to it.
    behind: Option<(Rc<Shadow>, usize)>,
    /// That of the list and the position in it, if the path ends on a row.
    row: Option<(Rc<Shadow>, usize)>,
    target: Option<Rc<Shadow>>,
}

impl Shadows {
    /// Whether an edit in place of `path` must be given its old value.
    pub(crate) fn needs_old_value(&self, path: &Path) -> bool {
        let found = self.find(path);
        found.target.is_some() && found.behind.is_none()
    }

    /// Carries the tags through `write`, for which no patch is made.
    pub(crate) fn hear(&self, write: Write<'_>) {
        // A copy shares what its references refer to, so it would not show this write.
        if write.path.0.iter().any(Hop::is_reference) {
            self.catch_up(write);
        }
        let found = self.find(write.path);
        if found.behind.is_some() && !found.is_behind_only_at_end(write.change) {
            return;
        }
        if let Change::Replaced { changed: true, .. } | Change::EditedInPlace { .. } = write.change
            && let Some((list, index)) = found.row
        {
            let ledger = &mut list.contents.borrow_mut().ledger;
            ledger.get(index).inspect(|&tag| ledger.overwrite(tag));
        }
        let Some(shadow) = found.target else { return };
        match write.change {
            Change::Replaced { old, new, .. } => self.rewritten(&shadow, [old, new], write),
            Change::EditedInPlace { old: None, .. } => shadow.clear(),
            Change::EditedInPlace {
                old: Some(old),
                new,
            } => self.rewritten(&shadow, [old, new], write),
            Change::Rows {
                edit,
                removed,
                list,
                ..
            } => match self.lists.of_value(list) {
                Some(kind) => self.follow_verb(&shadow, Rows::new(&kind, list), edit, removed),
                None => shadow.clear(),
            },
            Change::Dropped => {}
        }
    }

    fn rewritten(&self, shadow: &Shadow, [old, new]: [&dyn Any; 2], write: Write<'_>) {
        let is_copied = matches!(write.change, Change::EditedInPlace { .. });
        let effort = self.effort.get();
        if effort.is_costly || (is_copied && effort.copies >= MOST_COPIES) {
            if !shadow.is_behind() {
                shadow.fall_behind(old, write.ops);
            }
            return;
        }
        self.effort.take();
        self.follow(shadow, Some(old), Some(new));
        self.effort.update(|spent| Effort {
            copies: effort.copies + usize::from(is_copied),
            is_costly: spent.rows_compared >= LONG,
            ..spent
        });
    }

    /// Makes the tags that `write` concerns true of the state just before it.
    pub(crate) fn catch_up(&self, write: Write<'_>) {
        let mut found = self.find(write.path);
        if !found.is_behind_only_at_end(write.change)
            && let Some((shadow, depth)) = &found.behind
        {
            let (outer, inner) = write.path.0.split_at(*depth);
            let mut settle = |now: &dyn Any| {
                let seen = (shadow.contents.borrow().last_seen.as_ref())
                    .and_then(|seen| ((*seen.0).type_id() == now.type_id()).then_some(seen.1));
                let mut before = seen.or_else(|| ops_of(now)).map(|ops| (ops.clone)(now));
                if let Some(before) = &mut before {
                    edit(&mut **before, inner, &mut |at| self.take_back(write, at));
                }
                self.settle(shadow, before.as_deref().unwrap_or(now));
            };
            (write.state)(&mut |state| read(state, outer, &mut settle));
            found = self.find(write.path);
        }
        if let Change::Replaced { old, .. } | Change::EditedInPlace { old: Some(old), .. } =
            write.change
            && let Some(shadow) = found.target
        {
            self.settle(&shadow, old);
        }
    }

    /// The state can change with no write being heard, so a copy of it is kept to find out.
    pub(crate) fn remember(&self, state: &dyn Any) {
        if let Some(root) = self.root().filter(|root| !root.is_behind()) {
            root.fall_behind(state, None);
        }
    }

    fn find(&self, path: &Path) -> Found {
        let mut found = Found {
            target: self.root(),
            ..Found::default()
        };
        for depth in 0..=path.0.len() {
            let Some(shadow) = found.target.clone() else {
                let stays = |hop: &Hop| hop.as_row().is_none() && super::Part::of(hop).is_none();
                found.row.take_if(|_| !path.0[depth..].iter().all(stays));
                break;
            };
            if found.behind.is_none() && shadow.is_behind() {
                found.behind = Some((Rc::clone(&shadow), depth));
            }
            if let Some(hop) = path.0.get(depth) {
                found.target = shadow.child(hop);
                if !(found.target.as_ref()).is_some_and(|next| Rc::ptr_eq(next, &shadow)) {
                    found.row = hop.as_row().map(|(_, index)| (shadow, index));
                }
            }
        }
        found
    }

    /// Undoes `write` in a copy of its `target`.
    fn take_back(&self, write: Write<'_>, target: &mut dyn Any) {
        match write.change {
            Change::Replaced { old, .. } | Change::EditedInPlace { old: Some(old), .. } => {
                (write.ops).map(|ops| write.ty.swap(target, &mut *(ops.clone)(old)));
            }
            Change::Rows { edit, removed, .. } => {
                if let Some(kind) = self.lists.of_value(target)
                    && let Some(ops) = kind.row_ops
                {
                    let removed = removed.iter().map(|&row| (ops.clone)(row)).collect();
                    splice::take_back(kind.verbs, target, edit, removed);
                }
            }
            _ => {}
        }
    }
}

impl Found {
    /// Whether just the target is behind, and `change` has the old value to catch up with.
    fn is_behind_only_at_end(&self, change: Change<'_>) -> bool {
        let both = self.behind.as_ref().zip(self.target.as_ref());
        both.is_some_and(|((behind, _), target)| Rc::ptr_eq(behind, target))
            && matches!(
                change,
                Change::Replaced { .. } | Change::EditedInPlace { old: Some(_), .. }
            )
    }
}

fn read(value: &dyn Any, hops: &[Hop], reader: &mut dyn FnMut(&dyn Any)) {
    let Some((hop, rest)) = hops.split_first() else {
        return reader(value);
    };
    _ = hop.with_step(|step| step.read(value, &mut |part| read(part, rest, reader)));
}

/// Goes through no reference, since what lies behind one is not part of the copy.
fn edit(value: &mut dyn Any, hops: &[Hop], editor: &mut dyn FnMut(&mut dyn Any)) {
    let Some((hop, rest)) = hops.split_first() else {
        return editor(value);
    };
    let mut inside = |part: &mut dyn Any| {
        edit(part, rest, editor);
        Ok(())
    };
    if !hop.is_reference() {
        _ = hop.with_step(|step| step.write(Target::Unique(value), AnyEdit::Update(&mut inside)));
    }
}
