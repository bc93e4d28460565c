//! What a path may do, as a type and as a value.

/// What a path may do. Each level can do all that the ones before it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    /// It only reads.
    ReadOnly,
    /// It writes through `&mut Root`.
    Writable,
    /// It passes a shared, mutable reference, and so writes through `&Root`.
    ReferenceWritable,
}

impl Access {
    /// The access of a path made of this one and then `suffix`.
    #[inline]
    #[must_use]
    pub const fn then(self, suffix: Self) -> Self {
        match suffix {
            Self::Writable => self,
            other => other,
        }
    }
}

/// [`Access`] as a type, so that a write through a read-only path does not compile.
pub trait Kind: Send + Sync + 'static {
    /// The same, as a value.
    const ACCESS: Access;
    /// The kind of a path made of a `Prefix` and then a suffix of this kind.
    type After<Prefix: Kind>: Kind;
    /// The borrow of the root that a write takes.
    type Borrow<'a, Root: 'a>: Into<Target<'a, Root>>;
}

/// The kind of a path that only reads.
#[derive(Debug)]
pub enum ReadOnly {}

/// The kind of a path that writes through `&mut Root`.
#[derive(Debug)]
pub enum Writable {}

/// The kind of a path that writes through `&Root`.
#[derive(Debug)]
pub enum ReferenceWritable {}

impl Kind for ReadOnly {
    const ACCESS: Access = Access::ReadOnly;
    type After<Prefix: Kind> = Self;
    type Borrow<'a, Root: 'a> = &'a mut Root;
}

impl Kind for Writable {
    const ACCESS: Access = Access::Writable;
    type After<Prefix: Kind> = Prefix;
    type Borrow<'a, Root: 'a> = &'a mut Root;
}

impl Kind for ReferenceWritable {
    const ACCESS: Access = Access::ReferenceWritable;
    type After<Prefix: Kind> = Self;
    type Borrow<'a, Root: 'a> = &'a Root;
}

/// The kinds that can write.
#[diagnostic::on_unimplemented(
    message = "this key path is read-only",
    label = "cannot write through a read-only key path",
    note = "a path is read-only when it passes an `id` or `readonly` field, a member with no setter, or `?`"
)]
pub trait Writes: Kind {}

#[diagnostic::do_not_recommend]
impl Writes for Writable {}
#[diagnostic::do_not_recommend]
impl Writes for ReferenceWritable {}

/// A kind that can stand in for `Weaker`.
#[diagnostic::on_unimplemented(
    message = "a key path of kind `{Self}` cannot be used as one of kind `{Weaker}`",
    label = "this key path is read-only, or does not pass a shared reference"
)]
pub trait AtLeast<Weaker: Kind>: Kind {}

impl<Any: Kind> AtLeast<ReadOnly> for Any {}
#[diagnostic::do_not_recommend]
impl AtLeast<Writable> for Writable {}
#[diagnostic::do_not_recommend]
impl AtLeast<Writable> for ReferenceWritable {}
#[diagnostic::do_not_recommend]
impl AtLeast<ReferenceWritable> for ReferenceWritable {}

/// The root of a write.
#[derive(Debug)]
pub enum Target<'a, Root: ?Sized> {
    /// Enough for any path that writes.
    Unique(&'a mut Root),
    /// Enough for a reference-writable path.
    Shared(&'a Root),
}

impl<'a, Root: ?Sized> Target<'a, Root> {
    /// The root, for reading.
    #[inline]
    pub fn shared(self) -> &'a Root {
        match self {
            Self::Unique(root) => root,
            Self::Shared(root) => root,
        }
    }

    /// The root, for a step with this `access` that writes into it.
    #[inline]
    pub fn unique(self, access: Access) -> Result<&'a mut Root, crate::PathError> {
        match self {
            Self::Unique(root) if access != Access::ReadOnly => Ok(root),
            _ => Err(crate::PathError::ReadOnly),
        }
    }
}

impl<'a, Root: ?Sized> From<&'a mut Root> for Target<'a, Root> {
    #[inline]
    fn from(root: &'a mut Root) -> Self {
        Self::Unique(root)
    }
}

impl<'a, Root: ?Sized> From<&'a Root> for Target<'a, Root> {
    #[inline]
    fn from(root: &'a Root) -> Self {
        Self::Shared(root)
    }
}
