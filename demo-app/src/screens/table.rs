//! All trips in columns, each given by a key path.

use keyway::prelude::*;

use super::Window;
use crate::Session;
use crate::state::{Currency, Trip};
use crate::ui::Grid;

pub(super) fn bind(window: &Window, session: &Session) {
    let (grid, order) = (window.global::<Grid>(), Store::new(None).binding());
    let columns = session.currency.map(|&currency| columns(currency));
    let rows = session.app.trips.sorted(order.clone());
    grid.table_columns(Grid::set_columns, &columns, &order);
    grid.table_rows(Grid::set_rows, &columns, &rows);

    let selection = Selection::stored_in(&rows, &session.view.selected());
    grid.two_way(Grid::set_current_row, Grid::on_select, &selection.index());
    let pane = session.pane(&rows, move || selection.current());
    grid.focus(Grid::on_focused, &pane);
}

fn columns(currency: Currency) -> Vec<TableColumn<Trip>> {
    vec![
        TableColumn::new("City", keypath!(Trip.city)),
        TableColumn::new("Country", keypath!(Trip.country)),
        TableColumn::new("Nights", keypath!(Trip.nights)),
        TableColumn::new("Fare", keypath!(Trip.fare))
            .formatted(move |trip| currency.format(trip.fare)),
        TableColumn::new("Total", keypath!(Trip.total))
            .formatted(move |trip| currency.format(trip.total())),
        TableColumn::new("Status", keypath!(Trip.booked))
            .formatted(|trip| if trip.booked { "Booked" } else { "Planned" }.into()),
    ]
}
