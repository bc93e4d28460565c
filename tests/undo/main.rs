//! Undo, redo and drafts.

mod drafts;
mod others;
mod properties;
mod shapes;
mod size;
mod steps;
mod support;
