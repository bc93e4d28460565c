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
    session.app.planner.trips().with(|trips| {
        let (mut booked, mut total) = (0, 0.0);
        for trip in trips.iter().filter(|trip| trip.booked) {
            (booked, total) = (booked + 1, total + trip.total());
        }
        let unit = if trips.len() == 1 { "trip" } else { "trips" };
        let [all, booked] =
            [trips.len(), booked].map(|count| count.to_formatted_string(&Locale::en));
        format!(
            "{all} {unit} · {booked} booked for {}",
            session.currency.get().format(total)
        )
    })
}
