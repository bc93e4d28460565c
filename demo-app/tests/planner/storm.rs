//! Random key and pointer events. Nothing may panic, and the window must show the state.

use demo_app::session::Page;
use demo_app::state::Trip;
use demo_app::ui::{Commands, Detail, Editor, Grid, Status};
use fastrand::Rng;
use i_slint_backend_testing::{AccessibleRole as Role, ElementQuery};
use keyway::prelude::*;
use slint::platform::{Key, PointerEventButton, WindowEvent};
use slint::{ComponentHandle, LogicalPosition, LogicalSize, Model};

use crate::user::User;

#[test]
fn a_short_storm() {
    storm(1, 400);
}

#[test]
#[ignore = "takes minutes in a debug build"]
fn a_storm_of_ten_thousand_events() {
    storm(2, 10_000);
}

fn storm(seed: u64, events: u32) {
    let (user, mut random) = (User::with_trips(30), Rng::with_seed(seed));
    // One other window is enough. Each more would make every event slower.
    let onlooker = user.second_window();
    user.ui.global::<Commands>().on_new_window(|| ());
    for event in 1..=events {
        act(&user, &mut random);
        user.wait(random.u64(..100));
        check(&user);
        if event.is_multiple_of(20) {
            check(&onlooker);
        }
    }
}

fn act(user: &User, random: &mut Rng) {
    use Key::*;
    let size = user.ui.window().size();
    let position = LogicalPosition::new(
        random.u32(..size.width) as f32,
        random.u32(..size.height) as f32,
    );
    let button = PointerEventButton::Left;
    let keys = [
        Tab, Backtab, Return, Escape, Backspace, Delete, UpArrow, DownArrow, LeftArrow, Home, End,
        PageDown,
    ];
    match random.u32(..100) {
        0..25 => user.press(pick(random, "aeoL  0159.,-é漢[]".chars())),
        25..43 => user.press(pick(random, keys)),
        43..55 => user.chord(Control, pick(random, "zzzyynebfiaxv111234".chars())),
        55..58 => user.chord(Alt, pick(random, [UpArrow, DownArrow])),
        58..80 => click_a_control(user, random),
        80..88 => user.click_at(position),
        88..90 => user.send(WindowEvent::PointerPressed { position, button }),
        90..93 => user.send(WindowEvent::PointerMoved { position }),
        93..95 => user.send(WindowEvent::PointerReleased { position, button }),
        95..99 => user.send(WindowEvent::PointerScrolled {
            position,
            delta_x: 0.0,
            delta_y: random.i32(-400..400) as f32,
        }),
        _ => user.ui.window().set_size(LogicalSize::new(
            random.u32(720..1500) as f32,
            random.u32(480..900) as f32,
        )),
    }
}

fn pick<T>(random: &mut Rng, choices: impl IntoIterator<Item = T>) -> T {
    random.choice(Vec::from_iter(choices)).unwrap()
}

fn click_a_control(user: &User, random: &mut Rng) {
    let roles = [
        Role::Button,
        Role::TextInput,
        Role::ListItem,
        Role::Checkbox,
        Role::Slider,
    ];
    let controls = ElementQuery::from_root(&user.ui).match_predicate(move |element| {
        element
            .accessible_role()
            .is_some_and(|role| roles.contains(&role))
    });
    user.click_on(&pick(random, controls.find_all()));
}

fn check(user: &User) {
    let (planner, view) = (user.planner().get(), user.session.view.get());
    let selected = planner
        .trips
        .iter()
        .find(|trip| Some(trip.id) == view.selected);
    let price = |euros| planner.settings.currency.format(euros);
    let summary = user.ui.global::<Status>().get_summary();
    let booked = planner.trips.iter().filter(|trip| trip.booked).count();
    assert!(
        summary.starts_with(&format!("{} trip", planner.trips.len()))
            && summary.contains(&format!(" {booked} booked")),
        "{summary}"
    );
    assert_eq!(
        user.ui.global::<Grid>().get_rows().row_count(),
        planner.trips.len()
    );

    let form = user.ui.global::<Detail>().get_form().row_data(0);
    assert_eq!(form.is_some(), selected.is_some());
    if let (Some(form), Some(trip)) = (form, selected) {
        assert!(
            form.stops
                .iter()
                .map(|stop| stop.name)
                .eq(trip.stops.iter().map(|stop| &stop.name))
        );
    }
    let can_edit = user.ui.global::<Commands>().get_can().edit;
    let is_listed = |trip: &Trip| user.session.listed.position(&trip.id).is_some();
    match view.page {
        Page::Trips if !user.ui.global::<Detail>().get_has_focus() => {
            assert_eq!(can_edit, selected.is_some_and(is_listed));
        }
        Page::Trips | Page::Table => assert_eq!(can_edit, selected.is_some()),
        Page::Motion | Page::Settings => assert!(!can_edit),
    }
    if view.page != Page::Trips {
        return;
    }

    let is_editing = user.ui.global::<Editor>().get_draft().row_count() > 0;
    let query = ElementQuery::from_root(&user.ui).match_predicate(|element| {
        matches!(
            element.accessible_role(),
            Some(Role::ListItem | Role::TextInput)
        )
    });
    for element in query.find_all() {
        let label = element.accessible_label().unwrap_or_default();
        if let Some(index) = element.accessible_item_index() {
            let trip = user.session.listed.row_at(index).unwrap().get();
            assert_eq!(label, trip.title());
            assert!(
                element
                    .accessible_description()
                    .unwrap()
                    .contains(&price(trip.total()))
            );
            assert_eq!(
                element.accessible_item_selected(),
                Some(Some(trip.id) == view.selected)
            );
            continue;
        }
        let state = match (&label[..], selected.filter(|_| !is_editing)) {
            ("Search", _) => view.query.search.clone(),
            ("City", Some(trip)) => trip.city.clone(),
            ("Country", Some(trip)) => trip.country.clone(),
            ("Note", Some(trip)) => trip.note.clone().unwrap_or_default(),
            _ => continue,
        };
        assert_eq!(element.accessible_value().unwrap(), state, "{label}");
    }
}
