//! One-way properties, callbacks, and what lives as long as a window.

use std::rc::Rc;
use std::time::Duration;

use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::ComponentHandle;

use crate::state::{Fields, items};
use crate::support::{User, close, open};
use crate::ui::{Form, Lists, Plain, Totals};

#[test]
fn properties_follow_after_the_bridge_is_dropped() {
    let (first, second, list) = (open(Plain::new), open(Plain::new), items(["a"]));
    Bridge::new(&first).derive(Plain::set_total, &list.rows(), |rows| rows.len());
    Bridge::new(&second).bind(Plain::set_name, &list.rows().row(&0).unwrap().name());
    assert_eq!((first.get_total(), second.get_name()), (1, "a".into()));
    i_slint_backend_testing::mock_elapsed_time(Duration::from_secs(5));
    list.set(items(["b", "c"]).get());
    assert_eq!((first.get_total(), second.get_name()), (2, "b".into()));
}

#[test]
fn a_callbacks_writes_are_one_batch() {
    let (ui, count, runs) = (
        open(Lists::new),
        Store::new(0).binding(),
        Store::new(0).binding(),
    );
    Bridge::new(&ui).on(Lists::on_clear, &count, |count| {
        (1..=2).for_each(|n| count.set(n))
    });
    let counter = runs.clone();
    let _watching = count.on_change(move || counter.update(|runs| *runs += 1));
    ui.invoke_clear();
    assert_eq!((count.get(), runs.get()), (2, 1));
}

#[test]
fn two_windows_show_one_store_and_one_can_close() {
    let state = Store::new(Fields::default()).binding();
    let (first, second, token) = (open(Form::new), open(Form::new), Rc::new(()));
    for ui in [&first, &second] {
        let bridge = Bridge::new(ui);
        bridge.model(Form::set_fields, &state);
        bridge.keep(token.clone());
    }
    for (ui, letter) in [(&first, "a"), (&second, "b")] {
        ui.enter(&ui.one("Form::line"));
        ui.write(letter);
    }
    assert_eq!(
        [first.value("Form::line"), second.value("Form::line")],
        ["ab", "ab"]
    );

    close(first);
    assert_eq!(Rc::strong_count(&token), 2);
    second.write("c");
    assert_eq!(state.line().get(), "abc");
}

#[test]
fn closing_a_window_frees_the_store_with_no_further_write() {
    let (ui, list) = (open(Lists::new), items(["a", "b"]));
    let bridge = Bridge::new(&ui);
    bridge.model(Lists::set_all, &list.rows());
    bridge.derive(Lists::set_words, &list, |list| {
        vec![list.get()[0].name.clone()]
    });
    bridge.on(Lists::on_clear, &list.rows(), ForEach::clear);
    drop(bridge);
    ui.enter(&ui.one("Lists::plain"));
    ui.write("!");
    assert_eq!(ui.value("Lists::word"), "a!");

    let weak = list.downgrade();
    drop(list);
    assert!(weak.upgrade().is_some());
    close(ui);
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_window_with_only_one_way_properties_is_freed_too() {
    let (ui, total) = (open(Plain::new), Store::new(1).binding());
    Bridge::new(&ui).bind(Plain::set_total, &total);
    let weak = total.downgrade();
    drop(total);
    close(ui);
    i_slint_backend_testing::mock_elapsed_time(Duration::from_secs(2));
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_global_is_tied_by_its_own_accessors_until_the_window_closes() {
    let (ui, count, token) = (open(Plain::new), Store::new(1).binding(), Rc::new(()));
    let totals = Bridge::new(&ui).global::<Totals>();
    totals.bind(Totals::set_count, &count);
    totals.on(Totals::on_double, &count, |count| count.update(|n| *n *= 2));
    totals.keep(token.clone());
    drop(totals);
    ui.global::<Totals>().invoke_double();
    assert_eq!(ui.global::<Totals>().get_count(), 2);

    close(ui);
    assert_eq!(Rc::strong_count(&token), 1);
}
