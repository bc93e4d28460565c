//! Hands the environment's scopes to the widgets.

use keyway::prelude::*;

use super::Window;
use crate::ui::{Palette, Theme};
use crate::{Session, look};

pub(super) fn bind(window: &Window, session: &Session) {
    let (theme, values) = (window.global::<Theme>(), session.environment.values());
    let contrast = session.app.planner.settings().contrast_ticket();
    let ticket = look::ticket_scope(&session.environment, contrast);
    theme.bind(Theme::set_look, &values);
    theme.bind(Theme::set_ticket_look, &ticket.values());
    // For Slint's own widgets.
    window
        .global::<Palette>()
        .bind(Palette::set_color_scheme, &values.color_scheme());
}
