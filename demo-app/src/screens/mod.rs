//! Each module ties one global of `ui/screens/` to a session.

mod detail;
mod dialog;
mod list;
pub(crate) mod motion;
mod settings;
mod status;
mod table;
mod theme;
pub(crate) mod toolbar;

use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::{ComponentHandle, PlatformError};

use crate::Session;
use crate::ui::PlannerWindow;

type Window<'ui> = Bridge<'ui, PlannerWindow>;

/// Shows a window on `session`. It lives until it is closed.
pub fn open_window(session: &Session) -> Result<PlannerWindow, PlatformError> {
    let ui = PlannerWindow::new()?;
    let (window, view) = (Bridge::new(&ui), &session.view);

    window.two_way(PlannerWindow::set_page, PlannerWindow::on_go, &view.page());

    let inspection = window.inspect(PlannerWindow::set_inspection, &session.app.planner);
    inspection.path().set("trips[0].city".into());
    window.two_way(
        PlannerWindow::set_inspecting,
        PlannerWindow::on_inspect,
        &view.inspecting(),
    );
    let inspecting = view.inspecting();
    window.keep(effect(move || inspection.is_open().set(inspecting.get())));

    theme::bind(&window, session);
    toolbar::bind(&window, session);
    list::bind(&window, session);
    detail::bind(&window, session);
    dialog::bind(&window, session);
    table::bind(&window, session);
    motion::bind(&window, session);
    settings::bind(&window, session);
    status::bind(&window, session);

    drop(window);
    ui.show()?;
    Ok(ui)
}
