use std::rc::{Rc, Weak};

use keyway_lens::AnyOffset;
use keyway_lens::shape::Type;

use super::Anchor;

/// Where a run of stored fields leads: its offset, and then how many fields it passes.
///
/// A struct may share its offset with its first field, and the count tells them apart. So positions
/// sort outer before inner, with all that is beneath a place right after it. A field with no size
/// has no offset to be known by, and gets an anchor instead.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position(pub(super) u64);

impl Position {
    pub(super) const WHOLE: Self = Self(0);

    /// The lowest byte stays free, for a `NodeKey`.
    #[inline(always)]
    pub(super) fn beneath(self, bytes: usize, fields: u32) -> Self {
        Self(self.0 + ((bytes as u64) << 32) + (u64::from(fields) << 8))
    }

    #[inline(always)]
    pub(super) fn offset(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline(always)]
    pub(super) fn depth(self) -> u32 {
        self.0 as u32 >> 8
    }
}

/// A position, and where the value there ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(super) position: Position,
    pub(super) end: usize,
}

impl Span {
    #[inline(always)]
    pub(super) fn of(position: Position, ty: &Type) -> Self {
        // Only a whole anchor can have no size, and it must still contain itself.
        let end = position.offset() + ty.size().max(1);
        Self { position, end }
    }

    /// Whether `other` is this place or lies beneath it.
    #[inline(always)]
    pub(crate) fn contains(self, other: Self) -> bool {
        self.position <= other.position && other.position.offset() < self.end
    }

    #[inline(always)]
    pub(crate) fn is_whole(self) -> bool {
        self.position == Position::WHOLE
    }

    #[inline]
    pub(crate) fn touches(self, bytes: &std::ops::Range<usize>) -> bool {
        self.position.offset() < bytes.end && bytes.start < self.end
    }
}

/// A place, borrowed.
#[derive(Clone, Copy)]
pub(crate) struct At<'a> {
    pub(super) anchor: &'a Rc<Anchor>,
    pub(super) position: Position,
    pub(super) ty: &'static Type,
}

impl<'a> At<'a> {
    #[inline]
    pub(crate) fn whole(anchor: &'a Rc<Anchor>) -> Self {
        Self {
            anchor,
            position: Position::WHOLE,
            ty: anchor.ty(),
        }
    }

    /// The same place, with a type that the compiler can see.
    #[inline(always)]
    pub(crate) fn known_as<T: 'static>(self) -> Self {
        assert!(self.ty.is::<T>(), "a place is read as its own type");
        Self {
            ty: Type::of::<T>(),
            ..self
        }
    }

    #[inline]
    pub(crate) fn anchor(self) -> &'a Rc<Anchor> {
        self.anchor
    }

    #[inline]
    pub(crate) fn span(self) -> Span {
        Span::of(self.position, self.ty)
    }

    #[inline]
    pub(crate) fn position(self) -> Position {
        self.position
    }

    #[inline]
    pub(crate) fn ty(self) -> &'static Type {
        self.ty
    }

    /// How to copy and compare the value, if its type is known to allow that.
    pub(crate) fn ops(self) -> Option<keyway_lens::shape::ValueOps> {
        self.ty.shape()?.ops()
    }

    /// How far the place is from the root. Observers of outer places run first.
    #[inline]
    pub(crate) fn depth(self) -> u32 {
        self.anchor.depth() + self.position.depth()
    }

    /// The same fields of `twin`, an anchor that reaches the same value by another way.
    pub(crate) fn on(self, twin: &Rc<Anchor>) -> At<'_> {
        assert!(twin.ty() == self.anchor.ty(), "twin anchors have one type");
        At {
            anchor: twin,
            position: self.position,
            ty: self.ty,
        }
    }

    /// The place that `offset` leads to, unless that has no size.
    pub(crate) fn field(self, offset: AnyOffset) -> Option<Self> {
        assert!(offset.root_type() == self.ty, "a path's steps meet");
        let (position, ty) = (
            self.position.beneath(offset.bytes(), offset.fields()),
            offset.value_type(),
        );
        (ty.size() > 0).then_some(Self {
            anchor: self.anchor,
            position,
            ty,
        })
    }

    pub(crate) fn downgrade(self) -> WeakLocation {
        WeakLocation {
            anchor: Rc::downgrade(self.anchor),
            position: self.position,
            ty: self.ty,
        }
    }

    pub(crate) fn to_owned(self) -> Location {
        Location {
            anchor: Rc::clone(self.anchor),
            position: self.position,
            ty: self.ty,
        }
    }
}

/// A place, owned. Unlike a binding, it does not keep its store's state alive.
#[derive(Clone)]
pub(crate) struct Location {
    anchor: Rc<Anchor>,
    position: Position,
    ty: &'static Type,
}

impl Location {
    pub(crate) fn whole(anchor: Rc<Anchor>) -> Self {
        Self {
            position: Position::WHOLE,
            ty: anchor.ty(),
            anchor,
        }
    }

    #[inline]
    pub(crate) fn at(&self) -> At<'_> {
        At {
            anchor: &self.anchor,
            position: self.position,
            ty: self.ty,
        }
    }
}

/// A place that does not keep even its anchor alive.
#[derive(Clone)]
pub(crate) struct WeakLocation {
    anchor: Weak<Anchor>,
    position: Position,
    ty: &'static Type,
}

impl WeakLocation {
    pub(crate) fn upgrade(&self) -> Option<Location> {
        Some(Location {
            anchor: self.anchor.upgrade()?,
            position: self.position,
            ty: self.ty,
        })
    }
}
