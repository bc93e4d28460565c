//! Asks at compile time which traits a concrete type has.
//!
//! An inherent constant hides a trait's constant of the same name, but only where the bounds of its
//! impl hold. So `Probe::<T>::DEBUG` is `Some` exactly when `T` is known to be `Debug`.

use std::fmt::Debug;
use std::marker::PhantomData;

use super::{DebugFn, IdFn, Shape, Type, ValueOps};
use crate::{Key, KeyPaths};

/// The questions about `T`.
pub struct Probe<T: ?Sized>(PhantomData<T>);

/// The answers for a type that lacks a trait.
pub trait ProbeFallback {
    /// The type has no size.
    const TYPE: Option<&'static Type> = None;
    /// The type has no members.
    const DESCRIBE: Option<fn(&mut Shape)> = None;
    /// The type cannot be printed.
    const DEBUG: Option<DebugFn> = None;
    /// The type cannot be copied and compared.
    const OPS: Option<ValueOps> = None;
    /// The type cannot be an id.
    const KEY: Option<IdFn> = None;
}

impl<T: ?Sized> ProbeFallback for Probe<T> {}

impl<T: 'static> Probe<T> {
    /// The type.
    pub const TYPE: Option<&'static Type> = Some(Type::of::<T>());
}

impl<T: KeyPaths + 'static> Probe<T> {
    /// Says what the type is made of.
    pub const DESCRIBE: Option<fn(&mut Shape)> = Some(T::describe);
}

impl<T: Debug + 'static> Probe<T> {
    /// Prints a value of the type.
    pub const DEBUG: Option<DebugFn> = Some(|value, f| {
        value
            .downcast_ref::<T>()
            .map_or(Err(std::fmt::Error), |v| v.fmt(f))
    });
}

impl<T: Clone + PartialEq + 'static> Probe<T> {
    /// Copies and compares values of the type.
    pub const OPS: Option<ValueOps> = Some(ValueOps::of::<T>());
}

impl<T: Key> Probe<T> {
    /// Views a value of the type as an id.
    pub const KEY: Option<IdFn> = Some(|value| Some(value.downcast_ref::<T>()?));
}

impl<T: KeyPaths + Clone + PartialEq + Debug + 'static> Probe<T> {
    /// The shape of a type that has every trait.
    pub fn complete() -> Shape {
        let mut shape = Shape::described::<T>();
        shape.set_traits(Self::DEBUG, Self::OPS);
        shape
    }
}

impl Shape {
    /// What `T` says about itself.
    #[doc(hidden)]
    pub fn described<T: KeyPaths + 'static>() -> Self {
        let mut shape = Self::new(Type::of::<T>());
        T::describe(&mut shape);
        shape
    }

    /// Adds to `shapes` those that `mention` mentions.
    #[doc(hidden)]
    pub fn add_mentioned(shapes: &mut Vec<Self>, mention: fn(&mut Self)) {
        let mut holder = Self::new(Type::of::<()>());
        mention(&mut holder);
        shapes.extend(holder.mentioned.into_iter().filter_map(|shape| shape()));
    }

    /// Puts together the answers of a [`Probe`].
    #[doc(hidden)]
    pub fn probed(
        of: Option<&'static Type>,
        describe: Option<fn(&mut Self)>,
        debug: Option<DebugFn>,
        ops: Option<ValueOps>,
    ) -> Option<Self> {
        let mut shape = Self::new(of?);
        if let Some(describe) = describe {
            describe(&mut shape);
        }
        shape.set_traits(debug, ops);
        Some(shape)
    }
}
