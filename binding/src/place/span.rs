use std::rc::{Rc, Weak};

use keyway_lens::AnyOffset;
use keyway_lens::shape::Type;

use super::Anchor;

/// The bytes that a run of stored fields leads to.
///
/// A struct may share its bytes with its only field, so the number of fields passed tells them
/// apart. A field with no size has no bytes to be known by, and gets an anchor instead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(super) offset: u32,
    pub(super) end: u32,
    pub(super) depth: u16,
}

impl Span {
    #[inline]
    pub(super) fn whole(of: &Type) -> Self {
        Self {
            offset: 0,
            end: of.size() as u32,
            depth: 0,
        }
    }

    /// Whether `other` is this place or lies beneath it.
    #[inline]
    pub(crate) fn contains(self, other: Self) -> bool {
        self.offset <= other.offset && other.end <= self.end && self.depth <= other.depth
    }

    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.depth == 0
    }

    #[inline]
    pub(crate) fn touches(self, bytes: &std::ops::Range<usize>) -> bool {
        (self.offset as usize) < bytes.end && bytes.start < self.end as usize
    }
}

/// A place, borrowed.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub(super) anchor: &'a Rc<Anchor>,
    pub(super) span: Span,
    pub(super) ty: &'static Type,
}

impl<'a> At<'a> {
    #[inline]
    pub(crate) fn whole(anchor: &'a Rc<Anchor>) -> Self {
        Self {
            anchor,
            span: Span::whole(anchor.ty),
            ty: anchor.ty,
        }
    }

    #[inline]
    pub(crate) fn anchor(self) -> &'a Rc<Anchor> {
        self.anchor
    }

    #[inline]
    pub(crate) fn span(self) -> Span {
        self.span
    }

    #[inline]
    pub(crate) fn ty(self) -> &'static Type {
        self.ty
    }

    /// How far the place is from the root. Observers of outer places run first.
    #[inline]
    pub(crate) fn depth(self) -> u32 {
        self.anchor.depth + u32::from(self.span.depth)
    }

    /// The same fields of `twin`, an anchor that reaches the same value by another way.
    pub(crate) fn on(self, twin: &Rc<Anchor>) -> At<'_> {
        assert!(twin.ty == self.anchor.ty, "twin anchors have one type");
        At {
            anchor: twin,
            span: self.span,
            ty: self.ty,
        }
    }

    /// The place that `offset` leads to, unless that has no size.
    pub(crate) fn field(self, offset: AnyOffset) -> Option<Self> {
        assert!(offset.root_type() == self.ty, "a path's steps meet");
        let (start, ty) = (
            self.span.offset + offset.bytes() as u32,
            offset.value_type(),
        );
        let depth = self.span.depth + offset.fields() as u16;
        let span = Span {
            offset: start,
            end: start + ty.size() as u32,
            depth,
        };
        (ty.size() > 0).then_some(Self {
            anchor: self.anchor,
            span,
            ty,
        })
    }

    pub(crate) fn downgrade(self) -> WeakLocation {
        WeakLocation {
            anchor: Rc::downgrade(self.anchor),
            span: self.span,
            ty: self.ty,
        }
    }

    pub(crate) fn to_owned(self) -> Location {
        Location {
            anchor: Rc::clone(self.anchor),
            span: self.span,
            ty: self.ty,
        }
    }
}

/// A place, owned. Unlike a binding, it does not keep its store's state alive.
#[derive(Clone)]
pub(crate) struct Location {
    anchor: Rc<Anchor>,
    span: Span,
    ty: &'static Type,
}

impl Location {
    pub(crate) fn whole(anchor: Rc<Anchor>) -> Self {
        Self {
            span: Span::whole(anchor.ty),
            ty: anchor.ty,
            anchor,
        }
    }

    #[inline]
    pub(crate) fn at(&self) -> At<'_> {
        At {
            anchor: &self.anchor,
            span: self.span,
            ty: self.ty,
        }
    }
}

/// A place that does not keep even its anchor alive.
#[derive(Clone)]
pub(crate) struct WeakLocation {
    anchor: Weak<Anchor>,
    span: Span,
    ty: &'static Type,
}

impl WeakLocation {
    pub(crate) fn upgrade(&self) -> Option<Location> {
        Some(Location {
            anchor: self.anchor.upgrade()?,
            span: self.span,
            ty: self.ty,
        })
    }
}
