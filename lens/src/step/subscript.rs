//! Steps with an argument: `stops[1]` and `tags["sea"]`.

use std::hash::Hash;
use std::marker::PhantomData;

use super::{Inside, Optional};
use crate::collections::{Map, Sequence};
use crate::offset::Invariant;
use crate::{Label, PathError};

/// A type that `[argument]` applies to in a key path.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no subscript that takes a `{Argument}`",
    note = "a sequence takes a `usize` and a map takes its key, which must be `Clone + Eq + Hash`"
)]
pub trait Subscript<Argument> {
    /// The step that the subscript makes.
    type Step;
    /// Makes the step.
    fn subscript(argument: Argument) -> Self::Step;
}

/// The item at a position in a sequence.
pub struct Index<Items>(usize, Invariant<Items>);

impl<Items> Index<Items> {
    /// The item at `index`.
    pub const fn new(index: usize) -> Self {
        Self(index, PhantomData)
    }
}

impl<Items> Clone for Index<Items> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Items> Copy for Index<Items> {}

impl<Items: Sequence> Inside for Index<Items> {
    type Root = Items;
    type Value = Items::Item;
    const PAYLOAD: bool = false;

    #[inline]
    fn find<'a>(&self, root: &'a Items) -> Result<&'a Items::Item, PathError> {
        root.item(self.0).ok_or(PathError::OutOfRange {
            index: self.0,
            len: root.count(),
        })
    }

    #[inline]
    fn find_mut<'a>(&self, root: &'a mut Items) -> Result<&'a mut Items::Item, PathError> {
        let missing = PathError::OutOfRange {
            index: self.0,
            len: root.count(),
        };
        root.item_mut(self.0).ok_or(missing)
    }

    fn label(&self) -> Option<Label<'_>> {
        Some(Label::Subscript(&self.0))
    }

    fn position(&self) -> Option<usize> {
        Some(self.0)
    }
}

/// The value for a key in a map. Writing `None` removes it.
pub struct Entry<Entries, Key>(Key, Invariant<Entries>);

impl<Entries, Key> Entry<Entries, Key> {
    /// The value for `key`.
    pub const fn new(key: Key) -> Self {
        Self(key, PhantomData)
    }
}

impl<Entries, Key: Clone> Clone for Entry<Entries, Key> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<Entries, Key: Copy> Copy for Entry<Entries, Key> {}

impl<Entries: Map<Key = Key>, Key: Clone + Eq + Hash + 'static> Inside for Entry<Entries, Key> {
    type Root = Entries;
    type Value = Entries::Value;
    const PAYLOAD: bool = true;

    fn find<'a>(&self, root: &'a Entries) -> Result<&'a Self::Value, PathError> {
        root.value(&self.0).ok_or(PathError::Absent)
    }

    fn find_mut<'a>(&self, root: &'a mut Entries) -> Result<&'a mut Self::Value, PathError> {
        root.value_mut(&self.0).ok_or(PathError::Absent)
    }

    fn label(&self) -> Option<Label<'_>> {
        Some(Label::Subscript(&self.0))
    }
}

impl<Entries: Map<Key = Key>, Key: Clone + Eq + Hash + 'static> Optional for Entry<Entries, Key> {
    fn put(&self, root: &mut Entries, value: Option<Self::Value>) {
        root.put(&self.0, value);
    }
}
