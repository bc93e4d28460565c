//! Ties observers to the life of a window.
//!
//! Slint does not say when a window is dropped. But it drops the window's models and callbacks
//! then, so those own the observers.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

use keyway_binding::Scope;
use slint::{Model, ModelError, ModelRc, ModelTracker, Timer};

/// How often a window that has neither a model nor a callback is looked for.
const PATROL: Duration = Duration::from_secs(1);

pub(super) struct Tether {
    scope: OnceCell<Scope>,
    is_alive: Rc<dyn Fn() -> bool>,
}

impl Tether {
    pub(super) fn new(is_alive: impl Fn() -> bool + 'static) -> Rc<Self> {
        Rc::new(Self {
            scope: OnceCell::new(),
            is_alive: Rc::new(is_alive),
        })
    }

    pub(super) fn scope(&self) -> &Scope {
        self.scope.get_or_init(Scope::new)
    }

    /// `model`, owning this tether too.
    pub(super) fn attach<V: 'static>(self: &Rc<Self>, model: ModelRc<V>) -> ModelRc<V> {
        let _tether = Rc::clone(self);
        ModelRc::new(Tethered { model, _tether })
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        if let Some(scope) = self.scope.take() {
            keep_while(Rc::clone(&self.is_alive), scope);
        }
    }
}

#[allow(
    clippy::only_used_in_recursion,
    reason = "owning the scope is the point"
)]
fn keep_while(is_alive: Rc<dyn Fn() -> bool>, scope: Scope) {
    if is_alive() {
        Timer::single_shot(PATROL, move || keep_while(is_alive, scope));
    }
}

struct Tethered<V> {
    model: ModelRc<V>,
    _tether: Rc<Tether>,
}

impl<V> Model for Tethered<V> {
    type Data = V;

    fn row_count(&self) -> usize {
        self.model.row_count()
    }

    fn row_data(&self, index: usize) -> Option<V> {
        self.model.row_data(index)
    }

    fn set_row_data(&self, index: usize, view: V) {
        self.model.set_row_data(index, view);
    }

    fn push_row(&self, view: V) -> Result<(), ModelError> {
        self.model.push_row(view)
    }

    fn insert_row(&self, index: usize, view: V) -> Result<(), ModelError> {
        self.model.insert_row(index, view)
    }

    fn remove_row(&self, index: usize) -> Result<(), ModelError> {
        self.model.remove_row(index)
    }

    fn model_tracker(&self) -> &dyn ModelTracker {
        self.model.model_tracker()
    }
}
