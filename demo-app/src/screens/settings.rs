//! The settings, which the environment of every window follows.

use super::Window;
use crate::Session;
use crate::ui::Preferences;

pub(super) fn bind(window: &Window, session: &Session) {
    let page = window.global::<Preferences>();
    page.model(Preferences::set_settings, &session.app.planner.settings());
    page.derive(
        Preferences::set_sample_price,
        &session.currency,
        |currency| currency.get().format(1250.0),
    );
}
