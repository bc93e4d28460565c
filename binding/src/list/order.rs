//! Which slot is where.
//!
//! An insert shifts every later row, so a slot's position is known only as a hint. Looking near the
//! hint costs less than the shift did, and once such looks add up, all hints are renewed.

use std::cell::Cell;
use std::collections::VecDeque;

/// The hint of a slot that is not in the order.
const OUT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Order {
    slots: VecDeque<u32>,
    /// By slot. There are none while rows have only come at the end, so that each slot's number is
    /// its position.
    hints: Vec<Cell<u32>>,
    /// How many positions were looked through since the hints were renewed.
    searched: Cell<usize>,
}

impl Order {
    pub(super) fn reserve(&mut self, more: usize) {
        self.slots.reserve_exact(more);
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub(super) fn slot_at(&self, index: usize) -> Option<u32> {
        self.slots.get(index).copied()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = u32> {
        self.iter_from(0)
    }

    #[inline]
    pub(super) fn iter_from(&self, index: usize) -> impl Iterator<Item = u32> {
        self.slots.range(index..).copied()
    }

    #[inline]
    pub(super) fn contains(&self, slot: u32) -> bool {
        self.is_unmoved(slot) || self.hint(slot).is_some()
    }

    #[inline]
    pub(super) fn index_of(&self, slot: u32) -> Option<usize> {
        if self.is_unmoved(slot) {
            return Some(slot as usize);
        }
        let hint = self.hint(slot)?;
        if self.slots.get(hint.get() as usize) != Some(&slot) {
            self.search(slot, hint);
        }
        Some(hint.get() as usize)
    }

    #[inline]
    fn is_unmoved(&self, slot: u32) -> bool {
        self.hints.is_empty() && (slot as usize) < self.len()
    }

    #[inline]
    fn hint(&self, slot: u32) -> Option<&Cell<u32>> {
        let hint = self.hints.get(slot as usize)?;
        (hint.get() != OUT).then_some(hint)
    }

    /// Looks for `slot` in ever wider windows around its hint.
    fn search(&self, slot: u32, hint: &Cell<u32>) {
        let middle = (hint.get() as usize).min(self.len());
        let mut reach = 8;
        // A look at one position is far cheaper than renewing one hint.
        while self.searched.get() < 16 * self.len() {
            let window = middle.saturating_sub(reach)..(middle + reach).min(self.len());
            self.searched.set(self.searched.get() + window.len());
            let mut near = self.slots.range(window.clone());
            if let Some(found) = near.position(|&other| other == slot) {
                return hint.set((window.start + found) as u32);
            }
            reach *= 4;
        }
        self.renew_hints();
    }

    pub(super) fn renew_hints(&self) {
        self.searched.set(0);
        if !self.hints.is_empty() {
            let positions = self.iter().zip(0..);
            positions.for_each(|(slot, index)| self.hints[slot as usize].set(index));
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, index: usize, slot: u32) {
        if self.hints.is_empty() && index == self.len() && index == slot as usize {
            self.slots.push_back(slot);
        } else {
            self.insert_hinted(index, slot);
        }
    }

    #[inline]
    fn insert_hinted(&mut self, index: usize, slot: u32) {
        match self.hinted() {
            slots if index == slots.len() => slots.push_back(slot),
            slots => slots.insert(index, slot),
        }
        self.set_hint(slot, index as u32);
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize) -> u32 {
        let slot = self.hinted().remove(index);
        let slot = slot.expect("the position is in range");
        self.set_hint(slot, OUT);
        slot
    }

    pub(super) fn shift(&mut self, from: usize, to: usize) {
        let slot = self.remove(from);
        self.insert(to, slot);
    }

    #[inline]
    pub(super) fn swap(&mut self, first: usize, second: usize) {
        self.hinted().swap(first, second);
        for index in [first, second] {
            self.set_hint(self.slots[index], index as u32);
        }
    }

    /// Takes out every slot, for [`fill`](Self::fill). Those that are not put back must be
    /// [`dismiss`](Self::dismiss)ed.
    pub(super) fn take(&mut self) -> Vec<u32> {
        std::mem::take(self.hinted()).into()
    }

    pub(super) fn dismiss(&mut self, slot: u32) {
        self.set_hint(slot, OUT);
    }

    /// Puts in `slots`, of which those at the positions `new` were not taken out.
    pub(super) fn fill(&mut self, slots: Vec<u32>, new: impl Iterator<Item = usize>) {
        new.for_each(|index| self.set_hint(slots[index], index as u32));
        self.slots = slots.into();
    }

    #[inline]
    fn set_hint(&mut self, slot: u32, hint: u32) {
        if self.hints.len() <= slot as usize {
            self.hints.resize(slot as usize + 1, Cell::new(OUT));
        }
        self.hints[slot as usize].set(hint);
    }

    #[inline]
    fn hinted(&mut self) -> &mut VecDeque<u32> {
        if self.hints.is_empty() {
            // With some room, the next new row does not double the hints.
            self.hints.reserve_exact(self.len() + self.len() / 64);
            self.hints.extend((0..self.len() as u32).map(Cell::new));
        }
        &mut self.slots
    }
}
