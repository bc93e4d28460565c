//! The two ways to follow a list row by row: `each` and `changes`.

use std::rc::Rc;

use super::feed::{BySlot, Feed};
use super::table::Keying;
use super::{ForEach, RowChange, RowId};
use crate::graph::{self, Observer};
use crate::handles::BindingKind;
use crate::panics::FirstPanic;
use crate::place::{Anchor, At, Place, Watch};
use crate::{State, Subscription};

/// A feed keeps room for this many rows between runs.
const FEW: usize = 8;

impl<Item: State, Id: RowId, K: BindingKind> ForEach<Item, Id, K> {
    /// Calls `make` once for each row, now and whenever one comes, and keeps what it returns for as
    /// long as that row is in the list. `make` is not tracked. If it panics for one row, it still
    /// runs for the others.
    pub fn each<Kept: 'static>(
        &self,
        mut make: impl FnMut(&Id, K::Binding<Item>) -> Kept + 'static,
    ) -> Subscription {
        let (keyed, carried) = (Rc::clone(&self.keyed), self.handle.carried().cloned());
        self.refresh();
        let (table, mut made) = (Rc::clone(&self.table), BySlot::with_room(self.count()));
        // The first rows get their anchors one by one, each next to what `make` allocates for it.
        let mut first_rows = None;
        let observer = self.follow(false, move |feed, observer| {
            let mut panics = FirstPanic::default();
            let mut visit = |row: Rc<Anchor>| {
                let Some(seat) = row.seat() else { return };
                let entry = made.entry(seat.slot(), feed);
                if !row.is_present() {
                    entry.take();
                } else if entry.is_none() && !observer.is_disposed() && !row.store().is_closed() {
                    let id = || keyed.slots.borrow().id(seat.slot()).clone();
                    let binding = K::bind(Place::new(At::whole(&row), carried.as_ref()));
                    if let Some(kept) = panics.catch(|| make(&id(), binding)) {
                        *made.entry(seat.slot(), feed) = Some(kept);
                    }
                }
            };
            // Rows that `make` itself brings wait for the next round.
            let count = feed.rows.borrow().len();
            let all = || 0..keyed.slots.borrow().len();
            let (positions, version) = first_rows.get_or_insert_with(|| (all(), table.version()));
            while let Some(index) = positions.next() {
                if table.version() == *version {
                    keyed.row_at(&table, index).into_iter().for_each(&mut visit);
                } else {
                    *positions = 0..0;
                    let rows: Vec<_> = all()
                        .filter_map(|index| keyed.row_at(&table, index))
                        .collect();
                    let mut waiting = feed.rows.borrow_mut();
                    rows.into_iter()
                        .rev()
                        .for_each(|row| waiting.push_front(row));
                    table.wake(Watch::Presence);
                }
            }
            std::iter::from_fn(|| feed.rows.borrow_mut().pop_front())
                .take(count)
                .for_each(visit);
            if feed.rows.borrow().capacity() > FEW {
                feed.rows.borrow_mut().shrink_to(FEW);
            }
            made.follow_renumberings(feed);
            panics.resume();
        });
        let subscription = Subscription::new(Rc::clone(&observer));
        graph::start(&observer);
        subscription
    }

    /// Calls `apply` after each write or batch that changed the list, with the fewest changes for
    /// each write. Made in order to a copy of the ids, they keep it equal to [`ids`](Self::ids).
    pub fn changes(&self, mut apply: impl FnMut(&[RowChange<Id>]) + 'static) -> Subscription {
        let keyed = Rc::clone(&self.keyed);
        let observer = self.follow(true, move |feed, _| {
            let changes = feed.take_changes(&keyed);
            if !changes.is_empty() {
                apply(&changes);
            }
        });
        observer.depend_on(At::whole(&self.table.order()), Watch::Write, None);
        Subscription::new(observer)
    }

    /// An observer of the order that reads a new feed.
    fn follow(
        &self,
        wants_changes: bool,
        mut read: impl FnMut(&Feed<Id>, &Observer) + 'static,
    ) -> Rc<Observer> {
        let order = self.table.order();
        self.refresh_list();
        self.keyed.read(&self.table, 0);
        let feed = self.keyed.feeds.add(&self.table, wants_changes);
        let observer = Observer::reacting_as(false, move |observer| read(&feed, observer));
        observer.depend_on(At::whole(&order), Watch::Presence, None);
        observer
    }
}
