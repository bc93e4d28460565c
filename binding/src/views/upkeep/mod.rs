//! What views and trees share to stay in step with their lists, a row at a time.

mod listing;
mod live;
mod mirror;
mod order;

pub(super) use listing::Listing;
pub(super) use live::{Keeper, Live};
pub(super) use mirror::Mirror;
pub(super) use order::Order;

/// A small number that stands for one row for as long as the row is known.
pub(super) type Token = u32;
