use std::cell::Cell;

use super::Table;

/// Which row of its table an anchor is.
pub(crate) struct Seat {
    slot: Cell<u32>,
    /// The row's position, as of this version of the table.
    index: Cell<u32>,
    version: Cell<u32>,
}

impl Seat {
    /// A table's version stays below this.
    pub(super) const VERSIONS: u32 = u32::MAX;

    /// `position` is an index, and the version of the table that it holds for.
    #[inline]
    pub(super) fn new(slot: u32, position: Option<(usize, u32)>) -> Self {
        let (index, version) = position.unwrap_or((0, Self::VERSIONS));
        Self {
            slot: Cell::new(slot),
            index: Cell::new(index as u32),
            version: Cell::new(version),
        }
    }

    #[inline]
    pub(crate) fn slot(&self) -> u32 {
        self.slot.get()
    }

    pub(super) fn renumber(&self, slot: u32) {
        self.slot.set(slot);
    }

    /// Where the row is in the list of `table`, unless it has left.
    #[inline]
    pub(crate) fn index(&self, table: &Table) -> Option<usize> {
        if self.version.get() != table.version() {
            std::hint::cold_path();
            self.index.set(table.keying().index_of(self.slot())? as u32);
            self.version.set(table.version());
        }
        Some(self.index.get() as usize)
    }

    pub(super) fn forget_index(&self) {
        self.version.set(Self::VERSIONS);
    }
}
