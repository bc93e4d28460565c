//! The five kinds, and the casts between them.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

use arc_swap::ArcSwap;
use keyway::PathError;
use keyway::kind::Access;

use crate::model::*;
use keyway::prelude::*;

/// Whether `path` downcasts to the readable, the writable and the reference-writable kind.
fn casts<Root: 'static, Value: 'static>(path: impl Into<KeyPath<Root, Value>>) -> [bool; 3] {
    let partial: PartialKeyPath<Root> = path.into().into();
    let any: AnyKeyPath = partial.into();
    [
        any.downcast::<KeyPath<Root, Value>>().is_some(),
        any.downcast::<WritableKeyPath<Root, Value>>().is_some(),
        any.downcast::<ReferenceWritableKeyPath<Root, Value>>()
            .is_some(),
    ]
}

#[test]
fn the_route_picks_the_kind_and_a_downcast_finds_no_more() {
    assert_eq!(casts(keypath!(Trip.id)), [true, false, false]);
    assert_eq!(casts(keypath!(Trip.bookings)), [true, false, false]);
    assert_eq!(casts(keypath!(Trip.shout)), [true, false, false]);
    assert_eq!(casts(keypath!(Trip.note?.len)), [true, false, false]);
    assert_eq!(casts(keypath!(Holder.store)), [true, false, false]);
    assert_eq!(casts(keypath!(Holder.store.id)), [true, false, false]);
    assert_eq!(casts(keypath!(Trip.city)), [true, true, false]);
    assert_eq!(casts(keypath!(Trip.nickname)), [true, true, false]);
    assert_eq!(casts(keypath!(Holder.store.city)), [true, true, true]);
}

#[test]
fn a_downcast_checks_both_ends() {
    let any: AnyKeyPath = keypath!(Trip.city).into();
    assert!(any.downcast::<PartialKeyPath<Trip>>().is_some());
    assert!(any.downcast::<PartialKeyPath<App>>().is_none());
    assert!(any.downcast::<KeyPath<Trip, u32>>().is_none());
    assert!(any.downcast::<KeyPath<App, String>>().is_none());
}

#[test]
fn an_upcast_path_still_writes() {
    let shared: ReferenceWritableKeyPath<Holder, u32> = keypath!(Holder.store.nights).into();
    let writable: WritableKeyPath<Holder, u32> = shared.into();
    let mut holder = Holder::default();
    writable.set(&mut holder, 2);
    assert_eq!(KeyPath::from(writable).get(&holder), 2);
}

#[test]
fn each_sort_of_shared_reference_is_written_through_a_shared_root() {
    #[derive(Default, KeyPaths)]
    struct Handles {
        cell: Rc<RefCell<Trip>>,
        mutex: Arc<Mutex<Trip>>,
        lock: Arc<RwLock<Trip>>,
        swap: Arc<ArcSwap<Trip>>,
    }
    let handles = Handles::default();
    let paths: [ReferenceWritableKeyPath<Handles, u32>; 4] = [
        keypath!(Handles.cell.nights).into(),
        keypath!(Handles.mutex.nights).into(),
        keypath!(Handles.lock.nights).into(),
        keypath!(Handles.swap.nights).into(),
    ];
    for (path, nights) in paths.iter().zip(1..) {
        path.set(&handles, nights);
        path.update(&handles, |nights| *nights *= 10);
    }
    assert_eq!(paths.map(|path| path.get(&handles)), [10, 20, 30, 40]);
    assert_eq!(handles.swap.load().nights, 40);
}

#[derive(Default, KeyPaths)]
struct Counter(Cell<u32>);

thread_local!(static MADE: Cell<u32> = const { Cell::new(0) });

#[members]
impl Counter {
    fn count(&self) -> u32 {
        self.0.get()
    }

    fn set_count(&self, count: u32) {
        self.0.set(count);
    }

    pub fn made() -> u32 {
        MADE.get()
    }

    pub fn set_made(made: u32) {
        MADE.set(made);
    }

    fn limit() -> u32 {
        9
    }
}

#[test]
fn a_setter_that_takes_a_shared_borrow_makes_a_reference_writable_path() {
    let counter = Counter::default();
    keypath!(Counter.count).update(&counter, |count| *count += 2);
    assert_eq!(counter.count(), 2);
}

#[test]
fn a_path_from_a_type_reaches_a_static() {
    let made = keypath!(TypeOf<Counter>.made);
    made.set(&TypeOf::new(), 4);
    assert_eq!((Counter::made(), made.get(&TypeOf::new())), (4, 4));
    assert_eq!(casts(made), [true; 3]);
    assert_eq!(casts(keypath!(TypeOf<Counter>.limit)), [true, false, false]);
    assert_eq!(
        PartialKeyPath::<TypeOf<Counter>>::parse(r"\TypeOf<Counter>.made").unwrap(),
        made
    );
}

#[test]
fn an_any_path_knows_its_types_and_refuses_others() {
    let any: AnyKeyPath = keypath!(Trip.city).into();
    assert!(any.root_type().is::<Trip>() && any.value_type().is::<String>());
    assert_eq!(any.get::<String>(&trip()), Some("Oslo".into()));
    assert_eq!(any.get::<String>(&app()), None);
    assert_eq!(any.get::<u32>(&trip()), None);
}

#[test]
fn an_any_path_writes_only_what_fits() {
    let mut edited = trip();
    let [nights, id]: [AnyKeyPath; 2] = [keypath!(Trip.nights).into(), keypath!(Trip.id).into()];
    assert_eq!(id.access(), Access::ReadOnly);
    assert_eq!(id.set(&mut edited, 1_u64), Err(PathError::ReadOnly));
    assert_eq!(id.update(&mut edited, |_| ()), Err(PathError::ReadOnly));
    assert_eq!(nights.set(&mut edited, "1"), Err(PathError::WrongType));
    assert_eq!(nights.set(&mut app(), 1_u32), Err(PathError::WrongType));
    assert_eq!(edited, trip());
    nights.set(&mut edited, 5_u32).unwrap();
    nights
        .update(&mut edited, |n| *n.downcast_mut::<u32>().unwrap() += 1)
        .unwrap();
    assert_eq!(edited.nights, 6);
}

#[test]
#[allow(
    clippy::mutable_key_type,
    reason = "the lint sees the inline buffer, which never changes"
)]
fn paths_to_different_types_share_a_collection() {
    let all: Vec<PartialKeyPath<Trip>> = vec![
        keypath!(Trip.city).into(),
        keypath!(Trip.nights).into(),
        keypath!(Trip.city).into(),
    ];
    assert_eq!(all.iter().collect::<HashSet<_>>().len(), 2);
    let positions: HashMap<_, _> = all.into_iter().zip(0..).collect();
    assert_eq!(positions[&PartialKeyPath::from(keypath!(Trip.nights))], 1);
}

#[test]
fn a_literal_is_as_large_as_its_arguments() {
    fn size<P: Copy>(_: P) -> usize {
        size_of::<P>()
    }
    assert_eq!(size(keypath!(App.trip.next?.span.1.0)), 0);
    assert_eq!(
        size(keypath!(App.trips[0].stops[1])),
        2 * size_of::<usize>()
    );
}

#[test]
fn a_function_takes_a_literal_or_an_erased_path() {
    fn bump(path: impl WritablePath<Trip, u32>, trip: &mut Trip) {
        path.update(trip, |nights| *nights += 1);
    }
    fn show(path: impl ReadablePath<Trip, u32>, trip: &Trip) -> u32 {
        path.get(trip)
    }
    let (mut trip, erased) = (trip(), WritableKeyPath::from(keypath!(Trip.nights)));
    bump(keypath!(Trip.nights), &mut trip);
    bump(&erased, &mut trip);
    assert_eq!(show(erased, &trip), 5);
}
