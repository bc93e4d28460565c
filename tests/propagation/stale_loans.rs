//! A lent row stays as it was when its list's rows are matched to their ids again.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::panic::{self, AssertUnwindSafe};

use keyway::prelude::*;

thread_local! {
    static FAILS_ONCE: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, PartialEq, Eq)]
struct Id(u8);

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if FAILS_ONCE.take() {
            panic::resume_unwind(Box::new("fragile"));
        }
        self.0.hash(state);
    }
}

#[derive(Clone, PartialEq, KeyPaths)]
struct Row {
    id: Id,
    value: u8,
}

#[test]
fn a_lent_row_stays_as_it_was_when_a_stale_table_catches_up() {
    let row = |value| Row {
        id: Id(value),
        value,
    };
    let list = Store::new(Vec::from_iter((0..30).map(row))).binding();
    let rows = ForEach::new(&list, keypath!(Row.id));
    let first = rows.row(&Id(0)).unwrap();
    rows.row(&Id(2)).unwrap().with(|lent| {
        // The first row gets the lent one's id, and with the next use of the list its binding.
        FAILS_ONCE.set(true);
        panic::catch_unwind(AssertUnwindSafe(|| first.id().set(Id(2)))).unwrap_err();
        rows.row_at(2).unwrap().value().set(99);
        assert_eq!(lent.value, 2);
    });
    assert_eq!(list.get()[2].value, 99);
}
