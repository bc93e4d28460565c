//! What a shape knows beyond its layout, so that steps can be found by name.

use std::any::Any;

use super::ParseError;
use super::text::FromArguments;
use super::tokens::Argument;
use crate::AnyKeyPath;
use crate::kind::ReadOnly;
use crate::offset::raw;
use crate::shape::{Layout, Shape, StaticInside, Type};
use crate::step::{Computes, Fixed, Nth, Reference, Referent, Step, Subscript};

#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The length, for the members `len` and `is_empty`.
    pub(super) count: Option<fn(&dyn Any) -> usize>,
    pub(crate) optionals: Option<&'static Optionals>,
    /// The step through a shared reference.
    pub(super) referent: Option<AnyKeyPath>,
    /// The members that are neither fields nor in the layout.
    pub(super) computed: Vec<AnyKeyPath>,
    /// The fields of struct variants.
    pub(super) payloads: Vec<StaticInside>,
    pub(super) subscripts: Vec<NamedSubscript>,
}

impl Names {
    /// Takes what `other` knows and this does not, and says whether there was any.
    pub(crate) fn absorb(&mut self, other: &Self) -> bool {
        let before = self.facts();
        self.count = self.count.or(other.count);
        self.optionals = self.optionals.or(other.optionals);
        self.referent = self.referent.take().or_else(|| other.referent.clone());
        if self.payloads.is_empty() {
            self.payloads.clone_from(&other.payloads);
        }
        for member in &other.computed {
            if !self.computed.contains(member) {
                self.computed.push(member.clone());
            }
        }
        for subscript in &other.subscripts {
            let same = |known: &NamedSubscript| known.argument == subscript.argument;
            if !self.subscripts.iter().any(same) {
                self.subscripts.push(*subscript);
            }
        }
        self.facts() > before
    }

    fn facts(&self) -> usize {
        let single = usize::from(self.count.is_some()) + usize::from(self.optionals.is_some());
        single + self.computed.len() + self.payloads.len() + self.subscripts.len()
    }
}

/// A subscript whose arguments can be written as text.
#[derive(Clone, Copy)]
pub struct NamedSubscript {
    pub(super) argument: &'static Type,
    pub(super) path: fn(&[Argument]) -> Result<AnyKeyPath, ParseError>,
    /// Whether it also serves each name that is not a member.
    pub(super) is_dynamic: bool,
}

impl NamedSubscript {
    pub(crate) const fn of<Owner, Arguments>() -> Self
    where
        Owner: Subscript<Arguments, Step: Step + Send + Sync + 'static>,
        Arguments: FromArguments + 'static,
    {
        Self {
            argument: Type::of::<Arguments>(),
            path: |arguments| Ok(Owner::subscript(Arguments::from_arguments(arguments)?).erase()),
            is_dynamic: false,
        }
    }
}

/// How to make the `Option` of one type. Each function expects a value of its own type.
pub struct Optionals {
    pub(super) payload: &'static Type,
    pub(super) option: &'static Type,
    pub(super) wrap: fn(Option<&dyn Any>) -> Box<dyn Any>,
    pub(super) clone: fn(&dyn Any) -> Box<dyn Any>,
}

impl Optionals {
    pub(crate) const fn of<T: Clone + 'static>() -> &'static Self {
        const {
            &Self {
                payload: Type::of::<T>(),
                option: Type::of::<Option<T>>(),
                wrap: raw::wrap::<T>,
                clone: raw::clone::<T>,
            }
        }
    }
}

impl Shape {
    /// Says that the type has the members `len` and `is_empty`.
    pub(crate) fn set_count<T: Computes<Nth<0>, usize, ReadOnly> + 'static>(&mut self) {
        self.names.count = Some(|value| value.downcast_ref().map_or(0, T::get));
    }

    /// Says that the type is a shared, mutable reference.
    #[doc(hidden)]
    pub fn set_reference<Pointer: Reference + 'static>(&mut self) {
        self.set_layout(Layout::Reference);
        self.names.referent = Some(Referent::<Pointer>::NEW.erase());
    }

    /// Gives a computed member a name.
    #[doc(hidden)]
    pub fn add_member(&mut self, member: Option<fn() -> AnyKeyPath>) {
        self.names.computed.extend(member.map(|path| path()));
    }

    /// Gives a field of a struct variant a name.
    #[doc(hidden)]
    pub fn add_payload(&mut self, payload: StaticInside) {
        self.names.payloads.push(payload);
    }

    /// Lets text use a subscript.
    #[doc(hidden)]
    pub fn add_subscript(&mut self, subscript: Option<NamedSubscript>, is_dynamic: bool) {
        let subscript = subscript.map(|found| NamedSubscript {
            is_dynamic,
            ..found
        });
        self.names.subscripts.extend(subscript);
    }
}
