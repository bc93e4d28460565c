//! The window's palette and its keyboard focus, as parts of the environment.

use std::rc::Rc;

use keyway_binding::{Binding, untracked};
use keyway_environment::prelude::*;
use keyway_lens::prelude::*;
use slint::StrongHandle;
use slint::language::ColorScheme as PaletteScheme;

use super::Bridge;
use crate::Mirror;

entries! {
    trait Palettes for EnvironmentValues {
        /// Whether a window has said what the system's colour scheme is.
        has_palette: bool = false,
    }
}

/// Whether `scope` has the keyboard focus, as a binding that a widget can write. It keeps the scope
/// alive.
pub fn focus(scope: &Environment) -> Binding<bool> {
    let (is_focused, scope) = (scope.is_focused(), scope.clone());
    Binding::new(move || is_focused.get(), move |now| scope.set_focused(now))
}

impl<Ui: StrongHandle + 'static> Bridge<'_, Ui> {
    /// Ties the window's `Palette` to the colour scheme of `scope`, which several windows can share.
    ///
    /// What the palette reports is the default of the scope's whole tree. So the environment follows
    /// the system until the app sets a scheme, and then the palette follows the app.
    ///
    /// ```slint
    /// in-out property <ColorScheme> scheme <=> Palette.color-scheme;
    /// callback scheme-changed(ColorScheme);
    /// changed scheme => { scheme-changed(scheme); }
    /// ```
    pub fn palette(
        &self,
        get: impl Fn(&Ui) -> PaletteScheme + 'static,
        set: impl Fn(&Ui, PaletteScheme) + 'static,
        on_change: impl FnOnce(&Ui, Box<dyn FnMut(PaletteScheme)>),
        scope: &Environment,
    ) {
        let (path, has_palette) = (
            keypath!(EnvironmentValues.color_scheme),
            keypath!(EnvironmentValues.has_palette),
        );
        let (scheme, scope) = (scope.read(path), scope.clone());
        let is_first = !untracked(|| scope.read(has_palette).get());
        let reported = get(&self.ui);
        match reported.parse() {
            Some(reported) if is_first => scope.set_default(path, reported),
            _ => {}
        }
        scope.set_default(has_palette, true);
        let initial = untracked(|| scheme.get());
        if !is_first && reported == PaletteScheme::Unknown {
            set(&self.ui, PaletteScheme::show(&initial));
        }

        // Setting the palette ends its binding to the system, so that is put off for as long as can be.
        let drive = Rc::new(self.setter(move |ui, wanted: ColorScheme| {
            if get(ui).parse().unwrap_or(ColorScheme::Light) != wanted {
                set(ui, PaletteScheme::show(&wanted));
            }
        }));
        drive(initial);
        let driving = Rc::clone(&drive);
        self.keep(scheme.observe(move |wanted| driving(*wanted)));
        self.handle(on_change, move |reported| {
            // A report that agrees is the echo of our own write.
            if let Some(reported) = reported.parse().filter(|own| *own != scheme.get()) {
                scope.set_default(path, reported);
                drive(scheme.get());
            }
        });
    }

    /// Gives `scope` the keyboard focus while a widget has it. The widget calls the callback from
    /// `changed has-focus`. For the rows of a model, bind a field to [`focus`] instead.
    pub fn focus(&self, on_change: impl FnOnce(&Ui, Box<dyn FnMut(bool)>), scope: &Environment) {
        self.on_value(on_change, scope, Environment::set_focused);
        self.keep(Blur(scope.clone()));
    }
}

/// Takes the focus from a scope that outlives its window.
struct Blur(Environment);

impl Drop for Blur {
    fn drop(&mut self) {
        self.0.set_focused(false);
    }
}
