//! Rows follow their id.

use std::cell::RefCell;
use std::rc::Rc;

use keyway::prelude::*;

use crate::support::{Heard, Trip, app, trip};

#[test]
fn a_reorder_wakes_the_order_and_no_row() {
    let (app, heard) = (app(), Heard::default());
    let rows = app.trips().rows();
    let first = rows.row(&1).unwrap();
    heard.change("row", &first);
    heard.effect(move || rows.ids());
    app.update(|app| app.trips.reverse());
    assert_eq!(heard.take(), "[3, 2, 1]");
    first.nights().set(4);
    assert_eq!(
        (heard.take().as_str(), app.get().trips[2].nights),
        ("row", 4)
    );
}

#[test]
fn editing_the_id_through_the_row_keeps_it_and_through_another_way_does_not() {
    let app = app();
    let by_city = ForEach::new(&app.trips(), keypath!(Trip.city));
    let oslo = by_city.row(&"Oslo".into()).unwrap();
    oslo.city().set("Kyiv".into());
    assert_eq!(
        (oslo.try_get(), by_city.position(&"Kyiv".into())),
        (Some(trip(1, "Kyiv")), Some(0))
    );
    app.trips()
        .rows()
        .row(&1)
        .unwrap()
        .city()
        .set("Riga".into());
    assert_eq!(oslo.try_get(), None);
    assert_eq!(by_city.ids(), ["Riga", "Bern", "Rome"]);
}

#[test]
fn what_each_makes_lives_as_long_as_its_row() {
    let (rows, token) = (app().trips().rows(), Rc::new(()));
    let shared = Rc::clone(&token);
    let each = rows.each(move |_, _| Rc::clone(&shared));
    let kept = || Rc::strong_count(&token) - 2;
    rows.push(trip(4, "Kyiv"));
    rows.reverse();
    assert_eq!(kept(), 4);
    rows.retain(|trip| trip.id > 2);
    assert_eq!(kept(), 2);
    drop(each);
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn the_changes_of_a_whole_write_are_the_fewest() {
    let (app, seen) = (app(), Rc::new(RefCell::new(Vec::new())));
    let all = Rc::clone(&seen);
    let _changes = app
        .trips()
        .rows()
        .changes(move |changes| all.borrow_mut().extend_from_slice(changes));
    app.trips()
        .set(vec![trip(3, "Rome"), trip(4, "Kyiv"), trip(1, "Oslo!")]);
    let expected = [
        RowChange::Remove { index: 1, id: 2 },
        RowChange::Move { from: 1, to: 0 },
        RowChange::Insert { index: 1, id: 4 },
        RowChange::Update { index: 2, id: 1 },
    ];
    assert_eq!(*seen.borrow(), expected);
}

#[test]
fn a_row_with_no_id_keeps_its_slot_when_an_earlier_one_goes() {
    let stops = Store::new(vec!["a", "b", "c"]).binding();
    let last = ForEach::by_slot(&stops).row_at(2).unwrap();
    stops.update(|stops| _ = stops.remove(0));
    last.set("z");
    assert_eq!(stops.get(), ["b", "z"]);
}

#[test]
fn a_long_list_vanishes_whole_with_a_row_whose_id_is_written_by_another_way() {
    let (app, heard) = (app(), Heard::default());
    let city = app.trips().item(0).city();
    app.trips().item(0).stops().set(vec![String::new(); 100]);
    let oslo = ForEach::new(&app.trips(), keypath!(Trip.city)).row_at(0);
    let stops = ForEach::by_slot(&oslo.unwrap().stops());
    let counts = Rc::new(RefCell::new(Vec::new()));
    let all = Rc::clone(&counts);
    let _changes = stops.changes(move |changes| all.borrow_mut().push(changes.len()));
    heard.effect(move || stops.len());

    city.set("Riga".into());
    assert_eq!((heard.take().as_str(), counts.take()), ("0", vec![100]));
    city.set("Oslo".into());
    assert_eq!((heard.take().as_str(), counts.take()), ("100", vec![100]));
}
