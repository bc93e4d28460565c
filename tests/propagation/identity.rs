//! Rows follow their id.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use keyway::prelude::*;

use crate::support::{Heard, Trip, app, logs_of, owning, trip};

#[test]
fn a_write_through_an_id_finds_its_row_after_the_root_is_reversed() {
    let app = app();
    let by_id = app.trips().rows().row(&1).unwrap();
    let cities = ForEach::new(&app.trips(), keypath!(Trip.city));
    let by_city = cities.row(&"Oslo".to_owned()).unwrap();
    app.update(|app| app.trips.reverse());
    by_id.nights().set(1);
    by_city.nights().update(|nights| *nights += 1);
    let nights: Vec<_> = app.get().trips.iter().map(|trip| trip.nights).collect();
    assert_eq!(nights, [0, 0, 2]);
}

#[test]
fn rows_that_share_an_id_are_kept_apart_and_logged_once() {
    let app = app();
    let rows = app.trips().rows();
    let logs = logs_of(|| {
        ["a", "b", "c"]
            .into_iter()
            .for_each(|city| rows.push(trip(9, city)))
    });
    assert_eq!((rows.ids(), logs.len()), (vec![1, 2, 3, 9, 9, 9], 1));
    let second = rows.row_at(4).unwrap();
    let logs = logs_of(|| app.trips().update(|trips| trips.rotate_left(1)));
    rows.row(&9).unwrap().city().set("first".into());
    second.city().set("second".into());
    let cities: Vec<_> = app.get().trips.into_iter().map(|trip| trip.city).collect();
    assert_eq!(cities, ["Bern", "Rome", "first", "second", "c", "Oslo"]);
    assert!(logs.is_empty());
}

#[test]
fn a_row_overwritten_by_another_id_is_gone() {
    let app = app();
    let rows = app.trips().rows();
    app.trips().update(|trips| trips[0] = trip(9, "Kyiv"));
    assert_eq!((rows.row(&1), rows.ids()), (None, vec![9, 2, 3]));
    assert_eq!(rows.row(&9).unwrap().get(), trip(9, "Kyiv"));
}

#[test]
fn a_sort_reports_no_duplicate_on_the_way() {
    let trips = Store::new(vec![trip(8, ""), trip(5, ""), trip(2, "")]).binding();
    let rows = trips.rows();
    let logs = logs_of(|| trips.update_in_place(|trips| trips.sort_by_key(|trip| trip.id)));
    assert_eq!((rows.ids(), logs), (vec![2, 5, 8], vec![]));
}

#[test]
fn a_new_root_wakes_only_the_row_that_differs() {
    let (app, heard) = (app(), Heard::default());
    let rows = app.trips().rows();
    heard.change("1", &rows.row(&1).unwrap());
    heard.change("2", &rows.row(&2).unwrap());
    heard.effect(move || rows.ids());
    let mut copy = app.get();
    copy.trips[1].nights = 1;
    app.set(copy);
    assert_eq!(heard.take(), "2");
}

#[test]
fn removing_one_of_many_observed_rows_wakes_none_and_leaves_none_stale() {
    let count = 100_000;
    let trips = Store::new((0..count).map(|id| trip(id, "")).collect::<Vec<_>>()).binding();
    let (rows, calls) = (trips.rows(), Rc::new(Cell::new(0)));
    let held: Vec<_> = (0..count).map(|id| rows.row(&id).unwrap()).collect();
    let _watching = rows.each(owning!([calls] move |_, row: Binding<Trip>| {
        row.on_change(owning!([calls] move || calls.set(calls.get() + 1)))
    }));
    rows.remove(&(count / 2));
    assert_eq!(calls.get(), 0);
    for (row, id) in held.iter().zip(0..) {
        assert_eq!(row.id().try_get(), (id != count / 2).then_some(id));
    }
}

#[test]
fn ids_and_keys_whose_hashes_collide_are_told_apart() {
    #[derive(Clone, Debug, PartialEq, Eq)]
    struct Id(u8);

    type Row = (Id, i32);

    impl Hash for Id {
        fn hash<H: Hasher>(&self, _: &mut H) {}
    }

    let list = Store::new((0..40).map(|id| (Id(id), 0)).collect::<Vec<_>>()).binding();
    let rows = ForEach::new(&list, keypath!(Row.0));
    let row = rows.row(&Id(7)).unwrap();
    list.update(|list| list.reverse());
    rows.remove(&Id(8));
    row._1().set(1);
    assert_eq!(
        (list.get()[31].clone(), rows.row(&Id(8))),
        ((Id(7), 1), None)
    );

    let (map, heard) = (
        Store::new(std::collections::HashMap::new()).binding(),
        Heard::default(),
    );
    heard.change("1", &map.entry(Id(1)));
    heard.change("2", &map.entry(Id(2)));
    map.entry(Id(2)).set(Some(0));
    assert_eq!(heard.take(), "2");
}

#[test]
fn a_row_of_a_derived_list_follows_its_id() {
    let (app, heard) = (app(), Heard::default());
    let sorted = derived(owning!([app] move || {
        let mut trips = app.trips().get();
        trips.sort_by(|a, b| a.city.cmp(&b.city));
        trips
    }));
    let rows = sorted.rows();
    heard.value(&rows.row(&1).unwrap().city());
    heard.change("other", &rows.row(&2).unwrap());
    app.trips().item(0).city().set("Aarau".into());
    assert_eq!(
        (rows.ids(), heard.take().as_str()),
        (vec![1, 2, 3], r#""Aarau""#)
    );
}
