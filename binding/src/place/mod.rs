//! Where a binding points.
//!
//! A place is an [`Anchor`] and a [`Span`] of stored fields inside the anchor's value. There is an
//! anchor for a store's root and for each row, payload or pointee that is held or observed now, so
//! a field costs no allocation and its depth costs no time.
//!
//! This module keeps the invariant that its `unsafe` code relies on: an [`At`] pairs an anchor with a span
//! that really holds a value of its type. Each `At` starts as a whole anchor and narrows only by
//! the offsets of `keyway-lens`.

mod address;
mod anchor;
mod branch;
mod handle;
mod memory;
mod name;
mod node;
mod node_list;
mod nodes;
mod observers;
mod route;
mod site;
mod span;
mod store;
mod view;

pub(crate) use address::RowAccess;
pub(crate) use anchor::{Anchor, Kept};
pub(crate) use branch::{Branch, same_step};
pub(crate) use handle::{Handle, Place};
pub(crate) use memory::Locked;
pub(crate) use node::{CloneFn, Content, Node, NodeKey, Watch};
pub(crate) use route::Relation;
pub(crate) use site::{InsideLink, Link, Site};
pub(crate) use span::{At, Location, Position, Span, WeakLocation};
pub(crate) use store::StoreCore;
pub(crate) use view::{Columns, Ops, View};
