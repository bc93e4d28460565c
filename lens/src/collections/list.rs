use std::any::Any;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::KeyPaths;
use crate::lookup::NamedSubscript;
use crate::members::{Project, StdMembers, counted};
use crate::offset::Invariant;
use crate::shape::{Layout, OTHER_TYPE, Shape, Type};
use crate::step::{AnyInside, Erased, InPlace, Index, Subscript};

/// Items that are reached by position.
pub trait Sequence {
    /// The type of the items.
    type Item;
    /// How many items there are.
    fn count(&self) -> usize;
    /// The item at `index`.
    fn item(&self, index: usize) -> Option<&Self::Item>;
    /// The item at `index`, for writing.
    fn item_mut(&mut self, index: usize) -> Option<&mut Self::Item>;
    /// The items, in order.
    fn items(&self) -> impl Iterator<Item = &Self::Item>;
    /// Makes the shape of the sequence known, which no derive does if it is a store's root.
    #[doc(hidden)]
    #[inline]
    fn introduce()
    where
        Self: 'static,
    {
    }
}

/// A sequence that grows and shrinks. Each verb panics on a position that is out of range.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list",
    note = "`Vec`, `VecDeque` and `imbl::Vector` are lists, and `im::Vector` with the feature `im`"
)]
pub trait List: Sequence + Default {
    /// Inserts `item` before the one at `index`.
    fn insert_item(&mut self, index: usize, item: Self::Item);
    /// Takes out the item at `index`.
    fn remove_item(&mut self, index: usize) -> Self::Item;
    /// Exchanges two items.
    fn swap_items(&mut self, first: usize, second: usize);
    /// Moves the item at `from` so that it is at `to`.
    fn move_item(&mut self, from: usize, to: usize) {
        let item = self.remove_item(from);
        self.insert_item(to, item);
    }
    /// Makes a list of `items`.
    fn from_items(items: impl Iterator<Item = Self::Item>) -> Self;
    /// Takes the list apart into its items, in order.
    fn into_items(self) -> impl Iterator<Item = Self::Item>;
}

/// A [`List`] type's verbs, for lists whose type is erased. Each panics on a value of another type.
pub trait AnyList: Send + Sync {
    /// The type of the items.
    fn item_type(&self) -> &'static Type;
    /// How many items `list` has.
    fn count(&self, list: &dyn Any) -> usize;
    /// The item at `index`.
    fn item<'a>(&self, list: &'a dyn Any, index: usize) -> Option<&'a dyn Any>;
    /// The item at `index`, for writing.
    fn item_mut<'a>(&self, list: &'a mut dyn Any, index: usize) -> Option<&'a mut dyn Any>;
    /// The step to the item at `index`.
    fn step(&self, index: usize) -> Rc<dyn AnyInside>;
    /// Inserts `item` before the one at `index`.
    fn insert(&self, list: &mut dyn Any, index: usize, item: Box<dyn Any>);
    /// Takes out the item at `index`.
    fn remove(&self, list: &mut dyn Any, index: usize) -> Box<dyn Any>;
}

struct Verbs<Items>(Invariant<Items>);

impl<Items: List + 'static> AnyList for Verbs<Items> {
    fn item_type(&self) -> &'static Type {
        Type::of::<Items::Item>()
    }

    fn count(&self, list: &dyn Any) -> usize {
        list.downcast_ref::<Items>().expect(OTHER_TYPE).count()
    }

    fn item<'a>(&self, list: &'a dyn Any, index: usize) -> Option<&'a dyn Any> {
        Some(
            list.downcast_ref::<Items>()
                .expect(OTHER_TYPE)
                .item(index)?,
        )
    }

    fn item_mut<'a>(&self, list: &'a mut dyn Any, index: usize) -> Option<&'a mut dyn Any> {
        Some(
            list.downcast_mut::<Items>()
                .expect(OTHER_TYPE)
                .item_mut(index)?,
        )
    }

    fn step(&self, index: usize) -> Rc<dyn AnyInside> {
        Rc::new(Erased(InPlace(Index::<Items>::new(index))))
    }

    fn insert(&self, list: &mut dyn Any, index: usize, item: Box<dyn Any>) {
        let item = *item.downcast().expect(OTHER_TYPE);
        list.downcast_mut::<Items>()
            .expect(OTHER_TYPE)
            .insert_item(index, item);
    }

    fn remove(&self, list: &mut dyn Any, index: usize) -> Box<dyn Any> {
        Box::new(
            list.downcast_mut::<Items>()
                .expect(OTHER_TYPE)
                .remove_item(index),
        )
    }
}

impl dyn AnyList {
    /// The verbs of `Items`.
    pub fn of<Items: List + 'static>() -> &'static Self {
        &Verbs::<Items>(std::marker::PhantomData)
    }
}

/// Makes a type with `len`, `get`, `get_mut` and `iter` a [`Sequence`] that key paths reach into.
macro_rules! sequence {
    ([$($generics:tt)*] $items:ty, $describe:expr) => {
        impl<$($generics)*> Sequence for $items {
            type Item = T;

            #[inline]
            fn introduce()
            where
                Self: 'static,
            {
                crate::shape::registry::introduce::<Self>();
            }

            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            #[inline]
            fn item(&self, index: usize) -> Option<&T> {
                self.get(index)
            }

            #[inline]
            fn item_mut(&mut self, index: usize) -> Option<&mut T> {
                self.get_mut(index)
            }

            #[inline]
            fn items(&self) -> impl Iterator<Item = &T> {
                self.iter()
            }
        }

        impl<$($generics)*> Subscript<usize> for $items {
            type Step = InPlace<Index<Self>>;

            fn subscript(index: usize) -> Self::Step {
                InPlace(Index::new(index))
            }
        }

        impl<$($generics)*> KeyPaths for $items {
            type Members<Host> = StdMembers<Host, Self>;

            fn describe(shape: &mut Shape)
            where
                Self: 'static,
            {
                shape.set_count::<Self>();
                $describe(shape);
            }
        }

        impl<Host, $($generics)*> StdMembers<Host, $items> {
            /// The item at `index`, whichever it is at the time.
            pub fn item(&self, index: usize) -> Host::Output
            where
                Host: Project<InPlace<Index<$items>>>,
            {
                self.project(InPlace(Index::new(index)))
            }
        }

        counted!([$($generics)*] $items);
    };
}

/// Makes a type with `insert`, `remove` and `swap` a [`List`].
macro_rules! list {
    ([$($generics:tt)*] $items:ty $(, $unwrap:ident)?) => {
        sequence!([$($generics)*] $items, |shape: &mut Shape| {
            shape.set_layout(Layout::List(<dyn AnyList>::of::<Self>()));
        });

        impl<$($generics)*> List for $items {
            #[inline]
            fn insert_item(&mut self, index: usize, item: T) {
                self.insert(index, item);
            }

            #[inline]
            fn remove_item(&mut self, index: usize) -> T {
                self.remove(index)$(.$unwrap("the position is in range"))?
            }

            #[inline]
            fn swap_items(&mut self, first: usize, second: usize) {
                self.swap(first, second);
            }

            fn from_items(items: impl Iterator<Item = T>) -> Self {
                items.collect()
            }

            fn into_items(self) -> impl Iterator<Item = T> {
                self.into_iter()
            }
        }
    };
}

sequence!([T, const N: usize] [T; N], |shape: &mut Shape| {
    shape.add_subscript(Some(NamedSubscript::of::<Self, usize>()), false);
});
list!([T] Vec<T>);
list!([T] VecDeque<T>, expect);
list!([T: Clone] imbl::Vector<T>);
#[cfg(feature = "im")]
list!([T: Clone] im::Vector<T>);
