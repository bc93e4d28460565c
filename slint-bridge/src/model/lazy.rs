//! The one implementation of Slint's `Model`.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use keyway_binding::{Subscription, effect, untracked};
use slint::{Model, ModelError, ModelNotify, ModelRc, ModelTracker, Timer, TimerMode};

use super::ModelSource;
use super::notices::{Journey, Lengths, Notice, notices, staying};
use super::shown::{Shown, ShownRow};
use crate::View;
use crate::mirror::Live;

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
    /// Whether an edit of that row is being written.
    is_typing: Cell<bool>,
    /// In the middle of a notice: the new rows that Slint has yet to hear of.
    untold: RefCell<std::ops::Range<usize>>,
    sweep_above: Cell<usize>,
    sweeper: Timer,
    order: OnceCell<Subscription>,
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
            is_typing: Cell::new(false),
            untold: RefCell::default(),
            sweep_above: Cell::new(FEWEST_KEPT),
            sweeper: Timer::default(),
            order: OnceCell::new(),
        });
        let follow = model.weakly(|model| {
            let len = model.rows.row_count();
            untracked(|| model.rearrange(len));
        });
        model.order.get_or_init(|| effect(follow).named("model"));
        model.into()
    }

    fn weakly(&self, act: impl Fn(&Self) + 'static) -> impl Fn() + 'static {
        let this = self.this.clone();
        move || this.upgrade().iter().for_each(|model| act(model))
    }

    /// The row that Slint believes to be at `index`. From now on it is observed.
    fn row(&self, index: usize) -> Option<Rc<Row<R, V>>> {
        self.shown.at(index).or_else(|| {
            let binding = untracked(|| self.rows.row_by_index(index))?;
            let live = untracked(|| (self.presenter.live)(&binding));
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
                weak.upgrade()
                    .inspect(|row| model.show(row, row.live.now()));
            });
            let name = std::any::type_name::<V>();
            row.watch
                .get_or_init(|| row.live.view.on_change(refresh).named(name));
            self.shown.insert(Rc::clone(&row));
            if self.shown.len() > self.sweep_above.get() && !self.sweeper.running() {
                // Later, since Slint takes no notice while it is asking for a row.
                let sweep = self.weakly(Self::sweep);
                self.sweeper
                    .start(TimerMode::SingleShot, Duration::ZERO, sweep);
            }
            Some(row)
        })
    }

    fn show(&self, row: &Rc<Row<R, V>>, view: V) {
        let index = row.index.get();
        let is_listed = || self.shown.at(index).is_some_and(|at| Rc::ptr_eq(&at, row));
        if *row.view.borrow() != view && is_listed() {
            row.view.replace(view);
            self.notify.row_changed(index);
        }
    }

    /// Slint does not say when it lets go of a row. But told that a row has changed, it asks for
    /// that row again only if it has a use for it.
    fn ask_what_is_wanted(&self) {
        for row in self.shown.all() {
            if row.is_wanted.replace(false) {
                self.notify.row_changed(row.index.get());
            }
        }
    }

    fn sweep(&self) {
        self.ask_what_is_wanted();
        let wanted = self
            .shown
            .all()
            .into_iter()
            .filter(|row| row.is_wanted.get());
        self.shown.replace(wanted.collect());
        self.sweep_above.set(FEWEST_KEPT.max(2 * self.shown.len()));
    }

    /// Tells Slint how the list differs from what it believes.
    fn rearrange(&self, new: usize) {
        if self.shown.len() > self.sweep_above.get() {
            self.sweep();
        }
        let lengths = Lengths {
            old: self.len.get(),
            new,
        };
        let locate = |row: Rc<Row<R, V>>| (self.rows.index_of_row(&row.binding), row);
        let located: Vec<_> = self.shown.all().into_iter().map(locate).collect();
        let wanted = || located.iter().filter(|(_, row)| row.is_wanted.get());
        let edited = self.edited.borrow().as_ptr();
        let plan = || {
            let journey = |(to, row): &(_, Rc<Row<R, V>>)| Journey {
                from: row.index.get(),
                to: *to,
                is_edited: Rc::as_ptr(row) == edited,
            };
            let journeys: Vec<_> = wanted().map(journey).collect();
            (staying(&journeys, lengths, self.is_typing.get()), journeys)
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
        for notice in notices(&journeys, &stays, lengths) {
            self.tell(notice, last_stayed);
        }
        // Until its next frame Slint would send a row's edits to the old index.
        if (self.presenter.key)(&V::default()).is_none() {
            let shifted = stayed.filter_map(|(row, _)| row.to.filter(|&to| to != row.from));
            shifted.for_each(|index| self.notify.row_changed(index));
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

    fn outcome(&self, is_done: bool) -> Result<(), ModelError> {
        is_done
            .then_some(())
            .ok_or_else(|| ModelError::unsupported(self))
    }
}

impl<R: ModelSource, V: View> Model for LazyModel<R, V> {
    type Data = V;

    fn row_count(&self) -> usize {
        self.len.get()
    }

    fn row_data(&self, index: usize) -> Option<V> {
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
        let Some(row) = self.source_of(index, &proposal) else {
            return log::warn!("an edit of row {index} was dropped, since that row has vanished");
        };
        self.edited.replace(Rc::downgrade(&row));
        // Echo first: otherwise a refusal looks like no change, and the widget keeps the edit.
        let base = row.view.borrow().clone();
        self.show(&row, proposal.clone());
        self.is_typing.set(true);
        row.live.edit(&proposal, &base);
        self.is_typing.set(false);
        self.show(&row, row.live.now());
    }

    fn insert_row(&self, index: usize, view: V) -> Result<(), ModelError> {
        let len = untracked(|| self.rows.row_count());
        if index > len {
            return Err(ModelError::out_of_bounds(len));
        }
        let insert = |item| self.rows.insert_row(index, item);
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
        self.outcome(untracked(|| self.rows.remove_row(index)))
    }

    fn model_tracker(&self) -> &dyn ModelTracker {
        &self.notify
    }
}
