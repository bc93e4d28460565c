//! A run of stored fields as one byte offset.
//!
//! Proof for the whole module: an offset is made only by [`Offset::of_field`], from a [`Stored`]
//! impl, from a [`FieldTable`], by [`Offset::identity`], or by adding two whose ends meet. So every
//! offset leads from any `Root` to an aligned, initialised `Value` that lies inside it and is
//! borrowed with it.
#![allow(unsafe_code, reason = "pointer arithmetic, proven above")]

pub(crate) mod raw;
mod table;
mod within;

use std::any::Any;
use std::marker::PhantomData;
use std::num::NonZeroUsize;

pub(crate) use table::FieldTable;
pub use table::TypeList;
pub(crate) use within::{Edit, Place, Within};

use crate::kind::Kind;
use crate::shape::Type;
use crate::step::Field;

/// The fields of a struct or tuple. The derive implements it.
///
/// # Safety
///
/// `FIELDS` has the offset of each field, which is aligned.
pub unsafe trait Fields: Sized {
    /// The name of each field, without `r#`, and its offset in bytes.
    const FIELDS: &'static [(&'static str, usize)];
    /// Field number `n`, reached safely. Debug builds check its offset against this.
    fn address(&self, n: usize) -> *const ();
    /// Is never called. Here the derive coerces a `&mut` to each field into a `*mut` to the type that
    /// it saw, which compiles only if the field is aligned and has exactly that type.
    ///
    /// What a derive sees can differ from the struct. A later attribute macro may change it, and a
    /// macro's argument may hide `packed` or lose its grouping. Only the first of these compiles:
    ///
    /// ```
    /// macro_rules! buffer { ($repr:meta, $n:expr) => {
    ///     #[derive(keyway_lens::KeyPaths)] #[repr($repr)] struct Buffer([u64; 2 * $n]);
    /// } }
    /// buffer!(align(2), (4 - 3));
    /// ```
    /// ```compile_fail,E0793
    /// # macro_rules! buffer { ($repr:meta, $n:expr) => {
    /// #     #[derive(keyway_lens::KeyPaths)] #[repr($repr)] struct Buffer([u64; 2 * $n]);
    /// # } }
    /// buffer!(packed(2), (4 - 3));
    /// ```
    /// ```compile_fail,E0308
    /// # macro_rules! buffer { ($repr:meta, $n:expr) => {
    /// #     #[derive(keyway_lens::KeyPaths)] #[repr($repr)] struct Buffer([u64; 2 * $n]);
    /// # } }
    /// buffer!(align(2), 4 - 3);
    /// ```
    fn check(&mut self) {}
}

/// A struct or tuple that has the [`Field`] `S`. The derive implements it.
///
/// # Safety
///
/// The field with that number has that type, which its owner may borrow and overwrite.
pub unsafe trait Stored<S>: Fields {}

/// Where a `Value` lies inside a `Root`.
#[derive(Debug)]
pub struct Offset<Root, Value> {
    bytes: usize,
    /// One more than the number of fields passed, so that an `Option` of this is two whole words.
    places: NonZeroUsize,
    ends: Invariant<(Root, Value)>,
}

/// Marks a type that mentions `T` without owning one, and whose `T` must not change.
pub(crate) type Invariant<T> = PhantomData<fn(T) -> T>;

impl<Root, Value> Clone for Offset<Root, Value> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Root, Value> Copy for Offset<Root, Value> {}

impl<Root> Offset<Root, Root> {
    pub(crate) const fn identity() -> Self {
        Self::new(0, 0)
    }
}

impl<Root, Value> Offset<Root, Value> {
    #[inline]
    const fn new(bytes: usize, fields: u32) -> Self {
        Self {
            bytes,
            places: NonZeroUsize::MIN.saturating_add(fields as usize),
            ends: PhantomData,
        }
    }

    pub(crate) const fn of_field<const N: usize, K: Kind>() -> Self
    where
        Root: Stored<Field<Root, Value, N, K>>,
    {
        Self::new(Root::FIELDS[N].1, 1)
    }

    /// The distance in bytes.
    #[inline]
    pub const fn bytes(self) -> usize {
        self.bytes
    }

    /// How many fields the offset passes.
    #[inline]
    pub const fn fields(self) -> u32 {
        (self.places.get() - 1) as u32
    }

    #[inline]
    const fn then<Next>(self, next: Offset<Value, Next>) -> Offset<Root, Next> {
        Offset::new(self.bytes + next.bytes, self.fields() + next.fields())
    }

    /// Adds two offsets, if both are there.
    #[inline]
    pub(crate) const fn join<Middle>(
        first: Option<Offset<Root, Middle>>,
        second: Option<Offset<Middle, Value>>,
    ) -> Option<Self> {
        match (first, second) {
            (Some(a), Some(b)) => Some(a.then(b)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn get(self, root: &Root) -> &Value {
        // SAFETY: see the module's proof.
        unsafe { &*std::ptr::from_ref(root).byte_add(self.bytes).cast() }
    }

    #[inline(always)]
    pub(crate) fn get_mut(self, root: &mut Root) -> &mut Value {
        // SAFETY: see the module's proof.
        unsafe { &mut *std::ptr::from_mut(root).byte_add(self.bytes).cast() }
    }

    pub(crate) const fn erased(self) -> AnyOffset
    where
        Root: 'static,
        Value: 'static,
    {
        let (root, value) = (Type::of::<Root>(), Type::of::<Value>());
        AnyOffset {
            bytes: self.bytes,
            fields: self.fields(),
            root,
            value,
        }
    }
}

/// An [`Offset`] whose types are known only at run time.
#[derive(Clone, Copy, Debug)]
pub struct AnyOffset {
    bytes: usize,
    fields: u32,
    root: &'static Type,
    value: &'static Type,
}

impl AnyOffset {
    pub(crate) fn identity(of: &'static Type) -> Self {
        Self {
            bytes: 0,
            fields: 0,
            root: of,
            value: of,
        }
    }

    /// The distance in bytes.
    pub fn bytes(self) -> usize {
        self.bytes
    }

    /// How many fields the offset passes.
    pub fn fields(self) -> u32 {
        self.fields
    }

    /// The type that the offset starts at.
    pub fn root_type(self) -> &'static Type {
        self.root
    }

    /// The type that the offset leads to.
    pub fn value_type(self) -> &'static Type {
        self.value
    }

    pub(crate) fn then(self, next: Self) -> Option<Self> {
        (self.value == next.root).then(|| Self {
            bytes: self.bytes + next.bytes,
            fields: self.fields + next.fields,
            root: self.root,
            value: next.value,
        })
    }

    pub(crate) fn typed<Root: 'static, Value: 'static>(self) -> Option<Offset<Root, Value>> {
        (self.root.is::<Root>() && self.value.is::<Value>())
            .then(|| Offset::new(self.bytes, self.fields))
    }

    pub(crate) fn get(self, root: &dyn Any) -> Option<&dyn Any> {
        let start = std::ptr::from_ref(root).cast::<u8>().cast_mut();
        // SAFETY: `root` has the type that the offset starts at; see the module's proof.
        self.starts_at(root)
            .then(|| unsafe { &*self.value.cast(start.add(self.bytes)) })
    }

    pub(crate) fn get_mut(self, root: &mut dyn Any) -> Option<&mut dyn Any> {
        let fits = self.starts_at(root);
        let start = std::ptr::from_mut(root).cast::<u8>();
        // SAFETY: as in `get`, and the borrow of `root` is unique.
        fits.then(|| unsafe { &mut *self.value.cast(start.add(self.bytes)) })
    }

    fn starts_at(self, root: &dyn Any) -> bool {
        root.type_id() == self.root.id()
    }
}

macro_rules! stored_tuple {
    ($all:tt $($index:tt $element:ident)+) => {
        // SAFETY: the compiler gives the offsets, and a tuple's elements are aligned.
        unsafe impl<$($element),+> Fields for ($($element,)+) {
            const FIELDS: &'static [(&'static str, usize)] =
                &[$((stringify!($index), std::mem::offset_of!(Self, $index))),+];

            fn address(&self, n: usize) -> *const () {
                [$((&raw const self.$index).cast()),+][n]
            }
        }

        $(stored_tuple!(@element $all $index $element);)+
    };
    (@element ($($all:ident),+) $index:tt $element:ident) => {
        // SAFETY: the element has that type, and is public.
        unsafe impl<$($all),+> Stored<Field<Self, $element, $index>> for ($($all,)+) {}
    };
}

stored_tuple!((A) 0 A);
stored_tuple!((A, B) 0 A 1 B);
stored_tuple!((A, B, C) 0 A 1 B 2 C);
stored_tuple!((A, B, C, D) 0 A 1 B 2 C 3 D);
stored_tuple!((A, B, C, D, E) 0 A 1 B 2 C 3 D 4 E);
stored_tuple!((A, B, C, D, E, F) 0 A 1 B 2 C 3 D 4 E 5 F);
stored_tuple!((A, B, C, D, E, F, G) 0 A 1 B 2 C 3 D 4 E 5 F 6 G);
stored_tuple!((A, B, C, D, E, F, G, H) 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);
