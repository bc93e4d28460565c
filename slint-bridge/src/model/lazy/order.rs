//! How a model follows the order of its list.

use std::rc::Rc;

use super::{LazyModel, Row};
use crate::model::notices::{Journey, Lengths, Notice, notices, staying};
use crate::{ModelSource, View};

/// A shown row, and where it is in the list now.
pub(super) type Located<R, V> = (Option<usize>, Rc<Row<R, V>>);

impl<R: ModelSource, V: View> LazyModel<R, V> {
    /// Tells Slint how the list differs from what it believes.
    pub(super) fn rearrange(&self, new: usize) {
        if self.shown.len() > self.sweep_above.get() {
            self.sweep();
        }
        let lengths = Lengths {
            old: self.len.get(),
            new: new.min(self.limit.get()),
        };
        let locate = |row: Rc<Row<R, V>>| {
            let to = self.rows.index_of_row(&row.binding);
            (to.filter(|&to| to < lengths.new), row)
        };
        let mut located: Vec<_> = self.shown.all().into_iter().map(locate).collect();
        self.pin.set(self.keep_in_view(&located));
        if let Some(pin) = self.pin.get() {
            located
                .iter_mut()
                .for_each(|(to, _)| *to = to.map(|to| pin.to_slint(to)));
        }
        let is_editing = self.is_typing().is_some() && self.edited.borrow().strong_count() > 0;
        let wanted = || located.iter().filter(|(_, row)| row.is_wanted.get());
        let edited = self.edited.borrow().as_ptr();
        let plan = || {
            let journey = |(to, row): &(_, Rc<Row<R, V>>)| Journey {
                from: row.index.get(),
                to: *to,
                is_edited: Rc::as_ptr(row) == edited,
            };
            let journeys: Vec<_> = wanted().map(journey).collect();
            (staying(&journeys, lengths, is_editing), journeys)
        };

        let (mut stays, mut journeys) = plan();
        let moving = journeys
            .iter()
            .zip(&stays)
            .filter(|(row, stays)| row.to.is_some() && !**stays);
        if moving.count() > 1 {
            // Replacing rows that have scrolled away would make a `ListView` jump back to them.
            self.ask_what_is_wanted();
            (stays, journeys) = plan();
        }
        wanted()
            .zip(&stays)
            .for_each(|((_, row), &stays)| row.is_wanted.set(stays));
        let remaining = located.iter().filter_map(|(to, row)| {
            row.index.set((*to)?);
            Some(Rc::clone(row))
        });
        self.shown.replace(remaining.collect());

        let stayed = journeys.iter().zip(&stays).filter(|(_, stays)| **stays);
        let last_stayed = stayed.clone().next_back().and_then(|(row, _)| row.to);
        for notice in notices(&journeys, &stays, lengths, is_editing) {
            self.reader.notifying(|| self.tell(notice, last_stayed));
        }
        // Until its next frame Slint would send a row's edits to the old index.
        if (self.presenter.key)(&V::default()).is_none() {
            let shifted = stayed.filter_map(|(row, _)| row.to.filter(|&to| to != row.from));
            shifted.for_each(|index| self.row_changed(index));
        }
    }

    fn tell(&self, notice: Notice, last_stayed: Option<usize>) {
        match notice {
            Notice::Removed { index, count } => {
                self.len.update(|len| len - count);
                self.notify.row_removed(index, count);
            }
            // A `ListView` mixes up its rows if more are added above its first than lie between.
            // Adding the last one, then the two before it, then four, never does that.
            Notice::Added { index, count } => {
                let is_above = last_stayed.is_some_and(|last| index < last);
                let mut told = 0;
                while told < count {
                    let part = if is_above { told + 1 } else { count }.min(count - told);
                    told += part;
                    self.untold.replace(index..index + count - told);
                    self.len.update(|len| len + part);
                    self.notify.row_added(index, part);
                }
            }
        }
    }
}
