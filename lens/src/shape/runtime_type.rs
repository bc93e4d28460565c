use std::any::{Any, TypeId};
use std::fmt;

use super::{Shape, registry};
use crate::PathError;
use crate::offset::raw::{self, Opener, Vtable};

/// A type, as a value.
pub struct Type {
    id: TypeId,
    size: usize,
    name: fn() -> &'static str,
    vtable: Vtable,
    /// Opens an `Option` of this type.
    pub(crate) option: Opener,
}

/// [`Type::of`] as a constant, which compiles faster than a call.
pub trait Typed {
    /// The type.
    const TYPE: &'static Type;
}

impl<T: 'static> Typed for T {
    const TYPE: &'static Type = &Type {
        id: TypeId::of::<T>(),
        size: size_of::<T>(),
        name: std::any::type_name::<T>,
        vtable: Vtable::of::<T>(),
        option: Opener::of::<T>(),
    };
}

impl Type {
    /// The type `T`.
    #[inline]
    pub const fn of<T: 'static>() -> &'static Self {
        T::TYPE
    }

    /// The type's id.
    #[inline]
    pub fn id(&self) -> TypeId {
        self.id
    }

    /// Whether this is `T`.
    #[inline]
    pub fn is<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }

    /// The type's size in bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The type's name with its module paths. `Display` leaves those out.
    pub fn name(&self) -> &'static str {
        (self.name)()
    }

    /// What is known about the type: something for each type that derives `KeyPaths`, that a field
    /// of such a type mentions, or that a path has stepped into.
    pub fn shape(&self) -> Option<&'static Shape> {
        registry::find(self.id)
    }

    /// The pointer to a value of this type at `address`.
    #[inline]
    pub fn cast(&self, address: *mut u8) -> *mut dyn Any {
        self.vtable.cast(address)
    }

    /// Exchanges two values of this type.
    #[inline]
    pub fn swap(&self, first: &mut dyn Any, second: &mut dyn Any) -> Result<(), PathError> {
        raw::swap(self, first, second)
    }

    /// Moves the content of `value`, an `Option` of this type, into `place`, in exchange for the old.
    pub(crate) fn assign(&self, place: &mut dyn Any, value: &mut dyn Any) -> Result<(), PathError> {
        self.swap(
            place,
            self.option.open_mut(value).ok_or(PathError::WrongType)?,
        )
    }
}

impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Type {}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        disqualified::ShortName(self.name()).fmt(f)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
