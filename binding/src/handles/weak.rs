use std::marker::PhantomData;

use keyway_lens::kind::Writable;

use super::BindingKind;
use crate::Transaction;
use crate::place::{Location, Place, WeakLocation};

/// A binding that does not keep its state alive.
///
/// Use it where the state, or a detached observer of it, would otherwise own a binding to itself.
pub struct WeakBinding<T, K = Writable> {
    target: Target,
    carried: Option<Transaction>,
    value: PhantomData<fn() -> (T, K)>,
}

#[derive(Clone)]
enum Target {
    /// The place goes on following its row, and lets the store close.
    InStore(Location),
    /// A derived or custom binding lives as long as its anchor, so that is held weakly.
    InMemo(WeakLocation),
}

impl<T: 'static, K: BindingKind> WeakBinding<T, K> {
    pub(super) fn new(place: &Place<T>) -> Self {
        let at = place.at();
        let target = match at.anchor().store().origin().memo.get() {
            None => Target::InStore(at.to_owned()),
            Some(_) => Target::InMemo(at.downgrade()),
        };
        Self {
            target,
            carried: place.carried().cloned(),
            value: PhantomData,
        }
    }

    /// The binding, unless its state has been dropped.
    pub fn upgrade(&self) -> Option<K::Binding<T>> {
        let location = match &self.target {
            Target::InStore(location) => location.clone(),
            Target::InMemo(location) => location.upgrade()?,
        };
        let at = location.at();
        (!at.anchor().store().is_closed()).then(|| K::bind(Place::new(at, self.carried.as_ref())))
    }
}

impl<T, K> Clone for WeakBinding<T, K> {
    fn clone(&self) -> Self {
        Self {
            target: self.target.clone(),
            carried: self.carried.clone(),
            value: PhantomData,
        }
    }
}

impl<T, K> std::fmt::Debug for WeakBinding<T, K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("WeakBinding")
    }
}
