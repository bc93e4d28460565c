//! Each sort of step, through a literal and through an erased path.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use keyway_lens::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct Trip {
    #[keyway(id)]
    id: u64,
    city: String,
    stops: Vec<String>,
    note: Option<String>,
    tags: HashMap<String, u32>,
    span: ((u8, u8), u8),
    next: Option<Box<Self>>,
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
enum Route {
    Home,
    Editor(Trip),
    Move { x: i32, y: i32 },
}

#[derive(KeyPaths)]
struct Holder {
    #[keyway(readonly)]
    store: Rc<RefCell<Trip>>,
}

#[derive(KeyPaths)]
struct View<'a, T, const N: usize>
where
    T: Copy,
{
    #[keyway(id)]
    name: &'a str,
    cells: [T; N],
}

static CITY: WritableKeyPath<Trip, String> = WritableKeyPath::constant(keypath!(Trip.city));

#[test]
fn fields_and_tuple_elements_are_one_offset() {
    let mut trip = Trip::default();
    CITY.set(&mut trip, "Oslo".into());
    keypath!(Trip.span.0.1).set(&mut trip, 4);
    assert_eq!((trip.city.as_str(), trip.span), ("Oslo", ((0, 4), 0)));
    assert_eq!(CITY.offset(), Some(std::mem::offset_of!(Trip, city)));
    assert_eq!(CITY, keypath!(Trip.city));
}

#[test]
fn subscripts_and_optionals_print_as_they_are_written() {
    let mut trip = Trip {
        stops: vec!["Bern".into()],
        ..Trip::default()
    };
    keypath!(Trip.tags["sea"]).set(&mut trip, Some(1));
    keypath!(Trip.tags["sea"]!).update(&mut trip, |count| *count += 1);
    assert_eq!(trip.tags["sea"], 2);
    assert_eq!(keypath!(Trip.stops[0].len).get(&trip), 4);
    assert_eq!(keypath!(Trip.next?.note?.len).get(&trip), None::<usize>);
    assert_eq!(
        keypath!(Trip.tags["sea"]!).to_string(),
        r#"\Trip.tags["sea"]!"#
    );
    assert_eq!(
        keypath!(Trip.next!.stops[1]).to_string(),
        r"\Trip.next!.stops[1]"
    );
}

#[test]
fn a_case_is_written_only_while_it_is_active() {
    let mut route = Route::Home;
    keypath!(Route.editor).set(&mut route, Some(Trip::default()));
    assert!(keypath!(Route.home).matches(&route));
    route = keypath!(Route.r#move).embed((1, 2));
    keypath!(Route.r#move!.1).set(&mut route, 5);
    assert_eq!(route, Route::Move { x: 1, y: 5 });
}

#[test]
fn a_reference_is_written_through_a_shared_root() {
    let holder = Holder {
        store: Rc::default(),
    };
    let store: ReferenceWritableKeyPath<Holder, Trip> = keypath!(Holder.store.pointee).into();
    store.appending(&CITY).set(&holder, "Bern".into());
    assert_eq!(keypath!(Holder.store.city).get(&holder), "Bern");
    assert_eq!(store.appending(&CITY), keypath!(Holder.store.city));
}

#[test]
fn a_literal_works_on_a_type_that_borrows() {
    let name = String::from("grid");
    let mut view = View {
        name: &name,
        cells: [0_u8; 2],
    };
    keypath!(View<'_, u8, 2>.cells[1]).set(&mut view, 3);
    assert_eq!(
        (keypath!(View<'_, u8, 2>.name).get(&view), view.cells),
        ("grid", [0, 3])
    );
}
