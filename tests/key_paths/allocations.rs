//! What allocates nothing.

use keyway::prelude::*;

use crate::model::*;

fn assert_allocates_nothing(action: impl FnOnce()) {
    assert_eq!(allocation_counter::measure(action).count_total, 0);
}

#[test]
fn a_path_of_three_words_is_erased_copied_and_used_in_place() {
    let mut apps = vec![app()];
    assert_allocates_nothing(|| {
        let path = WritableKeyPath::from(keypath!(Vec<App>[0].trips[0].stops[1]));
        path.clone().update(&mut apps, String::clear);
        assert!(path.with(&apps, String::is_empty));
    });
}

#[test]
fn two_erased_paths_are_joined_and_used_in_place() {
    let mut app = app();
    let trip = WritableKeyPath::from(keypath!(App.trip));
    let nights = WritableKeyPath::from(keypath!(Trip.nights));
    assert_allocates_nothing(|| trip.appending(&nights).set(&mut app, 9));
    assert_eq!(app.trip.nights, 9);
}

#[test]
fn a_parsed_path_reads_and_writes_in_place() {
    let mut app = app();
    let path: WritableKeyPath<App, u32> = "years[-4]!.nights".parse().unwrap();
    assert_allocates_nothing(|| {
        path.set(&mut app, 9);
        assert_eq!(path.get(&app), 9);
    });
}

#[test]
fn a_run_of_fields_on_a_ref_is_free() {
    let mut state = app();
    let app = Ref::from_mut(&mut state);
    assert_allocates_nothing(|| {
        app.trip().span()._1()._0().set(9);
        assert_eq!(app.at(keypath!(App.trip.span.1.0)).get(), 9);
    });
}
