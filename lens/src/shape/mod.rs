//! What a type is made of, at run time.
//!
//! Generic code cannot ask whether a type has an id, is `Debug`, or has fields. The derive can, so
//! it records the answers for each type and for the types of its fields, and [`Type::shape`] finds
//! them again. Naming a place, following an id and printing a value rest on this.

pub(crate) mod id;
pub(crate) mod probe;
pub(crate) mod registry;
mod runtime_type;

use std::any::Any;
use std::fmt;

pub use runtime_type::Type;
#[doc(hidden)]
pub use runtime_type::Typed;

use id::{AsKey, IdField};
use probe::Probed;

use crate::collections::{AnyList, AnyMap};
use crate::lookup::Names;
use crate::offset::{FieldTable, raw};
use crate::step::{AnyField, AnyInside, Erased, Fixed, InPlace, Inside};

/// Why a verb of a shape may take the type of its value for granted.
pub(crate) const OTHER_TYPE: &str = "the value has the type that its shape describes";

/// A step that any thread can use for as long as the program runs.
pub type StaticInside = &'static (dyn AnyInside + Send + Sync);

/// How a type holds other values.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Layout {
    /// It holds none, or how is unknown.
    #[default]
    Opaque,
    /// A struct or tuple, with all its fields, private ones too.
    Struct(&'static [AnyField]),
    /// An enum, with those of its cases whose payload can be borrowed.
    Enum(Vec<StaticInside>),
    /// An `Option`, with the step to its payload.
    Option(StaticInside),
    /// A `Box`, `Rc` or `Arc`, with the step to its pointee.
    Pointer(StaticInside),
    /// A shared, mutable reference.
    Reference,
    /// A list.
    List(&'static dyn AnyList),
    /// A map.
    Map(&'static dyn AnyMap),
}

impl Layout {
    /// The step `I`, for use in a layout.
    pub fn inside<I: Inside + Fixed + Send + Sync + 'static>() -> StaticInside {
        // A fixed step has no size, so nothing is allocated or leaked.
        Box::leak(Box::new(Erased(InPlace(I::NEW))))
    }
}

/// `Clone` and `PartialEq` for values whose type is erased. Each panics on a value of another type.
#[derive(Clone, Copy)]
pub struct ValueOps {
    /// Copies a value.
    pub clone: fn(&dyn Any) -> Box<dyn Any>,
    /// Compares two values.
    pub eq: fn(&dyn Any, &dyn Any) -> bool,
}

impl ValueOps {
    /// The operations of `T`.
    pub const fn of<T: Clone + PartialEq + 'static>() -> Self {
        Self {
            clone: raw::clone::<T>,
            eq: raw::eq::<T>,
        }
    }
}

/// What is known about one type.
#[derive(Clone)]
pub struct Shape {
    of: &'static Type,
    layout: Layout,
    /// The layout of a struct, until the registry keeps the shape.
    pub(crate) table: Option<FieldTable>,
    debug: Option<raw::Printer>,
    ops: Option<ValueOps>,
    id: Option<IdField>,
    /// How a value of this type is itself an id.
    as_key: Option<AsKey>,
    /// What probes found about this type and the types that its members mention.
    mentioned: &'static [Probed],
    pub(crate) names: Names,
}

impl Shape {
    pub(crate) fn new(of: &'static Type) -> Self {
        Self {
            of,
            layout: Layout::Opaque,
            table: None,
            debug: None,
            ops: None,
            id: None,
            as_key: None,
            mentioned: &[],
            names: Names::default(),
        }
    }

    /// What `describe` says about the type `of`.
    pub(crate) fn built(of: &'static Type, describe: fn(&mut Self)) -> Self {
        let mut shape = Self::new(of);
        describe(&mut shape);
        shape
    }

    /// What is known about the type of `value`. See [`Type::shape`].
    pub fn of_value(value: &dyn Any) -> Option<&'static Self> {
        registry::find(value.type_id())
    }

    /// Makes known that `T` can be copied and compared, where no derive may have seen it.
    pub fn introduce_ops<T: Clone + PartialEq + 'static>() {
        let mut shape = Self::new(Type::of::<T>());
        shape.ops = Some(ValueOps::of::<T>());
        registry::learn_traits(shape);
    }

    /// The type that the shape describes.
    pub fn of(&self) -> &'static Type {
        self.of
    }

    /// How the type holds other values.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The type's `Clone` and `PartialEq`, if it is known to have them.
    pub fn ops(&self) -> Option<ValueOps> {
        self.ops
    }

    /// Says how the type holds other values.
    pub fn set_layout(&mut self, layout: Layout) {
        (self.layout, self.table) = (layout, None);
    }

    /// Sets what probes found out: about this type, and about those that its members mention.
    #[doc(hidden)]
    pub fn mention(&mut self, types: &'static [Probed]) {
        self.mentioned = types;
    }
}

/// Prints `value` with its own `Debug` if its type is known to have one, from its parts if it is a
/// list, an `Option` or a pointer, and as `_` otherwise.
pub fn debug(value: &dyn Any) -> impl fmt::Debug {
    fmt::from_fn(move |f| {
        let Some(shape) = registry::find(value.type_id()) else {
            return f.write_str("_");
        };
        match (shape.debug, &shape.layout) {
            (Some(print), _) => print(value, f),
            (None, Layout::List(list)) => {
                let items = (0..).map_while(|index| list.item(value, index));
                f.debug_list().entries(items.map(debug)).finish()
            }
            (None, Layout::Option(some)) => fmt::Debug::fmt(&some.find(value).ok().map(debug), f),
            (None, Layout::Pointer(pointee)) => {
                fmt::Debug::fmt(&debug(pointee.find(value).map_err(|_| fmt::Error)?), f)
            }
            (None, _) => f.write_str("_"),
        }
    })
}
