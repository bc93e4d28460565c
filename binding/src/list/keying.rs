//! How a table's typed half answers each kind of write to its list.

use std::any::Any;
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::shape::ValueOps;

use super::keyed::Keyed;
use super::matching::Identity;
use super::moves::insertion;
use super::reading::{ALL, Progress};
use super::table::Keying;
use super::{IdReader, ListEdit, RowId, Table};
use crate::graph::{Panic, defer_panic, deferring_panic};
use crate::place::{Anchor, At, Locked, Watch};
use crate::state::{State, typed};

impl<Item: State, Id: RowId> Keying for Keyed<Item, Id> {
    fn index_of(&self, slot: u32) -> Option<usize> {
        self.slots.borrow().order.index_of(slot)
    }

    fn id(&self, slot: u32) -> Option<Box<dyn Key>> {
        Some(Box::new(
            self.slots.try_borrow().ok()?.try_id(slot)?.clone(),
        ))
    }

    fn describe_rows(&self) -> (ValueOps, Option<IdReader>) {
        (ValueOps::of::<Item>(), self.identity.reader())
    }

    #[inline]
    fn row_at(&self, table: &Rc<Table>, index: usize) -> Option<Rc<Anchor>> {
        let slot = self.slots.borrow().order.slot_at(index)?;
        Some(self.row(table, slot))
    }

    fn anchors(&self) -> Vec<Rc<Anchor>> {
        self.slots.borrow().anchors()
    }

    fn forget(&self, slot: u32) {
        let is_freed = self.slots.borrow_mut().forget(slot);
        if is_freed {
            self.shrink();
        }
    }

    fn read_rest(&self, table: &Rc<Table>) {
        self.read(table, ALL);
    }

    fn try_again(&self, table: &Rc<Table>) -> Result<(), Panic> {
        self.retry(table)
    }

    fn needs_old_list(&self, table: &Table) -> bool {
        table.update_feeds.get() > 0 || matches!(self.identity, Identity::Slot(..))
    }

    fn follow_list(&self, table: &Rc<Table>, old: Option<&dyn Any>, new: &dyn Any) {
        if table.progress.get() != Progress::Unread {
            self.follow_whole(table, old, new)
                .unwrap_or_else(defer_panic);
        }
    }

    fn follow_edit(
        &self,
        table: &Rc<Table>,
        edit: ListEdit<'_>,
        removed: &[&dyn Any],
        list: &dyn Any,
    ) {
        match table.progress.get() {
            Progress::Whole => self
                .follow_verb(table, edit, removed, list)
                .unwrap_or_else(defer_panic),
            _ => self.follow_list(table, None, list),
        }
    }

    fn list_came_or_went(&self, table: &Rc<Table>) {
        let rows = 0..self.slots.borrow().len();
        if deferring_panic(|| self.feeds.show_rows(table, &self.slots.borrow())).is_none() {
            table.lag(Progress::Stale);
        }
        if !rows.is_empty() {
            table.wake(Watch::Presence);
        }
        for index in rows {
            let slot = self.slots.borrow().order.slot_at(index);
            slot.into_iter()
                .for_each(|slot| self.feeds.came_or_went(|| self.row(table, slot)));
        }
    }

    fn row_written(
        &self,
        row: &Rc<Anchor>,
        is_own: bool,
        changed: bool,
        old: Option<&dyn Any>,
        locked: &Locked<'_>,
    ) {
        let new = locked.get(At::whole(row));
        let (Some(table), Some(index), Some(new)) = (row.table(), row.index(), new) else {
            return;
        };
        let last = |at| {
            let now = || table.list().item(locked.get(table.branch().at())?, at);
            old.filter(|_| at == index).or_else(now)
        };
        let item = typed::<Item>(new);
        // Gives the id of the row that takes this one's place, if one does.
        let plan = || {
            let has_same_id = self.identity.still(item, self.slots.borrow().id_at(index));
            if !has_same_id && !is_own {
                let id = self.id_of_new(item);
                self.feeds
                    .changed(table, || vec![self.removal(index), insertion(index, &id)]);
                return Some(id);
            }
            if !has_same_id {
                self.rename(table, index, item);
            }
            if changed || !has_same_id {
                self.row_updated(row);
            }
            None
        };
        match self.attempt(table, last, plan) {
            Ok(None) => {}
            Ok(Some(id)) => {
                table.rows_moved();
                self.remove(table, index, last(index));
                self.insert(table, index, id, item);
                self.order_changed(table);
            }
            Err(panic) => defer_panic(panic),
        }
    }

    fn row_updated(&self, row: &Rc<Anchor>) {
        if let Some(table) = row.table()
            && table.update_feeds.get() > 0
        {
            self.feeds.updated(table, row);
        }
    }
}
