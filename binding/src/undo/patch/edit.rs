use std::any::Any;
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::collections::AnyMap;
use keyway_lens::shape::ValueOps;

use super::kind::{ListKind, alike};
use super::rows::RowsAction;
use super::shadow::{Contents, Shadow};
use super::{Mark, Path};

/// How many places a drag can write by turns and still be kept as one edit for each.
const LOOK_BACK: usize = 8;

/// One change to one place.
pub(crate) struct Edit {
    pub(crate) path: Path,
    pub(crate) action: Action,
    /// Keeps the tags that the edit goes by.
    pub(super) shadow: Option<Rc<Shadow>>,
    /// The tags inside the value that the edit brings back.
    pub(super) tags_of_value: Option<Box<Contents>>,
}

pub(crate) enum Action {
    /// Replaces the value, unless it is no longer the one that is `expected`.
    Set {
        expected: Box<dyn Any>,
        value: Box<dyn Any>,
        ops: ValueOps,
    },
    /// Adds or removes the entry of a map that the path ends on.
    Put(Box<Put>),
    Rows(Box<RowsEdit>),
}

pub(crate) struct Put {
    pub(super) map: &'static dyn AnyMap,
    pub(super) key: Box<dyn Key>,
    pub(super) value: Box<dyn Any>,
    pub(super) ops: ValueOps,
    /// Whether `value` is to be added, or else is what is expected and to be removed.
    pub(super) adds: bool,
}

pub(crate) struct RowsEdit(pub(super) Rc<ListKind>, pub(super) RowsAction);

impl Edit {
    pub(super) fn new(path: Path, action: Action) -> Self {
        Self {
            path,
            action,
            shadow: None,
            tags_of_value: None,
        }
    }

    /// Adds `newer` to `patch`. An edit that goes on from one near the end joins that one, so a drag
    /// or a word costs the same however long it is. `is_undisturbed` says that no one else has
    /// written since the patch was begun.
    pub(crate) fn extend(patch: &mut Vec<Self>, newer: Vec<Self>, is_undisturbed: bool) {
        if patch.is_empty() {
            patch.reserve_exact(newer.len());
        }
        if patch.is_empty() || newer.len() > LOOK_BACK {
            return patch.extend(newer);
        }
        for edit in newer {
            Self::append(patch, edit, is_undisturbed);
        }
    }

    fn append(patch: &mut Vec<Self>, mut newer: Self, is_undisturbed: bool) {
        let older = newer.continued(patch, is_undisturbed);
        if let Some(older) = older.map(|index| patch.remove(index))
            && let Action::Set { value: first, .. } = older.action
            && let Action::Set {
                expected,
                value,
                ops,
            } = &mut newer.action
        {
            (*value, newer.tags_of_value) = (first, older.tags_of_value);
            newer.shadow = older.shadow.or(newer.shadow);
            if (ops.eq)(&**expected, &**value) && newer.tags_of_value.is_none() {
                return;
            }
        }
        patch.push(newer);
    }

    /// The edit in `patch` that left the value which this one found.
    fn continued(&self, patch: &[Self], is_undisturbed: bool) -> Option<usize> {
        let (Action::Set { value, ops, .. }, [_, ..]) = (&self.action, patch) else {
            return None;
        };
        let own = self.path.marks();
        for (index, older) in patch.iter().enumerate().rev().take(LOOK_BACK) {
            let Action::Set { expected, .. } = &older.action else {
                return None;
            };
            let other = older.path.marks();
            if Mark::is_prefix(&own, &other, false) || Mark::is_prefix(&other, &own, false) {
                // Typing may change a row's id, as long as no other edit still goes by the old one.
                let is_rename =
                    || is_undisturbed && index + 1 == patch.len() && older.path.is_unshared();
                let goes_on = own.len() == other.len()
                    && (**value).type_id() == (**expected).type_id()
                    && alike(*ops, &**value, &**expected)
                    && (own == other || is_rename());
                return goes_on.then_some(index);
            }
        }
        None
    }
}
