//! The fields of a struct as a few constants, which cost little to compile.

use super::AnyOffset;
use crate::kind::Access;
use crate::shape::{Shape, Type, Typed};
use crate::step::AnyField;

/// What the derive says about the fields of a struct. Only [`Shape::set_fields`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct FieldTable {
    owner: &'static Type,
    fields: &'static [(&'static str, usize)],
    types: &'static [&'static [&'static Type]],
    read_only: &'static [usize],
    private: &'static [usize],
}

impl FieldTable {
    pub(crate) fn fields(&self) -> Vec<AnyField> {
        let field = |(n, (&(name, bytes), &value))| AnyField {
            name,
            offset: AnyOffset {
                bytes,
                fields: 1,
                root: self.owner,
                value,
            },
            access: match self.read_only.binary_search(&n) {
                Ok(_) => Access::ReadOnly,
                Err(_) => Access::Writable,
            },
            is_public: self.private.binary_search(&n).is_err(),
        };
        let typed = self.fields.iter().zip(self.types.iter().copied().flatten());
        typed.enumerate().map(field).collect()
    }
}

impl Shape {
    /// Says that the type is a struct. `read_only` and `private` are positions, in order.
    ///
    /// # Safety
    ///
    /// `fields` is the [`FIELDS`](super::Fields::FIELDS) of `owner`, and `types` has their types,
    /// in runs of any length.
    #[doc(hidden)]
    pub unsafe fn set_fields(
        &mut self,
        owner: &'static Type,
        fields: &'static [(&'static str, usize)],
        types: &'static [&'static [&'static Type]],
        read_only: &'static [usize],
        private: &'static [usize],
    ) {
        self.table = Some(FieldTable {
            owner,
            fields,
            types,
            read_only,
            private,
        });
    }
}

/// A tuple of up to twelve types. Naming them so compiles faster than naming each.
pub trait TypeList {
    /// The types of the elements.
    const TYPES: &'static [&'static Type];
}

macro_rules! type_lists {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: 'static, $($rest: 'static),*> TypeList for ($first, $($rest),*) {
            const TYPES: &'static [&'static Type] = &[$first::TYPE, $($rest::TYPE),*];
        }

        type_lists!($($rest)*);
    };
}

type_lists!(A B C D E F G H I J K L);
