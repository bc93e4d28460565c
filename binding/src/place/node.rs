//! One place in an anchor that is watched, held or branched from.

use std::any::Any;
use std::rc::{Rc, Weak};

use keyway_lens::shape::Type;

use super::{Branch, Ops, Position};
use crate::graph::Observer;

pub(crate) type CloneFn = fn(&dyn Any) -> Box<dyn Any>;

/// What a node is for. The order matters: of the nodes at one place, only a branch is beneath it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Watch {
    /// A binding reads here, so the value is copied if its anchor vanishes.
    Held,
    /// Wakes when the value differs.
    Value,
    /// Wakes on every write, even an equal one: a getter may read what `PartialEq` ignores.
    Write,
    /// Wakes when the anchor vanishes or comes back.
    Presence,
    /// Wakes when the id that found this anchor would now find another.
    Found,
    Branch,
}

/// A position and a [`Watch`], which sort in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeKey(u64);

impl NodeKey {
    pub(super) const FIRST: Self = Self(0);

    #[inline]
    pub(crate) fn new(position: Position, watch: Watch) -> Self {
        Self(position.0 | watch as u64)
    }

    #[inline]
    pub(crate) fn position(self) -> Position {
        Position(self.0 & !0xff)
    }

    #[inline]
    pub(crate) fn is(self, watch: Watch) -> bool {
        self.0 as u8 == watch as u8
    }
}

/// A node, as its anchor lends it.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(super) key: NodeKey,
    /// How to compare and copy the value of a [`Watch::Value`].
    pub(super) ops: Option<&'static Ops>,
    pub(super) content: Content<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    Observers(&'a [Rc<Observer>]),
    Held(&'static Type, CloneFn),
    Branch(&'a Weak<Branch>),
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub(crate) fn is(self, watch: Watch) -> bool {
        self.key.is(watch)
    }

    #[inline(always)]
    pub(crate) fn ops(self) -> Option<&'static Ops> {
        self.ops
    }

    #[inline(always)]
    pub(crate) fn content(self) -> Content<'a> {
        self.content
    }

    #[inline(always)]
    pub(crate) fn observers(self) -> &'a [Rc<Observer>] {
        match self.content {
            Content::Observers(observers) => observers,
            Content::Held(..) | Content::Branch(_) => &[],
        }
    }

    #[inline]
    pub(super) fn branch(self) -> Option<Rc<Branch>> {
        match self.content {
            Content::Branch(branch) => branch.upgrade(),
            Content::Observers(_) | Content::Held(..) => None,
        }
    }
}
