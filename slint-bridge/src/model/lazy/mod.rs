//! The one implementation of Slint's `Model`.

mod edits;
mod order;
mod viewport;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use keyway_binding::extend::Prompt;
use keyway_binding::{effect, untracked};
use slint::{Model, ModelError, ModelNotify, ModelRc, ModelTracker, Timer, TimerMode};

use super::ModelSource;
use super::pin::Pin;
use super::shown::{Shown, ShownRow};
use crate::mirror::{Edit, Live};
use crate::{View, turn};
use edits::Reader;

/// A model keeps at least this many rows before it asks which of them Slint still shows.
const FEWEST_KEPT: usize = 128;

type MakeLive<Row, V> = Box<dyn Fn(&Row) -> Live<V>>;

/// How a model shows its rows.
pub(crate) struct Presenter<R: ModelSource, V> {
    pub(crate) live: MakeLive<R::Row, V>,
    pub(crate) key: fn(&V) -> Option<i32>,
    /// Makes the value of a row that Slint adds.
    pub(crate) parse: fn(&V) -> Option<R::Item>,
}

impl<R: ModelSource, V> Presenter<R, V> {
    /// For rows that are found by their index, and that Slint cannot add.
    pub(crate) fn keyless(live: impl Fn(&R::Row) -> Live<V> + 'static) -> Self {
        Self {
            live: Box::new(live),
            key: |_| None,
            parse: |_| None,
        }
    }
}

type Row<R, V> = ShownRow<<R as ModelSource>::Row, V>;

pub(crate) struct LazyModel<R: ModelSource, V> {
    this: Weak<Self>,
    rows: R,
    presenter: Presenter<R, V>,
    notify: ModelNotify,
    /// The length that Slint has been told of.
    len: Cell<usize>,
    shown: Shown<R::Row, V>,
    /// The row that was edited last, and so may have the keyboard focus.
    edited: RefCell<Weak<Row<R, V>>>,
    /// An edit of that row whose observers have yet to finish.
    edit: RefCell<Weak<RefCell<Edit>>>,
    reader: Reader,
    pin: Cell<Option<Pin>>,
    /// Slint is told of no more rows than this.
    limit: Cell<usize>,
    /// In the middle of a notice: the new rows that Slint has yet to hear of.
    untold: RefCell<std::ops::Range<usize>>,
    /// With more rows than this, the model asks which of them Slint still shows.
    sweep_above: Cell<usize>,
    tidier: Timer,
    following: OnceCell<Prompt>,
}

impl<R: ModelSource, V: View> LazyModel<R, V> {
    pub(crate) fn over(rows: R, presenter: Presenter<R, V>) -> ModelRc<V> {
        let model = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            len: Cell::new(untracked(|| rows.row_count())),
            rows,
            presenter,
            notify: ModelNotify::default(),
            shown: Shown::new(),
            edited: RefCell::default(),
            edit: RefCell::default(),
            reader: Reader::default(),
            pin: Cell::new(None),
            limit: Cell::new(usize::MAX),
            untold: RefCell::default(),
            sweep_above: Cell::new(FEWEST_KEPT),
            tidier: Timer::default(),
            following: OnceCell::new(),
        });
        let follow = model.weakly(|model| {
            let len = model.rows.row_count();
            untracked(|| model.follow(len));
        });
        model
            .following
            .get_or_init(|| effect(follow).named("model").into());
        model.into()
    }

    fn weakly(&self, act: impl Fn(&Self) + 'static) -> impl Fn() + 'static {
        let this = self.this.clone();
        move || this.upgrade().iter().for_each(|model| act(model))
    }

    /// The row that Slint believes to be at `index`. From now on it is observed.
    fn row(&self, index: usize) -> Option<Rc<Row<R, V>>> {
        self.shown
            .at(index)
            .or_else(|| turn::quietly(|| untracked(|| self.observe(index))))
    }

    fn observe(&self, index: usize) -> Option<Rc<Row<R, V>>> {
        let binding = self.rows.row_by_index(self.index_in_list(index))?;
        let live = (self.presenter.live)(&binding);
        let row = Rc::new(ShownRow {
            view: RefCell::new(live.now()),
            index: Cell::new(index),
            is_wanted: Cell::new(true),
            watch: OnceCell::new(),
            binding,
            live,
        });
        let weak = Rc::downgrade(&row);
        let refresh = self.weakly(move |model| {
            weak.upgrade().inspect(|row| model.refresh(row));
        });
        let name = std::any::type_name::<V>();
        row.watch
            .get_or_init(|| row.live.view.on_change(refresh).named(name).into());
        self.shown.insert(Rc::clone(&row));
        if self.shown.len() > self.sweep_above.get() {
            self.tidy_later();
        }
        Some(row)
    }

    fn index_in_list(&self, index: usize) -> usize {
        self.pin.get().map_or(index, |pin| pin.to_list(index))
    }

    /// Later, since Slint takes no notice while it is asking for a row.
    fn tidy_later(&self) {
        if !self.tidier.running() {
            let tidy = self.weakly(|model| {
                model.sweep();
                model.unpin_if_scrolled();
            });
            self.tidier
                .start(TimerMode::SingleShot, Duration::ZERO, tidy);
        }
    }

    fn show(&self, row: &Rc<Row<R, V>>, view: V) {
        let index = row.index.get();
        let is_listed = || self.shown.at(index).is_some_and(|at| Rc::ptr_eq(&at, row));
        if *row.view.borrow() != view && is_listed() {
            row.view.replace(view);
            self.row_changed(index);
        }
    }

    fn row_changed(&self, index: usize) {
        self.reader.notifying(|| self.notify.row_changed(index));
    }

    /// Slint does not say when it lets go of a row. But told that a row has changed, it asks for
    /// that row again only if it has a use for it.
    fn ask_what_is_wanted(&self) {
        for row in self.shown.all() {
            if row.is_wanted.replace(false) {
                self.row_changed(row.index.get());
            }
        }
    }

    fn sweep(&self) {
        self.ask_what_is_wanted();
        self.shown.replace(self.shown.wanted());
        self.sweep_above.set(FEWEST_KEPT.max(2 * self.shown.len()));
    }

    fn outcome(&self, is_done: bool) -> Result<(), ModelError> {
        is_done
            .then_some(())
            .ok_or_else(|| ModelError::unsupported(self))
    }
}

impl<R: ModelSource, V: View> Model for LazyModel<R, V> {
    type Data = V;

    fn row_count(&self) -> usize {
        self.reader.counts();
        self.len.get()
    }

    fn row_data(&self, index: usize) -> Option<V> {
        self.reader.reads();
        if self
            .pin
            .get()
            .is_some_and(|pin| pin.is_passed_by(index, self.len.get()))
        {
            self.tidy_later();
        }
        let untold = self.untold.borrow().clone();
        let skipped = if index < untold.start {
            0
        } else {
            untold.len()
        };
        let row = (index < self.len.get()).then(|| self.row(index + skipped))??;
        row.is_wanted.set(true);
        Some(row.view.borrow().clone())
    }

    fn set_row_data(&self, index: usize, proposal: V) {
        // Slint's -1 for no row. A table writes there at the first click on a header.
        if index != usize::MAX {
            self.take_edit(index, proposal);
        }
    }

    fn insert_row(&self, index: usize, view: V) -> Result<(), ModelError> {
        let len = untracked(|| self.rows.row_count());
        if index > len {
            return Err(ModelError::out_of_bounds(len));
        }
        let insert = |item| self.rows.insert_row(self.index_in_list(index), item);
        self.outcome(untracked(|| {
            (self.presenter.parse)(&view).is_some_and(insert)
        }))
    }

    fn push_row(&self, view: V) -> Result<(), ModelError> {
        self.insert_row(untracked(|| self.rows.row_count()), view)
    }

    fn remove_row(&self, index: usize) -> Result<(), ModelError> {
        let len = untracked(|| self.rows.row_count());
        if index >= len {
            return Err(ModelError::out_of_bounds(len));
        }
        self.outcome(untracked(|| {
            self.rows.remove_row(self.index_in_list(index))
        }))
    }

    fn model_tracker(&self) -> &dyn ModelTracker {
        self.reader.tracks();
        &self.notify
    }
}
