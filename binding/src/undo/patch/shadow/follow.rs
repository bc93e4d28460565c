//! Carries the tags from one value to another, or through a verb, with no patch to go by.

use std::any::Any;
use std::rc::Weak;

use super::{Effort, Part, Shadow, Shadows, Tag};
use crate::graph::nested;
use crate::list::{ListEdit, swap_moves};
use crate::undo::patch::kind::{Id, ListKind, alike, ops_of, unwrapped};
use crate::undo::patch::pairing::{Guess, Pairing};
use crate::undo::patch::search::Rows;
use crate::undo::patch::splice::destinations;

impl Shadows {
    /// The place of `shadow` held `old`, and holds `new`. A value that leaves may come back.
    pub(crate) fn follow(&self, shadow: &Shadow, old: Option<&dyn Any>, new: Option<&dyn Any>) {
        let [old, new] = [old, new].map(|value| value.and_then(unwrapped));
        let Some(latest) = new.or(old) else { return };
        let last_seen = shadow.contents.borrow_mut().last_seen.take();
        let first = last_seen.as_ref().map_or(old, |seen| unwrapped(&*seen.0));
        let Some(mut before) = first else {
            return shadow.clear();
        };
        for after in old.filter(|_| last_seen.is_some()).into_iter().chain(new) {
            nested(|| self.compare(shadow, before, after));
            before = after;
        }
        if new.is_none() {
            shadow.fall_behind(latest, None);
        }
    }

    /// Brings `shadow`, and those beneath it, up to date with the `value` in its place.
    pub(in crate::undo::patch) fn settle(&self, shadow: &Shadow, value: &dyn Any) {
        self.follow(shadow, Some(value), Some(value));
    }

    fn compare(&self, shadow: &Shadow, old: &dyn Any, new: &dyn Any) {
        if let Some(kind) = self.lists.of_value(new) {
            let [old, new] = [old, new].map(|list| Rows::new(&kind, list));
            return self.compare_lists(shadow, old, new);
        }
        // What lies behind a reference cannot be compared, but each write to it is heard.
        if !shadow.leads_into(new) {
            let is_same = |ops| alike(ops, old, new);
            if !std::ptr::addr_eq(old, new) && !ops_of(new).is_some_and(is_same) {
                shadow.clear();
            }
            return;
        }
        let contents = shadow.contents.borrow();
        for child in contents.children.values().filter_map(Weak::upgrade) {
            let [old, new] = [old, new].map(|value| child.way.as_ref()?.step().find(value).ok());
            self.follow(&child, old, new);
        }
    }

    fn compare_lists(&self, shadow: &Shadow, old: Rows<'_>, new: Rows<'_>) {
        self.effort.update(|effort| Effort {
            rows_compared: effort.rows_compared + new.len(),
            ..effort
        });
        let pairing = match std::ptr::addr_eq(old.list, new.list) {
            true => None,
            false => Pairing::of(old, new, Guess::Warily).ok(),
        };
        if let Some(pairing) = &pairing {
            let left = shadow.contents.borrow_mut().ledger.carry(pairing.fates());
            (left.into_iter()).for_each(|(was, tag)| shadow.part_with(tag, old.kind, old.get(was)));
        } else if old.len() != new.len() {
            return shadow.clear();
        }

        let tagged = Vec::from_iter(shadow.ledger().iter());
        for (index, tag) in tagged {
            let source = (pairing.as_ref()).map_or(Some(index), |pairing| pairing.source(index));
            let (was, row) = (source.and_then(|source| old.get(source)), new.get(index));
            if let (Some(was), Some(row), Some(ops), Some(_)) =
                (was, row, new.kind.row_ops, &pairing)
                && !alike(ops, was, row)
            {
                shadow.contents.borrow_mut().ledger.overwrite(tag);
            }
            if let Some(child) = shadow.part(&Part::Row(tag)) {
                self.follow(&child, was, row);
            }
        }
        if let Some(Pairing { old, sources }) = &pairing {
            let came = (old.start..).zip(sources).filter(|(_, was)| was.is_none());
            self.welcome(shadow, new, came.map(|(index, _)| index));
        }
    }

    /// A verb made `edit` to the list of `shadow`.
    pub(super) fn follow_verb(
        &self,
        shadow: &Shadow,
        rows: Rows<'_>,
        edit: ListEdit<'_>,
        removed: &[&dyn Any],
    ) {
        let mut contents = shadow.contents.borrow_mut();
        let (ledger, mut left, mut came) = (&mut contents.ledger, Vec::new(), 0..0);
        match edit {
            ListEdit::Insert { index, count } => {
                ledger.insert(index, count);
                came = index..index + count;
            }
            ListEdit::Remove { index } => left.extend(ledger.remove(index).map(|tag| (0, tag))),
            ListEdit::Move { from, to } => ledger.move_row(from, to),
            ListEdit::Swap { first, second } => {
                swap_moves(first, second).for_each(|(from, to)| ledger.move_row(from, to));
            }
            ListEdit::Rearrange { sources, old_len } => {
                let places = destinations(sources, old_len);
                left = ledger.carry(|was| places.get(was).copied().filter(|&at| at < rows.len()));
                left.retain(|(was, _)| *was < old_len);
                (left.iter_mut()).for_each(|(was, _)| *was = places[*was] - rows.len());
            }
        }
        drop(contents);
        for (nth, tag) in left {
            shadow.part_with(tag, rows.kind, removed.get(nth).copied());
        }
        self.welcome(shadow, rows, came);
    }

    /// Gives back their tags to the rows at `came` that have been here before.
    fn welcome(&self, shadow: &Shadow, rows: Rows<'_>, came: impl Iterator<Item = usize>) {
        if shadow.contents.borrow().away.is_none() {
            return;
        }
        let mut back = Vec::new();
        for (index, row) in came.filter_map(|index| Some((index, rows.get(index)?))) {
            let take = |id: Id<'_>| shadow.contents.borrow_mut().away.as_mut()?.remove(&*id);
            let Some(tag) = rows.kind.id(row).and_then(take) else {
                continue;
            };
            back.push((index, tag));
            if let Some(child) = shadow.part(&Part::Row(tag)) {
                self.settle(&child, row);
            }
        }
        shadow.contents.borrow_mut().ledger.put(&back);
    }
}

impl Shadow {
    /// Whether the children are parts of `value`, which is no list.
    fn leads_into(&self, value: &dyn Any) -> bool {
        let contents = self.contents.borrow();
        let child = contents.children.values().find_map(Weak::upgrade);
        let owner = child.and_then(|child| Some(child.way.as_ref()?.step().root_type().id()));
        owner == Some(value.type_id())
    }

    /// Others took out `row`. If it has an id, its tags wait for it to come back.
    fn part_with(&self, tag: Tag, kind: &ListKind, row: Option<&dyn Any>) {
        self.contents.borrow_mut().ledger.forget(tag);
        let Some((row, id)) = row.and_then(|row| Some((row, kind.id(row)?))) else {
            return;
        };
        let child = self.part(&Part::Row(tag));
        if let Some(child) = child.as_ref().filter(|child| !child.is_behind()) {
            child.fall_behind(row, kind.row_ops);
        }
        if child.is_some() || matches!(id, Id::Chosen(_)) {
            let away = &mut self.contents.borrow_mut().away;
            away.get_or_insert_default().insert(id.into_owned(), tag);
        }
    }
}
