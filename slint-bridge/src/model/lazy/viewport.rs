//! Keeps the row that is being typed into in view, where a `ListView` does not by itself.

use std::rc::Rc;

use keyway_binding::extend::{Origin, current_origin};
use keyway_binding::untracked;

use super::LazyModel;
use super::order::Located;
use crate::model::pin::Pin;
use crate::{ModelSource, View, turn};

impl<R: ModelSource, V: View> LazyModel<R, V> {
    /// Looks where a change takes the edited row, and gives the pin that it needs, if any.
    pub(super) fn keep_in_view(&self, located: &[Located<R, V>]) -> Option<Pin> {
        let edited = self.edited.borrow().upgrade()?;
        let real = located
            .iter()
            .find(|(_, row)| Rc::ptr_eq(row, &edited))?
            .0?;
        let (from, is_typing) = (edited.index.get(), self.is_typing() == Some(true));
        if self.pin.get().is_some_and(|pin| pin.at == from) {
            // Any other change by the user says that the typing is over.
            if !is_typing && current_origin() == Origin::User {
                self.edited.take();
                return None;
            }
            if real > 0 {
                return Pin::new(from, real);
            }
        }
        if self.is_typing().is_none() || real == from {
            return None;
        }

        self.ask_what_is_wanted();
        let wanted = self.shown.wanted();
        if wanted.len() == self.len.get() || !edited.is_wanted.get() {
            return None;
        }
        if !is_typing {
            // No more keys follow a tick, so its row is not worth scrolling after.
            if wanted.iter().all(|row| row.index.get() != real) {
                self.edited.take();
            }
            return None;
        }
        if real == 0 && turn::number().is_some() {
            let screenful = wanted.len() + 2;
            turn::next(self.weakly(move |model| model.scroll_to_top(screenful)));
        }
        let at_top = (0..)
            .zip(&wanted)
            .take_while(|(index, row)| row.index.get() == *index);
        Pin::new(Pin::place(from, at_top.count())?, real)
    }

    /// The first row may be cut off so far that Slint takes its focus away. A `ListView` scrolls back
    /// when its rows do not fill it, so for a few turns, before Slint draws, there is only one.
    fn scroll_to_top(&self, screenful: usize) {
        let limit = |limit| {
            self.weakly(move |model| {
                model.limit.set(limit);
                model.catch_up();
            })
        };
        limit(1)();
        // In two steps, since Slint makes room for every row that is added inside its viewport.
        let (some, all) = (limit(screenful), limit(usize::MAX));
        turn::after_next(move || {
            some();
            turn::next(all);
        });
    }

    /// Call it after a sweep, which leaves only the rows that are in the viewport.
    pub(super) fn unpin_if_scrolled(&self) {
        let last = self.shown.wanted().pop().map(|row| row.index.get());
        if self
            .pin
            .get()
            .zip(last)
            .is_some_and(|(pin, last)| pin.is_passed_by(last, self.len.get()))
        {
            self.edited.take();
            self.catch_up();
        }
    }

    pub(super) fn catch_up(&self) {
        untracked(|| self.rearrange(self.rows.row_count()));
    }
}
