//! The searchable, sortable list of trips.

use keyway::prelude::*;

use super::Window;
use crate::Session;
use crate::session::Page;
use crate::state::Trip;
use crate::ui::{List, TripRow};

pub(super) fn bind(window: &Window, session: &Session) {
    let list = window.global::<List>();
    list.model(List::set_query, &session.view.query());
    list.model_with(List::set_trips, &session.listed, priced(session));
    list.derive(List::set_current, session, |session| {
        let id = session.view.selected().get();
        let position = id.and_then(|id| session.listed.position(&id));
        position.map_or(-1, |position| position as i32)
    });
    list.on_value(List::on_select, session, |session, index| {
        if let Some(id) = session.listed.id_at(index as usize) {
            session.selection.select(id);
        }
    });
    list.keep(session.offer_selection_on(Page::Trips));
}

/// Fills in a row's price, which depends on the environment as well as on the trip.
pub(super) fn priced(session: &Session) -> impl Fn(&Binding<Trip>, &mut TripRow) + use<> {
    let currency = session.currency.clone();
    move |trip, row| row.price = currency.get().format(trip.total().get()).into()
}
