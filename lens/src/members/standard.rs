//! The members of scalars, text, `Option`, `Result` and sets.

use std::collections::{BTreeSet, HashSet};

use super::{Project, ProjectCase, StdMembers};
use crate::KeyPaths;
use crate::shape::{Layout, Shape};
use crate::step::{Case, Fixed, HasCase, Maybe, Unwrap};

impl<Host, Owner> StdMembers<Host, Owner> {
    #[inline(always)]
    pub(crate) fn host(&self) -> &Host {
        &self.0
    }

    #[inline(always)]
    pub(crate) fn project<S>(&self, step: S) -> Host::Output
    where
        Host: Project<S>,
    {
        self.0.project(step)
    }
}

/// Makes methods of a standard type its read-only members.
macro_rules! getters {
    ($generics:tt $owner:ty { $($(#[$doc:meta])* $tag:literal $name:ident: $value:ty,)+ }) => {
        $($crate::members::getters!(@one $generics $owner, $(#[$doc])* $tag $name $value);)+
    };
    (@one [$($generics:tt)*] $owner:ty, $(#[$doc:meta])* $tag:literal $name:ident $value:ty) => {
        const _: () = {
            use $crate::kind::ReadOnly;
            use $crate::step::{Computed, Computes, Fixed, Member, Nth};

            impl<$($generics)*> Computes<Nth<$tag>, $value, ReadOnly> for $owner {
                const LABEL: $crate::Label<'static> = $crate::Label::Member(stringify!($name));

                #[inline]
                fn get(&self) -> $value {
                    self.$name()
                }
            }

            impl<Host, $($generics)*> $crate::members::StdMembers<Host, $owner> {
                $(#[$doc])*
                pub fn $name(&self) -> Host::Output
                where
                    Host: $crate::members::Project<Computed<Member<$owner, $value, Nth<$tag>, ReadOnly>>>,
                {
                    self.project(Fixed::NEW)
                }
            }
        };
    };
}
pub(crate) use getters;

/// Gives a collection the members `len` and `is_empty`.
macro_rules! counted {
    ($generics:tt $owner:ty) => {
        $crate::members::getters!($generics $owner {
            /// The length.
            0 len: usize,
            /// Whether the length is zero.
            1 is_empty: bool,
        });
    };
}
pub(crate) use counted;

/// Lets key paths start at, and pass through, a type that has no stored members.
macro_rules! opaque {
    ($([$($generics:tt)*] $owner:ty),+ $(,)?) => {$(
        impl<$($generics)*> KeyPaths for $owner {
            type Members<Host> = StdMembers<Host, Self>;
        }
    )+};
}

/// As `opaque!`, for a type that can be printed, copied and compared wherever it is met.
macro_rules! scalars {
    ($($owner:ty),+) => {
        opaque!($([] $owner),+);

        inventory::submit!(crate::shape::registry::Registration(|shapes| {
            $(shapes.push(crate::shape::probe::Probe::<$owner>::complete());)+
        }));
    };
}

scalars!(
    (),
    bool,
    char,
    String,
    &'static str,
    std::path::PathBuf,
    std::time::Duration
);
counted!([] String);
counted!([] &'static str);

opaque!([T, S] HashSet<T, S>, [T] BTreeSet<T>, [T] imbl::HashSet<T>, [T] imbl::OrdSet<T>);
counted!([T, S] HashSet<T, S>);
counted!([T] BTreeSet<T>);
counted!([T] imbl::HashSet<T>);
counted!([T] imbl::OrdSet<T>);
#[cfg(feature = "im")]
const _: () = {
    opaque!([T] im::HashSet<T>, [T] im::OrdSet<T>);
    counted!([T] im::HashSet<T>);
    counted!([T] im::OrdSet<T>);
};

impl<T> KeyPaths for Option<T> {
    type Members<Host> = StdMembers<Host, Self>;

    fn describe(shape: &mut Shape)
    where
        Self: 'static,
    {
        shape.set_layout(Layout::Option(Layout::inside::<Unwrap<T>>()));
    }
}

getters!([T] Option<T> {
    /// Whether there is a value.
    0 is_some: bool,
    /// Whether there is no value.
    1 is_none: bool,
});

impl<T, E> KeyPaths for Result<T, E> {
    type Members<Host> = StdMembers<Host, Self>;

    fn describe(shape: &mut Shape)
    where
        Self: 'static,
    {
        let cases = vec![
            Layout::inside::<Case<Self, T, 0>>(),
            Layout::inside::<Case<Self, E, 1>>(),
        ];
        shape.set_layout(Layout::Enum(cases));
    }
}

getters!([T, E] Result<T, E> {
    /// Whether the result is `Ok`.
    0 is_ok: bool,
    /// Whether the result is `Err`.
    1 is_err: bool,
});

/// Makes a variant of a standard enum a case.
macro_rules! case {
    ([$($generics:tt)*] $owner:ty, $index:literal $name:ident = $variant:ident($payload:ty)) => {
        impl<$($generics)*> HasCase<$index, $payload> for $owner {
            const NAME: &'static str = stringify!($name);

            fn payload(&self) -> Option<&$payload> {
                if let $variant(payload) = self { Some(payload) } else { None }
            }

            fn payload_mut(&mut self) -> Option<&mut $payload> {
                if let $variant(payload) = self { Some(payload) } else { None }
            }

            fn embed(payload: $payload) -> Self {
                $variant(payload)
            }
        }

        impl<Host, $($generics)*> StdMembers<Host, $owner> {
            #[doc = concat!("The case `", stringify!($variant), "`.")]
            pub fn $name(&self) -> Host::Output
            where
                Host: ProjectCase<Maybe<Case<$owner, $payload, $index>>>,
            {
                self.0.project_case(Fixed::NEW)
            }
        }
    };
}

case!([T] Option<T>, 0 some = Some(T));
case!([T, E] Result<T, E>, 0 ok = Ok(T));
case!([T, E] Result<T, E>, 1 err = Err(E));
