//! What a list, a table or an outline shows: rows in some order, and which of them are selected.

mod column;
mod each;
mod rows;
mod selection;
mod sum;
mod tree;
mod upkeep;
mod view;

pub use column::TableColumn;
pub use rows::{RowBinding, Rows};
pub use selection::{MultiSelection, Selection, WhenRemoved};
pub use tree::{Outline, Tree};
pub use view::{RowView, SortBy};
