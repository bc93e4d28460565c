//! The environment, the animation, the table, the job and the inspector.

use std::rc::Rc;

use demo_app::booking::Pose;
use demo_app::ui::{Detail, Grid, Motion, Theme};
use i_slint_backend_testing::AccessibleRole;
use keyway::prelude::*;
use slint::platform::Key;
use slint::{ComponentHandle, Model};

use crate::user::User;

#[test]
fn the_ticket_overrides_the_scheme_and_inherits_the_rest() {
    let user = User::with_trips(1);
    let theme = user.ui.global::<Theme>();
    let darkness = || (theme.get_look().dark, theme.get_ticket_look().dark);
    assert_eq!(darkness(), (false, true));
    user.click("Dark mode");
    assert_eq!(darkness(), (true, false));

    let indigo = theme.get_look().accent;
    for label in [
        "Settings",
        "Opposite scheme",
        "Accent teal",
        "Currency yen",
        "Text size large",
    ] {
        user.click(label);
    }
    assert_eq!(theme.get_look(), theme.get_ticket_look());
    assert!(theme.get_look().accent != indigo && theme.get_look().text_scale > 1.0);
    assert!(user.sees("¥200,000"));
}

#[test]
fn booking_plays_the_animation_and_then_wants_no_frames() {
    let user = User::with_trips(2);
    let pose = || user.ui.global::<Detail>().get_pose();
    user.click("Kyoto");
    assert!(user.sees("Not booked") && !Frames::wanted());
    user.click("Book");
    user.wait(450);
    assert!((pose().flight - 0.5).abs() < 0.001 && pose().altitude > 0.9);
    assert!(user.trip(2).booked && !user.sees("BOOKED"));
    user.wait(5000);
    assert_eq!(user.session.view.pose().get(), Pose::BOOKED);
    assert!(user.sees("BOOKED") && !Frames::wanted());
}

#[test]
fn reduced_motion_books_at_once() {
    let user = User::with_trips(2);
    for label in ["Settings", "Reduce motion", "Trips", "Kyoto", "Book"] {
        user.click(label);
    }
    assert!(user.sees("BOOKED") && !Frames::wanted());
}

#[test]
fn the_scrubber_stops_a_play_and_the_spring_redraws_its_plot() {
    let user = User::with_trips(1);
    let motion = user.ui.global::<Motion>();
    user.click("Motion");
    user.click("Play");
    user.wait(300);
    assert!(Frames::wanted());
    user.click("Time");
    user.wait(300);
    assert_eq!(
        (user.value("Time"), Frames::wanted()),
        ("0.5".into(), false)
    );

    let stamp = || motion.get_plots().row_data(2).unwrap().commands;
    let before = stamp();
    user.click("Bounce");
    assert_ne!(stamp(), before);
}

#[test]
fn the_toolbar_acts_on_the_tables_row_and_on_nothing_where_no_trip_is_shown() {
    let user = User::with_trips(3);
    let grid = user.ui.global::<Grid>();
    user.chord(Key::Control, "3");
    assert!(!user.can("Delete"));

    user.chord(Key::Control, "2");
    let texts = user.with_role(AccessibleRole::Text);
    let header = texts
        .iter()
        .find(|text| text.accessible_label().unwrap() == "City");
    user.click_on(header.unwrap());
    assert_eq!(grid.get_current_row(), 1);
    user.press(Key::DownArrow);
    user.click("Delete");
    assert_eq!(user.session.app.trips.ids(), [1, 2]);
    assert_eq!(user.session.view.selected().get(), Some(1));
}

#[test]
fn the_toolbar_follows_the_focus_between_the_list_and_the_form() {
    let user = User::with_trips(3);
    user.chord(Key::Control, "f");
    assert!(user.can("Delete"));
    user.write("kyo");
    assert!(!user.can("Delete") && !user.can("Edit"));
    user.press(Key::Escape);
    user.press(Key::Delete);
    assert_eq!(user.session.app.trips.len(), 3);

    user.click("Country");
    assert!(user.can("Delete"));
    user.click("Search");
    assert!(!user.can("Delete"));
    // Four orders and the list come before the form.
    (0..6).for_each(|_| user.press(Key::Tab));
    user.click("Delete");
    assert_eq!(user.session.app.trips.ids(), [2, 3]);
}

#[test]
fn the_inspector_leaves_the_toolbar_its_trip() {
    let user = User::with_trips(1);
    for label in ["Inspector", "Key path", "Unbook"] {
        user.click(label);
    }
    assert!(!user.trip(1).booked);
}

#[test]
fn keys_still_arrive_after_the_form_with_the_caret_has_gone() {
    let first = User::with_trips(2);
    let second = first.second_window();
    first.click("City");
    second.click("Delete");
    first.wait(1);
    first.chord(Key::Control, "z");
    assert_eq!(first.rows(), ["Lisbon", "Kyoto"]);
}

#[test]
fn the_keyboard_sorts_the_table_and_deletes_in_its_order() {
    let user = User::with_trips(3);
    let selected = || user.session.view.selected().get();
    user.chord(Key::Control, "2");
    user.press("1");
    user.press(Key::Home);
    assert_eq!(selected(), Some(2));
    user.press("1");
    user.press(Key::PageUp);
    assert_eq!(selected(), Some(3));
    user.press(Key::Delete);
    assert_eq!(
        (user.session.app.trips.ids(), selected()),
        (vec![1, 2], Some(1))
    );
}

#[test]
fn searching_brings_back_a_list_that_the_inspector_hid() {
    let user = User::with_trips(3);
    user.ui
        .window()
        .set_size(slint::LogicalSize::new(720.0, 480.0));
    user.chord(Key::Control, "i");
    user.chord(Key::Control, "f");
    user.write("kyo");
    assert_eq!(user.rows(), ["Kyoto"]);
}

#[test]
fn the_fare_check_reports_progress_spares_booked_trips_and_is_not_undone() {
    let user = User::with_trips(2);
    let booked = user.trip(1);
    user.planner()
        .at(keypath!(demo_app::state::Planner.trips[1].fare))
        .set(0.0);
    user.click("Check fares");
    let mut seen = Vec::new();
    while let Some(progress) = user.planner().progress().get() {
        assert_eq!(
            user.value("Checking fares").parse::<f32>().unwrap().round(),
            progress.round()
        );
        seen.push(progress);
        drain_remotes();
    }
    assert!(seen.is_sorted() && user.find("Checking fares").is_none());
    let fare = user.trip(2).fare;
    user.click("Undo");
    assert!(fare > 0.0);
    assert_eq!((user.trip(1), user.trip(2).fare), (booked, fare));
}

#[test]
fn a_stopped_fare_check_writes_nothing_more() {
    let user = User::with_trips(50);
    let before = user.planner().get();
    let (waker, woken) = std::sync::mpsc::channel();
    set_drain_waker(move || _ = waker.send(()));
    user.click("Check fares");
    woken.recv().unwrap();
    user.click("Stop");
    drain_remotes();
    assert_eq!(user.planner().get(), before);
}

#[test]
fn the_inspector_edits_a_path_and_names_who_was_told() {
    let user = User::with_trips(2);
    user.chord(Key::Control, "i");
    user.click("Value at the path");
    user.press(Key::End);
    user.write("!");
    assert_eq!(
        (&user.rows()[0][..], &user.value("City")[..]),
        ("Lisbon!", "Lisbon!")
    );
    assert!(
        user.sees("trips[0].city")
            && user.sees("told TripForm on trips[id=1].city")
            && user.sees("told TripRow on trips[id=1]")
    );
}

#[test]
fn the_inspector_names_a_property_that_was_told() {
    let user = User::with_trips(2);
    user.click("Inspector");
    user.click("Unbook");
    assert!(user.sees("true → false") && user.sees("told Status::set_summary on trips"));
}

#[test]
fn a_long_list_shows_only_what_is_in_sight() {
    let user = User::with_trips(100_000);
    user.press(Key::End);
    user.fill("City", "Last");
    let rows = user.rows();
    assert!(
        rows.len() < 20 && rows.last().unwrap() == "Last",
        "{rows:?}"
    );
}

#[test]
fn closing_a_window_frees_its_session() {
    let first = User::with_trips(2);
    let (second, token) = (first.second_window(), Rc::new(()));
    for label in ["Inspector", "Kyoto", "Book", "Edit"] {
        second.click(label);
    }
    let held = Rc::clone(&token);
    second
        .session
        .view
        .on_change(move || _ = Rc::clone(&held))
        .detach();
    second.ui.hide().unwrap();
    drop(second);
    first.wait(2000);
    assert_eq!(Rc::strong_count(&token), 1);
}
