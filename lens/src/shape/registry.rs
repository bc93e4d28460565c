//! The process-wide table of shapes. It grows with the program's types, not with its data.

use std::any::TypeId;
use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::{LazyLock, Mutex, PoisonError};

use dashmap::{DashMap, Entry};
use foldhash::fast::FixedState;

use super::probe::Probed;
use super::{Layout, Shape, Type};
use crate::KeyPaths;

/// Adds the shapes of types that are not generic.
pub struct Registration(pub fn(&mut Vec<Shape>));

/// A type that is not generic, and what describes it. The derive submits one for each.
pub struct Derived(pub &'static Type, pub fn(&mut Shape));

inventory::collect!(Registration);
inventory::collect!(Derived);

type Table = DashMap<TypeId, &'static Shape, FixedState>;

static SHAPES: LazyLock<Table> = LazyLock::new(|| {
    let (table, mut shapes) = (Table::default(), Vec::new());
    for registration in inventory::iter::<Registration> {
        registration.0(&mut shapes);
    }
    shapes.extend(inventory::iter::<Derived>().map(|derived| Shape::built(derived.0, derived.1)));
    register(&table, shapes);
    table
});

pub(super) fn find(id: TypeId) -> Option<&'static Shape> {
    SHAPES.get(&id).map(|shape| *shape)
}

/// Makes the shape of `T` known, if it is generic and so could not be registered at the start.
#[inline(always)]
pub(crate) fn introduce<T: KeyPaths + 'static>() {
    if !T::REGISTERED {
        introduce_as::<T>(T::describe);
    }
}

/// Makes the shape of `T` known as `describe` gives it.
#[inline(always)]
pub(crate) fn introduce_as<T: 'static>(describe: fn(&mut Shape)) {
    const SLOTS: usize = 32;
    thread_local! {
        static SEEN: [Cell<Option<TypeId>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] };
    }

    let id = TypeId::of::<T>();
    let slot = FixedState::default().hash_one(id) as usize % SLOTS;
    if SEEN.with(|seen| seen[slot].replace(Some(id))) != Some(id) {
        learn(id, || Shape::built(Type::of::<T>(), describe));
    }
}

/// Registers `shape` unless the layout of its type is known.
#[cold]
pub(crate) fn learn(id: TypeId, shape: impl FnOnce() -> Shape) {
    if !find(id).is_some_and(Shape::is_described) {
        register(&SHAPES, vec![shape()]);
    }
}

/// Registers `shape` unless its type is known to have `Clone` and `PartialEq`.
pub(super) fn learn_traits(shape: Shape) {
    if find(shape.of.id()).is_none_or(|known| known.ops.is_none()) {
        register(&SHAPES, vec![shape]);
    }
}

/// A type may be met several times, with less known about it inside generic code. The table keeps
/// all that is known.
fn register(table: &Table, shapes: Vec<Shape>) {
    // A shape from the caller may add nothing but its mentions. Further mentions are followed only
    // while they teach something, which ends for recursive types too.
    let mut pending: Vec<_> = shapes.iter().flat_map(Shape::mentions).collect();
    pending.extend(shapes);
    while let Some(shape) = pending.pop() {
        let richer = match table.entry(shape.of.id()) {
            Entry::Vacant(entry) => Some(*entry.insert(keep(shape.clone()))),
            Entry::Occupied(mut entry) => {
                (entry.get().enriched_by(&shape)).map(|richer| entry.insert(keep(richer)))
            }
        };
        if richer.is_some() {
            pending.extend(shape.mentions());
        }
    }
}

/// A shape that a richer one replaced may still be in use. It stays reachable from here, so that a
/// leak checker run on an app reports nothing of Keyway's.
fn keep(mut shape: Shape) -> &'static Shape {
    static ALL: Mutex<Vec<&'static Shape>> = Mutex::new(Vec::new());
    if let Some(table) = shape.table {
        shape.set_layout(Layout::Struct(table.fields().leak()));
    }
    let shape = &*Box::leak(Box::new(shape));
    ALL.lock()
        .unwrap_or_else(PoisonError::into_inner)
        .push(shape);
    shape
}

impl Shape {
    fn is_described(&self) -> bool {
        self.table.is_some() || !matches!(self.layout, Layout::Opaque)
    }

    fn mentions(&self) -> impl Iterator<Item = Self> {
        self.mentioned.iter().filter_map(Probed::shape)
    }

    /// Both shapes in one, if `other` adds anything.
    fn enriched_by(&self, other: &Self) -> Option<Self> {
        let known = |shape: &Self| {
            [
                shape.is_described(),
                shape.debug.is_some(),
                shape.ops.is_some(),
                shape.id.is_some(),
                shape.id.is_some_and(|id| id.1.is_some()),
                shape.as_key.is_some(),
            ]
        };
        let mut both = self.clone();
        if !self.is_described() {
            (both.layout, both.table) = (other.layout.clone(), other.table);
        }
        both.debug = self.debug.or(other.debug);
        both.ops = self.ops.or(other.ops);
        both.as_key = self.as_key.or(other.as_key);
        both.set_id(other.id);
        (both.names.absorb(&other.names) || known(&both) != known(self)).then_some(both)
    }
}
