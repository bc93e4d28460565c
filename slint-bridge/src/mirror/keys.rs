//! The numbers by which Slint names a place, whatever the type of its id.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use keyway_binding::{AnyBinding, Binding, ReadBinding, State, untracked};

use super::Mirror;

/// A place's number. It is the same in every view of the place, for as long as one is kept.
pub(crate) struct Key {
    number: i32,
    binding: RefCell<AnyBinding>,
}

#[derive(Default)]
struct Registry {
    last: Cell<i32>,
    numbers: RefCell<HashMap<AnyBinding, i32>>,
    keys: RefCell<HashMap<i32, Weak<Key>>>,
}

thread_local! {
    static REGISTRY: Registry = Registry::default();
}

impl Registry {
    fn key(&self, number: i32) -> Option<Rc<Key>> {
        self.keys.borrow().get(&number)?.upgrade()
    }

    /// Never 0, which is what a struct written in Slint has.
    fn unused_number(&self) -> i32 {
        loop {
            self.last.set(self.last.get() % i32::MAX + 1);
            if !self.keys.borrow().contains_key(&self.last.get()) {
                return self.last.get();
            }
        }
    }
}

impl Key {
    pub(crate) fn of(binding: AnyBinding) -> Rc<Self> {
        REGISTRY.with(|registry| {
            let known = registry.numbers.borrow().get(&binding).copied();
            if let Some(key) = known.and_then(|number| registry.key(number)) {
                if binding.is_writable() {
                    key.binding.replace(binding);
                }
                return key;
            }
            let number = registry.unused_number();
            let key = Rc::new(Self {
                number,
                binding: RefCell::new(binding.clone()),
            });
            registry.numbers.borrow_mut().insert(binding, number);
            registry
                .keys
                .borrow_mut()
                .insert(number, Rc::downgrade(&key));
            key
        })
    }

    pub(crate) fn number(&self) -> i32 {
        self.number
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        // While the thread ends, the registry may be gone already.
        let _ = REGISTRY.try_with(|registry| {
            let (mut keys, mut numbers) =
                (registry.keys.borrow_mut(), registry.numbers.borrow_mut());
            keys.remove(&self.number);
            numbers.remove(self.binding.get_mut());
            if keys.len() * 8 < keys.capacity() {
                keys.shrink_to_fit();
                numbers.shrink_to_fit();
            }
        });
    }
}

/// A mirrored struct that has a `key: int` field. The macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which row it shows",
    note = "let the callback pass a mirrored struct that has a field `key: int`"
)]
pub trait RowKey<T: State>: Mirror<T> {}

/// The binding that `view` shows. It is `None` if that is read-only, or has vanished.
pub fn binding_of<T: State>(view: &impl RowKey<T>) -> Option<Binding<T>> {
    place_of(view.key()?)?.downcast()
}

/// The binding that `view` shows, for reading. It is `None` if that has vanished.
pub fn read_binding_of<T: State>(view: &impl RowKey<T>) -> Option<ReadBinding<T>> {
    place_of(view.key()?)?.downcast_read_only()
}

fn place_of(number: i32) -> Option<AnyBinding> {
    let key = REGISTRY.with(|registry| registry.key(number))?;
    let binding = key.binding.borrow().clone();
    untracked(|| binding.is_present()).then_some(binding)
}
