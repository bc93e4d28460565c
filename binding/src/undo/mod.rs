//! Undo and drafts. Both turn the difference between two values into a `patch`, and apply that to
//! a state that others may have changed in the meantime.

mod draft;
mod history;
mod patch;

pub use draft::Draft;
pub use history::{DEFAULT_UNDO_DEPTH, History, UndoGroup, as_typing};
