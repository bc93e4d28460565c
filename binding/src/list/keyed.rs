//! A table's typed half: moves its slots, and keeps its anchors and feeds in step with them.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use super::feed::Feeds;
use super::matching::{Identity, Rows};
use super::reading::Progress;
use super::slots::Slots;
use super::{RowId, Table};
use crate::graph::{defer_panic, deferring_panic};
use crate::place::{Anchor, Watch};
use crate::state::State;
use crate::write::{follow, wake_kind};

/// The methods that move slots are given their ids, so no panic can stop them halfway.
pub(super) struct Keyed<Item, Id> {
    /// Borrowed only for a moment at a time, since dropping an anchor changes it.
    pub(super) slots: RefCell<Slots<Id>>,
    pub(super) identity: Identity<Item, Id>,
    pub(super) feeds: Feeds<Id>,
    pub(super) rows: fn(&dyn Any) -> Rows<'_, Item>,
}

impl<Item: State, Id: RowId> Keyed<Item, Id> {
    /// The anchor of the row in `slot`, which is made if there is none.
    #[inline]
    pub(super) fn row(&self, table: &Rc<Table>, slot: u32) -> Rc<Anchor> {
        let mut slots = self.slots.borrow_mut();
        slots.anchor(slot).unwrap_or_else(|| {
            let is_in_step = |_: &usize| table.progress.get() != Progress::Stale;
            let anchor = table.new_row(slot, slots.order.index_of(slot).filter(is_in_step));
            slots.set_anchor(slot, &anchor);
            anchor
        })
    }

    #[inline]
    pub(super) fn anchor_at(&self, index: usize) -> Option<Rc<Anchor>> {
        let slots = self.slots.borrow();
        slots.anchor(slots.order.slot_at(index)?)
    }

    pub(super) fn id_at(&self, index: usize) -> Id {
        self.slots.borrow().id_at(index).clone()
    }

    /// The id for a row that is new to the list.
    #[inline]
    pub(super) fn id_of_new(&self, row: &Item) -> Id {
        let id = self.identity.of_new(row);
        // Should this lookup panic, it had better be now, or a row that waits would be missed.
        self.slots.borrow().waiting(&id);
        id
    }

    /// Gives `row` a slot at `index`.
    #[inline]
    pub(super) fn insert(&self, table: &Rc<Table>, index: usize, id: Id, row: &Item) {
        let mut slots = self.slots.borrow_mut();
        let slot = slots.enter(id);
        slots.order.insert(index, slot);
        drop(slots);
        self.entered(table, slot, row);
    }

    #[inline]
    fn entered(&self, table: &Rc<Table>, slot: u32, row: &Item) {
        let anchor = self.slots.borrow().anchor(slot);
        if let Some(anchor) = anchor {
            follow(&anchor, None, Some(row));
        }
        if !table.is_gone() {
            self.feeds.came_or_went(|| self.row(table, slot));
        }
    }

    #[inline]
    pub(super) fn remove(&self, table: &Rc<Table>, index: usize, last: Option<&dyn Any>) {
        let slot = self.slots.borrow_mut().order.remove(index);
        self.left(table, slot, last);
    }

    fn left(&self, table: &Rc<Table>, slot: u32, last: Option<&dyn Any>) {
        // The anchor keeps the slot from another row until `each` has seen this one go.
        self.feeds.came_or_went(|| self.row(table, slot));
        let anchor = self.slots.borrow_mut().leave(slot);
        if let Some(anchor) = anchor {
            follow(&anchor, last, None);
        }
    }

    /// Puts the slots in the order of `sources`, where `None` is the next of the `new` rows. `last`
    /// gives the value of a row that left, from its old position.
    pub(super) fn rearrange<'a>(
        &self,
        table: &Rc<Table>,
        sources: impl ExactSizeIterator<Item = Option<usize>> + Clone,
        last: impl Fn(usize) -> Option<&'a dyn Any>,
        new: Vec<(usize, Id, &Item)>,
    ) {
        // No anchor is dropped until the order is whole again, since that may renumber the slots.
        let old = self.slots.borrow_mut().order.take();
        if sources.len() - new.len() < old.len() {
            let mut stays = vec![false; old.len()];
            sources
                .clone()
                .flatten()
                .for_each(|source| stays[source] = true);
            for index in (0..old.len()).filter(|&index| !stays[index]) {
                self.slots.borrow_mut().order.dismiss(old[index]);
                self.left(table, old[index], last(index));
            }
        }

        let mut order: Vec<_> = sources
            .map(|source| source.map_or(0, |at| old[at]))
            .collect();
        let mut slots = self.slots.borrow_mut();
        let enter = |(index, id, row)| {
            order[index] = slots.enter(id);
            (index, order[index], row)
        };
        let new: Vec<(usize, _, _)> = new.into_iter().map(enter).collect();
        slots.order.fill(order, new.iter().map(|new| new.0));
        drop(slots);
        for (_, slot, row) in new {
            self.entered(table, slot, row);
        }
    }

    /// Gives the row at `index` the id that it has now. A panic leaves it as it was.
    pub(super) fn rename(&self, table: &Rc<Table>, index: usize, row: &Item) {
        let id = self.identity.of_new(row);
        let mut slots = self.slots.borrow_mut();
        let (own, waiting) = (slots.order.slot_at(index), slots.waiting(&id));
        let rival = slots.with_id(&id).map(|(slot, _)| slot);
        if let Some(own) = own {
            slots.rename(own, id);
        }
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

    /// Wakes the observers of the order, and tidies up after a change to it.
    #[inline]
    pub(super) fn order_changed(&self, table: &Table) {
        if !table.is_gone() {
            table.wake(Watch::Presence);
        }
        self.shrink();
        deferring_panic(|| self.log_shared_ids(table));
        let panic = self.slots.borrow_mut().panic.take();
        panic.into_iter().for_each(defer_panic);
    }

    #[inline]
    pub(super) fn shrink(&self) {
        let renumbering = self.slots.borrow_mut().shrink();
        if let Some(renumbering) = renumbering {
            self.feeds.renumbered(&renumbering);
        }
    }

    #[inline]
    pub(super) fn log_shared_ids(&self, table: &Table) {
        let shared = self.slots.borrow_mut().take_newly_shared();
        shared
            .iter()
            .flatten()
            .for_each(|id| self.id_shared(table, id));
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
        let store = list.anchor().store().origin();
        let types = (TypeId::of::<Item>(), TypeId::of::<Id>());
        if !store.shared_ids.borrow().contains(&types) {
            store.shared_ids.borrow_mut().push(types);
        }
        let hash = foldhash::fast::FixedState::default().hash_one((id, list.to_string()));
        let mut logged = store.logged_ids.borrow_mut();
        if logged.len() < MOST_LINES && !logged.contains(&hash) {
            logged.push(hash);
            let id = keyway_lens::shape::debug(id);
            log::warn!(
                "duplicate id {id:?} in {list}: its rows are all kept, and told apart by their order"
            );
        }
    }
}
