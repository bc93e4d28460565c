//! A binding that outlives its target.

use std::collections::HashMap;

use keyway::prelude::*;

use crate::support::{App, Heard, Route, Trip, app, logs_of, owning, panic_of, trip};

#[test]
fn a_deleted_row_reads_its_last_value_drops_writes_and_follows_when_it_is_back() {
    let (app, heard) = (app(), Heard::default());
    let rows = app.trips().rows();
    let city = rows.row(&2).unwrap().city();
    heard.value(&city);
    let watched = city.clone();
    heard.effect(move || watched.try_get());
    rows.remove(&2);
    assert_eq!(
        city.try_set("Kyiv".into()).unwrap_err().path(),
        r"\App.trips[id=2].city"
    );
    assert_eq!(
        (city.get().as_str(), heard.take().as_str()),
        ("Bern", "None")
    );
    assert_eq!(app.get().trips, [trip(1, "Oslo"), trip(3, "Rome")]);
    rows.insert(0, trip(2, "Riga"));
    assert_eq!(heard.take(), r#"Some("Riga") "Riga""#);
}

#[test]
fn a_late_write_leaves_the_next_payload_alone() {
    let app = app();
    assert_eq!(app.route().editor(), None);
    app.route().set(Route::Editor(trip(7, "Oslo")));
    let city = app.route().editor().unwrap().city();
    app.route().set(Route::Editor(trip(9, "Bern")));
    city.set("late".into());
    assert_eq!(
        (city.get().as_str(), app.route().get()),
        ("Oslo", Route::Editor(trip(9, "Bern")))
    );
    app.update_in_place(|app| app.route = Route::Editor(trip(7, "Rome")));
    assert_eq!(city.try_get().as_deref(), Some("Rome"));
}

#[test]
fn an_effect_on_some_reruns_for_presence_and_not_for_edits() {
    let (note, heard) = (app().trip().note(), Heard::default());
    let watched = note.clone();
    heard.effect(move || watched.some().is_some());
    note.set(Some("a".into()));
    note.some().unwrap().set("b".into());
    note.set(None);
    assert_eq!(heard.take(), "true false");
}

#[test]
fn a_path_through_an_index_keeps_its_last_value() {
    let app = app();
    let path: WritableKeyPath<App, String> = keypath!(App.trips[2].city).into();
    let city = app.at(&path);
    app.trips().update_in_place(Vec::clear);
    assert_eq!(
        (city.get().as_str(), city.try_get(), app.try_at(&path)),
        ("Rome", None, None)
    );
}

#[test]
fn a_dropped_write_is_logged_unless_it_is_reported() {
    let app = app();
    let city = app.trips().rows().row(&2).unwrap().city();
    app.trips().update(|trips| drop(trips.remove(1)));
    let logs = logs_of(|| {
        city.set("late".into());
        city.update(|_| unreachable!());
        city.update_in_place(|_| unreachable!());
        assert!(city.try_update(|_| ()).is_err());
    });
    assert_eq!(logs.len(), 3);
    assert!(logs[0].contains(r"\App.trips[id=2].city"), "{logs:?}");
    assert_eq!(app.get().trips, [trip(1, "Oslo"), trip(3, "Rome")]);
}

#[test]
fn a_row_is_silent_when_the_parent_of_its_list_is_replaced_by_an_empty_one() {
    let (app, heard) = (app(), Heard::default());
    heard.change("list", &app.trips());
    heard.change("row", &app.trips().rows().row(&1).unwrap());
    app.set(App::default());
    assert_eq!(heard.take(), "list");
}

#[test]
fn a_cleared_option_is_silent_and_reads_its_last_value() {
    let (user, heard) = (
        Store::new(Some(trip(1, "Oslo"))).binding(),
        Heard::default(),
    );
    let city = user.some().unwrap().city();
    heard.value(&city);
    user.set(None);
    assert_eq!((city.get().as_str(), heard.take().as_str()), ("Oslo", ""));
}

#[test]
fn a_late_write_does_not_open_a_closed_editor() {
    let route = app().route();
    route.set(Route::Editor(trip(7, "Oslo")));
    let city = route.editor().unwrap().city();
    route.set(Route::Home);
    city.set("late".into());
    assert_eq!(route.get(), Route::Home);
    route.set(Route::Editor(trip(7, "Bern")));
    assert_eq!(city.try_get().as_deref(), Some("Bern"));
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
enum Page {
    Count(u8),
    Note(Option<u8>),
    Size(u8, u8),
}

#[test]
fn a_case_with_an_empty_payload_is_present() {
    let page = Store::new(Page::Note(None)).binding();
    assert_eq!(page.note().unwrap().try_get(), Some(None));
    assert_eq!(page.count(), None);
}

#[test]
fn a_case_that_comes_back_shows_its_new_payload() {
    let (page, heard) = (Store::new(Page::Count(1)).binding(), Heard::default());
    heard.value(&page.count().unwrap());
    page.set(Page::Size(1, 2));
    let width = page.size().unwrap()._0();
    page.set(Page::Count(2));
    width.set(9);
    assert_eq!((heard.take().as_str(), page.get()), ("2", Page::Count(2)));
    assert_eq!((width.get(), width.try_get()), (1, None));
}

#[test]
fn nested_options_report_their_own_values() {
    let (outer, heard) = (Store::new(None::<Option<u8>>).binding(), Heard::default());
    heard.value(&outer);
    heard.effect(owning!([outer] move || outer.some()?.some()?.try_get()));
    outer.set(Some(None));
    assert_eq!(heard.take(), "Some(None) None");
    outer.some().unwrap().set(Some(3));
    assert_eq!(heard.take(), "Some(Some(3)) Some(3)");
}

#[test]
fn a_change_just_before_a_row_left_is_heard_when_it_is_back() {
    let (rows, heard) = (app().trips().rows(), Heard::default());
    let row = rows.row(&2).unwrap();
    heard.value(&row.nights());
    heard.change("city", &row.city());
    let removed = batch(|| {
        row.nights().set(5);
        rows.remove(&2).unwrap()
    });
    assert_eq!(heard.take(), "");
    rows.push(removed);
    assert_eq!(heard.take(), "5");
}

#[test]
fn a_row_that_is_overwritten_in_place_by_position_keeps_its_own_last_value() {
    let app = app();
    let row = app.trips().rows().row(&1).unwrap();
    app.trips()
        .item(0)
        .update_in_place(|row| *row = trip(9, "Kyiv"));
    assert_eq!((row.get(), row.try_get()), (trip(1, "Oslo"), None));
}

#[test]
fn a_payload_that_gives_itself_another_id_vanishes_and_misses_nothing() {
    #[derive(Clone, PartialEq, KeyPaths)]
    struct Desk {
        draft: Option<Box<Trip>>,
    }

    let (draft, heard) = (
        Store::new(Desk {
            draft: Some(Box::new(trip(7, "Oslo"))),
        })
        .binding()
        .draft(),
        Heard::default(),
    );
    let editor = draft.some().unwrap().pointee();
    heard.value(&editor.city());
    editor.update_in_place(|own| *own = trip(9, "Bern"));
    assert_eq!((editor.try_get(), heard.take().as_str()), (None, ""));
    draft.set(Some(Box::new(trip(7, "Bern"))));
    assert_eq!(heard.take(), r#""Bern""#);
}

#[test]
fn a_list_that_is_computed_from_a_vanished_row_has_no_rows() {
    let (rows, heard) = (app().trips().rows(), Heard::default());
    let alone = rows
        .row(&2)
        .unwrap()
        .map(|trip: &Trip| vec![trip.clone()], |_, _| ());
    let computed = alone.rows();
    heard.effect(move || computed.ids());
    let removed = rows.remove(&2).unwrap();
    rows.push(removed);
    assert_eq!(heard.take(), "[] [2]");
}

#[test]
fn an_index_follows_its_position_and_must_be_there_at_the_start() {
    let (app, heard) = (app(), Heard::default());
    heard.value(&app.at(keypath!(App.trips[0].city)));
    app.trips().rows().remove(&1);
    assert_eq!(heard.take(), r#""Bern""#);
    assert!(panic_of(|| drop(app.at(keypath!(App.trips[5])))).contains(r"\App.trips[5]"));
    assert!(panic_of(|| drop(app.at(keypath!(App.trip.note!)))).contains("try_at"));
    assert_eq!(app.try_at(keypath!(App.trip.note!)), None);
}

#[test]
fn a_value_derived_from_a_computed_row_is_still_followed_after_the_row_is_back() {
    let (trips, heard) = (app().trips(), Heard::default());
    let nights = trips.accept_if(|_| true).rows().row(&2).unwrap().nights();
    heard.value(&derived(move || nights.try_get()));
    trips.set(Vec::new());
    trips.set(vec![Trip {
        nights: 1,
        ..trip(2, "Bern")
    }]);
    trips.item(0).nights().set(2);
    assert_eq!(heard.take(), "None Some(1) Some(2)");
}

#[test]
fn what_was_found_in_a_last_value_is_lost_when_the_owner_is_back_without_it() {
    let state = Store::new(Some((HashMap::from([(1, 1)]), Some(2)))).binding();
    let (owner, heard) = (state.some().unwrap(), Heard::default());
    heard.value(&owner._0().entry(1));
    heard.effect(move || owner._1().some().map(|payload| payload.get()));
    state.set(None);
    heard.take();
    state.set(Some((HashMap::new(), None)));
    assert_eq!(heard.take(), "None None");
}

#[test]
fn a_payload_behind_a_pointer_at_the_root_is_bound_to_its_id() {
    let editing = Store::new(Some(std::sync::Arc::new(trip(7, "Oslo")))).binding();
    let city = editing.some().unwrap().city();
    editing.set(Some(trip(9, "Bern").into()));
    city.set("late".into());
    assert_eq!(editing.get(), Some(trip(9, "Bern").into()));
}

#[test]
fn a_payload_is_back_when_its_id_is_written_by_another_way() {
    let routes = Store::new(vec![Route::Editor(trip(7, "Oslo"))]).binding();
    let by_slot = ForEach::by_slot(&routes)
        .row_at(0)
        .unwrap()
        .editor()
        .unwrap();
    routes.set(vec![Route::Editor(trip(9, "Bern"))]);
    routes.item(0).editor().unwrap().set(trip(7, "Rome"));
    assert_eq!(by_slot.try_get(), Some(trip(7, "Rome")));
}
