//! The collections that key paths and bindings reach into.

mod list;
mod map;

pub use list::{AnyList, List, Sequence};
pub use map::{AnyMap, Map};
