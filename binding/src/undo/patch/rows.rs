//! Edits to the order and membership of a list. They hold the rows that come, and no others.

use std::any::Any;

use keyway_lens::Key;

use super::kind::ListKind;
use super::reorder::Reorder;
use super::search::{Rows, Search};
use super::shadow::Tag;
use super::splice::Row;

/// The rows of a list, or of a state that it passes through.
pub(super) type View<'a> = &'a dyn Fn(usize) -> Option<&'a dyn Any>;

pub(super) enum RowsAction {
    /// Runs of rows, each with the gap that it goes in.
    Insert(Vec<(Gap, Vec<Absent>)>),
    Remove(Vec<Known>),
    Move(Known, Gap),
    Reorder(Reorder),
}

/// A row that is out of its list.
pub(super) struct Absent {
    pub(super) value: Row,
    /// Other edits may go by this.
    pub(super) tag: Option<Tag>,
}

/// A row, by its id or else its tag, and where it was last seen.
pub(super) struct Known {
    pub(super) id: Option<Box<dyn Key>>,
    pub(super) tag: Option<Tag>,
    /// How often others had overwritten the row when it came, if it goes by its tag.
    pub(super) overwrites: u32,
    pub(super) index: usize,
}

/// A place between two rows.
pub(super) struct Gap {
    pub(super) index: usize,
    pub(super) neighbours: [Option<Known>; 2],
}

impl Known {
    pub(super) fn new(kind: &ListKind, row: &dyn Any, index: usize) -> Self {
        Self {
            id: kind.name(row),
            tag: None,
            overwrites: 0,
            index,
        }
    }

    pub(super) fn key(&self) -> Option<&dyn Key> {
        let tag = self.tag.as_ref().map(|tag| tag as &dyn Key);
        self.id.as_deref().or(tag)
    }

    pub(super) fn find(&self, rows: Rows<'_>, search: &mut Search) -> Option<usize> {
        search.find(rows, self.key()?, self.index)
    }

    /// Whether others have put another value in the row, which has no id to say that it is the same.
    pub(super) fn is_overwritten(&self, rows: Rows<'_>) -> bool {
        let lacks_ids = rows.get(0).is_some_and(|row| rows.kind.id(row).is_none());
        let tagged = self.tag.zip(rows.shadow).filter(|_| lacks_ids);
        tagged.is_some_and(|(tag, shadow)| shadow.ledger().overwrites(tag) != self.overwrites)
    }
}

impl Gap {
    /// The gap before row `index`.
    pub(super) fn at(kind: &ListKind, view: View<'_>, index: usize) -> Self {
        let known = |index| Some(Known::new(kind, view(index)?, index));
        let neighbours = [index.checked_sub(1).and_then(known), known(index)];
        Self { index, neighbours }
    }

    pub(super) fn find(&self, rows: Rows<'_>, search: &mut Search) -> usize {
        let [after, before] = self.neighbours.each_ref().map(Option::as_ref);
        let was_last = after.is_some() && before.is_none();
        (after.and_then(|row| Some(row.find(rows, search)? + 1)))
            .or_else(|| before?.find(rows, search))
            .or(was_last.then(|| rows.len()))
            .unwrap_or(self.index.min(rows.len()))
    }
}

impl RowsAction {
    /// Moves the row at `from` so that it is at `to`.
    pub(super) fn moving(kind: &ListKind, view: View<'_>, from: usize, to: usize) -> Option<Self> {
        let gap = Gap::at(kind, view, to + usize::from(to > from));
        Some(Self::Move(Known::new(kind, view(from)?, from), gap))
    }

    pub(super) fn lacks_ids(&self, kind: &ListKind) -> bool {
        match self {
            Self::Insert(runs) => (runs.iter().flat_map(|(_, run)| run).next())
                .is_some_and(|row| kind.declared_id(&*row.value).is_none()),
            Self::Remove(rows) => rows.first().is_some_and(|row| row.id.is_none()),
            Self::Move(row, _) | Self::Reorder(Reorder { first: row, .. }) => row.id.is_none(),
        }
    }
}
