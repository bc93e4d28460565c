//! Where the tagged rows of one list are.

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroU32;

/// Up to this many rows come or go one by one, and more in one pass over the tags.
const FEW: usize = 16;

/// Stands in for the id of a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Tag(pub(crate) NonZeroU32);

/// Only the rows that an edit has named are in it, so it grows with the edits and not the list.
#[derive(Default)]
pub(crate) struct Ledger {
    /// In the order of their positions, which are counted from `base` and wrap.
    entries: VecDeque<(u32, Tag)>,
    base: u32,
    /// How often others have given each row a whole new value.
    overwrites: BTreeMap<Tag, u32>,
}

impl Tag {
    pub(super) fn new() -> Self {
        thread_local!(static LAST: Cell<NonZeroU32> = const { Cell::new(NonZeroU32::MIN) });

        LAST.set(LAST.get().checked_add(1).unwrap_or(NonZeroU32::MIN));
        Self(LAST.get())
    }
}

impl Ledger {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Tag)> {
        let entries = self.entries.iter();
        entries.map(|&(at, tag)| (at.wrapping_add(self.base) as usize, tag))
    }

    pub(crate) fn get(&self, index: usize) -> Option<Tag> {
        Some(self.entries[self.search(index).ok()?].1)
    }

    /// The tag of the row at `index`, which gets one if it has none.
    pub(super) fn tag(&mut self, index: usize) -> Tag {
        let slot = self.search(index).unwrap_or_else(|slot| {
            self.entries.insert(slot, self.entry(index, Tag::new()));
            slot
        });
        self.entries[slot].1
    }

    /// Gives tags to rows that have none.
    pub(super) fn put(&mut self, rows: &[(usize, Tag)]) {
        for &(index, tag) in rows {
            let slot = match rows.len() <= FEW {
                true => self.search(index).unwrap_or_else(|slot| slot),
                false => self.entries.len(),
            };
            self.entries.insert(slot, self.entry(index, tag));
        }
        if rows.len() > FEW {
            self.sort();
        }
    }

    /// `count` rows came in at `index`.
    pub(super) fn insert(&mut self, index: usize, count: usize) {
        let slot = self.search(index).unwrap_or_else(|slot| slot);
        self.shift(slot, count as u32);
    }

    /// Rows came in, and are at these rising positions.
    pub(super) fn insert_all(&mut self, places: &[usize]) {
        if places.len() <= FEW {
            return places.iter().for_each(|&index| self.insert(index, 1));
        }
        let gaps = Vec::from_iter(places.iter().zip(0..).map(|(place, before)| place - before));
        self.carry(|was| Some(was + gaps.partition_point(|&gap| gap <= was)));
    }

    /// The row at `index` left.
    pub(super) fn remove(&mut self, index: usize) -> Option<Tag> {
        let found = self.search(index);
        let entry = found.ok().and_then(|slot| self.entries.remove(slot));
        self.shift(found.unwrap_or_else(|slot| slot), 1u32.wrapping_neg());
        Some(entry?.1)
    }

    /// The rows at these rising positions left.
    pub(super) fn remove_all(&mut self, places: &[usize]) {
        if places.len() <= FEW {
            return (places.iter().rev()).for_each(|&index| _ = self.remove(index));
        }
        self.carry(|was| Some(was - places.binary_search(&was).err()?));
    }

    pub(super) fn move_row(&mut self, from: usize, to: usize) {
        let tag = self.remove(from);
        self.insert(to, 1);
        self.put(tag.map(|tag| (to, tag)).as_slice());
    }

    /// Takes each row to where `fate` says it is, and gives those that left, with where they were.
    pub(super) fn carry(&mut self, fate: impl Fn(usize) -> Option<usize>) -> Vec<(usize, Tag)> {
        let (base, mut left) = (std::mem::take(&mut self.base), Vec::new());
        self.entries.retain_mut(|(at, tag)| {
            let was = at.wrapping_add(base) as usize;
            let now = fate(was);
            match now {
                Some(now) => *at = now as u32,
                None => left.push((was, *tag)),
            }
            now.is_some()
        });
        self.sort();
        left
    }

    pub(crate) fn overwrites(&self, tag: Tag) -> u32 {
        self.overwrites.get(&tag).copied().unwrap_or_default()
    }

    pub(super) fn overwrite(&mut self, tag: Tag) {
        let count = self.overwrites.entry(tag).or_default();
        *count = count.wrapping_add(1);
    }

    /// The row with `tag` will not be back.
    pub(super) fn forget(&mut self, tag: Tag) {
        self.overwrites.remove(&tag);
    }

    fn entry(&self, index: usize, tag: Tag) -> (u32, Tag) {
        ((index as u32).wrapping_sub(self.base), tag)
    }

    fn search(&self, index: usize) -> Result<usize, usize> {
        let position = |(at, _): &(u32, Tag)| at.wrapping_add(self.base) as usize;
        self.entries.binary_search_by_key(&index, position)
    }

    fn sort(&mut self) {
        let entries = self.entries.make_contiguous();
        entries.sort_unstable_by_key(|(at, _)| at.wrapping_add(self.base));
    }

    /// Moves the rows from `slot` on. It touches the shorter side, so both ends of a list are free.
    fn shift(&mut self, slot: usize, by: u32) {
        let (side, by) = if slot < self.entries.len() - slot {
            self.base = self.base.wrapping_add(by);
            (0..slot, by.wrapping_neg())
        } else {
            (slot..self.entries.len(), by)
        };
        (self.entries.range_mut(side)).for_each(|(at, _)| *at = at.wrapping_add(by));
    }
}
