//! The selected trip: its ticket, its form and its stops.

use super::Window;
use super::list::priced;
use crate::Session;
use crate::booking::Pose;
use crate::ui::Detail;

pub(super) fn bind(window: &Window, session: &Session) {
    let detail = window.global::<Detail>();
    // This one line makes every field and the list of stops editable.
    detail.model(Detail::set_form, &session.selection);
    detail.model_with(Detail::set_ticket, &session.selection, priced(session));

    let selection = session.selection.clone();
    let pane = session.pane(&session.listed, move || selection.current());
    detail.focus(Detail::on_focused, &pane);
    detail.bind(Detail::set_has_focus, &pane.is_focused());

    let pose = session.view.pose();
    detail.bind(Detail::set_pose, &pose);
    // The animation belongs to the trip that was booked, and not to the next one shown.
    let booking = session.booking.clone();
    detail.keep(session.view.selected().on_change(move || {
        booking.cancel();
        pose.set(Pose::BOOKED);
    }));
}
