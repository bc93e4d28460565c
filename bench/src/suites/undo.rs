//! What a history holds after 1,000 edits in a list of 100,000 rows.

use keyway::prelude::*;

use crate::allocations::live_bytes;
use crate::meter::Meter;
use crate::report::{Report, Row, Target};
use crate::state::keyed::{app, row};
use crate::tally::edit_label;

fn held(meter: &mut Meter) {
    const ROWS: u64 = 100_000;

    let app = Store::new(app(ROWS)).binding();
    let (rows, first) = (app.rows().rows(), app.get());
    let history = History::new(&app);
    for turn in 0..1000 {
        let id = turn * 97;
        match turn % 4 {
            0 => drop(rows.remove(&id)),
            1 => rows.insert(id as usize, row(ROWS + turn)),
            2 => rows.move_to(&id, 0),
            _ => rows
                .row(&id)
                .expect("it is listed")
                .label()
                .update(edit_label),
        }
    }
    let steps = std::iter::repeat_with(|| history.undo())
        .take_while(|undone| *undone)
        .count();
    assert!(steps == 1000 && app.get() == first);
    while history.redo() {}
    let before = live_bytes();
    drop(history);
    meter.bytes((before - live_bytes()) as f64);
}

pub fn run(report: &mut Report) {
    let name = "X8 history of 1,000 edits in 100k rows";
    report.row(&Row::beside(name, Target::AtMost(1e6), &held, &|_| ()));
}
