//! Keeps the row that is being typed into on screen, where a `ListView` cannot follow it.
//!
//! A `ListView` follows a row only by counting the rows above its viewport, so not while there are
//! none, and a model cannot scroll it. There, a row that sorts away stops at the bottom of the
//! viewport, until the user scrolls or does something else to the list.

/// Slint believes the row at `real` to be at `at`, which is further up.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub(super) at: usize,
    real: usize,
}

impl Pin {
    pub(super) fn new(at: usize, real: usize) -> Option<Self> {
        (at < real).then_some(Self { at, real })
    }

    /// The place for the row at `from`, among the first `visible` rows. The last may be cut off.
    pub(super) fn place(from: usize, visible: usize) -> Option<usize> {
        (from < visible).then(|| from.max(visible.saturating_sub(2)))
    }

    /// Whether a viewport that holds Slint's row `index`, of `len`, has been scrolled.
    pub(super) fn is_passed_by(self, index: usize, len: usize) -> bool {
        index > self.at + 2 || index + 1 == len
    }

    /// Where Slint's row `index` is in the list.
    pub(super) fn to_list(self, index: usize) -> usize {
        match index == self.at {
            true => self.real,
            false => index - usize::from((self.at..=self.real).contains(&index)),
        }
    }

    /// Where the list's row `index` is for Slint.
    pub(super) fn to_slint(self, index: usize) -> usize {
        match index == self.real {
            true => self.at,
            false => index + usize::from((self.at..self.real).contains(&index)),
        }
    }
}
