//! A new order for many rows, at eight bytes a row whatever their ids are.

use std::any::Any;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::kind::ListKind;
use super::rows::{Known, View};
use super::search::{Rows, Search};

pub(super) struct Reorder {
    /// The first of the rows that take part.
    first: Known,
    /// For each of their places, which of them goes there.
    sources: Vec<u32>,
    /// The hash of each one's id. It is needed only if others have changed the list, and then rows
    /// that share a hash are told apart by their order, as rows that share an id are.
    hashes: Vec<u32>,
}

impl Reorder {
    /// Puts the row at `start + sources[n]` in place `start + n`.
    pub(super) fn new(
        kind: &ListKind,
        (view, len): (View<'_>, usize),
        start: usize,
        sources: &[usize],
    ) -> Option<Self> {
        let is_moved = |place: &usize| sources[*place] != *place;
        let from = (0..sources.len()).find(is_moved)?;
        let places = from..(0..sources.len()).rfind(is_moved)? + 1;
        let hash = |place| view(start + place).and_then(|row| hash(kind, row));
        let mut hashes: Vec<_> = places.clone().map_while(hash).collect();
        hashes.shrink_to_fit();
        Some(Self {
            first: Known::new(kind, view(start + from)?, start + from, len)?,
            sources: places.map(|place| (sources[place] - from) as u32).collect(),
            hashes,
        })
    }

    /// For each place in `rows`, the row that goes there. Rows that are new keep their places.
    pub(super) fn plan(&self, rows: Rows<'_>, is_exact: bool, search: &mut Search) -> Vec<usize> {
        let now = self.locate(rows, is_exact, search);
        let mut places: Vec<usize> = now.iter().flatten().copied().collect();
        places.sort_unstable();
        let in_order = self.sources.iter().filter_map(|&row| now[row as usize]);
        let mut sources: Vec<usize> = (0..rows.len()).collect();
        for (place, source) in places.into_iter().zip(in_order) {
            sources[place] = source;
        }
        sources
    }

    /// Where each row that takes part is now.
    fn locate(&self, rows: Rows<'_>, is_exact: bool, search: &mut Search) -> Vec<Option<usize>> {
        let start = self.first.find(rows, is_exact, search);
        let hash_at = |index| hash(rows.kind, rows.get(index)?);
        let is_intact = |start: &usize| {
            let mut expected = self.hashes.iter().zip(*start..);
            start + self.sources.len() <= rows.len()
                && (is_exact || expected.all(|(&hash, index)| hash_at(index) == Some(hash)))
        };
        if let Some(start) = start.filter(is_intact) {
            return (start..).take(self.sources.len()).map(Some).collect();
        }
        let mut waiting: HashMap<u32, smallvec::SmallVec<[u32; 2]>> = HashMap::default();
        for (row, &hash) in self.hashes.iter().enumerate().rev() {
            waiting.entry(hash).or_default().push(row as u32);
        }
        let mut now = vec![None; self.sources.len()];
        for index in 0..rows.len() {
            if let Some(row) = hash_at(index).and_then(|hash| waiting.get_mut(&hash)?.pop()) {
                now[row as usize] = Some(index);
            }
        }
        now
    }
}

fn hash(kind: &ListKind, row: &dyn Any) -> Option<u32> {
    Some(FixedState::default().hash_one(&*kind.id(row)?) as u32)
}

/// For each old place, where `sources` puts its row.
pub(super) fn inverse(sources: &[usize]) -> Vec<usize> {
    let mut places = vec![0; sources.len()];
    for (place, &source) in sources.iter().enumerate() {
        places[source] = place;
    }
    places
}
