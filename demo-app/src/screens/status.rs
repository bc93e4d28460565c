//! The totals, and the background job.

use num_format::{Locale, ToFormattedString};

use super::Window;
use crate::Session;
use crate::fares::FareCheck;
use crate::ui::Status;

pub(super) fn bind(window: &Window, session: &Session) {
    let (status, app) = (window.global::<Status>(), &session.app);
    status.derive(Status::set_summary, session, summary);
    status.bind(Status::set_progress, &app.planner.progress());
    status.on(Status::on_check_fares, &app.fares, FareCheck::start);
    status.on(Status::on_cancel, &app.fares, FareCheck::cancel);
}

fn summary(session: &Session) -> String {
    let app = &session.app;
    let unit = if app.trips.len() == 1 {
        "trip"
    } else {
        "trips"
    };
    let [all, booked] =
        [app.trips.len(), app.booked.get()].map(|count| count.to_formatted_string(&Locale::en));
    let spent = session.currency.get().format(app.spent.get());
    format!("{all} {unit} · {booked} booked for {spent}")
}
