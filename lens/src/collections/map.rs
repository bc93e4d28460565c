use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use crate::members::{Project, StdMembers, counted};
use crate::offset::Invariant;
use crate::shape::{Layout, OTHER_TYPE, Shape, Type};
use crate::step::{AnyInside, Entry, Erased, InPlace, Maybe, Subscript};
use crate::{Key, KeyPaths};

/// Values that are reached by key.
pub trait Map {
    /// The type of the keys.
    type Key: Clone + Eq + Hash + 'static;
    /// The type of the values.
    type Value;
    /// The value for `key`.
    fn value(&self, key: &Self::Key) -> Option<&Self::Value>;
    /// The value for `key`, for writing.
    fn value_mut(&mut self, key: &Self::Key) -> Option<&mut Self::Value>;
    /// Inserts `value` for `key`, or removes the key if `value` is `None`.
    fn put(&mut self, key: &Self::Key, value: Option<Self::Value>);
    /// The keys and their values.
    fn entries(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;
}

/// A [`Map`] type's verbs, for maps whose type is erased. Each panics on a value of another type.
pub trait AnyMap: Send + Sync {
    /// The type of the keys.
    fn key_type(&self) -> &'static Type;
    /// The type of the values.
    fn value_type(&self) -> &'static Type;
    /// The value for `key`.
    fn value<'a>(&self, map: &'a dyn Any, key: &dyn Any) -> Option<&'a dyn Any>;
    /// The value for `key`, for writing.
    fn value_mut<'a>(&self, map: &'a mut dyn Any, key: &dyn Any) -> Option<&'a mut dyn Any>;
    /// Inserts `value` for `key`, or removes the key if `value` is `None`.
    fn put(&self, map: &mut dyn Any, key: &dyn Any, value: Option<Box<dyn Any>>);
    /// The step to the value for `key`.
    fn step(&self, key: &dyn Any) -> Rc<dyn AnyInside>;
    /// The keys and their values.
    fn entries<'a>(&self, map: &'a dyn Any) -> AnyEntries<'a>;
}

type AnyEntries<'a> = Box<dyn Iterator<Item = (&'a dyn Key, &'a dyn Any)> + 'a>;

struct Verbs<Entries>(Invariant<Entries>);

impl<Entries: Map + 'static> AnyMap for Verbs<Entries> {
    fn key_type(&self) -> &'static Type {
        Type::of::<Entries::Key>()
    }

    fn value_type(&self) -> &'static Type {
        Type::of::<Entries::Value>()
    }

    fn value<'a>(&self, map: &'a dyn Any, key: &dyn Any) -> Option<&'a dyn Any> {
        let key = key.downcast_ref().expect(OTHER_TYPE);
        Some(
            map.downcast_ref::<Entries>()
                .expect(OTHER_TYPE)
                .value(key)?,
        )
    }

    fn value_mut<'a>(&self, map: &'a mut dyn Any, key: &dyn Any) -> Option<&'a mut dyn Any> {
        let key = key.downcast_ref().expect(OTHER_TYPE);
        Some(
            map.downcast_mut::<Entries>()
                .expect(OTHER_TYPE)
                .value_mut(key)?,
        )
    }

    fn put(&self, map: &mut dyn Any, key: &dyn Any, value: Option<Box<dyn Any>>) {
        let key = key.downcast_ref().expect(OTHER_TYPE);
        let value = value.map(|value| *value.downcast().expect(OTHER_TYPE));
        map.downcast_mut::<Entries>()
            .expect(OTHER_TYPE)
            .put(key, value);
    }

    fn step(&self, key: &dyn Any) -> Rc<dyn AnyInside> {
        let key: &Entries::Key = key.downcast_ref().expect(OTHER_TYPE);
        Rc::new(Erased(InPlace(Entry::<Entries, _>::new(key.clone()))))
    }

    fn entries<'a>(&self, map: &'a dyn Any) -> AnyEntries<'a> {
        let entries = map.downcast_ref::<Entries>().expect(OTHER_TYPE).entries();
        Box::new(entries.map(|(key, value)| (key as &dyn Key, value as &dyn Any)))
    }
}

/// Makes a type with `get`, `get_mut`, `insert`, `remove` and `iter` a [`Map`] that key paths reach
/// into. `$text` is the same map with `String` keys, which also takes a `&str` subscript.
macro_rules! map {
    ([$($key_bound:tt)*] [$($generics:tt)*] $map:ty, $text:ty) => {
        impl<K: Clone + Hash + $($key_bound)* + 'static, $($generics)*> Map for $map {
            type Key = K;
            type Value = V;

            fn value(&self, key: &K) -> Option<&V> {
                self.get(key)
            }

            fn value_mut(&mut self, key: &K) -> Option<&mut V> {
                self.get_mut(key)
            }

            fn put(&mut self, key: &K, value: Option<V>) {
                match value {
                    Some(value) => self.insert(key.clone(), value),
                    None => self.remove(key),
                };
            }

            fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
                self.iter()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<K: Clone + Hash + $($key_bound)* + 'static, $($generics)*> Subscript<K> for $map {
            type Step = Maybe<Entry<Self, K>>;

            fn subscript(key: K) -> Self::Step {
                Maybe(Entry::new(key))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Subscript<&str> for $text {
            type Step = Maybe<Entry<Self, String>>;

            fn subscript(key: &str) -> Self::Step {
                Maybe(Entry::new(key.to_owned()))
            }
        }

        impl<K: Clone + Hash + $($key_bound)* + 'static, $($generics)*> KeyPaths for $map {
            type Members<Host> = StdMembers<Host, Self>;

            fn describe(shape: &mut Shape)
            where
                Self: 'static,
            {
                shape.set_count::<Self>();
                shape.set_layout(Layout::Map(&Verbs::<Self>(std::marker::PhantomData)));
            }
        }

        impl<Host, K: Clone + Hash + $($key_bound)*, $($generics)*> StdMembers<Host, $map> {
            /// The value for `key`, or `None`. Writing `None` removes the key.
            pub fn entry(&self, key: K) -> Host::Output
            where
                Host: Project<Maybe<Entry<$map, K>>>,
            {
                self.project(Maybe(Entry::new(key)))
            }
        }

        counted!([K: Clone + Hash + $($key_bound)*, $($generics)*] $map);
    };
}

map!([Eq] [V, S: BuildHasher] HashMap<K, V, S>, HashMap<String, V, S>);
map!([Ord] [V] BTreeMap<K, V>, BTreeMap<String, V>);
map!([Eq] [V: Clone] imbl::HashMap<K, V>, imbl::HashMap<String, V>);
map!([Ord] [V: Clone] imbl::OrdMap<K, V>, imbl::OrdMap<String, V>);
#[cfg(feature = "im")]
map!([Eq] [V: Clone] im::HashMap<K, V>, im::HashMap<String, V>);
#[cfg(feature = "im")]
map!([Ord] [V: Clone] im::OrdMap<K, V>, im::OrdMap<String, V>);
