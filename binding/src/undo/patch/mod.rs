//! Edits that name their target by field, key and id, and hold only what changed.
//!
//! A patch is a list of [`Edit`]s that is applied from its end. Applying it gives the patch that
//! takes it back, so one copy serves both undo and redo.

mod apply;
mod diff;
mod diff_list;
mod edit;
mod kind;
mod pairing;
mod path;
mod reorder;
mod rewrite;
mod rows;
mod search;
mod shadow;
mod splice;

pub(super) use apply::{Fit, Manner, apply};
pub(super) use diff::Diff;
pub(super) use edit::{Action, Edit};
pub(super) use kind::Lists;
pub(super) use path::{Mark, Path, Peek};
pub(super) use shadow::{Shadow, Shadows, Write};
