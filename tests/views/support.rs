//! The state that the tests share, and a copy of some rows that only their changes keep up.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use keyway::prelude::*;

use crate::replay::replay;
pub(crate) use crate::seeded::seeded;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Trip {
    #[keyway(id)]
    pub id: u32,
    pub city: String,
    pub nights: u32,
}

pub(crate) fn trip(id: u32, nights: u32) -> Trip {
    Trip {
        id,
        nights,
        ..Trip::default()
    }
}

/// Trips with these numbers of nights, and ids from 1.
pub(crate) fn trips(nights: impl IntoIterator<Item = u32>) -> Binding<Vec<Trip>> {
    let trips = (1..).zip(nights).map(|(id, nights)| trip(id, nights));
    Store::new(trips.collect()).binding()
}

pub(crate) fn by_nights() -> KeyPathComparator<Trip> {
    KeyPathComparator::ascending(keypath!(Trip.nights))
}

/// Counts the runs of an effect, but for the first.
pub(crate) fn runs<T>(read: impl Fn() -> T + 'static) -> impl Fn() -> i32 {
    let count = Rc::new(Cell::new(-1));
    let own = Rc::clone(&count);
    let running = effect(move || {
        read();
        own.set(own.get() + 1);
    });
    move || {
        let _running = &running;
        count.replace(0)
    }
}

/// What a toolkit would hold: it reads a row only when it is told that the row came or changed.
pub(crate) struct Screen<Id, Shown> {
    rows: Rc<RefCell<Vec<Option<Shown>>>>,
    heard: Rc<RefCell<Vec<RowChange<Id>>>>,
    _following: Subscription,
}

impl<Id: Clone + 'static, Shown: Clone + 'static> Screen<Id, Shown> {
    pub(crate) fn new(list: &impl Rows<Id = Id>, read: impl Fn(usize) -> Shown + 'static) -> Self {
        let rows = Rc::new(RefCell::new(Vec::from_iter(
            (0..list.len()).map(&read).map(Some),
        )));
        let heard = Rc::new(RefCell::new(Vec::new()));
        let (own, log) = (Rc::clone(&rows), Rc::clone(&heard));
        let following = list.changes(move |changes| {
            let mut rows = own.borrow_mut();
            replay(changes, &mut rows);
            for (index, row) in rows.iter_mut().enumerate() {
                row.get_or_insert_with(|| read(index));
            }
            log.borrow_mut().extend_from_slice(changes);
        });
        Self {
            rows,
            heard,
            _following: following,
        }
    }

    pub(crate) fn rows(&self) -> Vec<Shown> {
        self.rows.borrow().iter().flatten().cloned().collect()
    }

    /// The changes since the last call.
    pub(crate) fn take(&self) -> Vec<RowChange<Id>> {
        self.heard.take()
    }
}

pub(crate) fn screen<List: Rows>(list: &List) -> Screen<List::Id, List::Item> {
    let own = list.clone();
    Screen::new(list, move |index| {
        own.row_at(index).unwrap().to_read_only().get()
    })
}
