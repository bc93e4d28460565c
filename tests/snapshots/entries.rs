//! A trace as data, and as the source of an inspector.

use std::cell::RefCell;
use std::rc::Rc;

use keyway::prelude::*;

use crate::support::app;

#[test]
fn entries_of_one_batch_and_its_reactions_share_a_step() {
    let app = app();
    app.rating().set(9.0);
    let (trace, _watching) = (Trace::record(&app), app.rating().on_change(|| ()));
    batch(|| {
        app.rating().set(1.0);
        app.trip().nights().set(1);
    });
    app.trip().nights().set(2);
    let entries = trace.entries();
    let steps: Vec<_> = entries.iter().map(|one| (one.number, one.step)).collect();
    assert_eq!(steps, [(0, 0), (1, 0), (2, 0), (3, 1)]);
    let watched = vec![r"\App.rating".to_owned()];
    let name = None;
    assert_eq!(entries[2].event, TraceEvent::Told { name, watched });
}

#[test]
fn a_bounded_trace_keeps_the_newest() {
    let count = Store::new(0).binding();
    let trace = Trace::record(&count).keep_last(2);
    (1..=100).for_each(|value| count.set(value));
    assert_eq!(trace.take(), "set \\i32: 98 -> 99\nset \\i32: 99 -> 100\n");
    assert_eq!(trace.take(), "");
}

#[test]
fn an_inspector_hears_of_each_entry_once_and_may_read_the_state() {
    let app = app();
    let (trace, shown) = (Trace::record(&app), Rc::new(RefCell::new(Vec::new())));
    app.rating().set(1.0);
    let _watching = app.rating().on_change(|| ());
    let _pane = trace.observe({
        let (shown, rating) = (Rc::clone(&shown), app.rating());
        move |new| {
            let seen = new.iter().map(|entry| (entry.number, rating.get()));
            shown.borrow_mut().extend(seen);
        }
    });
    app.rating().set(2.0);
    assert_eq!(*shown.borrow(), [(1, 2.0), (2, 2.0)]);
}

#[test]
fn a_trace_of_a_part_leaves_out_its_siblings() {
    let app = app();
    let trace = Trace::record(&app.trip());
    let _watching = [app.rating().on_change(|| ()), app.trip().on_change(|| ())];
    batch(|| {
        app.rating().set(1.0);
        app.trip().nights().set(1);
    });
    assert_eq!(
        trace.take(),
        "set \\App.trip.nights: 0 -> 1\n  told \\App.trip\n"
    );
}

#[test]
fn a_trace_does_not_keep_its_state_alive() {
    let state = Rc::new(1);
    let binding = Store::new(Rc::clone(&state)).binding();
    let _trace = Trace::record(&binding);
    drop(binding);
    assert_eq!(Rc::strong_count(&state), 1);
}
