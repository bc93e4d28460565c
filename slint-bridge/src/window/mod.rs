//! Ties the properties and callbacks of one window to bindings.

mod callbacks;
mod properties;
mod tether;

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use keyway_binding::Scope;
use slint::ComponentHandle;

use tether::Tether;

/// Ties the properties and callbacks of a window to bindings.
///
/// Each method takes the accessors that Slint generated, such as `Editor::set_trips` or
/// `Editor::on_add`; for a global, pass a closure. What is tied lasts as long as the window, and is
/// freed with it, so the bridge itself need not be kept.
pub struct Bridge<'ui, Ui> {
    ui: &'ui Ui,
    tether: Rc<Tether>,
}

impl<'ui, Ui: ComponentHandle + 'static> Bridge<'ui, Ui> {
    /// A bridge to `ui`.
    pub fn new(ui: &'ui Ui) -> Self {
        let weak = ui.as_weak();
        let tether = Tether::new(move || weak.upgrade().is_some());
        Self { ui, tether }
    }

    /// A scope that ends with the window.
    pub fn scope(&self) -> &Scope {
        self.tether.scope()
    }

    /// Keeps `value`, often a subscription, for as long as the window lives.
    pub fn keep(&self, value: impl Any) {
        self.scope().keep(value);
    }

    /// `set` as a function that does not keep the window alive.
    fn setter<V>(&self, set: impl Fn(&Ui, V) + 'static) -> impl Fn(V) + 'static {
        let ui = self.ui.as_weak();
        move |view| {
            if let Some(ui) = ui.upgrade() {
                set(&ui, view);
            }
        }
    }
}

impl<Ui> fmt::Debug for Bridge<'_, Ui> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge").finish_non_exhaustive()
    }
}
