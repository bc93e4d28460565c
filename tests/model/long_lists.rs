//! Lists long enough for the ways that short ones never take: ids that are read late, positions that
//! are searched for, and slots that are renumbered.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fastrand::Rng;
use keyway::prelude::*;

#[derive(Clone, Debug, PartialEq, KeyPaths)]
struct Row {
    #[keyway(id)]
    id: u16,
    value: u8,
}

/// A row that is held and observed.
struct Held {
    binding: Binding<Row>,
    last: Row,
    seen: Rc<Cell<u8>>,
    _watching: Subscription,
}

/// What `each` and `changes` keep up to date.
struct Followers {
    /// Has one more count for each row, if `each` runs.
    rows: Rc<()>,
    ids: Rc<RefCell<Vec<u16>>>,
    _changes: Subscription,
    each: Option<Subscription>,
}

struct Sequence {
    rng: Rng,
    owner: Binding<Option<Vec<Row>>>,
    list: Binding<Vec<Row>>,
    rows: ForEach<Row, u16>,
    expected: Vec<Row>,
    held: Vec<Held>,
    followers: Option<Followers>,
}

impl Sequence {
    fn new(seed: u64) -> Self {
        let owner = Store::new(Some(Vec::new())).binding();
        let list = owner.some().unwrap();
        Self {
            rng: Rng::with_seed(seed),
            rows: list.rows(),
            owner,
            list,
            expected: Vec::new(),
            held: Vec::new(),
            followers: None,
        }
    }

    /// Rows that are not in the list. Many were in it before.
    fn new_rows(&mut self, most: usize) -> Vec<Row> {
        let mut is_free = [true; 256];
        self.expected
            .iter()
            .for_each(|row| is_free[usize::from(row.id)] = false);
        let mut ids: Vec<_> = (0..256).filter(|&id| is_free[usize::from(id)]).collect();
        self.rng.shuffle(&mut ids);
        ids.truncate(self.rng.usize(..=most));
        ids.into_iter()
            .map(|id| Row {
                id,
                value: self.rng.u8(..2),
            })
            .collect()
    }

    fn act(&mut self) {
        let len = self.expected.len();
        let (first, second) = (self.rng.usize(..len.max(1)), self.rng.usize(..len.max(1)));
        match self.rng.u8(..if len == 0 { 6 } else { 18 }) {
            0 => {
                let new = self.new_rows(200);
                self.expected.extend(new.clone());
                self.rows.extend(new);
            }
            1 => {
                for row in self.new_rows(20) {
                    self.expected.insert(first, row.clone());
                    self.rows.insert(first, row);
                }
            }
            2 | 3 => self.write_whole(),
            4 => self.start_again(),
            5 => {
                let with_each = self.rng.bool();
                self.followers = self.followers.is_none().then(|| self.follow(with_each));
            }
            6 => {
                let every = self.rng.u16(1..40);
                self.expected.retain(|row| row.id % every == 0);
                self.rows.retain(|row| row.id % every == 0);
            }
            7 => assert_eq!(
                self.rows.remove_at(first),
                Some(self.expected.remove(first))
            ),
            8 => {
                let row = self.expected.remove(first);
                self.rows.move_to(&row.id, second);
                self.expected.insert(second, row);
            }
            9 => {
                self.expected.swap(first, second);
                self.rows.swap(first, second);
            }
            10 => {
                self.expected[first].value += 1;
                self.list.item(first).value().update(|value| *value += 1);
            }
            11 => self.held.retain(|_| self.rng.bool()),
            12 | 13 => self.start_again(),
            14 => {
                if let Some(row) = self.new_rows(1).pop() {
                    self.expected[first] = row.clone();
                    self.list.item(first).set(row);
                }
            }
            15 => {
                self.expected[first].value += 1;
                let row = self.rows.row_at(first).unwrap();
                row.value().update(|value| *value += 1);
            }
            _ => self.hold(first),
        }
        for held in &mut self.held {
            let now = self.expected.iter().find(|row| row.id == held.last.id);
            now.into_iter().for_each(|now| held.last.clone_from(now));
        }
    }

    fn write_whole(&mut self) {
        let (new, kept) = (self.new_rows(60), self.rng.usize(..=self.expected.len()));
        self.rng.shuffle(&mut self.expected[kept / 2..]);
        self.expected.truncate(kept);
        self.expected.extend(new);
        self.expected
            .iter_mut()
            .for_each(|row| row.value = self.rng.u8(..2));
        let rows = self.expected.clone();
        match self.rng.u8(..3) {
            0 => self.list.set(rows),
            1 => self.owner.update_in_place(|owner| *owner = Some(rows)),
            _ => {
                self.owner.set(None);
                assert!(self.rows.is_empty());
                self.owner.set(Some(rows));
            }
        }
    }

    /// Makes the index anew, for a list that is long already.
    fn start_again(&mut self) {
        (self.held, self.followers) = (Vec::new(), None);
        self.rows = Store::new(Vec::new()).binding().rows();
        self.rows = self.list.rows();
        if self.rng.bool() {
            self.followers = Some(self.follow(false));
        }
        if self.rng.bool() && !self.expected.is_empty() {
            let index = self.rng.usize(..self.expected.len());
            self.hold(index);
        }
    }

    fn hold(&mut self, index: usize) {
        let last = self.expected[index].clone();
        let binding = match self.rng.bool() {
            true => self.rows.row_at(index),
            false => self.rows.row(&last.id),
        };
        let (binding, seen) = (binding.unwrap(), Rc::new(Cell::new(last.value)));
        let own = Rc::clone(&seen);
        self.held.push(Held {
            _watching: binding.value().observe(move |&value| own.set(value)),
            binding,
            last,
            seen,
        });
    }

    fn follow(&self, with_each: bool) -> Followers {
        let ids = self.expected.iter().map(|row| row.id).collect();
        let (rows, ids) = (Rc::new(()), Rc::new(RefCell::<Vec<_>>::new(ids)));
        let (counted, mirror) = (Rc::downgrade(&rows), Rc::clone(&ids));
        let changes = self.rows.changes(move |changes| {
            let mut mirror = mirror.borrow_mut();
            for change in changes {
                match *change {
                    RowChange::Insert { index, id } => mirror.insert(index, id),
                    RowChange::Remove { index, id } => assert_eq!(mirror.remove(index), id),
                    RowChange::Update { index, id } => assert_eq!(mirror[index], id),
                    RowChange::Move { from, to } => {
                        let id = mirror.remove(from);
                        mirror.insert(to, id);
                    }
                }
            }
        });
        Followers {
            _changes: changes,
            each: with_each.then(|| self.rows.each(move |_, _| counted.upgrade())),
            rows,
            ids,
        }
    }

    fn check(&mut self) {
        let ids: Vec<_> = self.expected.iter().map(|row| row.id).collect();
        assert_eq!(
            (self.list.get(), self.rows.len()),
            (self.expected.clone(), ids.len())
        );
        for held in &self.held {
            let position = ids.iter().position(|&id| id == held.last.id);
            assert_eq!(
                (&held.binding.get(), self.rows.position_of(&held.binding)),
                (&held.last, position)
            );
            assert!(position.is_none() || held.seen.get() == held.last.value);
        }
        if let Some(followers) = &self.followers {
            assert_eq!(*followers.ids.borrow(), ids);
            let made = Rc::strong_count(&followers.rows) - 1;
            assert!(followers.each.is_none() || made == ids.len());
        }
        // Reading the ids makes the index, which would hide a fault in doing without it.
        if self.rng.u8(..8) == 0 {
            assert_eq!(self.rows.ids(), ids);
        }
    }
}

#[test]
fn rows_of_long_lists_follow_their_ids() {
    let first = crate::setting("KEYWAY_MODEL_SEED", 0);
    for seed in first..first + crate::setting("KEYWAY_MODEL_LISTS", 60) {
        let outcome = std::panic::catch_unwind(|| {
            let mut sequence = Sequence::new(seed);
            for _ in 0..50 {
                match sequence.rng.u8(..4) {
                    0 => batch(|| (0..3).for_each(|_| sequence.act())),
                    _ => sequence.act(),
                }
                sequence.check();
            }
        });
        assert!(outcome.is_ok(), "the seed {seed} fails");
    }
}
