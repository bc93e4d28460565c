//! The planner's entries in the environment, and the scopes that set them.

use keyway::prelude::*;

use crate::state::{Accent, Currency, Settings, Trip};

entries! {
    /// What the planner adds to the environment.
    pub trait Look for EnvironmentValues {
        /// The colour of what is selected or important.
        accent: Rgba = Accent::Indigo.color(),
        /// What prices are shown in.
        currency: Currency = Currency::Euro,
    }
}

entries! {
    /// What the pane with the keyboard focus offers to the toolbar.
    pub trait Focus for FocusedValues {
        /// The trip to act on.
        trip: Option<Binding<Trip>> = None,
        /// The id of the trip before it, in the pane's order.
        above: Option<u64> = None,
        /// The id of the trip after it.
        below: Option<u64> = None,
    }
}

/// A window's root scope, which follows the settings.
pub(crate) fn window_scope(settings: &Binding<Settings>) -> Environment {
    let scheme = |&dark: &bool| {
        if dark {
            ColorScheme::Dark
        } else {
            ColorScheme::Light
        }
    };
    let (scope, settings) = (Environment::new(), settings.to_read_only());
    scope.follow(
        keypath!(EnvironmentValues.color_scheme),
        &settings.dark().map(scheme),
    );
    scope.follow(
        keypath!(EnvironmentValues.accent),
        &settings.accent().map(|accent| accent.color()),
    );
    scope.follow(
        keypath!(EnvironmentValues.text_scale),
        &settings.text_size().map(|size| size.scale()),
    );
    scope.follow(keypath!(EnvironmentValues.currency), &settings.currency());
    scope.follow(
        keypath!(EnvironmentValues.reduce_motion),
        &settings.reduce_motion(),
    );
    scope
}

/// The ticket's scope. It overrides the colour scheme, and inherits the rest.
pub(crate) fn ticket_scope(parent: &Environment, contrast: Binding<bool>) -> Environment {
    let scope = parent.child();
    scope.transform(keypath!(EnvironmentValues.color_scheme), move |scheme| {
        if contrast.get() {
            *scheme = match scheme {
                ColorScheme::Light => ColorScheme::Dark,
                ColorScheme::Dark => ColorScheme::Light,
            };
        }
    });
    scope
}
