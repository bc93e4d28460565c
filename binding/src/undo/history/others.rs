//! Decides whether a step may still replace a value, once unrecorded writes have been made.

use std::cell::RefCell;

use foldhash::HashMap;
use keyway_lens::Key;
use keyway_lens::shape::Shape;

use super::recorder::Recorder;
use crate::undo::patch::{Diff, Fit, Path};

/// The places where others were found to have overwritten a step, with that step's epoch.
///
/// The steps before it must leave such a place alone too, even one that expects just the value that
/// is there now, as every other step on a check box does.
#[derive(Default)]
pub(super) struct Ceded(RefCell<HashMap<Vec<Box<dyn Key>>, u64>>);

impl Ceded {
    /// Forgets what concerns no step. `oldest` gives the lowest epoch among them.
    pub(super) fn prune(&self, oldest: impl FnOnce() -> Option<u64>) {
        let mut places = self.0.borrow_mut();
        if !places.is_empty() {
            let oldest = oldest();
            places.retain(|_, epoch| oldest.is_some_and(|oldest| oldest <= *epoch));
            places.shrink_to_fit();
        }
    }
}

impl Recorder {
    /// Whether a step of `epoch` may write at `path`.
    pub(super) fn may_write(&self, epoch: u64, path: &Path, fit: Fit<'_>) -> bool {
        let place = path.key();
        let mut ceded = self.ceded.0.borrow_mut();
        if ceded.get(&place).is_some_and(|&since| epoch <= since) {
            return false;
        }
        let fits = match fit {
            Fit::Yes => true,
            Fit::No => false,
            Fit::Differs { expected, now, ops } => Shape::of_value(now)
                .filter(|_| !self.excluded.borrow().is_empty())
                .is_some_and(|shape| {
                    let diff = Diff::new(&self.lists);
                    let edits = diff.of_values(path, (shape.of(), ops), expected, now);
                    edits.iter().all(|edit| self.is_excluded(&edit.path))
                }),
        };
        if !fits {
            ceded.insert(place, epoch);
        }
        fits
    }
}
