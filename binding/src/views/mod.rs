//! What a list, a table or an outline shows: rows in some order, and which of them are selected.

mod rows;

pub use rows::{RowBinding, Rows};
