//! What a table saves up for `each` and `changes` until their observers run.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use super::keyed::Keyed;
use super::slots::Slots;
use super::{RowChange, RowId, Table};
use crate::place::{Anchor, Link, Watch};

pub(super) struct Feed<Id> {
    table: Rc<Table>,
    /// For `changes`: the inserts, removes and moves. For `each`: nothing.
    pub(super) changes: Option<RefCell<Vec<RowChange<Id>>>>,
    /// For `changes`: the rows that were edited. For `each`: those that came or went.
    pub(super) rows: RefCell<VecDeque<Rc<Anchor>>>,
}

impl<Id: RowId> Feed<Id> {
    /// Empties the feed: its inserts, removes and moves, and then one update for each edited row.
    pub(super) fn take_changes<Item>(&self, keyed: &Keyed<Item, Id>) -> Vec<RowChange<Id>> {
        let mut changes = self.changes.as_ref().map(RefCell::take).unwrap_or_default();
        let position = |row: &Rc<Anchor>| match row.link() {
            Link::Row(link) if row.is_present() => link.index(),
            _ => None,
        };
        let mut updated: Vec<usize> = self.rows.take().iter().filter_map(position).collect();
        updated.sort_unstable();
        updated.dedup();
        changes.extend(updated.into_iter().map(|index| RowChange::Update {
            index,
            id: keyed.slots.borrow().id_at(index).clone(),
        }));
        changes
    }
}

impl<Id> Drop for Feed<Id> {
    fn drop(&mut self) {
        let feeds = &self.table.update_feeds;
        feeds.set(feeds.get() - usize::from(self.changes.is_some()));
    }
}

pub(super) struct Feeds<Id>(RefCell<Vec<Weak<Feed<Id>>>>);

impl<Id: Clone> Feeds<Id> {
    pub(super) fn new() -> Self {
        Self(RefCell::default())
    }

    pub(super) fn add(&self, table: &Rc<Table>, wants_changes: bool) -> Rc<Feed<Id>> {
        table
            .update_feeds
            .set(table.update_feeds.get() + usize::from(wants_changes));
        let changes = wants_changes.then(RefCell::default);
        let feed = Rc::new(Feed {
            table: Rc::clone(table),
            changes,
            rows: RefCell::default(),
        });
        let mut feeds = self.0.borrow_mut();
        feeds.retain(|feed| feed.strong_count() > 0);
        feeds.push(Rc::downgrade(&feed));
        feed
    }

    #[inline]
    fn each(&self, visit: impl FnMut(Rc<Feed<Id>>)) {
        self.0
            .borrow()
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(visit);
    }

    /// Saves the changes that `make` gives, which runs only for a feed that wants them.
    #[inline]
    pub(super) fn changed<Changes>(&self, table: &Table, make: impl Fn() -> Changes)
    where
        Changes: IntoIterator<Item = RowChange<Id>>,
    {
        self.each(|feed| {
            if let Some(changes) = feed.changes.as_ref().filter(|_| !table.is_gone()) {
                changes.borrow_mut().extend(make());
            }
        });
    }

    /// As [`changed`](Self::changed), for a list that has just vanished.
    pub(super) fn emptied(&self, removals: impl Fn() -> Vec<RowChange<Id>>) {
        self.each(|feed| {
            feed.changes
                .iter()
                .for_each(|changes| changes.borrow_mut().extend(removals()))
        });
    }

    #[inline]
    pub(super) fn came_or_went(&self, row: impl Fn() -> Option<Rc<Anchor>>) {
        self.each(|feed| {
            if feed.changes.is_none() {
                feed.rows.borrow_mut().extend(row());
            }
        });
    }

    pub(super) fn updated(&self, table: &Table, row: &Rc<Anchor>) {
        self.each(|feed| {
            let mut rows = feed.rows.borrow_mut();
            if feed.changes.is_some() && !rows.back().is_some_and(|last| Rc::ptr_eq(last, row)) {
                rows.push_back(Rc::clone(row));
            }
        });
        table.wake(Watch::Write);
    }
}

/// What `each` made for each row. An entry holds its row's anchor, and so its slot.
pub(super) struct BySlot<Kept> {
    entries: Vec<Option<(Kept, Rc<Anchor>)>>,
    /// The numbering of the slots that the entries are in.
    numbering: u64,
}

impl<Kept> Default for BySlot<Kept> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            numbering: 0,
        }
    }
}

impl<Kept> BySlot<Kept> {
    #[inline]
    pub(super) fn entry<Id: RowId>(
        &mut self,
        row: &Anchor,
        slots: &RefCell<Slots<Id>>,
    ) -> &mut Option<(Kept, Rc<Anchor>)> {
        self.follow_renumbering(&slots.borrow());
        if self.entries.is_empty() {
            self.entries.reserve_exact(slots.borrow().len());
        }
        self.at(row)
    }

    #[inline]
    pub(super) fn follow_renumbering<Id: RowId>(&mut self, slots: &Slots<Id>) {
        if std::mem::replace(&mut self.numbering, slots.numbering) != slots.numbering {
            for (kept, row) in std::mem::take(&mut self.entries).into_iter().flatten() {
                let entry = self.at(&row);
                *entry = Some((kept, row));
            }
        }
    }

    #[inline]
    fn at(&mut self, row: &Anchor) -> &mut Option<(Kept, Rc<Anchor>)> {
        let Link::Row(link) = row.link() else {
            unreachable!("a feed holds rows")
        };
        let slot = link.slot.get() as usize;
        if self.entries.len() <= slot {
            self.entries.resize_with(slot + 1, || None);
        }
        &mut self.entries[slot]
    }
}
