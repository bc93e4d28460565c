//! How a table's typed half answers each kind of write to its list.

use std::any::Any;
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::shape::ValueOps;

use super::keyed::Keyed;
use super::matching::Identity;
use super::table::Keying;
use super::{IdReader, ListEdit, RowChange, RowId, Table};
use crate::place::{Anchor, Link, Watch};
use crate::state::{State, stayed, typed};
use crate::write::follow;

impl<Item: State, Id: RowId> Keying for Keyed<Item, Id> {
    fn index_of(&self, slot: u32) -> Option<usize> {
        self.slots.borrow().index_of(slot)
    }

    fn id(&self, slot: u32) -> Option<Box<dyn Key>> {
        Some(Box::new(
            self.slots.try_borrow().ok()?.try_id(slot)?.clone(),
        ))
    }

    fn describe_rows(&self) -> (ValueOps, Option<IdReader>) {
        (ValueOps::of::<Item>(), self.identity.reader())
    }

    fn row_at(&self, table: &Rc<Table>, index: usize) -> Option<Rc<Anchor>> {
        let slot = self.slots.borrow().slot_at(index)?;
        Some(self.row(table, slot))
    }

    fn anchors(&self) -> Vec<Rc<Anchor>> {
        self.slots.borrow().anchors()
    }

    fn forget(&self, slot: u32) {
        self.slots.borrow_mut().forget(slot);
    }

    fn needs_old_list(&self, table: &Table) -> bool {
        table.update_feeds.get() > 0 || matches!(self.identity, Identity::Slot(..))
    }

    fn follow_list(&self, table: &Rc<Table>, old: Option<&dyn Any>, new: &dyn Any) {
        if !self.is_indexed.get() {
            return;
        }
        let (old, new) = (old.map(self.rows), (self.rows)(new));
        if let Some(index) = table
            .written_row
            .take()
            .filter(|_| self.slots.borrow().len() == new.len())
            && !self.identity.still(new.at(index), &self.id_at(index))
        {
            self.rename(table, index, new.at(index));
        }

        let sources = self
            .identity
            .sources(&self.slots.borrow(), old.as_ref(), &new);
        let old_at = |index: usize| old.as_ref().map(|old| old.at(index));
        if let Some(sources) = &sources {
            table.rows_moved();
            self.rearrange(
                table,
                sources,
                |index, _| Some(old_at(index)?),
                |index| new.at(index),
            );
            match table.is_gone() {
                true => self.log_shared_ids(table),
                false => self.order_changed(table),
            }
        }

        // A list that is coming back is still marked as gone, and so is each of its rows.
        let (is_back, looks_same) = (table.is_gone(), table.columns().sameness::<Item>());
        let feeds_updates = table.update_feeds.get() > 0 && !is_back;
        for index in 0..new.len() {
            let Some(source) = sources
                .as_ref()
                .map_or(Some(index), |sources| sources[index])
            else {
                continue;
            };
            let (old, new) = (old_at(source), new.at(index));
            if self.slots.borrow().has_anchor_at(index)
                && (is_back || !old.is_some_and(|old| looks_same(old, new)))
                && let Some(anchor) = self.anchor_at(index)
            {
                follow(&anchor, old.map(|old| old as &dyn Any), Some(new));
            }
            if feeds_updates && !old.is_some_and(|old| stayed(old, new)) {
                self.row_at(table, index)
                    .iter()
                    .for_each(|row| self.feeds.updated(table, row));
            }
        }
    }

    fn follow_edit(
        &self,
        table: &Rc<Table>,
        edit: ListEdit<'_>,
        removed: &[&dyn Any],
        list: &dyn Any,
    ) {
        if !self.is_indexed.get() {
            return;
        }
        let row = |index| {
            typed::<Item>(
                table
                    .list()
                    .item(list, index)
                    .expect("the row was inserted"),
            )
        };
        if !matches!(edit, ListEdit::Insert { index, .. } if index == self.slots.borrow().len()) {
            table.rows_moved();
        }
        match edit {
            ListEdit::Insert { index, count }
                if count > 16 && index < self.slots.borrow().len() =>
            {
                let (before, after) = (0..index, index..self.slots.borrow().len());
                let sources: Vec<_> = before
                    .map(Some)
                    .chain(vec![None; count])
                    .chain(after.map(Some))
                    .collect();
                self.rearrange(table, &sources, |_, _| None, row);
            }
            ListEdit::Insert { index, count } => {
                (index..index + count).for_each(|index| self.insert(table, index, row(index)));
            }
            ListEdit::Remove { index } => self.remove(table, index, removed.first().copied()),
            ListEdit::Move { from, to } => {
                self.slots.borrow_mut().shift(from, to);
                self.feeds.changed(table, || [RowChange::Move { from, to }]);
            }
            ListEdit::Swap { first, second } => {
                self.slots.borrow_mut().swap(first, second);
                self.feeds.changed(table, || {
                    super::swap_moves(first, second).map(|(from, to)| RowChange::Move { from, to })
                });
            }
            ListEdit::Rearrange { sources, .. } => {
                let sources: Vec<_> = sources.iter().copied().map(Some).collect();
                self.rearrange(
                    table,
                    &sources,
                    |_, number| removed.get(number).copied(),
                    row,
                );
            }
        }
        self.order_changed(table);
    }

    fn list_came_or_went(&self, table: &Rc<Table>, gone: bool) {
        let rows = 0..self.slots.borrow().len();
        if gone {
            let removal = |index| RowChange::Remove {
                index,
                id: self.id_at(index),
            };
            self.feeds
                .emptied(|| rows.clone().rev().map(removal).collect());
        } else {
            self.feeds.changed(table, || {
                rows.clone().map(|index| RowChange::Insert {
                    index,
                    id: self.id_at(index),
                })
            });
        }
        if !rows.is_empty() {
            table.wake(Watch::Presence);
        }
        rows.for_each(|index| self.feeds.came_or_went(|| self.row_at(table, index)));
    }

    fn row_written(
        &self,
        row: &Rc<Anchor>,
        is_own: bool,
        changed: bool,
        old: Option<&dyn Any>,
        new: &dyn Any,
    ) {
        let Link::Row(link) = row.link() else { return };
        let Some(index) = link.index() else { return };
        let (table, item) = (&link.table, typed::<Item>(new));
        let has_same_id = self.identity.still(item, self.slots.borrow().id_at(index));
        if !has_same_id && !is_own {
            table.rows_moved();
            self.remove(table, index, old.or(Some(new)));
            self.insert(table, index, item);
            return self.order_changed(table);
        }
        if !has_same_id {
            self.rename(table, index, item);
        }
        if changed || !has_same_id {
            self.row_updated(row);
        }
    }

    fn row_updated(&self, row: &Rc<Anchor>) {
        if let Link::Row(link) = row.link()
            && link.table.update_feeds.get() > 0
        {
            self.feeds.updated(&link.table, row);
        }
    }
}
