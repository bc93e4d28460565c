//! Finds rows again in a list that others may have changed.

use std::any::Any;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use keyway_lens::Key;
use smallvec::SmallVec;

use super::kind::{Id, ListKind};
use super::path::Path;
use super::shadow::Shadow;

/// A list, borrowed.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) kind: &'a ListKind,
    pub(super) list: &'a dyn Any,
    pub(super) shadow: Option<&'a Shadow>,
}

type Positions = HashMap<Box<dyn Key>, SmallVec<[usize; 1]>>;

/// Remembers the lists that it had to read through, so that many misses cost one reading.
#[derive(Default)]
pub(super) struct Search {
    lists: HashMap<(*const (), *const ListKind), Positions>,
    /// For each list, the hashes of the ids that it had when it was first asked about.
    first_ids: HashMap<Vec<Box<dyn Key>>, HashSet<u64>>,
    /// How far the last row that was sought had moved. The next has probably moved as far.
    shift: isize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(kind: &'a ListKind, list: &'a dyn Any) -> Self {
        let shadow = None;
        Self { kind, list, shadow }
    }

    pub(super) fn len(self) -> usize {
        self.kind.verbs.count(self.list)
    }

    pub(super) fn get(self, index: usize) -> Option<&'a dyn Any> {
        self.kind.verbs.item(self.list, index)
    }

    pub(super) fn id(self, index: usize) -> Option<Id<'a>> {
        let tag = || Some(Id::Tag(self.shadow?.ledger().get(index)?));
        (self.kind.declared_id(self.get(index)?).map(Id::Declared)).or_else(tag)
    }

    fn has(self, index: usize, id: &dyn Key) -> bool {
        self.id(index).is_some_and(|own| *own == *id)
    }
}

/// The positions around `index`, the nearest first.
fn near(index: usize) -> impl Iterator<Item = usize> {
    const REACH: usize = 16;

    let pair = move |distance| [Some(index + distance), index.checked_sub(distance + 1)];
    (0..REACH).flat_map(pair).flatten()
}

impl Search {
    /// The row with `id` that is nearest to `hint`.
    pub(super) fn find(&mut self, rows: Rows<'_>, id: &dyn Key, hint: usize) -> Option<usize> {
        let shifted = hint.checked_add_signed(self.shift).filter(|&at| at != hint);
        let mut likely = near(hint).chain(shifted.into_iter().flat_map(near));
        let found = likely.find(|&index| rows.has(index, id)).or_else(|| {
            let list = (std::ptr::from_ref(rows.list).cast(), &raw const *rows.kind);
            let positions = self.lists.entry(list).or_insert_with(|| read(rows));
            let all = positions.get(id)?.iter().copied();
            let nearest = all.min_by_key(|index| index.abs_diff(hint));
            nearest.filter(|&index| rows.has(index, id))
        })?;
        if found != hint {
            self.shift = found as isize - hint as isize;
        }
        Some(found)
    }

    /// Whether the list at `path` may have a row with `id` that the patch did not bring itself.
    pub(super) fn may_have(&mut self, path: &Path, rows: Rows<'_>, id: &dyn Key) -> bool {
        let hash = |id: &dyn Key| FixedState::default().hash_one(id);
        let ids = || HashSet::from_iter((0..).map_while(|index| Some(hash(&*rows.id(index)?))));
        let known = self.first_ids.entry(path.key()).or_insert_with(ids);
        known.contains(&hash(id))
    }

    /// Rows have moved, or their ids have changed.
    pub(super) fn forget(&mut self) {
        self.lists.clear();
    }
}

fn read(rows: Rows<'_>) -> Positions {
    let mut positions = Positions::default();
    for index in 0..rows.len() {
        if let Some(id) = rows.id(index).map(Id::into_owned) {
            positions.entry(id).or_default().push(index);
        }
    }
    positions
}
