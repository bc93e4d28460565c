//! Paths that start at a type rather than at a value.

use std::fmt;
use std::marker::PhantomData;

use super::{KeyPaths, Wraps};
use crate::shape::Type;

/// The type `T` as a value, whose members are the statics of `T`: Swift's `T.Type`.
///
/// A static is an associated function with no `self` in a [`#[members]`](macro@crate::members)
/// block. With a setter, its path is reference-writable.
pub struct TypeOf<T>(PhantomData<fn() -> T>);

impl<T> TypeOf<T> {
    /// The only value of this type.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T> Default for TypeOf<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for TypeOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for TypeOf<T> {}

impl<T> PartialEq for TypeOf<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T: 'static> fmt::Debug for TypeOf<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Type::of::<Self>().fmt(f)
    }
}

/// A type with statics. `#[members]` implements it, so they all go in one block.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no statics that a key path can name",
    note = "a static is a function with no `self` in a `#[members]` block"
)]
pub trait HasStatics {
    /// The struct that has a method for each static.
    type Members<Host>: Wraps<Host>;
}

impl<T: HasStatics> KeyPaths for TypeOf<T> {
    type Members<Host> = T::Members<Host>;
}
