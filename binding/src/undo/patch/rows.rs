//! Edits to the order and membership of a list. They hold the rows that come, and no others.

use std::any::Any;

use foldhash::HashSet;
use keyway_lens::Key;

use super::kind::{Id, ListKind, alike};
use super::reorder::Reorder;
use super::search::{Rows, Search, near};

/// The rows of a list, or of a state that it passes through.
pub(super) type View<'a> = &'a dyn Fn(usize) -> Option<&'a dyn Any>;

pub(super) enum RowsAction {
    /// Runs of rows, each with the gap that it goes in.
    Insert(Vec<(Gap, Vec<Box<dyn Any>>)>),
    Remove(Vec<Known>),
    Move(Known, Gap),
    Reorder(Reorder),
}

/// A row, by its id or else its value, and where it was last seen in how long a list.
pub(super) struct Known {
    by: By,
    index: usize,
    len: usize,
}

enum By {
    Id(Box<dyn Key>),
    Value(Box<dyn Any>),
}

/// A place between two rows.
pub(super) struct Gap {
    index: usize,
    neighbours: [Option<Box<dyn Key>>; 2],
}

impl Known {
    pub(super) fn new(kind: &ListKind, row: &dyn Any, index: usize, len: usize) -> Option<Self> {
        let by = match kind.owned_id(row) {
            Some(id) => By::Id(id),
            None => By::Value((kind.row_ops?.clone)(row)),
        };
        Some(Self { by, index, len })
    }

    /// The list `is_exact` if it is known to be as it was.
    pub(super) fn find(
        &self,
        rows: Rows<'_>,
        is_exact: bool,
        search: &mut Search,
    ) -> Option<usize> {
        match &self.by {
            By::Id(id) => search.find(rows, &**id, self.index),
            By::Value(_) if is_exact && rows.len() == self.len => Some(self.index),
            By::Value(value) => {
                let ops = rows.kind.row_ops?;
                let likely = || rows.likely(self.index, self.len);
                let fits =
                    |&index: &usize| rows.get(index).is_some_and(|row| alike(ops, row, &**value));
                likely()
                    .chain(likely().flat_map(near))
                    .chain(near(self.index))
                    .find(fits)
            }
        }
    }
}

impl Gap {
    /// The gap before row `index`, between the rows `after` and `before`.
    pub(super) fn between(
        kind: &ListKind,
        index: usize,
        after: Option<&dyn Any>,
        before: Option<&dyn Any>,
    ) -> Self {
        let neighbours = [after, before].map(|row| kind.owned_id(row?));
        Self { index, neighbours }
    }

    pub(super) fn at(kind: &ListKind, view: View<'_>, index: usize) -> Self {
        Self::between(
            kind,
            index,
            index.checked_sub(1).and_then(view),
            view(index),
        )
    }

    pub(super) fn find(&self, rows: Rows<'_>, search: &mut Search) -> usize {
        let [after, before] = self.neighbours.each_ref().map(Option::as_deref);
        let hint = self.index.saturating_sub(1);
        (after.and_then(|id| Some(search.find(rows, id, hint)? + 1)))
            .or_else(|| search.find(rows, before?, self.index))
            .unwrap_or(self.index.min(rows.len()))
    }
}

impl RowsAction {
    /// Moves the row at `from` so that it is at `to`.
    pub(super) fn moving(
        kind: &ListKind,
        (view, len): (View<'_>, usize),
        from: usize,
        to: usize,
    ) -> Option<Self> {
        let row = Known::new(kind, view(from)?, from, len)?;
        let gap = Gap::at(kind, view, to + usize::from(to > from));
        Some(Self::Move(row, gap))
    }
}

/// Takes out of `runs` the rows whose `#[keyway(id)]` someone else has brought back to `rows`.
pub(super) fn drop_returned(runs: &mut [(Gap, Vec<Box<dyn Any>>)], rows: Rows<'_>) {
    fn declared<'a>(kind: &ListKind, row: &'a dyn Any) -> Option<&'a dyn Key> {
        match kind.id(row)? {
            Id::Declared(id) => Some(id),
            Id::Chosen(_) => None,
        }
    }

    let coming = runs.iter().flat_map(|(_, run)| run);
    let coming: HashSet<_> = coming
        .map_while(|row| declared(rows.kind, &**row))
        .collect();
    let ids = (0..).map_while(|index| declared(rows.kind, rows.get(index)?));
    let returned: HashSet<_> = ids.filter(|id| coming.contains(id)).collect();
    for (_, run) in runs {
        run.retain(|row| !declared(rows.kind, &**row).is_some_and(|id| returned.contains(id)));
    }
}
