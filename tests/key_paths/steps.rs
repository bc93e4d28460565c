//! Stored fields, subscripts, optionals and enum cases.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use keyway::PathError;
use keyway::prelude::*;

use crate::model::*;
use crate::panics::panic_of;

#[test]
fn every_sort_of_struct_has_members() {
    #[derive(KeyPaths)]
    struct Meters(f32);
    #[derive(KeyPaths)]
    struct Nothing;
    #[derive(KeyPaths)]
    struct Odd<'a, Host, const N: usize = 2>
    where
        Host: Copy,
    {
        text: &'a str,
        items: [Host; N],
        r#type: Meters,
        #[cfg(any())]
        gone: Missing,
        #[cfg(test)]
        nothing: Nothing,
    }
    let text = String::from("abc");
    let mut odd = Odd {
        text: &text,
        items: [1, 2],
        r#type: Meters(1.0),
        nothing: Nothing,
    };
    keypath!(Odd<'_, u8>.text).set(&mut odd, &text[1..]);
    keypath!(Odd<'_, u8>.items[1]).set(&mut odd, 5);
    keypath!(Odd<'_, u8>.r#type.0).set(&mut odd, 2.5);
    keypath!(Odd<'_, u8>.nothing).set(&mut odd, Nothing);
    assert_eq!((odd.text, odd.items, odd.r#type.0), ("bc", [1, 5], 2.5));
    assert_eq!(
        keypath!(Odd<'_, u8>.r#type.0).to_string(),
        r"\Odd<u8>.type.0"
    );
}

#[test]
fn a_path_follows_a_recursive_type() {
    let mut first = trip();
    keypath!(Trip.next).set(&mut first, Some(Box::new(trip())));
    keypath!(Trip.next!.next).set(&mut first, Some(Box::default()));
    keypath!(Trip.next!.next!.nights).set(&mut first, 9);
    assert_eq!(first.next.unwrap().next.unwrap().nights, 9);
}

#[test]
fn a_write_through_rc_or_arc_copies_only_what_is_shared() {
    let mut pointers = (Rc::new(trip()), Arc::new(trip()));
    let before = pointers.clone();
    for _ in 0..2 {
        keypath!((Rc<Trip>, Arc<Trip>).0.nights).set(&mut pointers, 1);
        keypath!((Rc<Trip>, Arc<Trip>).1.nights).set(&mut pointers, 2);
    }
    assert_eq!([pointers.0.nights, pointers.1.nights], [1, 2]);
    assert_eq!([before.0.nights, before.1.nights], [3, 3]);
    let address = Rc::as_ptr(&pointers.0);
    keypath!(Rc<Trip>.nights).set(&mut pointers.0, 4);
    assert_eq!(Rc::as_ptr(&pointers.0), address);
}

#[test]
fn tuple_elements_and_the_identity_are_paths() {
    let mut edited = trip();
    keypath!(Trip.span.1.0).set(&mut edited, 4);
    assert_eq!(edited.span, (0, (4, 0.0)));
    keypath!(Trip).set(&mut edited, trip());
    assert_eq!(keypath!(Trip).get(&edited), trip());
}

#[test]
fn an_update_needs_no_clone_on_the_way() {
    #[derive(KeyPaths)]
    struct Unique(u8);
    #[derive(KeyPaths)]
    #[allow(
        clippy::box_collection,
        reason = "a map behind a pointer is under test"
    )]
    enum Slot {
        Full(Box<BTreeMap<u8, Option<Box<Unique>>>>),
        Named { first: Unique, second: Unique },
    }
    let mut slots = vec![
        Slot::Full(Box::new([(1, Some(Box::new(Unique(1))))].into())),
        Slot::Named {
            first: Unique(0),
            second: Unique(5),
        },
    ];
    let deep = keypath!(Vec<Slot>[0].full![1]!!.0);
    deep.update(&mut slots, |n| *n += 1);
    WritableKeyPath::from(deep).update(&mut slots, |n| *n += 1);
    Ref::from_mut(&mut slots).at(deep).update(|n| *n += 1);
    keypath!(Vec<Slot>[1].named_second!.0).update(&mut slots, |n| *n += 1);
    assert_eq!(deep.get(&slots), 4);
    assert!(matches!(
        slots[1],
        Slot::Named {
            first: Unique(0),
            second: Unique(6)
        }
    ));
}

macro_rules! sequences {
    ($($sequence:ty),+) => {$({
        let mut items: $sequence = [1, 2].into_iter().collect();
        keypath!($sequence[1]).set(&mut items, 5);
        assert_eq!((items[0], items[1]), (1, 5));
        assert_eq!(keypath!($sequence.len).get(&items), 2);
    })+};
}

macro_rules! maps {
    ($($map:ty),+) => {$({
        let mut map = <$map>::default();
        let key = keypath!($map["a"]);
        assert_eq!(key.get(&map), None);
        key.set(&mut map, Some(1));
        keypath!($map[String::from("a")]!).update(&mut map, |n| *n += 1);
        assert_eq!(map["a"], 2);
        key.set(&mut map, None);
        assert!(keypath!($map.is_empty).get(&map));
    })+};
}

#[test]
fn sequences_take_an_index_and_maps_a_key() {
    sequences!(Vec<u8>, VecDeque<u8>, imbl::Vector<u8>);
    maps!(HashMap<String, u8>, BTreeMap<String, u8>, imbl::HashMap<String, u8>, imbl::OrdMap<String, u8>);
}

#[test]
fn an_argument_is_evaluated_once() {
    let evaluations = Cell::new(0);
    let next = || evaluations.replace(evaluations.get() + 1);
    let path = keypath!(App.trips[next()].stops[next()]);
    assert_eq!([path.get(&app()), path.get(&app())], ["Rome", "Rome"]);
    assert_eq!(evaluations.get(), 2);
}

#[test]
fn a_type_defines_its_own_subscript() {
    let mut grid = Grid::default();
    keypath!(Grid[1, 0]).update(&mut grid, |cell| *cell += 3);
    assert_eq!(grid.cells, [[0, 0], [3, 0]]);
    assert_ne!(keypath!(Grid[1, 0]), keypath!(Grid[0, 1]));
    assert_eq!(keypath!(Grid).cell(1, 0), keypath!(Grid[1, 0]));
    assert_eq!(keypath!(Grid[1, 0]).to_string(), r"\Grid[(1, 0)]");
}

#[test]
fn a_chain_is_flat_and_stops_at_the_first_none() {
    let length = keypath!(Trip.next?.note?.len);
    let mut first = trip();
    assert_eq!(length.get(&first), None::<usize>);
    first.next = Some(Box::default());
    assert_eq!(length.get(&first), None);
    first.next = Some(Box::new(trip()));
    assert_eq!(length.get(&first), Some(4));
    assert_eq!(
        keypath!(Trip.next?.note).get(&first),
        Some("pack".to_string())
    );
}

#[test]
fn an_absent_place_fails_with_its_path() {
    let mut empty = Trip::default();
    let (note, stop) = (keypath!(Trip.note!), keypath!(Trip.stops[2]));
    assert_eq!(note.try_get(&empty), Err(PathError::Absent));
    assert_eq!(note.try_set(&mut empty, "x".into()), Err(PathError::Absent));
    assert_eq!(
        stop.try_update(&mut empty, |_| ()),
        Err(PathError::OutOfRange { index: 2, len: 0 })
    );
    assert!(panic_of(|| note.get(&empty)).contains(r"\Trip.note!"));
    let erased = WritableKeyPath::from(stop);
    assert!(panic_of(|| erased.set(&mut empty, "x".into())).contains(r"\Trip.stops[2]"));
    assert_eq!(empty, Trip::default());
}

#[test]
fn a_case_extracts_embeds_and_tests() {
    let zoom = keypath!(Route.zoom).embed((2, "Oslo".into()));
    assert_eq!(
        zoom,
        Route::Zoom {
            level: 2,
            center: "Oslo".into()
        }
    );
    assert_eq!(keypath!(Route.zoom_level).get(&zoom), Some(2));
    assert_eq!(keypath!(Route.pair).get(&Route::Pair(1, 2)), Some((1, 2)));
    assert_eq!(keypath!(Route.editor).get(&zoom), None);
    assert_eq!(keypath!(Route.home).embed(()), Route::Home);
    assert!(keypath!(Route.zoom).matches(&zoom) && !keypath!(Route.home).matches(&zoom));
    assert_eq!(keypath!(Option<u8>.some).embed(1), Some(1));
    assert_eq!(keypath!(Result<u8, i8>.err).get(&Err(-1)), Some(-1));
    assert_eq!(keypath!(Result<u8, i8>.ok).get(&Err(-1)), None);
}

#[test]
fn a_write_through_an_inactive_case_changes_nothing() {
    let mut route = Route::Pair(1, 2);
    keypath!(Route.editor).set(&mut route, Some(trip()));
    keypath!(Route.zoom).set(&mut route, Some((1, "x".into())));
    keypath!(Route.zoom_level).set(&mut route, Some(1));
    assert!(
        keypath!(Route.editor!.nights)
            .try_set(&mut route, 1)
            .is_err()
    );
    assert_eq!(route, Route::Pair(1, 2));
    keypath!(Route.pair!.1).set(&mut route, 5);
    assert_eq!(route, Route::Pair(1, 5));
}

#[test]
fn standard_types_have_read_only_members() {
    let app = app();
    assert_eq!(keypath!(App.trip.city.len).get(&app), 4);
    assert!(!keypath!(App.trips.is_empty).get(&app));
    assert!(keypath!(App.trip.note.is_some).get(&app) && keypath!(App.trip.next.is_none).get(&app));
    assert!(keypath!(App.saved!.is_ok).get(&app) && !keypath!(App.saved!.is_err).get(&app));
    assert_eq!(keypath!(BTreeSet<u8>.len).get(&[1, 2].into()), 2);
    assert_eq!(keypath!(Arc<str>.len).get(&"abc".into()), 3);
}
