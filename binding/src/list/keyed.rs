//! A table's typed half: moves its slots, and keeps its anchors and feeds in step with them.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use super::feed::Feeds;
use super::matching::{Identity, Rows};
use super::slots::Slots;
use super::table::Keying;
use super::{RowChange, RowId, Table, rearrangement};
use crate::place::{Anchor, Watch};
use crate::state::State;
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
    pub(super) fn anchor_at(&self, index: usize) -> Option<Rc<Anchor>> {
        let slots = self.slots.borrow();
        slots.anchor(slots.slot_at(index)?)
    }

    pub(super) fn id_at(&self, index: usize) -> Id {
        self.slots.borrow().id_at(index).clone()
    }

    /// Gives `row` a slot at `index`.
    #[inline]
    pub(super) fn insert(&self, table: &Rc<Table>, index: usize, row: &Item) {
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

    pub(super) fn remove(&self, table: &Rc<Table>, index: usize, last: Option<&dyn Any>) {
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
    pub(super) fn rearrange<'a>(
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

    pub(super) fn rename(&self, table: &Rc<Table>, index: usize, row: &Item) {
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
    pub(super) fn log_shared_ids(&self, table: &Table) {
        let shared = std::mem::take(&mut self.slots.borrow_mut().newly_shared);
        shared.iter().for_each(|id| self.id_shared(table, id));
    }

    #[cold]
    fn id_shared(&self, table: &Table, id: &Id) {
        /// A list keyed by a value that many rows share would otherwise flood the log.
        const MOST_LINES: usize = 64;

        // Whoever found the one row with this id may now have to find another.
        let slots = self.slots.borrow();
        let rows: Vec<_> = slots
            .all_with_id(id)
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
