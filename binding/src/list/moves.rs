//! Moves a table's slots as a verb, or a write of the whole list, moved the rows.
//!
//! Each way first does all that calls the ids' own code, and tells the feeds last of all. Only then
//! does a slot move.

use std::any::Any;
use std::cell::LazyCell;
use std::rc::Rc;

use super::keyed::Keyed;
use super::matching::Rows;
use super::reading::Progress;
use super::table::Keying;
use super::{ListEdit, RowChange, RowId, Table, rearrangement, swap_moves};
use crate::graph::Panic;
use crate::state::{State, stayed, typed};
use crate::write::follow;

pub(super) fn insertion<Id: Clone>(index: usize, id: &Id) -> RowChange<Id> {
    let id = id.clone();
    RowChange::Insert { index, id }
}

impl<Item: State, Id: RowId> Keyed<Item, Id> {
    pub(super) fn removal(&self, index: usize) -> RowChange<Id> {
        let id = self.id_at(index);
        RowChange::Remove { index, id }
    }

    /// The list was replaced or edited in place, or the table is stale.
    pub(super) fn follow_whole(
        &self,
        table: &Rc<Table>,
        old: Option<&dyn Any>,
        new: &dyn Any,
    ) -> Result<(), Panic> {
        debug_assert!(table.progress.get() != Progress::Partly);
        let was_stale = table.progress.get() == Progress::Stale;
        let (old, new) = (old.filter(|_| !was_stale).map(self.rows), (self.rows)(new));
        let last = |index| Some(old.as_ref()?.at(index) as &dyn Any);
        let moves = self.attempt(table, last, || {
            if was_stale {
                self.feeds.show_rows(table, &self.slots.borrow());
            }
            if let Some(index) = table.written_row.take()
                && self.slots.borrow().len() == new.len()
                && !self.identity.still(new.at(index), &self.id_at(index))
            {
                self.rename(table, index, new.at(index));
            }
            let sources = self
                .identity
                .sources(&self.slots.borrow(), old.as_ref(), &new)?;
            let came = self.plan_moves(table, sources.iter().copied(), |index| new.at(index));
            Some((sources, came))
        })?;

        table.progress.set(Progress::Whole);
        let sources = moves.map(|(sources, came)| {
            table.rows_moved();
            self.rearrange(table, sources.iter().copied(), last, came);
            self.order_changed(table);
            sources
        });
        self.follow_values(table, sources.as_deref(), old.as_ref(), &new);
        if was_stale {
            self.list_came_or_went(table);
        }
        Ok(())
    }

    /// Takes each row that stayed from its old value to its new one.
    fn follow_values(
        &self,
        table: &Rc<Table>,
        sources: Option<&[Option<usize>]>,
        old: Option<&Rows<'_, Item>>,
        new: &Rows<'_, Item>,
    ) {
        // A list that is coming back is still marked as gone, and so is each of its rows.
        let (is_back, looks_same) = (table.is_gone(), table.columns().sameness::<Item>());
        // Gives nothing for a row that is new to the list.
        let old_at = |index: usize| {
            let source = sources.map_or(Some(index), |sources| sources[index])?;
            Some(old.map(|old| old.at(source)))
        };
        let differs = |index: usize, same: &dyn Fn(&Item, &Item) -> bool| {
            old_at(index).is_some_and(|old| !old.is_some_and(|old| same(old, new.at(index))))
        };
        let mut start = 0;
        while let Some(index) = self.next_with_anchor(start, |index| {
            differs(index, &|old, new| !is_back && looks_same(old, new))
        }) {
            if let Some(anchor) = self.anchor_at(index) {
                let old = old_at(index).flatten().map(|old| old as &dyn Any);
                follow(&anchor, old, Some(new.at(index)));
            }
            start = index + 1;
        }
        if table.update_feeds.get() > 0 && !is_back {
            let updated = (0..new.len()).filter(|&index| differs(index, &stayed));
            for row in updated.filter_map(|index| self.row_at(table, index)) {
                self.feeds.updated(table, &row);
            }
        }
    }

    /// The first position from `start` on whose row has an anchor and `is_wanted`.
    #[inline(always)]
    fn next_with_anchor(&self, start: usize, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let slots = self.slots.borrow();
        let mut rows = (start..).zip(slots.order.iter_from(start));
        let found = rows.find(|&(index, slot)| slots.has_anchor(slot) && is_wanted(index));
        found.map(|(index, _)| index)
    }

    /// A verb changed the list.
    #[inline]
    pub(super) fn follow_verb(
        &self,
        table: &Rc<Table>,
        edit: ListEdit<'_>,
        removed: &[&dyn Any],
        list: &dyn Any,
    ) -> Result<(), Panic> {
        let item = |index| table.list().item(list, index);
        let row = |index| typed::<Item>(item(index).expect("the row was inserted"));
        let old_rows = LazyCell::new(|| edit.old_rows(removed, item));
        let last = |index| old_rows(index);
        let tell = |changes: &dyn Fn() -> Vec<_>| {
            self.attempt(table, last, || self.feeds.changed(table, changes))
        };
        let moved = |(from, to)| RowChange::Move { from, to };
        let len = self.slots.borrow().len();
        if !matches!(edit, ListEdit::Insert { index, .. } if index == len) {
            table.rows_moved();
        }
        match edit {
            ListEdit::Insert { index, count } if count > 16 && index < len => {
                let source = |at: usize| match at.checked_sub(index) {
                    None => Some(at),
                    Some(nth) => nth.checked_sub(count).map(|after| index + after),
                };
                let sources = (0..len + count).map(source);
                let came =
                    self.attempt(table, last, || self.plan_moves(table, sources.clone(), row))?;
                self.rearrange(table, sources, last, came);
            }
            ListEdit::Insert { index, count } => {
                for at in index..index + count {
                    // The rows before this one have their slots.
                    let last = |slot_at| {
                        item(if slot_at < at {
                            slot_at
                        } else {
                            slot_at + index + count - at
                        })
                    };
                    let row = row(at);
                    let id = self.attempt(table, last, || {
                        let id = self.id_of_new(row);
                        self.feeds.changed(table, || vec![insertion(at, &id)]);
                        id
                    })?;
                    self.insert(table, at, id, row);
                }
            }
            ListEdit::Remove { index } => {
                tell(&|| vec![self.removal(index)])?;
                self.remove(table, index, removed.first().copied());
            }
            ListEdit::Move { from, to } => {
                tell(&|| vec![moved((from, to))])?;
                self.slots.borrow_mut().order.shift(from, to);
            }
            ListEdit::Swap { first, second } => {
                tell(&|| swap_moves(first, second).map(moved).collect())?;
                self.slots.borrow_mut().order.swap(first, second);
            }
            ListEdit::Rearrange { sources, .. } => {
                let sources = sources.iter().copied().map(Some);
                let came =
                    self.attempt(table, last, || self.plan_moves(table, sources.clone(), row))?;
                self.rearrange(table, sources, last, came);
            }
        }
        self.order_changed(table);
        Ok(())
    }

    /// Tells the feeds of the moves that `sources` take, and gives each new row with its position
    /// and its id.
    fn plan_moves<'a>(
        &self,
        table: &Table,
        sources: impl Iterator<Item = Option<usize>> + Clone,
        row: impl Fn(usize) -> &'a Item,
    ) -> Vec<(usize, Id, &'a Item)> {
        let new = sources
            .clone()
            .enumerate()
            .filter(|(_, from)| from.is_none());
        let came: Vec<_> = new
            .map(|(index, _)| (index, self.id_of_new(row(index)), row(index)))
            .collect();
        let old_len = self.slots.borrow().len();
        let moves = LazyCell::new(|| rearrangement(old_len, &Vec::from_iter(sources), None));
        self.feeds.changed(table, || {
            let known = moves.iter().filter_map(|change| match *change {
                RowChange::Remove { index, .. } => Some(self.removal(index)),
                RowChange::Move { from, to } => Some(RowChange::Move { from, to }),
                RowChange::Insert { .. } | RowChange::Update { .. } => None,
            });
            let new = came.iter().map(|(index, id, _)| insertion(*index, id));
            known.chain(new).collect()
        });
        came
    }
}
