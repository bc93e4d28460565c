//! The process-wide table of shapes. It grows with the program's types, not with its data.

use std::any::TypeId;
use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use dashmap::{DashMap, Entry};
use foldhash::fast::FixedState;

use super::{Layout, Shape};
use crate::KeyPaths;

/// Adds the shapes of types that are not generic. The derive submits one for each such type.
pub struct Registration(pub fn(&mut Vec<Shape>));

inventory::collect!(Registration);

type Table = DashMap<TypeId, &'static Shape, FixedState>;

static SHAPES: LazyLock<Table> = LazyLock::new(|| {
    let (table, mut shapes) = (Table::default(), Vec::new());
    for registration in inventory::iter::<Registration> {
        registration.0(&mut shapes);
    }
    register(&table, shapes);
    table
});

pub(super) fn find(id: TypeId) -> Option<&'static Shape> {
    SHAPES.get(&id).map(|shape| *shape)
}

/// Makes the shape of `T` known, if it is generic and so could not be registered at the start.
#[inline(always)]
pub(crate) fn introduce<T: KeyPaths + 'static>() {
    const SLOTS: usize = 32;
    thread_local! {
        static SEEN: [Cell<Option<TypeId>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] };
    }

    #[cold]
    fn learn(id: TypeId, shape: fn() -> Shape) {
        if !find(id).is_some_and(Shape::is_described) {
            register(&SHAPES, vec![shape()]);
        }
    }

    if !T::REGISTERED {
        let id = TypeId::of::<T>();
        let slot = FixedState::default().hash_one(id) as usize % SLOTS;
        if SEEN.with(|seen| seen[slot].replace(Some(id))) != Some(id) {
            learn(id, Shape::described::<T>);
        }
    }
}

/// A type may be met several times, with less known about it inside generic code. The table keeps
/// all that is known.
fn register(table: &Table, mut pending: Vec<Shape>) {
    while let Some(mut shape) = pending.pop() {
        let mentioned = std::mem::take(&mut shape.mentioned);
        match table.entry(shape.of.id()) {
            Entry::Vacant(entry) => drop(entry.insert(Box::leak(Box::new(shape)))),
            Entry::Occupied(mut entry) => match entry.get().enriched_by(shape) {
                Some(richer) => drop(entry.insert(Box::leak(Box::new(richer)))),
                None => continue,
            },
        }
        pending.extend(mentioned.into_iter().filter_map(|shape| shape()));
    }
}

impl Shape {
    fn is_described(&self) -> bool {
        !matches!(self.layout, Layout::Opaque)
    }

    /// Both shapes in one, if `other` adds anything.
    fn enriched_by(&self, other: Self) -> Option<Self> {
        let adds = (!self.is_described() && other.is_described())
            || (self.debug.is_none() && other.debug.is_some())
            || (self.ops.is_none() && other.ops.is_some());
        adds.then(|| {
            let mut both = if other.is_described() {
                other.clone()
            } else {
                self.clone()
            };
            both.set_traits(self.debug.or(other.debug), self.ops.or(other.ops));
            both
        })
    }
}
