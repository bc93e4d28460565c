//! A panic in the state's own `Clone`, `Eq` or `Hash`, at any point of any write.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use keyway::prelude::*;

use crate::support::owning;

thread_local! {
    /// The calls that are to panic, counted from 0, and how many calls there have been.
    static FAILING: RefCell<(std::ops::Range<u32>, u32)> = const { RefCell::new((0..0, 0)) };
}

/// An id whose `Clone` always panics.
const UNREADABLE: u8 = 13;

fn tick() {
    let fails = FAILING.with_borrow_mut(|(failing, calls)| {
        *calls += 1;
        failing.contains(&(*calls - 1))
    });
    if fails {
        panic::resume_unwind(Box::new("fragile"));
    }
}

#[derive(Debug, Eq, KeyPaths)]
struct Id(u8);

impl Clone for Id {
    fn clone(&self) -> Self {
        tick();
        assert!(self.0 != UNREADABLE);
        Self(self.0)
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        tick();
        self.0 == other.0
    }
}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        tick();
        self.0.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
struct Row {
    #[keyway(id)]
    id: Id,
    value: u8,
}

fn row(id: u8) -> Row {
    let value = id * 10;
    Row { id: Id(id), value }
}

type List = Binding<Vec<Row>>;
type Write = fn(&Binding<Option<Vec<Row>>>, &List, &ForEach<Row, Id>);

const WRITES: [Write; 12] = [
    |_, list, _| list.set(vec![row(3), row(5), row(1)]),
    |_, list, _| list.update(|list| list.reverse()),
    |_, list, _| list.update_in_place(|list| list[0] = row(6)),
    |_, list, _| list.item(1).set(row(6)),
    |_, _, rows| rows.insert(1, row(6)),
    |_, _, rows| rows.extend([row(6), row(7), row(6)]),
    |_, _, rows| _ = rows.remove_at(0),
    |_, _, rows| rows.retain(|row| row.value != 20),
    |_, _, rows| rows.swap(0, 2),
    |_, _, rows| rows.sort_by(|a, b| b.value.cmp(&a.value)),
    |owner, _, _| owner.set(Some(vec![row(2), row(1)])),
    |owner, _, _| {
        _ = panic::catch_unwind(AssertUnwindSafe(|| owner.set(None)));
        owner.set(Some(vec![row(4), row(1)]));
    },
];

/// Makes `write` while the `failing` calls panic, and checks what it left. Gives how many calls
/// there were.
fn check(write: Write, failing: std::ops::Range<u32>) -> u32 {
    let owner = Store::new(Some((1..=4).map(row).collect::<Vec<_>>())).binding();
    let list = owner.some().unwrap();
    let rows = list.rows();
    let held: Vec<_> = (1..=4).map(|id| rows.row(&Id(id)).unwrap()).collect();
    let (mirror, made) = (Rc::new(RefCell::new(vec![1, 2, 3, 4])), Rc::new(()));
    let _changes = rows.changes(owning!([mirror] move |changes| {
        let mut mirror = mirror.borrow_mut();
        for change in changes {
            match change {
                RowChange::Insert { index, id } => mirror.insert(*index, id.0),
                RowChange::Remove { index, id } => assert_eq!(mirror.remove(*index), id.0),
                RowChange::Update { .. } => {}
                RowChange::Move { from, to } => {
                    let id = mirror.remove(*from);
                    mirror.insert(*to, id);
                }
            }
        }
    }));
    let counted = Rc::downgrade(&made);
    let _each = rows.each(move |_, _| counted.upgrade());
    let seen = Rc::new(Cell::new(0));
    let _first = held[0]
        .value()
        .observe(owning!([seen] move |&value| seen.set(value)));

    FAILING.set((failing.clone(), 0));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| write(&owner, &list, &rows)));
    let (_, calls) = FAILING.take();
    if let Err(panic) = outcome {
        assert_eq!(panic.downcast_ref(), Some(&"fragile"), "calls {failing:?}");
    }

    // Each held row that is in the list is written, and nothing else is.
    let before = owner.get().unwrap_or_default();
    held.iter()
        .for_each(|row| _ = row.value().try_update(|value| *value += 1));
    let after = owner.get().unwrap_or_default();
    let edited = |row: &Row| row.value + u8::from(row.id.0 <= 4);
    let values = after.iter().map(|row| row.value);
    assert!(before.iter().map(edited).eq(values), "calls {failing:?}");
    assert_eq!(seen.get() == 11, after.iter().any(|row| row.id.0 == 1));

    if owner.get().is_some() {
        rows.push(row(9));
        let ids: Vec<_> = list.get().iter().map(|row| row.id.0).collect();
        assert!(
            rows.ids().iter().map(|id| &id.0).eq(&ids),
            "calls {failing:?}"
        );
        assert_eq!(*mirror.borrow(), ids, "calls {failing:?}");
        assert!(ids.iter().all(|&id| rows.row(&Id(id)).is_some()));
        assert!(
            Rc::strong_count(&made) <= ids.len() + 1,
            "calls {failing:?}"
        );
    }
    calls
}

#[test]
fn rows_stay_with_their_ids_whichever_call_panics() {
    for write in WRITES {
        for call in 0..check(write, 0..0) {
            check(write, call..call + 1);
            check(write, call..u32::MAX);
        }
    }
}

#[test]
fn a_row_whose_id_cannot_be_read_can_be_taken_out_again() {
    let list = Store::new(vec![row(1), row(2)]).binding();
    let rows = list.rows();
    let second = rows.row(&Id(2)).unwrap();
    let is_refused = |act: &dyn Fn()| panic::catch_unwind(AssertUnwindSafe(act)).is_err();
    assert!(is_refused(&|| rows.insert(0, row(UNREADABLE))));
    assert!(is_refused(&|| drop(rows.ids())));
    assert!(second.value().try_set(7).is_err());
    assert_eq!((second.try_get(), second.get()), (None, row(2)));
    rows.remove_at(0);
    second.value().set(7);
    assert_eq!(list.with(|list| [list[0].value, list[1].value]), [10, 7]);
}
