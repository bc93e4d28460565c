//! Asks at compile time which traits a concrete type has.
//!
//! An inherent constant hides a trait's constant of the same name, but only where the bounds of its
//! impl hold. So `Probe::<T>::DEBUG` is `Some` exactly when `T` is known to be `Debug`.

use std::fmt::Debug;
use std::marker::PhantomData;

use super::id::{AsKey, GenericId, IdField};
use super::{Shape, Type, Typed, ValueOps};
use crate::lookup::{FromArguments, NamedSubscript, Optionals};
use crate::offset::raw::{self, Printer};
use crate::step::{Fixed, Step, Subscript};
use crate::{AnyKeyPath, Key, KeyPaths};

/// The questions about `T`.
pub struct Probe<T: ?Sized>(PhantomData<T>);

/// The answers for a type that lacks a trait.
pub trait ProbeFallback {
    /// The type has no size.
    const TYPE: Option<&'static Type> = None;
    /// The type has no members.
    const DESCRIBE: Option<fn(&mut Shape)> = None;
    /// The type cannot be printed.
    const DEBUG: Option<Printer> = None;
    /// The type cannot be copied and compared.
    const OPS: Option<ValueOps> = None;
    /// The type cannot be an id.
    const KEY: Option<AsKey> = None;
    /// The type is not a generic struct with an id.
    const ID: Option<IdField> = None;
    /// The struct cannot have that type of id.
    const WITH_ID: Option<(&'static Type, IdField)> = None;
    /// The type cannot be copied.
    const OPTIONALS: Option<&'static Optionals> = None;
    /// The type is not a step.
    const MEMBER: Option<fn() -> AnyKeyPath> = None;
    /// Text cannot spell the arguments.
    const SUBSCRIPT: Option<NamedSubscript> = None;
}

impl<T: ?Sized> ProbeFallback for Probe<T> {}

impl<T: 'static> Probe<T> {
    /// The type.
    pub const TYPE: Option<&'static Type> = Some(T::TYPE);
}

impl<T: KeyPaths + 'static> Probe<T> {
    /// Says what the type is made of.
    pub const DESCRIBE: Option<fn(&mut Shape)> = Some(T::describe);
}

impl<T: Debug + 'static> Probe<T> {
    /// Prints a value of the type.
    pub const DEBUG: Option<Printer> = Some(raw::print::<T>);
}

impl<T: Clone + PartialEq + 'static> Probe<T> {
    /// Copies and compares values of the type.
    pub const OPS: Option<ValueOps> = Some(ValueOps::of::<T>());
}

impl<T: Key> Probe<T> {
    /// Views a value of the type as an id.
    pub const KEY: Option<AsKey> = Some(|value| Some(value.downcast_ref::<T>()?));
}

impl<T: GenericId> Probe<T> {
    /// The id field of a generic struct.
    pub const ID: Option<IdField> = Some(T::FIELD);
}

impl<T: Clone + 'static> Probe<T> {
    /// Makes and opens an `Option` of the type.
    pub const OPTIONALS: Option<&'static Optionals> = Some(Optionals::of::<T>());
}

impl<S: Step + Fixed + Send + Sync + 'static> Probe<S> {
    /// The step, as a member that has a name.
    pub const MEMBER: Option<fn() -> AnyKeyPath> = Some(|| S::NEW.erase());
}

impl<Owner, Arguments: FromArguments + 'static> Probe<(Owner, Arguments)>
where
    Owner: Subscript<Arguments, Step: Step + Send + Sync + 'static>,
{
    /// The subscript of `Owner`, as one that text can spell.
    pub const SUBSCRIPT: Option<NamedSubscript> = Some(NamedSubscript::of::<Owner, Arguments>());
}

impl<T: Clone + PartialEq + Debug + 'static> Probe<T> {
    /// The shape of a type that can be printed, copied and compared.
    pub(crate) fn value(describe: Option<fn(&mut Shape)>, as_key: Option<AsKey>) -> Shape {
        let probed = Probed(
            Self::TYPE,
            describe,
            Self::DEBUG,
            Self::OPS,
            Self::OPTIONALS,
            None,
            as_key,
        );
        probed.shape().expect("the type has a size")
    }

    /// The same, for a type that has members too.
    pub fn complete() -> Shape
    where
        T: KeyPaths,
    {
        Self::value(Self::DESCRIBE, None)
    }
}

/// The answers of a [`Probe`]. They are constants, so mentioning a type compiles no code.
pub struct Probed(
    pub Option<&'static Type>,
    pub Option<fn(&mut Shape)>,
    pub Option<Printer>,
    pub Option<ValueOps>,
    pub Option<&'static Optionals>,
    pub Option<IdField>,
    pub Option<AsKey>,
);

impl Probed {
    pub(super) fn shape(&self) -> Option<Shape> {
        let &Self(of, describe, debug, ops, optionals, id, as_key) = self;
        let mut shape = Shape::built(of?, describe.unwrap_or(|_| {}));
        (shape.debug, shape.ops, shape.names.optionals) = (debug, ops, optionals);
        shape.as_key = as_key;
        shape.set_id(id);
        Some(shape)
    }
}
