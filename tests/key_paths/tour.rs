//! The everyday spellings, with nothing but the prelude in scope.

use std::cell::RefCell;

use keyway::prelude::*;

use crate::model::{App, Trip, trip};

#[test]
fn a_literal_reads_writes_joins_and_erases() {
    let (mut trip, i) = (trip(), 1);
    let city = keypath!(Trip.city);
    let name: String = city.get(&trip);
    assert_eq!(city.with(&trip, |c| c.len()), name.len());
    city.set(&mut trip, "Victoria".into());
    city.update(&mut trip, |c| c.push('!'));
    assert_eq!(keypath!(Trip.stops[i]).get(&trip), "Rome");
    assert_eq!(keypath!(App.trip).appending(city), keypath!(App.trip.city));

    let erased: WritableKeyPath<Trip, String> = city.into();
    let readable: KeyPath<Trip, String> = city.into();
    let partial: PartialKeyPath<Trip> = city.into();
    let any: AnyKeyPath = city.into();
    assert_eq!([erased.get(&trip), readable.get(&trip)], ["Victoria!"; 2]);
    assert_eq!(partial, any);
    assert_eq!(any.to_string(), r"\Trip.city");
}

#[test]
fn a_ref_is_made_of_two_closures() {
    let cell = RefCell::new(trip());
    let r = Ref::new(|| cell.borrow().clone(), |t| *cell.borrow_mut() = t);
    r.city().set("Bern".into());
    let id: u64 = r.id();
    assert_eq!((id, cell.borrow().city.as_str()), (7, "Bern"));
}
