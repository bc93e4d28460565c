//! Finds rows again in a list that others may have changed.

use std::any::{Any, TypeId};

use foldhash::HashMap;
use keyway_lens::Key;
use smallvec::SmallVec;

use super::kind::ListKind;

/// A list, borrowed.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) kind: &'a ListKind,
    pub(super) list: &'a dyn Any,
}

type Positions = HashMap<Box<dyn Key>, SmallVec<[usize; 1]>>;

/// Remembers the lists that it had to read through, so that many misses cost one reading.
#[derive(Default)]
pub(super) struct Search(HashMap<(*const (), TypeId), Positions>);

impl<'a> Rows<'a> {
    pub(super) fn len(self) -> usize {
        self.kind.verbs.count(self.list)
    }

    pub(super) fn get(self, index: usize) -> Option<&'a dyn Any> {
        self.kind.verbs.item(self.list, index)
    }

    pub(super) fn has(self, index: usize, id: &dyn Key) -> bool {
        let own = self.get(index).and_then(|row| self.kind.id(row));
        own.is_some_and(|own| *own == *id)
    }

    /// Where a row that was at `index` of `len` is, if rows have come or gone on one side of it.
    pub(super) fn likely(self, index: usize, len: usize) -> impl Iterator<Item = usize> + use<> {
        let now = self.len();
        let shifted = (index + now).checked_sub(len).filter(|_| now != len);
        [index]
            .into_iter()
            .chain(shifted)
            .filter(move |&index| index < now)
    }
}

/// The positions around `index`, the nearest first.
pub(super) fn near(index: usize) -> impl Iterator<Item = usize> {
    const REACH: usize = 16;

    let pair = move |distance| [Some(index + distance), index.checked_sub(distance + 1)];
    (0..REACH).flat_map(pair).flatten()
}

impl Search {
    /// The row with `id` that is nearest to `hint`.
    pub(super) fn find(&mut self, rows: Rows<'_>, id: &dyn Key, hint: usize) -> Option<usize> {
        near(hint).find(|&index| rows.has(index, id)).or_else(|| {
            let list = (std::ptr::from_ref(rows.list).cast(), rows.kind.ty.id());
            let positions = self.0.entry(list).or_insert_with(|| read(rows));
            let all = positions.get(id)?.iter().copied();
            let nearest = all.min_by_key(|index| index.abs_diff(hint));
            nearest.filter(|&index| rows.has(index, id))
        })
    }

    /// Rows have moved, or their ids have changed.
    pub(super) fn forget(&mut self) {
        self.0.clear();
    }
}

fn read(rows: Rows<'_>) -> Positions {
    let mut positions = Positions::default();
    for index in 0..rows.len() {
        if let Some(id) = rows.get(index).and_then(|row| rows.kind.owned_id(row)) {
            positions.entry(id).or_default().push(index);
        }
    }
    positions
}
