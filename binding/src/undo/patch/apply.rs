//! Applies a patch to a store, and leaves out what no longer fits.

use std::any::Any;
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::shape::{Layout, ValueOps};
use keyway_lens::step::Form;

use super::edit::{Put, RowsEdit};
use super::kind::{ListKind, alike};
use super::path::{Hop, Turn, Way};
use super::rewrite::Rewrite;
use super::search::{Rows, Search};
use super::{Action, Edit};
use crate::graph::with_stack;
use crate::handles::walk;
use crate::place::{At, Branch, Location, Watch};
use crate::state::declared_id;
use crate::write;

/// How much the state may differ from the one that a patch was made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    /// No one has written since.
    Exact,
    /// What others have written stays.
    Yielding,
    /// The patch wins where others wrote the same place.
    Overwriting,
}

/// Applies `patch` from its end, beneath `root`, and gives the patch that takes that back. It must
/// run in a batch, untracked.
pub(crate) fn apply(patch: Vec<Edit>, root: At<'_>, manner: Manner) -> Vec<Edit> {
    let mut search = Search::default();
    let made = |edit| apply_edit(edit, root, manner, &mut search);
    let mut inverse: Vec<_> = patch.into_iter().rev().filter_map(made).collect();
    inverse.shrink_to_fit();
    inverse
}

fn apply_edit(edit: Edit, root: At<'_>, manner: Manner, search: &mut Search) -> Option<Edit> {
    let Edit { path, action } = edit;
    let hops = match action {
        Action::Put(_) => path.0.split_last()?.1,
        _ => &path.0,
    };
    let is_expected = |at: At<'_>| read(at, |now| action.fits(now).then_some(())).is_some();
    let mut trail = vec![root.to_owned()];
    let is_reached = reach(hops, &mut trail, search, true, &is_expected)
        || (manner == Manner::Overwriting && reach(hops, &mut trail, search, false, &|_| true));
    let at = trail.last().filter(|_| is_reached)?.at();

    let is_leaf = || {
        matches!(
            at.ty().shape().map(|shape| shape.layout()),
            Some(Layout::Opaque)
        )
    };
    let moves_no_rows = matches!(action, Action::Set { .. }) && is_leaf();
    let action = match action {
        Action::Set { mut value, ops, .. } => {
            let expected = (ops.clone)(&*value);
            write::set_any(at, &mut *value, ops).ok()?;
            Some(Action::Set {
                expected,
                value,
                ops,
            })
        }
        Action::Put(put) => put.apply(at).map(Action::Put),
        Action::Rows(edit) => {
            let (RowsEdit(list, action), is_exact) = (*edit, manner == Manner::Exact);
            let kind = &*list;
            let inverse = Rewrite { at, kind, is_exact }.apply(action, search);
            inverse.map(|inverse| Action::Rows(Box::new(RowsEdit(list, inverse))))
        }
    };
    let mut is_renamed = false;
    for (hop, owner) in hops.iter().zip(&trail) {
        if let Hop::Turn(turn) = hop {
            is_renamed |= turn.renew_id(owner.at());
        }
    }
    if is_renamed || !moves_no_rows {
        search.forget();
    }
    action.map(|action| Edit { path, action })
}

/// Takes `hops` from the end of `trail` to a place that `is_target`, and adds each place on the way.
/// If it `may_guess`, a row with no id is also sought where it would be after others came or went.
fn reach(
    hops: &[Hop],
    trail: &mut Vec<Location>,
    search: &mut Search,
    may_guess: bool,
    is_target: &dyn Fn(At<'_>) -> bool,
) -> bool {
    let here = trail.last().expect("a trail starts at the root").clone();
    let Some((hop, rest)) = hops.split_first() else {
        return is_target(here.at());
    };
    let mut go_on = |next: Option<Location>, search: &mut Search| {
        let Some(next) = next else { return false };
        trail.push(next);
        let is_reached = with_stack(|| reach(rest, trail, search, may_guess, is_target));
        if !is_reached {
            trail.pop();
        }
        is_reached
    };
    let turn = match hop {
        Hop::Field(field) => return go_on(step(here.at(), &Form::Field(**field)), search),
        Hop::Turn(turn) => turn,
    };
    let id = turn.id.borrow();
    match &turn.way {
        Way::Step(form) => {
            let has_id = |next: &Location| {
                let is_same = |value: &dyn Any| Some(declared_id(value) == id.as_deref());
                id.is_none() || read(next.at(), is_same) == Some(true)
            };
            go_on(step(here.at(), form).filter(has_id), search)
        }
        Way::Row(kind, index, len) => {
            let candidates = |list: &dyn Any| {
                let rows = Rows { kind, list };
                let found: Vec<_> = match id.as_deref() {
                    Some(id) => Vec::from_iter(search.find(rows, id, index.get())),
                    None if !may_guess && rows.len() != len.get() => Vec::new(),
                    None => rows.likely(index.get(), len.get()).collect(),
                };
                Some((found, rows.len()))
            };
            let (found, len_now) = read(here.at(), candidates).unwrap_or_default();
            let leads_on = |&index: &usize| go_on(row(here.at(), kind, index), search);
            let found = found.into_iter().find(leads_on);
            if let Some(found) = found {
                index.set(found);
                len.set(len_now);
            }
            found.is_some()
        }
    }
}

fn step(from: At<'_>, form: &Form) -> Option<Location> {
    let copy = || match form {
        Form::Field(field) => Form::Field(*field),
        Form::Inside(step) => Form::Inside(Rc::clone(step)),
        Form::Optional(step) => Form::Optional(Rc::clone(step)),
        Form::Computed(step) => Form::Computed(Rc::clone(step)),
    };
    walk(from, &|visit| visit(copy()), Watch::Presence).ok()
}

/// A write goes through the row's own anchor if it has one, so that bindings follow a change of id.
fn row(list: At<'_>, kind: &ListKind, index: usize) -> Option<Location> {
    let own = |branch: Rc<Branch>| {
        branch
            .tables()
            .find_map(|table| table.keying().row_at(&table, index))
    };
    let own = list.existing_branch().and_then(own).map(Location::whole);
    own.or_else(|| step(list, &Form::Inside(kind.verbs.step(index))))
}

/// Lends the value at `at`, unless it has vanished.
pub(super) fn read<Out>(at: At<'_>, reader: impl FnOnce(&dyn Any) -> Option<Out>) -> Option<Out> {
    at.anchor().refresh_for_read();
    at.anchor().is_present().then(|| at.lend(reader))??
}

impl Turn {
    /// Takes the id that the row or payload in `owner` has now, and says whether that is another.
    fn renew_id(&self, owner: At<'_>) -> bool {
        let id = self.id.borrow().is_some().then(|| {
            read(owner, |owner| match &self.way {
                Way::Row(kind, index, _) => kind.owned_id(kind.verbs.item(owner, index.get())?),
                Way::Step(Form::Inside(step)) => {
                    declared_id(step.find(owner).ok()?).map(Key::boxed)
                }
                Way::Step(_) => None,
            })
        });
        id.flatten()
            .is_some_and(|id| self.id.replace(Some(id)) != *self.id.borrow())
    }
}

impl Action {
    /// Whether the place holds what the action was made for.
    fn fits(&self, now: &dyn Any) -> bool {
        match self {
            Self::Set { expected, ops, .. } => is_still(&**expected, now, *ops),
            Self::Put(put) => match put.map.value(now, &*put.key) {
                Some(now) => !put.adds && is_still(&*put.value, now, put.ops),
                None => put.adds,
            },
            Self::Rows(_) => true,
        }
    }
}

/// Whether `now` is `expected`, or else the same record with other contents.
fn is_still(expected: &dyn Any, now: &dyn Any, ops: ValueOps) -> bool {
    let cases = match keyway_lens::shape::Shape::of_value(now).map(|shape| shape.layout()) {
        Some(Layout::Option(some)) => std::slice::from_ref(some),
        Some(Layout::Enum(cases)) => cases,
        _ => &[],
    };
    let payloads = cases
        .iter()
        .filter_map(|case| case.find(expected).ok().zip(case.find(now).ok()));
    let is_same_record = |(a, b)| declared_id(a).is_some_and(|id| Some(id) == declared_id(b));
    alike(ops, expected, now) || payloads.chain([(expected, now)]).any(is_same_record)
}

impl Put {
    fn apply(mut self: Box<Self>, at: At<'_>) -> Option<Box<Self>> {
        let (map, key) = (self.map, &*self.key);
        let value = match self.adds {
            true => Some((self.ops.clone)(&*self.value)),
            false => {
                self.value = read(at, |entries| map.value(entries, key).map(self.ops.clone))?;
                None
            }
        };
        let ops = at.ops();
        write::update_in_place(at, ops, |entries| map.put(entries, key, value)).ok()?;
        self.adds = !self.adds;
        Some(self)
    }
}
