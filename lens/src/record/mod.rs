//! The open record behind the environment, focused and container values, and transactions.
//!
//! Any crate can declare an entry. A record holds only the entries that were set, shares them with
//! its copies, and answers with the default for the rest.

mod callback;
mod declare;

use std::any::{Any, TypeId};
use std::fmt;
use std::rc::Rc;

pub use callback::Callback;
pub use declare::{EntryHost, OpenRecord};

use crate::shape::debug;

/// The key of one entry. `entries!` declares a type for each.
pub trait EntryKey<Value>: 'static {
    /// The entry's name.
    const NAME: &'static str;
    /// The value of the entry where it was not set.
    fn default_value() -> Value;
}

trait Stored: Any {
    fn name(&self) -> &'static str;
    fn value(&self) -> &dyn Any;
    fn equals(&self, other: &dyn Stored) -> bool;
}

struct Slot<Value> {
    name: &'static str,
    value: Value,
}

impl<Value: PartialEq + 'static> Stored for Slot<Value> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn value(&self) -> &dyn Any {
        &self.value
    }

    fn equals(&self, other: &dyn Stored) -> bool {
        other.value().downcast_ref() == Some(&self.value)
    }
}

/// A set of typed entries that is cheap to copy. Two are equal when they set the same entries to
/// equal values.
#[derive(Clone, Default)]
pub struct Record(imbl::OrdMap<TypeId, Rc<dyn Stored>>);

impl Record {
    /// The value of the entry `K`, or its default.
    pub fn get<K: EntryKey<Value>, Value: Clone + 'static>(&self) -> Value {
        let stored = self
            .0
            .get(&TypeId::of::<K>())
            .and_then(|slot| slot.value().downcast_ref());
        stored.map_or_else(K::default_value, Clone::clone)
    }

    /// Sets the entry `K`.
    pub fn set<K: EntryKey<Value>, Value: PartialEq + 'static>(&mut self, value: Value) {
        self.0.insert(
            TypeId::of::<K>(),
            Rc::new(Slot {
                name: K::NAME,
                value,
            }),
        );
    }

    /// Whether no entry was set.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets each entry that `other` sets.
    pub fn merge(&mut self, other: &Self) {
        self.0
            .extend(other.0.iter().map(|(key, slot)| (*key, Rc::clone(slot))));
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|((a, first), (b, second))| {
                    a == b && (Rc::ptr_eq(first, second) || first.equals(&**second))
                })
    }
}

/// Prints the entries that were set, by name.
impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut slots: Vec<_> = self.0.values().collect();
        slots.sort_by_key(|slot| slot.name());
        let name = |slot: &dyn Stored| {
            let name = slot.name();
            fmt::from_fn(move |f| f.write_str(name))
        };
        f.debug_map()
            .entries(
                slots
                    .iter()
                    .map(|slot| (name(&***slot), debug(slot.value()))),
            )
            .finish()
    }
}
