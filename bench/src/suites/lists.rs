//! The verbs of a keyed list, beside the same changes to a bare `Vec` whose positions are known.

use std::hint::black_box;

use keyway::prelude::*;

use crate::meter::Meter;
use crate::report::{Report, Row as Line, Target};
use crate::state::keyed::{Row, app, row};
use crate::tally::edit_label;

/// A list that the same random operations are made on.
trait Subject {
    fn new(rows: u64) -> Self;
    fn id_at(&self, index: usize) -> u64;
    fn insert(&mut self, index: usize, row: Row);
    fn remove(&mut self, index: usize, id: u64);
    fn shift(&mut self, from: usize, id: u64, to: usize);
    fn sort(&mut self, salt: u64);
    fn edit(&mut self, index: usize, id: u64);
}

/// A new order for each `salt`.
fn rank(row: &Row, salt: u64) -> u64 {
    (row.id ^ salt).wrapping_mul(0x9e37_79b9_7f4a_7c15 | salt << 1)
}

impl Subject for Vec<Row> {
    fn new(rows: u64) -> Self {
        app(rows).rows
    }

    fn id_at(&self, index: usize) -> u64 {
        self[index].id
    }

    fn insert(&mut self, index: usize, row: Row) {
        Vec::insert(self, index, row);
    }

    fn remove(&mut self, index: usize, id: u64) {
        assert_eq!(Vec::remove(self, index).id, id);
    }

    fn shift(&mut self, from: usize, _: u64, to: usize) {
        let row = Vec::remove(self, from);
        Vec::insert(self, to, row);
    }

    fn sort(&mut self, salt: u64) {
        self.sort_by_key(|row| rank(row, salt));
    }

    fn edit(&mut self, index: usize, _: u64) {
        edit_label(&mut black_box(self)[index].label);
    }
}

/// Goes by id wherever a verb does, and ignores the positions.
impl Subject for ForEach<Row, u64> {
    fn new(rows: u64) -> Self {
        Store::new(app(rows)).binding().rows().rows()
    }

    fn id_at(&self, index: usize) -> u64 {
        ForEach::id_at(self, index).expect("it is in range")
    }

    fn insert(&mut self, index: usize, row: Row) {
        ForEach::insert(self, index, row);
    }

    fn remove(&mut self, _: usize, id: u64) {
        assert_eq!(ForEach::remove(self, &id).map(|row| row.id), Some(id));
    }

    fn shift(&mut self, _: usize, id: u64, to: usize) {
        self.move_to(&id, to);
    }

    fn sort(&mut self, salt: u64) {
        self.sort_by(|a, b| rank(a, salt).cmp(&rank(b, salt)));
    }

    fn edit(&mut self, _: usize, id: u64) {
        self.row(&id)
            .expect("it is listed")
            .label()
            .update_in_place(edit_label);
    }
}

fn edit_at_random(list: &mut impl Subject, random: &mut fastrand::Rng, rows: u64) {
    let index = random.usize(..rows as usize);
    list.edit(index, list.id_at(index));
}

/// The mean over many operations, since each moves a random share of the list.
fn mixed<List: Subject>(meter: &mut Meter, rows: u64) {
    const TURNS: u64 = 40;

    let (mut list, mut next) = (List::new(rows), rows);
    while meter.wants_more() {
        let mut random = fastrand::Rng::with_seed(1);
        meter.sample(3 * TURNS, || {
            for _ in 0..TURNS {
                let [a, b, c, d] = [(); 4].map(|()| random.usize(..rows as usize));
                list.insert(a, row(next));
                edit_at_random(&mut list, &mut random, rows);
                list.remove(b, list.id_at(b));
                edit_at_random(&mut list, &mut random, rows);
                list.shift(c, list.id_at(c), d);
                edit_at_random(&mut list, &mut random, rows);
                next += 1;
            }
        });
    }
}

fn sorted<List: Subject>(meter: &mut Meter, rows: u64) {
    let (mut list, mut random) = (List::new(rows), fastrand::Rng::with_seed(2));
    while meter.wants_more() {
        meter.sample(1, || {
            list.sort(random.u64(..));
            edit_at_random(&mut list, &mut random, rows);
        });
    }
}

pub fn run(report: &mut Report) {
    type Keyed = ForEach<Row, u64>;

    for (size, rows) in [("1k", 1_000), ("100k", 100_000), ("1M", 1_000_000)] {
        report.row(&Line::beside(
            &format!("X1 insert, remove or move, then edit; {size} rows; baseline: bare `Vec`"),
            Target::FloorTimes(3.0),
            &|meter| mixed::<Keyed>(meter, rows),
            &|meter| mixed::<Vec<Row>>(meter, rows),
        ));
        report.row(&Line::beside(
            &format!("X1 sort, then edit; {size} rows; baseline: bare `Vec`"),
            Target::FloorTimes(3.0),
            &|meter| sorted::<Keyed>(meter, rows),
            &|meter| sorted::<Vec<Row>>(meter, rows),
        ));
    }
}
