//! Keeps a table's slots, anchors and feeds in step with its list.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::shape::ValueOps;

use super::feed::Feeds;
use super::matching::{Identity, Rows};
use super::slots::Slots;
use super::table::Keying;
use super::{IdReader, ListEdit, RowChange, RowId, Table, rearrangement};
use crate::place::{Anchor, Link, Watch};
use crate::state::{State, stayed, typed};
use crate::write::{follow, wake_kind};

pub(super) struct Keyed<Item, Id> {
    /// Borrowed only for a moment at a time, since dropping an anchor changes it.
    pub(super) slots: RefCell<Slots<Id>>,
    /// Until the ids have been read, there are no slots, and nothing to keep in step.
    pub(super) is_indexed: Cell<bool>,
    pub(super) identity: Identity<Item, Id>,
    pub(super) feeds: Feeds<Id>,
    pub(super) rows: fn(&dyn Any) -> Rows<'_, Item>,
}

impl<Item: State, Id: RowId> Keyed<Item, Id> {
    /// Reads the list's ids, unless that was done.
    #[inline]
    pub(super) fn index(&self, table: &Table) {
        #[cold]
        fn read<Item: State, Id: RowId>(keyed: &Keyed<Item, Id>, table: &Table) {
            let slots = table.branch().at().lend(|list| {
                let rows = (keyed.rows)(list);
                let mut slots = Slots::with_capacity(rows.len());
                for index in 0..rows.len() {
                    let slot = slots.enter(keyed.identity.of_new(rows.at(index)), index);
                    slots.order().push_back(slot);
                }
                slots
            });
            keyed
                .slots
                .replace(slots.unwrap_or_else(|| Slots::with_capacity(0)));
            keyed.is_indexed.set(true);
            keyed.log_shared_ids(table);
        }

        table.is_index_unused.set(false);
        if !self.is_indexed.get() {
            read(self, table);
        }
    }

    /// The anchor of the row in `slot`, which is made if there is none.
    #[inline]
    pub(super) fn row(&self, table: &Rc<Table>, slot: u32) -> Rc<Anchor> {
        let mut slots = self.slots.borrow_mut();
        slots.anchor(slot).unwrap_or_else(|| {
            let anchor = table.new_row(slot, slots.index_of(slot));
            slots.set_anchor(slot, &anchor);
            anchor
        })
    }

    #[inline]
    fn anchor_at(&self, index: usize) -> Option<Rc<Anchor>> {
        let slots = self.slots.borrow();
        slots.anchor(slots.slot_at(index)?)
    }

    fn id_at(&self, index: usize) -> Id {
        self.slots.borrow().id_at(index).clone()
    }

    /// Gives `row` a slot at `index`.
    #[inline]
    fn insert(&self, table: &Rc<Table>, index: usize, row: &Item) {
        let id = self.identity.of_new(row);
        let mut slots = self.slots.borrow_mut();
        let slot = slots.enter(id, index);
        slots.order().insert(index, slot);
        drop(slots);
        self.feeds.changed(table, || {
            [RowChange::Insert {
                index,
                id: self.id_at(index),
            }]
        });
        self.entered(table, index, row);
    }

    #[inline]
    fn entered(&self, table: &Rc<Table>, index: usize, row: &Item) {
        if let Some(anchor) = self.anchor_at(index) {
            follow(&anchor, None, Some(row));
        }
        if !table.is_gone() {
            self.feeds.came_or_went(|| self.row_at(table, index));
        }
    }

    fn remove(&self, table: &Rc<Table>, index: usize, last: Option<&dyn Any>) {
        self.feeds.changed(table, || {
            [RowChange::Remove {
                index,
                id: self.id_at(index),
            }]
        });
        let slot = self.slots.borrow_mut().order().remove(index);
        slot.into_iter().for_each(|slot| self.left(slot, last));
    }

    fn left(&self, slot: u32, last: Option<&dyn Any>) {
        let anchor = self.slots.borrow_mut().leave(slot);
        if let Some(anchor) = anchor {
            follow(&anchor, last, None);
            self.feeds.came_or_went(|| Some(Rc::clone(&anchor)));
        }
    }

    /// Puts the slots in the order of `sources`. `last` gives the value of a row that left, from
    /// its old position and its number among those that left; `new` gives a row that came.
    fn rearrange<'a>(
        &self,
        table: &Rc<Table>,
        sources: &[Option<usize>],
        last: impl Fn(usize, usize) -> Option<&'a dyn Any>,
        new: impl Fn(usize) -> &'a Item,
    ) {
        let old_len = self.slots.borrow().len();
        let wanted = table.update_feeds.get() > 0;
        let changes = if wanted {
            rearrangement(old_len, sources, None)
        } else {
            Vec::new()
        };
        self.feeds.changed(table, || {
            changes.iter().filter_map(|change| match *change {
                RowChange::Remove { index, .. } => Some(RowChange::Remove {
                    index,
                    id: self.id_at(index),
                }),
                RowChange::Move { from, to } => Some(RowChange::Move { from, to }),
                _ => None,
            })
        });

        // No anchor is dropped until the order is whole again, since that may renumber the slots.
        let old: Vec<u32> = std::mem::take(self.slots.borrow_mut().order()).into();
        let mut stays = vec![false; old_len];
        sources
            .iter()
            .flatten()
            .for_each(|&source| stays[source] = true);
        for (number, index) in (0..old_len).filter(|&index| !stays[index]).enumerate() {
            self.left(old[index], last(index, number));
        }
        let slot = |(index, source): (usize, &Option<usize>)| match source {
            Some(source) => old[*source],
            None => {
                let id = self.identity.of_new(new(index));
                self.slots.borrow_mut().enter(id, index)
            }
        };
        let order = sources.iter().enumerate().map(slot).collect();
        *self.slots.borrow_mut().order() = order;

        for index in (0..sources.len()).filter(|&index| sources[index].is_none()) {
            self.feeds.changed(table, || {
                [RowChange::Insert {
                    index,
                    id: self.id_at(index),
                }]
            });
            self.entered(table, index, new(index));
        }
    }

    fn rename(&self, table: &Rc<Table>, index: usize, row: &Item) {
        let id = self.identity.of_new(row);
        let mut slots = self.slots.borrow_mut();
        let (own, waiting) = (slots.slot_at(index), slots.waiting(&id));
        let rival = slots.first(&id).map(|(slot, _)| slot);
        own.into_iter()
            .for_each(|slot| slots.rename(slot, id.clone()));
        let sought: Vec<_> = [own, waiting, rival]
            .into_iter()
            .filter_map(|slot| slots.anchor(slot?))
            .collect();
        drop(slots);
        sought
            .iter()
            .for_each(|anchor| wake_kind(anchor, Watch::Found));
        self.order_changed(table);
    }

    /// Wakes the observers of the order.
    #[inline]
    pub(super) fn order_changed(&self, table: &Table) {
        table.wake(Watch::Presence);
        self.slots.borrow_mut().shrink();
        self.log_shared_ids(table);
    }

    #[inline]
    fn log_shared_ids(&self, table: &Table) {
        let shared = std::mem::take(&mut self.slots.borrow_mut().newly_shared);
        shared.iter().for_each(|id| self.id_shared(table, id));
    }

    #[cold]
    fn id_shared(&self, table: &Table, id: &Id) {
        /// A list keyed by a value that many rows share would otherwise flood the log.
        const MOST_LINES: usize = 64;

        // Whoever found the one row with this id may now have to find another.
        let slots = self.slots.borrow();
        let (leader, rest) = slots.with_id(id).unzip();
        let rows: Vec<_> = leader
            .into_iter()
            .chain(rest.flatten().into_iter().flatten())
            .filter_map(|slot| slots.anchor(slot))
            .collect();
        drop(slots);
        rows.iter().for_each(|row| wake_kind(row, Watch::Found));

        let list = table.branch().at();
        let hash = foldhash::fast::FixedState::default().hash_one((id, list.to_string()));
        let mut logged = list.anchor().store().origin().logged_ids.borrow_mut();
        if logged.len() < MOST_LINES && !logged.contains(&hash) {
            logged.push(hash);
            let id = keyway_lens::shape::debug(id);
            log::warn!(
                "duplicate id {id:?} in {list}: its rows are all kept, and told apart by their order"
            );
        }
    }
}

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
                let moves = [(second, first), (first + 1, second)]
                    .into_iter()
                    .filter(|(from, to)| from != to);
                self.feeds.changed(table, || {
                    moves.clone().map(|(from, to)| RowChange::Move { from, to })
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
