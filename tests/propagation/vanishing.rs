//! A binding that outlives its target.

use keyway::prelude::*;

use crate::support::{App, Heard, Route, app, trip};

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
