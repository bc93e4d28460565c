//! How a model takes an edit.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use keyway_binding::untracked;

use super::{LazyModel, Row};
use crate::mirror::Edit;
use crate::{ModelSource, View, turn};

thread_local! {
    /// Whether a widget's deletion is being written.
    static IS_DELETING: Cell<bool> = const { Cell::new(false) };
}

/// Clears [`IS_DELETING`], after a panic too.
struct Deleting;

impl Drop for Deleting {
    fn drop(&mut self) {
        IS_DELETING.set(false);
    }
}

/// Tells an edit by Rust code, whose caller expects the observers to have run, from one by a widget.
/// Rust code reads a row first, and a widget has its own copy.
#[derive(Default)]
pub(super) struct Reader {
    is_notifying: Cell<bool>,
    /// A Slint binding asks for the tracker just before it reads.
    is_binding: Cell<bool>,
    /// The turn in which anyone else last read a row. Slint takes one after it has built rows.
    read_in: Cell<Option<u64>>,
}

impl Reader {
    pub(super) fn notifying(&self, notify: impl FnOnce()) {
        let outer = self.is_notifying.replace(true);
        notify();
        self.is_notifying.set(outer);
    }

    pub(super) fn tracks(&self) {
        self.is_binding.set(true);
    }

    pub(super) fn counts(&self) {
        self.is_binding.set(false);
    }

    pub(super) fn reads(&self) {
        if !self.is_binding.take() && !self.is_notifying.get() {
            self.read_in.set(turn::number());
        }
    }

    fn is_widget(&self) -> bool {
        turn::number().is_some_and(|now| self.read_in.get() != Some(now))
    }
}

impl<R: ModelSource, V: View> LazyModel<R, V> {
    pub(super) fn take_edit(&self, index: usize, proposal: V) {
        let Some(row) = self.source_of(index, &proposal) else {
            return log::warn!("an edit of row {index} was dropped, since that row has vanished");
        };
        let earlier = self.edit_of(&row);
        self.edited.replace(Rc::downgrade(&row));
        let (base, edit) = (
            row.view.borrow().clone(),
            earlier.clone().unwrap_or_default(),
        );
        edit.borrow_mut().add(&row.live, &base, &proposal);
        self.edit.replace(Rc::downgrade(&edit));
        let is_deletion = edit.borrow().is_deletion;
        let write = || {
            // Echo first: otherwise a refusal looks like no change, and the widget keeps the edit.
            self.show(&row, proposal.clone());
            row.live.edit(&proposal, &base);
            self.refresh(&row);
            if self.pin.get().is_some_and(|pin| pin.at != row.index.get()) {
                untracked(|| self.follow(self.rows.row_count()));
            }
        };
        if !self.reader.is_widget() {
            write();
            return self.show(&row, row.live.now());
        }
        if earlier.is_none() {
            let (this, row) = (self.this.clone(), Rc::downgrade(&row));
            turn::next(move || _ = this.upgrade().inspect(|model| model.end_edit(&row, edit)));
        }
        IS_DELETING.set(is_deletion);
        let _deleting = Deleting;
        turn::postponing(write);
    }

    /// Follows a change to the list, which now has `len` rows.
    ///
    /// Typing over a selection is a deletion and then an insertion. The text in between must not
    /// sort or filter away the row that awaits the rest, so after a deletion rows move a turn later.
    pub(super) fn follow(&self, len: usize) {
        if !IS_DELETING.get() {
            return self.rearrange(len);
        }
        let (catch_up, edit) = (self.weakly(Self::catch_up), self.edit.borrow().upgrade());
        turn::next(move || {
            let _still_under_way = edit;
            catch_up();
        });
    }

    /// Shows what `row` holds now, unless a widget may be about to finish its edit.
    pub(super) fn refresh(&self, row: &Rc<Row<R, V>>) {
        let now = row.live.now();
        let edit = self.edit_of(row);
        if !edit.is_some_and(|edit| edit.borrow().is_half_done(&row.live, &now)) {
            self.show(row, now);
        }
    }

    /// The edit of `row` that is under way, if there is one.
    fn edit_of(&self, row: &Rc<Row<R, V>>) -> Option<Rc<RefCell<Edit>>> {
        let is_edited = self.edited.borrow().as_ptr() == Rc::as_ptr(row);
        self.edit.borrow().upgrade().filter(|_| is_edited)
    }

    fn end_edit(&self, row: &Weak<Row<R, V>>, edit: Rc<RefCell<Edit>>) {
        let (this, weak) = (self.this.clone(), row.clone());
        let show = move |guide: Option<V>| {
            if let Some((model, row)) = this.upgrade().zip(weak.upgrade()) {
                model.show(&row, guide.unwrap_or_else(|| row.live.now()));
            }
        };
        show(None);
        row.upgrade()
            .inspect(|row| edit.borrow().mend(&row.live, show));
    }

    /// If an edit is under way: whether more keys may follow it.
    pub(super) fn is_typing(&self) -> Option<bool> {
        let edit = self.edit.borrow().upgrade();
        edit.map(|edit| edit.borrow().is_typing)
    }

    /// The row that `view` was made from: by its key if it has one, since an index can be stale.
    fn source_of(&self, index: usize, view: &V) -> Option<Rc<Row<R, V>>> {
        let key = (self.presenter.key)(view).filter(|&key| key != 0);
        let has_key = |row: &Rc<Row<R, V>>| (self.presenter.key)(&row.view.borrow()) == key;
        let found = (index < self.len.get()).then(|| self.row(index)).flatten();
        found
            .filter(|row| key.is_none() || has_key(row))
            .or_else(|| {
                self.shown
                    .all()
                    .into_iter()
                    .find(has_key)
                    .filter(|_| key.is_some())
            })
    }
}
