//! The commands. Those for one trip act on whichever the pane with the keyboard focus offers.

use keyway::prelude::*;

use super::{Window, open_window};
use crate::look::Focus;
use crate::session::Page;
use crate::ui::Commands;
use crate::{Session, booking};

/// Which commands apply now.
#[derive(Clone, Default, PartialEq, KeyPaths)]
pub(crate) struct Abilities {
    pub(crate) edit: bool,
    pub(crate) book: bool,
    pub(crate) booked: bool,
    pub(crate) move_up: bool,
    pub(crate) move_down: bool,
    pub(crate) undo: bool,
    pub(crate) redo: bool,
}

pub(super) fn bind(window: &Window, session: &Session) {
    let (commands, history) = (window.global::<Commands>(), &session.app.history);
    commands.derive(Commands::set_can, session, abilities);
    commands.on(Commands::on_add, session, add);
    commands.on(Commands::on_delete, session, delete);
    commands.on(Commands::on_toggle_booking, session, toggle_booking);
    commands.on_value(Commands::on_shift, session, shift);
    commands.on(Commands::on_undo, history, History::undo);
    commands.on(Commands::on_redo, history, History::redo);
    commands.on(Commands::on_new_window, &session.app, |app| {
        if let Err(error) = open_window(&Session::new(app)) {
            eprintln!("error: cannot open another window: {error}");
        }
    });
}

fn abilities(session: &Session) -> Abilities {
    let (trip, history) = (session.focused_trip(), &session.app.history);
    let booked = trip.as_ref().is_some_and(|trip| trip.booked().get());
    Abilities {
        edit: trip.is_some(),
        book: booked || trip.is_some_and(|trip| trip.valid().get()),
        booked,
        move_up: swap_partner(session, -1).is_some(),
        move_down: swap_partner(session, 1).is_some(),
        undo: history.can_undo().get(),
        redo: history.can_redo().get(),
    }
}

fn add(session: &Session) {
    session.view.page().set(Page::Trips);
    session.view.query().search().set(String::new());
    session.selection.select(session.app.add_trip());
}

fn delete(session: &Session) -> Option<()> {
    let id = session.focused_trip()?.id().get();
    let next = neighbour(session, 1).or_else(|| neighbour(session, -1));
    session.app.trips.remove(&id);
    session.view.selected().set(next);
    Some(())
}

fn toggle_booking(session: &Session) {
    let Some(trip) = session.focused_trip() else {
        return;
    };
    let books = !trip.booked().get() && trip.valid().get();
    trip.booked().set(books);
    if books {
        session
            .booking
            .set_timeline(booking::timeline(&session.app.planner.lab()));
        session.booking.restart();
    }
}

fn shift(session: &Session, offset: i32) -> Option<()> {
    let (trips, partner) = (&session.app.trips, swap_partner(session, offset)?);
    trips.move_to(
        &session.focused_trip()?.id().get(),
        trips.position(&partner)?,
    );
    Some(())
}

/// The trip that the focused one can change places with. Only the unsorted list can be rearranged.
fn swap_partner(session: &Session, offset: i32) -> Option<u64> {
    let view = &session.view;
    neighbour(session, offset)
        .filter(|_| view.page().get() == Page::Trips && view.query().order().get().is_none())
}

/// The trip that the focused pane shows just above the focused one (-1), or just below it (1).
fn neighbour(session: &Session, offset: i32) -> Option<u64> {
    let scope = &session.environment;
    match offset {
        ..0 => scope.focused(keypath!(FocusedValues.above)).get(),
        _ => scope.focused(keypath!(FocusedValues.below)).get(),
    }
}
