//! Compares what is watched beneath a write, and lets anchors vanish and come back.
//!
//! The old side is the replaced value. Where there is none, after an edit in place or for an anchor
//! that comes back, it is the copies that [`freeze`] made.

use std::any::Any;
use std::rc::Rc;

use super::{wake, wake_kind};
use crate::graph::{Urgency, deep, is_deriving, resume_deferred, with_stack};
use crate::place::{Anchor, At, Branch, Content, Kept, Link, View, Watch};
use crate::state::has_id;

/// Tells the observers in a memo's store how its root changed.
#[inline(always)]
pub(crate) fn republish(root: At<'_>, old: &dyn Any, new: &dyn Any) {
    beneath(
        Watch::Value,
        Some(View::new(root, old)),
        None,
        View::new(root, new),
    );
    resume_deferred();
}

/// Wakes the observers beneath `new` whose values differ, and its own from `first` on.
#[inline(always)]
pub(super) fn beneath<'a>(
    first: Watch,
    old: Option<View<'a>>,
    kept: Option<&'a Kept>,
    new: View<'a>,
) {
    let anchor = new.at().anchor();
    new.at().each_beneath(
        first,
        #[inline(always)]
        |node, at| {
            let Some(at) = at else {
                if node.is(Watch::Write) {
                    wake(anchor, node, new.at().depth());
                }
                return;
            };
            let Some(new) = new.narrow(at) else { return };
            let old = match old {
                Some(old) => old.narrow(at),
                None => kept.and_then(|kept| kept.view(at)),
            };
            if let Some(ops) = node.ops() {
                if !old.is_some_and(|old| old.same_as(new, ops)) {
                    wake(anchor, node, at.depth());
                }
            } else if let Content::Branch(branch) = node.content()
                && let Some(branch) = branch.upgrade()
            {
                follow_branch(&branch, old.map(View::get), new.get());
            }
        },
    );
}

fn follow_branch(branch: &Branch, old: Option<&dyn Any>, new: &dyn Any) {
    deep(branch.at().anchor().level(), || {
        for child in branch.insides() {
            if let Link::Inside(link) = child.link() {
                follow_inside(
                    &child,
                    old.and_then(|old| link.step.find(old).ok()),
                    link.step.find(new).ok(),
                );
            }
        }
        for table in branch.tables() {
            table.keying().follow_list(&table, old, new);
        }
    });
}

/// [`follow`], for an anchor that takes `new` only if it has the id that the anchor is bound to.
pub(crate) fn follow_inside(anchor: &Rc<Anchor>, old: Option<&dyn Any>, new: Option<&dyn Any>) {
    let is_another = match (anchor.link(), new) {
        (Link::Inside(link), Some(new)) => link.id().is_some() && !has_id(new, link.id()),
        _ => false,
    };
    if is_another {
        wake_kind(anchor, Watch::Found);
    }
    follow(anchor, old, new.filter(|_| !is_another));
}

/// Takes an anchor from the value `old` to `new`, or to none.
#[inline]
pub(crate) fn follow(anchor: &Rc<Anchor>, old: Option<&dyn Any>, new: Option<&dyn Any>) {
    let whole = At::whole(anchor);
    let old = old
        .filter(|_| !anchor.absent.get())
        .map(|old| View::new(whole, old));
    let Some(new) = new else {
        return vanish(anchor, old);
    };
    let kept = anchor.keep(None);
    beneath(Watch::Value, old, kept.as_deref(), View::new(whole, new));
    if anchor.gone.get() {
        anchor.absent.set(false);
        set_gone(anchor, false);
    }
}

fn vanish(anchor: &Rc<Anchor>, old: Option<View<'_>>) {
    if let Some(old) = old {
        freeze_child(anchor, old.get());
    }
    if !anchor.absent.replace(true) && anchor.gone.get() {
        // Its owner is back without it. Until now it could be found in the owner's last value.
        wake_kind(anchor, Watch::Write);
    }
    mark_gone(anchor);
}

fn mark_gone(anchor: &Rc<Anchor>) {
    if !anchor.gone.get() {
        set_gone(anchor, true);
        for branch in anchor.branches() {
            deep(anchor.level(), || branch.each_child(&mut mark_gone));
        }
    }
}

fn set_gone(anchor: &Anchor, gone: bool) {
    anchor.gone.set(gone);
    wake_kind(anchor, Watch::Presence);
    // What is computed from a vanished owner has vanished with it, whatever its getter gives.
    if anchor
        .owner()
        .is_none_or(|owner| owner.anchor().is_present())
    {
        came_or_went(anchor, gone);
    }
}

fn came_or_went(anchor: &Anchor, gone: bool) {
    let is_row = matches!(anchor.link(), Link::Row(_));
    anchor.each_node(|node, depth| {
        if is_row && node.is(Watch::Found) {
            wake(anchor, node, depth);
        } else if !gone && node.is(Watch::Value) && !is_deriving() {
            // If a getter brought the anchor back, its observers are awake already.
            let owed = node.observers().iter().filter(|one| one.is_owed());
            owed.for_each(|observer| observer.wake(Urgency::Dirty, depth, 0));
        }
    });
    for branch in anchor.branches() {
        for table in branch.tables() {
            table.keying().list_came_or_went(&table);
        }
        for root in branch.memos() {
            owner_came_or_went(&root, gone);
        }
    }
}

fn owner_came_or_went(anchor: &Rc<Anchor>, gone: bool) {
    if !anchor.gone.get() {
        with_stack(|| {
            came_or_went(anchor, gone);
            for branch in anchor.branches() {
                branch.each_child(&mut |child| owner_came_or_went(child, gone));
            }
        });
    }
}

/// Has `anchor` keep what it needs of `value`, which is about to leave or to be edited.
pub(crate) fn freeze_child(anchor: &Rc<Anchor>, value: &dyn Any) {
    let view = View::new(At::whole(anchor), value);
    match anchor.link() {
        _ if anchor.absent.get() => {}
        Link::Row(table) => {
            let mut kept = Kept::default();
            kept.add(view, table.clone_row());
            anchor.keep(Some(kept));
        }
        _ => deep(anchor.level(), || freeze(Watch::Held, view)),
    }
}

/// Copies the outermost places that are held or watched beneath `view`, and its own from `first` on.
pub(crate) fn freeze(first: Watch, view: View<'_>) {
    let mut kept = Kept::default();
    view.at().each_beneath(first, |node, at| {
        let Some(view) = at
            .filter(|at| !kept.covers(at.span()))
            .and_then(|at| view.narrow(at))
        else {
            return;
        };
        match (node.ops(), node.content()) {
            (Some(ops), _) => kept.add(view, ops.clone),
            (_, Content::Held(_, clone)) => kept.add(view, clone),
            (_, Content::Branch(branch)) => {
                if let Some(branch) = branch.upgrade() {
                    freeze_branch(&branch, view, &mut kept);
                }
            }
            _ => {}
        }
    });
    view.at().anchor().keep((!kept.is_empty()).then_some(kept));
}

fn freeze_branch(branch: &Branch, view: View<'_>, kept: &mut Kept) {
    if let Some(table) = branch
        .tables()
        .find(|table| table.keying().needs_old_list(table))
    {
        return kept.add(view, table.list_ops().clone);
    }
    for child in branch.insides() {
        if let Link::Inside(link) = child.link()
            && let Ok(value) = link.step.find(view.get())
        {
            freeze_child(&child, value);
        }
    }
    for table in branch.tables() {
        table.each_anchor(&mut |child| {
            if let Some(value) = child
                .index()
                .and_then(|index| table.list().item(view.get(), index))
            {
                freeze_child(child, value);
            }
        });
    }
}
