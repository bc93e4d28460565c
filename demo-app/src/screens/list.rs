//! The searchable, sortable list of trips.

use keyway::prelude::*;

use super::Window;
use crate::Session;
use crate::state::Trip;
use crate::ui::{List, TripRow};

pub(super) fn bind(window: &Window, session: &Session) {
    let list = window.global::<List>();
    list.model(List::set_query, &session.view.query());
    list.model_with(List::set_trips, &session.listed, priced(session));

    // A search can hide the selected trip. The list then has no current row, and offers none.
    let shown = Selection::stored_in(&session.listed, &session.view.selected())
        .when_removed(WhenRemoved::KeepId);
    list.two_way(List::set_current, List::on_select, &shown.index());
    let pane = session.pane(&session.listed, move || shown.current());
    list.focus(List::on_focused, &pane);
    // A window opens with the focus here.
    pane.set_focused(true);
}

/// Fills in a row's price, which depends on the environment as well as on the trip.
pub(super) fn priced(session: &Session) -> impl Fn(&Binding<Trip>, &mut TripRow) + use<> {
    let currency = session.currency.clone();
    move |trip, row| row.price = currency.get().format(trip.total().get()).into()
}
