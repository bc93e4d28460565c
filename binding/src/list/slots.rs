//! Which row is where.
//!
//! A row has a slot for as long as it is in the list, and after that for as long as it has an
//! anchor. An insert shifts every later row, so a slot knows its position only as a hint. Looking
//! near the hint costs less than the shift did, and once such looks add up, all hints are renewed.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use slab::Slab;

use super::RowId;
use super::id_index::IdIndex;
use crate::place::{Anchor, Link};

/// The hint of a row that has left.
const LEFT: u32 = u32::MAX;

struct Slot<Id> {
    id: Id,
    hint: Cell<u32>,
    anchor: Weak<Anchor>,
}

pub(super) struct Slots<Id> {
    slots: Slab<Slot<Id>>,
    order: VecDeque<u32>,
    listed: IdIndex,
    left: IdIndex,
    /// How many positions were looked through since the hints were renewed.
    searched: Cell<usize>,
    /// How often the slots were given new numbers.
    pub(super) numbering: u64,
    /// Ids that a second row came to share, until they are logged.
    pub(super) newly_shared: Vec<Id>,
}

/// The lookup that an [`IdIndex`] needs.
fn ids<'a, Id>(slots: &'a Slab<Slot<Id>>) -> impl Fn(u32) -> &'a Id {
    |slot| &slots[slot as usize].id
}

impl<Id: RowId> Slots<Id> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self {
            slots: Slab::with_capacity(capacity),
            order: VecDeque::with_capacity(capacity),
            listed: IdIndex::with_capacity(capacity),
            left: IdIndex::default(),
            searched: Cell::new(0),
            numbering: 0,
            newly_shared: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub(super) fn slot_at(&self, index: usize) -> Option<u32> {
        self.order.get(index).copied()
    }

    #[inline]
    pub(super) fn id(&self, slot: u32) -> &Id {
        &self.slots[slot as usize].id
    }

    pub(super) fn try_id(&self, slot: u32) -> Option<&Id> {
        Some(&self.slots.get(slot as usize)?.id)
    }

    #[inline]
    pub(super) fn id_at(&self, index: usize) -> &Id {
        self.id(self.order[index])
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &Id> {
        self.order.iter().map(|&slot| self.id(slot))
    }

    #[inline]
    pub(super) fn anchor(&self, slot: u32) -> Option<Rc<Anchor>> {
        self.slots[slot as usize].anchor.upgrade()
    }

    /// Whether the row at `index` has an anchor. This does not touch the anchor's memory.
    #[inline]
    pub(super) fn has_anchor_at(&self, index: usize) -> bool {
        !self.slots[self.order[index] as usize]
            .anchor
            .ptr_eq(&Weak::new())
    }

    pub(super) fn anchors(&self) -> Vec<Rc<Anchor>> {
        self.slots
            .iter()
            .filter_map(|(_, slot)| slot.anchor.upgrade())
            .collect()
    }

    pub(super) fn set_anchor(&mut self, slot: u32, anchor: &Rc<Anchor>) {
        self.slots[slot as usize].anchor = Rc::downgrade(anchor);
    }

    pub(super) fn has_shared_ids(&self) -> bool {
        self.listed.has_shared_ids()
    }

    /// The slots in the list that have `id`, in no order.
    #[inline]
    pub(super) fn with_id(
        &self,
        id: &Id,
    ) -> Option<(u32, Option<impl Iterator<Item = u32> + use<'_, Id>>)> {
        let leader = self.listed.leader(id, ids(&self.slots))?;
        Some((leader, self.listed.followers(leader)))
    }

    /// As [`with_id`](Self::with_id), with the leader among the rest.
    pub(super) fn all_with_id(&self, id: &Id) -> impl Iterator<Item = u32> + use<'_, Id> {
        let (leader, rest) = self.with_id(id).unzip();
        leader
            .into_iter()
            .chain(rest.flatten().into_iter().flatten())
    }

    /// The first slot in the list that has `id`, and whether others have it too.
    #[inline]
    pub(super) fn first(&self, id: &Id) -> Option<(u32, bool)> {
        match self.with_id(id)? {
            (only, None) => Some((only, false)),
            (leader, Some(rest)) => Some((
                rest.chain([leader])
                    .min_by_key(|&slot| self.index_of(slot))?,
                true,
            )),
        }
    }

    /// A slot for `id` whose row has left, or has yet to come.
    pub(super) fn waiting(&self, id: &Id) -> Option<u32> {
        (!self.left.is_empty()).then(|| self.left.leader(id, ids(&self.slots)))?
    }

    /// Makes a slot for a row that has yet to come. The caller gives it an anchor.
    pub(super) fn wait_for(&mut self, id: Id) -> u32 {
        let slot = self.allocate(id);
        self.left.insert(slot, ids(&self.slots));
        slot
    }

    #[inline]
    pub(super) fn index_of(&self, slot: u32) -> Option<usize> {
        let hint = &self.slots.get(slot as usize)?.hint;
        if hint.get() != LEFT && self.slot_at(hint.get() as usize) != Some(slot) {
            self.search(slot, hint);
        }
        (hint.get() != LEFT).then_some(hint.get() as usize)
    }

    /// Looks for `slot` in ever wider windows around its hint.
    fn search(&self, slot: u32, hint: &Cell<u32>) {
        let middle = (hint.get() as usize).min(self.len());
        let mut reach = 8;
        // A look at one position is far cheaper than renewing one hint.
        while self.searched.get() < 16 * self.len() {
            let window = middle.saturating_sub(reach)..(middle + reach).min(self.len());
            self.searched.set(self.searched.get() + window.len());
            if let Some(found) = self
                .order
                .range(window.clone())
                .position(|&other| other == slot)
            {
                return hint.set((window.start + found) as u32);
            }
            reach *= 4;
        }
        self.renew_hints();
    }

    pub(super) fn renew_hints(&self) {
        self.searched.set(0);
        for (&slot, index) in self.order.iter().zip(0..) {
            self.slots[slot as usize].hint.set(index);
        }
    }

    /// Gives a slot to a row that is about to be at `index`: the one it had, if it comes back.
    #[inline]
    pub(super) fn enter(&mut self, id: Id, index: usize) -> u32 {
        let slot = match self.waiting(&id) {
            Some(slot) => {
                self.left.remove(slot, ids(&self.slots));
                slot
            }
            None => self.allocate(id),
        };
        self.slots[slot as usize].hint.set(index as u32);
        self.list(slot);
        slot
    }

    /// Notes that the row in `slot` is out of the order, and gives its anchor.
    pub(super) fn leave(&mut self, slot: u32) -> Option<Rc<Anchor>> {
        self.listed.remove(slot, ids(&self.slots));
        let anchor = self.anchor(slot);
        if anchor.is_some() {
            self.slots[slot as usize].hint.set(LEFT);
            self.left.insert(slot, ids(&self.slots));
        } else {
            self.slots.remove(slot as usize);
        }
        anchor
    }

    pub(super) fn rename(&mut self, slot: u32, id: Id) {
        self.listed.remove(slot, ids(&self.slots));
        self.slots[slot as usize].id = id;
        self.list(slot);
    }

    /// The anchor of `slot` is gone.
    #[inline]
    pub(super) fn forget(&mut self, slot: u32) {
        let entry = &mut self.slots[slot as usize];
        entry.anchor = Weak::new();
        if entry.hint.get() == LEFT {
            self.left.remove(slot, ids(&self.slots));
            self.slots.remove(slot as usize);
            self.shrink();
        }
    }

    /// The slots by position. Hints need no care, but each slot must have entered and not left.
    #[inline]
    pub(super) fn order(&mut self) -> &mut VecDeque<u32> {
        &mut self.order
    }

    pub(super) fn shift(&mut self, from: usize, to: usize) {
        let slot = self.order.remove(from).expect("the position is in range");
        self.order.insert(to, slot);
        self.renew_hint(to);
    }

    #[inline]
    pub(super) fn swap(&mut self, first: usize, second: usize) {
        self.order.swap(first, second);
        self.renew_hint(first);
        self.renew_hint(second);
    }

    /// Makes the hint of the row at `index` right, after it jumped.
    #[inline]
    fn renew_hint(&self, index: usize) {
        self.slots[self.order[index] as usize]
            .hint
            .set(index as u32);
    }

    /// Gives back the memory of a list that was far longer. Slots get new numbers.
    #[inline]
    pub(super) fn shrink(&mut self) {
        if self.slots.capacity() > 64.max(self.slots.len() * 8) {
            self.renumber();
        }
    }

    #[cold]
    fn renumber(&mut self) {
        self.renew_hints();
        let mut fresh = Self::with_capacity(self.slots.len());
        fresh.order.resize(self.len(), 0);
        for (_, slot) in std::mem::take(&mut self.slots) {
            let (hint, anchor) = (slot.hint.get(), slot.anchor.upgrade());
            let number = fresh.slots.insert(slot) as u32;
            if let Some(Link::Row(row)) = anchor.as_deref().map(Anchor::link) {
                row.slot.set(number);
            }
            match fresh.order.get_mut(hint as usize) {
                Some(position) => {
                    *position = number;
                    fresh.listed.insert(number, ids(&fresh.slots))
                }
                None => fresh.left.insert(number, ids(&fresh.slots)),
            };
        }
        fresh.newly_shared = std::mem::take(&mut self.newly_shared);
        fresh.numbering = self.numbering + 1;
        *self = fresh;
    }

    #[inline]
    fn allocate(&mut self, id: Id) -> u32 {
        let slot = self.slots.insert(Slot {
            id,
            hint: Cell::new(LEFT),
            anchor: Weak::new(),
        });
        assert!(
            slot < LEFT as usize - 1,
            "a list can have at most 4,294,967,294 rows"
        );
        slot as u32
    }

    #[inline]
    fn list(&mut self, slot: u32) {
        if self.listed.insert(slot, ids(&self.slots)) {
            self.newly_shared.push(self.id(slot).clone());
        }
    }
}
