//! A `ListView` on Keyway's model, beside one on a `VecModel` that is kept in step by hand.
//!
//! The window is on Slint's testing backend. It lays out and makes its rows, and draws nothing.

use std::rc::Rc;

use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::platform::WindowEvent;
use slint::{ComponentHandle, LogicalPosition, Model, VecModel};

use crate::meter::Meter;
use crate::report::{Report, Row as Line, Target};
use crate::state::keyed::{Row, app, row};

slint::slint! {
    import { ListView } from "std-widgets.slint";

    @rust-attr(keyway::slint::mirror(crate::state::keyed::Row))
    export struct RowView { key: int, label: string, done: bool }

    export component List inherits Window {
        width: 300px;
        height: 400px;
        in property <[RowView]> rows;
        // Slint shapes the text of such rows at each layout, which dwarfs the work of either model.
        in property <bool> has-fields;
        out property <int> made;

        ListView {
            for row in rows: Rectangle {
                height: 20px;
                init => { made += 1; }

                if !has-fields: Text { x: 0; y: 0; width: 280px; height: 20px; text: row.label; }
                if has-fields: HorizontalLayout { TextInput { text <=> row.label; } }
            }
        }
    }
}

/// One of the two ways to keep a list and its window in step.
trait Glue {
    fn hold(rows: Vec<Row>) -> Self;
    fn show(&mut self, ui: &List);
    fn edit(&mut self, index: usize, label: &str);
    fn insert(&mut self, index: usize, row: Row);
    fn remove(&mut self, index: usize);
    fn sort(&mut self, descending: bool);
}

fn order(descending: bool) -> impl Fn(&Row, &Row) -> std::cmp::Ordering {
    move |a, b| {
        if descending {
            b.label.cmp(&a.label)
        } else {
            a.label.cmp(&b.label)
        }
    }
}

struct Bound(ForEach<Row, u64>);

impl Glue for Bound {
    fn hold(rows: Vec<Row>) -> Self {
        Self(Store::new(rows).binding().rows())
    }

    fn show(&mut self, ui: &List) {
        Bridge::new(ui).model(List::set_rows, &self.0);
    }

    fn edit(&mut self, index: usize, label: &str) {
        self.0
            .row_at(index)
            .expect("it is in range")
            .label()
            .set(label.into());
    }

    fn insert(&mut self, index: usize, row: Row) {
        self.0.insert(index, row);
    }

    fn remove(&mut self, index: usize) {
        self.0.remove_at(index);
    }

    fn sort(&mut self, descending: bool) {
        self.0.sort_by(order(descending));
    }
}

struct ByHand(Vec<Row>, Rc<VecModel<RowView>>);

fn view(row: &Row) -> RowView {
    RowView {
        key: row.id as i32,
        label: row.label.as_str().into(),
        done: row.done,
    }
}

impl Glue for ByHand {
    fn hold(rows: Vec<Row>) -> Self {
        Self(rows, Rc::default())
    }

    fn show(&mut self, ui: &List) {
        self.1.set_vec(self.0.iter().map(view).collect::<Vec<_>>());
        ui.set_rows(Rc::clone(&self.1).into());
    }

    fn edit(&mut self, index: usize, label: &str) {
        self.0[index].label = label.into();
        self.1.set_row_data(index, view(&self.0[index]));
    }

    fn insert(&mut self, index: usize, row: Row) {
        self.1.insert(index, view(&row));
        self.0.insert(index, row);
    }

    fn remove(&mut self, index: usize) {
        self.1.remove(index);
        self.0.remove(index);
    }

    fn sort(&mut self, descending: bool) {
        self.0.sort_by(order(descending));
        self.1.set_vec(self.0.iter().map(view).collect::<Vec<_>>());
    }
}

fn open() -> List {
    thread_local!(static BACKEND: () = i_slint_backend_testing::init_no_event_loop());
    BACKEND.with(|()| ());
    let ui = List::new().expect("the testing backend has windows");
    ui.show().expect("the testing backend has windows");
    lay_out(&ui);
    ui
}

/// A pointer event makes Slint bring the visible rows up to date, as a frame would.
fn lay_out(ui: &List) {
    ui.window().dispatch_event(WindowEvent::PointerMoved {
        position: LogicalPosition::new(5.0, 5.0),
    });
}

fn first_show<G: Glue>(meter: &mut Meter, has_fields: bool) {
    while meter.wants_more() {
        let (ui, rows, mut glue) = (open(), app(100_000).rows, None);
        ui.set_has_fields(has_fields);
        meter.sample(1, || {
            glue.insert(G::hold(rows)).show(&ui);
            lay_out(&ui);
        });
        assert!(
            (20..30).contains(&ui.get_made()),
            "{} rows were made",
            ui.get_made()
        );
        ui.hide().expect("it was shown");
    }
}

fn shown<G: Glue>(rows: u64, body: impl FnOnce(&List, &mut G)) {
    let (ui, mut glue) = (open(), G::hold(app(rows).rows));
    glue.show(&ui);
    lay_out(&ui);
    body(&ui, &mut glue);
    ui.hide().expect("it was shown");
}

fn label_at(ui: &List, index: usize) -> String {
    ui.get_rows()
        .row_data(index)
        .expect("it is in range")
        .label
        .into()
}

/// What a text field does with a key: it hands its row, with the new text, to the model.
fn keystroke(meter: &mut Meter, rows: u64) {
    shown::<Bound>(rows, |ui, glue| {
        let model = ui.get_rows();
        let typed = ["ab", "abc"].map(|text| RowView {
            label: text.into(),
            ..model.row_data(3).expect("it is shown")
        });
        let strokes = meter.repeat(|turn| model.set_row_data(3, typed[turn as usize % 2].clone()));
        assert_eq!(
            glue.0.row(&3).expect("it is listed").label().get(),
            typed[strokes as usize % 2].label.as_str()
        );
    });
}

fn edit<G: Glue>(meter: &mut Meter) {
    shown::<G>(100_000, |ui, glue| {
        let labels = ["ab", "abc"];
        let edits = meter.repeat(|turn| {
            glue.edit(3, labels[turn as usize % 2]);
            lay_out(ui);
        });
        assert_eq!(label_at(ui, 3), labels[edits as usize % 2]);
    });
}

fn insert<G: Glue>(meter: &mut Meter) {
    shown::<G>(100_000, |ui, glue| {
        while meter.wants_more() {
            meter.sample(1, || {
                glue.insert(3, row(100_000));
                lay_out(ui);
            });
            assert_eq!(label_at(ui, 3), row(100_000).label);
            glue.remove(3);
            lay_out(ui);
        }
    });
}

fn sort<G: Glue>(meter: &mut Meter) {
    shown::<G>(100_000, |ui, glue| {
        let sorts = meter.repeat(|turn| {
            glue.sort(turn % 2 == 1);
            lay_out(ui);
        });
        assert_eq!(
            label_at(ui, 0),
            row(if sorts % 2 == 1 { 9 } else { 0 }).label
        );
    });
}

pub fn run(report: &mut Report) {
    for (size, rows) in [("100k", 100_000), ("1M", 1_000_000)] {
        report.row(&Line::beside(
            &format!("X2 a keystroke in a `ListView` of {size} rows; baseline: of 1k"),
            Target::FloorTimes(2.0),
            &|meter| keystroke(meter, rows),
            &|meter| keystroke(meter, 1_000),
        ));
    }
    let mut row = |name: &str, factor, keyway: fn(&mut Meter), by_hand: fn(&mut Meter)| {
        let name = format!("X3 {name} 100k rows; baseline: `VecModel`");
        report.row(&Line::beside(
            &name,
            Target::FloorTimes(factor),
            &keyway,
            &by_hand,
        ));
    };
    row(
        "first show of",
        0.1,
        |meter| first_show::<Bound>(meter, false),
        |meter| first_show::<ByHand>(meter, false),
    );
    row(
        "first show, in text fields, of",
        0.1,
        |meter| first_show::<Bound>(meter, true),
        |meter| first_show::<ByHand>(meter, true),
    );
    row("edit one of", Target::NOISE, edit::<Bound>, edit::<ByHand>);
    row(
        "insert into",
        Target::NOISE,
        insert::<Bound>,
        insert::<ByHand>,
    );
    row("sort", Target::NOISE, sort::<Bound>, sort::<ByHand>);
}
