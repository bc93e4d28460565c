use crate::{Editor, state::Planner, worker};
use keyway::prelude::*;
use keyway::slint::Bridge;

pub(crate) fn connect(ui: &Editor, app: &Binding<Planner>) {
    let trips = app.trips().rows();
    let selection = Selection::stored_in(&trips, &app.selected());
    let bridge = Bridge::new(ui);
    bridge.model(Editor::set_trips, &trips);
    bridge.model(Editor::set_selected, &selection);
    bridge.bind(Editor::set_total, &app.total());
    bridge.bind(Editor::set_progress, &app.progress());
    bridge.on_row(Editor::on_select, &selection, Selection::select_row);
    bridge.on(Editor::on_add, app, |app| app.update(Planner::add));
    bridge.on(Editor::on_remove, app, |app| app.update(Planner::remove));
    bridge.on(Editor::on_sort, app, |app| app.update(Planner::sort));
    bridge.on(Editor::on_upload, &app.progress(), |progress| {
        worker::upload(Remote::new(progress))
    });
}
