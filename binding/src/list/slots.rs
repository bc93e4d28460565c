//! Each row's id and anchor.
//!
//! A row has a slot for as long as it is in the list, and after that for as long as it has an
//! anchor. No method that changes the slots lets a panic in an id's `Hash` or `Eq` out.

use std::panic::{self, AssertUnwindSafe};
use std::rc::{Rc, Weak};

use slab::Slab;

use super::RowId;
use super::id_index::IdIndex;
use super::order::Order;
use crate::graph::Panic;
use crate::place::Anchor;

struct Slot<Id> {
    id: Id,
    anchor: Weak<Anchor>,
}

pub(super) struct Slots<Id> {
    slots: Slab<Slot<Id>>,
    pub(super) order: Order,
    by_id: ById<Id>,
    /// Whether a panic has emptied `by_id`, until [`rehash`](Self::rehash).
    is_unhashed: bool,
    /// That panic, until it is passed on.
    pub(super) panic: Option<Panic>,
}

struct ById<Id> {
    listed: IdIndex,
    left: IdIndex,
    /// Ids that a second row came to share, until they are logged.
    newly_shared: Vec<Id>,
}

/// For each slot's old number, its new one.
pub(super) type Renumbering = Rc<[u32]>;

/// The lookup that an [`IdIndex`] needs.
#[inline(always)]
fn ids<'a, Id>(slots: &'a Slab<Slot<Id>>) -> impl Fn(u32) -> &'a Id {
    |slot| &slots[slot as usize].id
}

impl<Id: RowId> ById<Id> {
    fn new() -> Self {
        Self {
            listed: IdIndex::default(),
            left: IdIndex::default(),
            newly_shared: Vec::new(),
        }
    }

    #[inline(always)]
    fn list(&mut self, slot: u32, slots: &Slab<Slot<Id>>) {
        if self.listed.insert(slot, ids(slots)) {
            self.newly_shared.push(ids(slots)(slot).clone());
        }
    }
}

impl<Id: RowId> Slots<Id> {
    pub(super) fn new() -> Self {
        Self {
            slots: Slab::new(),
            order: Order::default(),
            by_id: ById::new(),
            is_unhashed: false,
            panic: None,
        }
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.slots.reserve_exact(more);
        self.order.reserve(more);
        self.index(|by_id, slots| by_id.listed.reserve(more, ids(slots)));
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.order.len()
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
        self.id(self.order.slot_at(index).expect("the position is in range"))
    }

    #[inline]
    pub(super) fn ids(&self) -> impl Iterator<Item = &Id> {
        self.order.iter().map(|slot| self.id(slot))
    }

    #[inline]
    pub(super) fn anchor(&self, slot: u32) -> Option<Rc<Anchor>> {
        self.slots[slot as usize].anchor.upgrade()
    }

    /// This does not touch the anchor's memory.
    #[inline]
    pub(super) fn has_anchor(&self, slot: u32) -> bool {
        !self.slots[slot as usize].anchor.ptr_eq(&Weak::new())
    }

    pub(super) fn anchors(&self) -> Vec<Rc<Anchor>> {
        self.slots
            .iter()
            .filter_map(|(_, slot)| slot.anchor.upgrade())
            .collect()
    }

    #[inline]
    pub(super) fn set_anchor(&mut self, slot: u32, anchor: &Rc<Anchor>) {
        self.slots[slot as usize].anchor = Rc::downgrade(anchor);
    }

    pub(super) fn has_shared_ids(&self) -> bool {
        self.by_id.listed.has_shared_ids()
    }

    #[inline]
    pub(super) fn take_newly_shared(&mut self) -> Option<Vec<Id>> {
        let shared = &mut self.by_id.newly_shared;
        (!shared.is_empty()).then(|| std::mem::take(shared))
    }

    /// The slots in the list that have `id`, in no order.
    #[inline]
    pub(super) fn with_id(
        &self,
        id: &Id,
    ) -> Option<(u32, Option<impl Iterator<Item = u32> + use<'_, Id>>)> {
        let leader = self.by_id.listed.leader(id, ids(&self.slots))?;
        Some((leader, self.by_id.listed.followers(leader)))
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
                    .min_by_key(|&slot| self.order.index_of(slot))?,
                true,
            )),
        }
    }

    /// A slot for `id` whose row has left, or has yet to come.
    #[inline]
    pub(super) fn waiting(&self, id: &Id) -> Option<u32> {
        self.by_id.left.leader(id, ids(&self.slots))
    }

    /// Makes a slot for a row that has yet to come. The caller gives it an anchor.
    pub(super) fn wait_for(&mut self, id: Id) -> u32 {
        let slot = self.allocate(id);
        self.index(|by_id, slots| by_id.left.insert(slot, ids(slots)));
        slot
    }

    /// Gives a slot to a row that is about to be in the order: the one it had, if it comes back.
    #[inline(always)]
    pub(super) fn enter(&mut self, id: Id) -> u32 {
        let waiting = self.index(|by_id, slots| {
            let slot = by_id.left.leader(&id, ids(slots))?;
            by_id.left.remove(slot, ids(slots));
            Some(slot)
        });
        let slot = waiting.unwrap_or_else(|| self.allocate(id));
        self.index(|by_id, slots| by_id.list(slot, slots));
        slot
    }

    /// Notes that the row in `slot` is out of the order, and gives its anchor.
    pub(super) fn leave(&mut self, slot: u32) -> Option<Rc<Anchor>> {
        let anchor = self.anchor(slot);
        self.index(|by_id, slots| {
            by_id.listed.remove(slot, ids(slots));
            anchor.is_some() && by_id.left.insert(slot, ids(slots))
        });
        if anchor.is_none() {
            self.slots.remove(slot as usize);
        }
        anchor
    }

    pub(super) fn rename(&mut self, slot: u32, id: Id) {
        self.index(|by_id, slots| by_id.listed.remove(slot, ids(slots)));
        self.slots[slot as usize].id = id;
        self.index(|by_id, slots| by_id.list(slot, slots));
    }

    /// The anchor of `slot` is gone. Says whether the slot went with it.
    #[inline]
    pub(super) fn forget(&mut self, slot: u32) -> bool {
        self.slots[slot as usize].anchor = Weak::new();
        let has_left = !self.order.contains(slot);
        if has_left {
            self.index(|by_id, slots| by_id.left.remove(slot, ids(slots)));
            self.slots.remove(slot as usize);
        }
        has_left
    }

    /// Gives back the memory of a list that was far longer. Slots then get new numbers.
    #[inline]
    pub(super) fn shrink(&mut self) -> Option<Renumbering> {
        (self.slots.capacity() > 64.max(self.slots.len() * 8)).then(|| self.renumber())
    }

    #[cold]
    fn renumber(&mut self) -> Renumbering {
        let (mut old, order) = (
            std::mem::take(&mut self.slots),
            std::mem::take(&mut self.order),
        );
        let all: Vec<_> = old.iter().map(|(slot, _)| slot as u32).collect();
        let mut numbers = vec![0; all.last().map_or(0, |&last| last as usize + 1)];
        self.slots.reserve_exact(old.len());
        for slot in order.iter().chain(all) {
            let Some(moved) = old.try_remove(slot as usize) else {
                continue;
            };
            let (anchor, number) = (moved.anchor.upgrade(), self.slots.insert(moved) as u32);
            if let Some(seat) = anchor.as_deref().and_then(Anchor::seat) {
                seat.renumber(number);
            }
            if order.contains(slot) {
                self.order.insert(number as usize, number);
            }
            numbers[slot as usize] = number;
        }
        let order = std::mem::take(&mut self.order);
        self.index(|by_id, slots| {
            let shared = std::mem::take(&mut by_id.newly_shared);
            *by_id = Self::hashed(slots, &order);
            by_id.newly_shared = shared;
        });
        self.order = order;
        numbers.into()
    }

    #[inline]
    pub(super) fn is_hashed(&self) -> bool {
        !self.is_unhashed
    }

    /// Makes the lookup by id anew, if a panic has emptied it. This lets another one out.
    #[inline]
    pub(super) fn rehash(&mut self) {
        if self.is_unhashed {
            self.by_id = Self::hashed(&self.slots, &self.order);
            (self.is_unhashed, self.panic) = (false, None);
        }
    }

    #[cold]
    fn hashed(slots: &Slab<Slot<Id>>, order: &Order) -> ById<Id> {
        let mut by_id = ById::new();
        by_id.listed.reserve(order.len(), ids(slots));
        for slot in slots.iter().map(|(slot, _)| slot as u32) {
            match order.contains(slot) {
                true => by_id.list(slot, slots),
                false => _ = by_id.left.insert(slot, ids(slots)),
            }
        }
        by_id
    }

    /// Lets `edit` change the lookup by id, which is given up if that panics.
    #[inline(always)]
    fn index<Out: Default>(
        &mut self,
        edit: impl FnOnce(&mut ById<Id>, &Slab<Slot<Id>>) -> Out,
    ) -> Out {
        if self.is_unhashed {
            return Out::default();
        }
        panic::catch_unwind(AssertUnwindSafe(|| edit(&mut self.by_id, &self.slots))).unwrap_or_else(
            |panic| {
                (self.by_id, self.is_unhashed, self.panic) = (ById::new(), true, Some(panic));
                Out::default()
            },
        )
    }

    #[inline(always)]
    fn allocate(&mut self, id: Id) -> u32 {
        let slot = self.slots.insert(Slot {
            id,
            anchor: Weak::new(),
        });
        assert!(
            slot < u32::MAX as usize - 1,
            "a list can have at most 4,294,967,294 rows"
        );
        slot as u32
    }
}
