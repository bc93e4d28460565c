//! Looks for cliffs: each case runs on 10,000 rows and on ten times as many.
//!
//! A figure is for one operation, or for one row where the work must touch them all. So the two
//! sizes differ only by what the caches hold, unless something is worse than linear.

use std::collections::{HashMap, VecDeque};

use keyway::collections::List;
use keyway::prelude::*;

use crate::meter::Meter;
use crate::report::{Report, Row, Target};
use crate::tally::{Watcher, edit_label, saw_label};

#[derive(Clone, Default, PartialEq, KeyPaths)]
pub struct Item {
    #[keyway(id)]
    pub id: u64,
    pub name: String,
    pub uuid: [u8; 16],
    pub label: String,
    pub echo: usize,
    pub parts: Vec<Item>,
}

#[members]
impl Item {
    pub fn length(&self) -> usize {
        self.label.len()
    }
}

#[derive(Clone, Default, PartialEq, KeyPaths)]
pub struct Big {
    pub count: u64,
    pub echo: u64,
    pub items: Vec<Item>,
    pub by_key: HashMap<u64, u64>,
}

fn item(id: u64) -> Item {
    let uuid = (u128::from(id) * 0x9e37_79b9_7f4a_7c15_f39c).to_be_bytes();
    Item {
        id,
        name: format!("item number {id}"),
        uuid,
        label: "a".into(),
        ..Item::default()
    }
}

fn big(size: u64) -> Binding<Big> {
    Store::new(Big {
        items: (0..size).map(item).collect(),
        ..Big::default()
    })
    .binding()
}

fn observe_labels<Id: keyway::RowId>(rows: &ForEach<Item, Id>) -> Subscription {
    rows.each(|_, row| row.label().observe(|label| saw_label(label)))
}

/// Times `write` on rows all over the list, and checks that each write woke one observer.
fn writes(meter: &mut Meter, size: u64, mut write: impl FnMut(u64)) {
    Watcher::Label.take();
    let mut random = fastrand::Rng::with_seed(3);
    let writes = meter.repeat(|_| write(random.u64(..size)));
    assert_eq!(Watcher::Label.take().0, writes);
}

/// Times `pass`, which touches every row.
fn passes(meter: &mut Meter, size: u64, mut pass: impl FnMut()) {
    while meter.wants_more() {
        meter.sample(size, &mut pass);
    }
}

fn edit_by_id<Id: keyway::RowId>(meter: &mut Meter, rows: &ForEach<Item, Id>) {
    let (_observers, ids) = (observe_labels(rows), rows.ids());
    writes(meter, ids.len() as u64, |index| {
        rows.row(&ids[index as usize])
            .expect("it is listed")
            .label()
            .update(edit_label);
    });
}

fn edit_in<Items: List<Item = Item> + State>(meter: &mut Meter, size: u64) {
    edit_by_id(
        meter,
        &Store::new(Items::from_items((0..size).map(item)))
            .binding()
            .rows(),
    );
}

fn edit_nested(meter: &mut Meter, size: u64) {
    let parent = |id| Item {
        parts: (0..10).map(item).collect(),
        ..item(id)
    };
    let rows = Store::new((0..size / 10).map(parent).collect::<Vec<_>>())
        .binding()
        .rows();
    let _observers = rows.each(|_, row| observe_labels(&row.parts().rows()));
    writes(meter, size, |id| {
        let parts = rows.row(&(id / 10)).expect("it is listed").parts().rows();
        parts
            .row(&(id % 10))
            .expect("it is listed")
            .label()
            .update(edit_label);
    });
}

fn edit_entry(meter: &mut Meter, size: u64) {
    let map = big(0).by_key();
    map.set((0..size).map(|key| (key, 0)).collect());
    let _observers: Vec<_> = (0..size)
        .map(|key| map.entry(key).on_change(|| saw_label("a")))
        .collect();
    writes(meter, size, |key| {
        map.entry(key)
            .update(|value| *value = value.map(|value| value + 1))
    });
}

fn edit_computed(meter: &mut Meter, size: u64) {
    let rows = big(size).items().rows();
    let _observers = rows.each(|_, row| row.length().on_change(|| saw_label("a")));
    writes(meter, size, |id| {
        rows.row(&id)
            .expect("it is listed")
            .label()
            .update(|label| label.push('a'))
    });
}

fn edit_parsed(meter: &mut Meter, size: u64) {
    let app = big(size);
    let _observers = observe_labels(&app.items().rows());
    writes(meter, size, |index| {
        let path: WritableKeyPath<Big, String> = format!("items[{index}].label")
            .parse()
            .expect("it is a path");
        app.at(&path).update(edit_label);
    });
}

fn write_in_observer(meter: &mut Meter, size: u64) {
    let rows = big(size).items().rows();
    let _echoes = rows.each(|_, row| {
        effect(move || {
            row.label()
                .with(|label| row.echo().set(label.as_bytes()[0].into()))
        })
    });
    edit_by_id(meter, &rows);
}

fn observe_root(meter: &mut Meter, size: u64) {
    let app = big(size);
    let _observer = app.observe(|_| saw_label("a"));
    writes(meter, size, |_| app.count().update(|count| *count += 1));
}

fn write_in_list_observer(meter: &mut Meter, size: u64) {
    let app = big(size);
    let (echo, rows) = (app.echo(), app.items().rows());
    let _observer = app.items().observe(move |_| echo.update(|echo| *echo += 1));
    edit_by_id(meter, &rows);
}

fn edit_with_snapshots(meter: &mut Meter, size: u64) {
    let app = big(size);
    let _reader = Snapshots::new(&app);
    edit_by_id(meter, &app.items().rows());
}

fn edit_with_history(meter: &mut Meter, size: u64) {
    let app = big(size);
    let _history = History::new(&app);
    edit_by_id(meter, &app.items().rows());
}

fn edit_with_trace(meter: &mut Meter, size: u64) {
    let app = big(size);
    let _trace = Trace::record(&app);
    edit_by_id(meter, &app.items().rows());
}

fn undo_a_reversal(meter: &mut Meter, size: u64) {
    let app = big(size);
    let (_observers, history) = (observe_labels(&app.items().rows()), History::new(&app));
    passes(meter, size, || {
        app.update(|app| app.items.reverse());
        assert!(history.undo());
    });
}

fn change_a_filter(meter: &mut Meter, size: u64) {
    let app = big(size);
    let (count, parity) = (app.count(), app.count());
    let view = app
        .items()
        .rows()
        .filtered(move |item| (item.id + parity.get()) % 4 > 0);
    let _changes = view.sorted_by(|a, b| a.name.cmp(&b.name)).changes(|_| ());
    passes(meter, size, || count.update(|count| *count += 1));
}

fn queue(meter: &mut Meter, size: u64) {
    let rows = Store::new((0..size).map(item).collect::<VecDeque<_>>())
        .binding()
        .rows();
    let (_observers, mut first) = (observe_labels(&rows), 0);
    writes(meter, size, |offset| {
        rows.push(item(first + size));
        rows.remove(&first);
        first += 1;
        rows.row(&(first + offset))
            .expect("it is listed")
            .label()
            .update(edit_label);
    });
}

fn push_unheld(meter: &mut Meter, size: u64) {
    passes(meter, size, || {
        let items = big(0).items();
        (0..size).for_each(|id| items.rows().push(item(id)));
    });
}

fn update_root(meter: &mut Meter, size: u64) {
    let app = big(size);
    let _observers = observe_labels(&app.items().rows());
    passes(meter, size, || app.update(|app| app.items.reverse()));
}

fn churn_on_one_place(meter: &mut Meter, size: u64) {
    let count = big(0).count();
    let observe = |count: Binding<u64>| effect(move || _ = count.get());
    passes(meter, size, || {
        drop(
            (0..size)
                .map(|_| observe(count.clone()))
                .collect::<Vec<_>>(),
        )
    });
}

fn read_every_row(meter: &mut Meter, size: u64) {
    let rows = big(size).items().rows();
    let all = rows.clone();
    let _total = effect(move || {
        (0..all.len())
            .filter_map(|index| all.row_at(index))
            .for_each(|row| _ = row.echo().get())
    });
    passes(meter, size, || rows.reverse());
}

fn share_one_id(meter: &mut Meter, size: u64) {
    passes(meter, size, || {
        let items = big(0).items();
        let rows = items.rows();
        (0..size).for_each(|_| rows.push(item(1)));
        items.update(|items| items.truncate(items.len() / 2));
        rows.clear();
    });
}

type Case = (&'static str, fn(&mut Meter, u64));

const CASES: &[Case] = &[
    ("edit a row by `u64` id", edit_in::<Vec<Item>>),
    ("the same, `String` ids", |meter, size| {
        edit_by_id(
            meter,
            &ForEach::new(&big(size).items(), keypath!(Item.name)),
        )
    }),
    ("the same, 16-byte ids", |meter, size| {
        edit_by_id(
            meter,
            &ForEach::new(&big(size).items(), keypath!(Item.uuid)),
        )
    }),
    ("the same, `imbl::Vector`", edit_in::<imbl::Vector<Item>>),
    ("the same, nested lists", edit_nested),
    ("the same, an observed computed member", edit_computed),
    ("the same, by a path parsed each time", edit_parsed),
    ("the same, its observer writes the row", write_in_observer),
    (
        "the same, the list's observer writes",
        write_in_list_observer,
    ),
    ("the same, with `Snapshots`", edit_with_snapshots),
    ("the same, with `History`", edit_with_history),
    ("the same, with `Trace`", edit_with_trace),
    ("edit an observed map entry", edit_entry),
    ("write under an observer of the root", observe_root),
    ("`VecDeque`: push, pop the front, edit", queue),
    ("push through a new `ForEach` each time", push_unheld),
    ("reverse by `update` on the root, per row", update_root),
    ("the same and its undo, per row", undo_a_reversal),
    (
        "change the filter of a sorted view, per row",
        change_a_filter,
    ),
    ("create and drop effects on one place", churn_on_one_place),
    (
        "reverse under an effect on every row, per row",
        read_every_row,
    ),
    ("rows that all share one id, per row", share_one_id),
];

pub fn run(report: &mut Report) {
    report.table(&["at a tenth of the size"]);
    for (name, case) in CASES {
        let (large, usual) = (
            |meter: &mut Meter| case(meter, 100_000),
            |meter: &mut Meter| case(meter, 10_000),
        );
        report.row(&Row::beside(
            &format!("G {name}"),
            Target::FloorTimes(5.0),
            &large,
            &usual,
        ));
    }
}
