//! Ties the properties and callbacks of one window to bindings.

mod callbacks;
mod environment;
mod properties;
mod tables;
mod tether;
mod two_way;

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use keyway_binding::Scope;
use slint::{ComponentHandle, Global, StrongHandle, Weak};

pub use environment::focus;
use tether::Tether;

/// Ties the properties and callbacks of a window to bindings.
///
/// Each method takes the accessors that Slint generated, such as `Editor::set_trips` or
/// `Editor::on_add`; for those of a global, see [`global`](Self::global). What is tied lasts as long
/// as the window, and is freed with it, so the bridge itself need not be kept.
pub struct Bridge<'ui, Ui: StrongHandle> {
    ui: Ui,
    weak: Weak<Ui>,
    tether: Rc<Tether>,
    /// Keeps the bridge out of the window's handlers, where it would be a cycle.
    borrow: PhantomData<&'ui ()>,
}

impl<'ui, Ui: ComponentHandle + 'static> Bridge<'ui, Ui> {
    /// A bridge to `ui`. It also calls [`use_event_loop`](crate::use_event_loop).
    pub fn new(ui: &'ui Ui) -> Self {
        crate::use_event_loop();
        let weak = ui.as_weak();
        let tether = Tether::new(move || weak.upgrade().is_some());
        Self {
            ui: ui.clone_strong(),
            weak: ui.as_weak(),
            tether,
            borrow: PhantomData,
        }
    }

    /// A bridge to one of the window's globals, which takes that global's accessors:
    /// `bridge.global::<Totals>().bind(Totals::set_nights, &nights)`.
    pub fn global<'a, G: Global<'a, Ui>>(&'a self) -> Bridge<'ui, G::StaticSelf> {
        let weak = G::get(&self.ui).as_weak();
        Bridge {
            ui: weak.unwrap(),
            weak,
            tether: Rc::clone(&self.tether),
            borrow: PhantomData,
        }
    }
}

impl<Ui: StrongHandle + 'static> Bridge<'_, Ui> {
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
        let ui = self.weak.clone();
        move |view| {
            if let Some(ui) = ui.upgrade() {
                set(&ui, view);
            }
        }
    }
}

impl<Ui: StrongHandle> fmt::Debug for Bridge<'_, Ui> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge").finish_non_exhaustive()
    }
}
