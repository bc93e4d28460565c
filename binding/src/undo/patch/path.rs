//! The way from a store's root to a place, as plain data that keeps nothing in the store alive.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use keyway_lens::shape::Type;
use keyway_lens::step::{AnyField, AnyInside, AnyStep, Form};
use keyway_lens::{AnyKeyPath, Key, Label, Labeled, Labels};

use super::kind::{ListKind, Lists};
use super::shadow::Tag;
use crate::place::{At, Link};
use crate::state::declared_id;

#[derive(Clone, Default)]
pub(crate) struct Path(pub(super) Vec<Hop>);

#[derive(Clone)]
pub(super) enum Hop {
    Field(&'static AnyField),
    /// The edits of one write share it, so that all follow a row whose id one of them changes.
    Turn(Rc<Turn>),
}

pub(super) struct Turn {
    pub(super) way: Way,
    /// The id that the row or payload must have. A row with none goes by its [`Tag`].
    pub(super) id: RefCell<Option<Box<dyn Key>>>,
}

pub(super) enum Way {
    /// Where the row was last seen, and the `id_mark` of the table that the write came by, if any.
    Row(Rc<ListKind>, Cell<u32>, Option<u16>),
    Step(Box<Form>),
}

/// A hop whose value can be borrowed.
pub(super) enum Borrow {
    Field(&'static AnyField),
    Inside(Rc<dyn AnyInside>),
}

/// One step of a path, in terms that hold however the place was reached.
#[derive(PartialEq)]
pub(crate) enum Mark {
    Member(&'static Type, &'static str),
    Key(&'static Type, Box<dyn Key>),
    Row(&'static Type, usize, Option<Box<dyn Key>>),
}

/// Lends the value at a place, if it can be read now.
pub(crate) type Peek<'a> = &'a dyn Fn(At<'_>, &mut dyn FnMut(&dyn Any));

impl Hop {
    pub(super) fn row(list: &Rc<ListKind>, index: usize, row: &dyn Any) -> Self {
        let way = Way::Row(Rc::clone(list), Cell::new(index as u32), None);
        Self::turn(way, list.name(row))
    }

    pub(super) fn inside(step: &dyn AnyInside, value: Option<&dyn Any>) -> Self {
        let id = value.filter(|_| step.is_payload()).and_then(declared_id);
        Self::step(step, id.map(Key::boxed))
    }

    fn step(step: &dyn AnyStep, id: Option<Box<dyn Key>>) -> Self {
        let mut form = None;
        step.forms(&mut |only| form = Some(only));
        Self::turn(Way::Step(Box::new(form.expect("a step has a form"))), id)
    }

    fn turn(way: Way, id: Option<Box<dyn Key>>) -> Self {
        Self::Turn(Rc::new(Turn { way, id: id.into() }))
    }

    pub(super) fn as_row(&self) -> Option<(&ListKind, usize)> {
        let Self::Turn(turn) = self else { return None };
        let Way::Row(list, index, _) = &turn.way else {
            return None;
        };
        Some((list, index.get() as usize))
    }

    pub(super) fn as_borrow(&self) -> Option<Borrow> {
        if let Self::Field(field) = self {
            return Some(Borrow::Field(field));
        }
        Some(Borrow::Inside(match self.as_form()? {
            Form::Field(field) => Rc::new(*field),
            Form::Inside(step) => Rc::clone(step),
            Form::Optional(step) => step.payload(),
            Form::Computed(_) => return None,
        }))
    }

    fn as_form(&self) -> Option<&Form> {
        let Self::Turn(turn) = self else { return None };
        let Way::Step(form) = &turn.way else {
            return None;
        };
        Some(form)
    }

    /// Any other computed step is written as its whole owner, and so lies on no path.
    pub(super) fn is_reference(&self) -> bool {
        matches!(self.as_form(), Some(Form::Computed(_)))
    }

    /// Whether this leads to a row that has no id of its own.
    pub(super) fn goes_by_tag(&self) -> bool {
        let is_tag = |id: &dyn Key| (id as &dyn Any).is::<Tag>();
        self.as_row().is_some()
            && matches!(self, Self::Turn(turn) if turn.id.borrow().as_deref().is_none_or(is_tag))
    }

    /// If this leads to a row with no name yet, `tag` gives one for its position.
    pub(super) fn name_by(&self, tag: impl FnOnce(usize) -> Tag) {
        if let (Self::Turn(turn), Some((_, index))) = (self, self.as_row()) {
            (turn.id.borrow_mut()).get_or_insert_with(|| Box::new(tag(index)));
        }
    }

    pub(super) fn with_step<Out>(&self, body: impl FnOnce(&dyn AnyStep) -> Out) -> Out {
        match self {
            Self::Field(field) => body(*field),
            Self::Turn(turn) => match &turn.way {
                Way::Row(list, index, _) => body(&*list.verbs.step(index.get() as usize)),
                Way::Step(form) => body(match &**form {
                    Form::Field(field) => field,
                    Form::Inside(step) => &**step,
                    Form::Optional(step) => &**step,
                    Form::Computed(step) => &**step,
                }),
            },
        }
    }

    pub(super) fn add_marks(&self, marks: &mut Vec<Mark>) {
        if let (Self::Turn(turn), Some((list, index))) = (self, self.as_row()) {
            let id = turn.id.borrow().as_deref().map(Key::boxed);
            return marks.push(Mark::Row(list.ty, index, id));
        }
        self.with_step(|step| {
            let mut labels = Labels::new();
            step.labels(&mut labels);
            marks.extend(Mark::of_labels(step.root_type(), &labels));
        });
    }
}

impl Borrow {
    pub(super) fn step(&self) -> &dyn AnyInside {
        match self {
            Self::Field(field) => *field,
            Self::Inside(step) => &**step,
        }
    }
}

impl Path {
    /// The path to `at`, unless a getter with no name lies on it. Ids are read with `peek`.
    pub(crate) fn to(at: At<'_>, lists: &Lists, peek: Peek<'_>) -> Option<Self> {
        let (route, mut hops) = (at.full_route(), Vec::new());
        for (depth, at) in route.iter().enumerate() {
            let anchor = at.anchor();
            let row = |list: Rc<ListKind>, index: usize| {
                let mut id = None;
                peek(route[depth - 1], &mut |rows| {
                    id = (list.verbs.item(rows, index)).and_then(|row| list.name(row));
                });
                let by = anchor.table().map(|table| table.id_mark());
                Hop::turn(Way::Row(list, Cell::new(index as u32), by), id)
            };
            match anchor.link() {
                Link::Row(table) => hops.push(row(lists.learn(table), anchor.index()?)),
                Link::Inside(link) => {
                    let (step, mut hop) = (&*link.step, None);
                    match step.position().zip(lists.find(step.root_type())) {
                        Some((index, list)) => hop = Some(row(list, index)),
                        None => peek(At::whole(anchor), &mut |value| {
                            hop = Some(Hop::inside(step, Some(value)));
                        }),
                    }
                    hops.push(hop.unwrap_or_else(|| Hop::inside(step, None)));
                }
                _ if depth > 0 => hops.push(Hop::step(anchor.memo()?.source.step()?, None)),
                _ => {}
            }
            for field in at.fields() {
                hops.push(Hop::Field(field?));
            }
        }
        Some(Self(hops))
    }

    /// An `Option` and its payload have the same marks, and so have a pointer and its pointee.
    pub(crate) fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        self.0.iter().for_each(|hop| hop.add_marks(&mut marks));
        marks
    }

    /// What tells this place, in the very records that it lies in, from all others.
    pub(crate) fn key(&self) -> Vec<Box<dyn Key>> {
        let step = |mark| match mark {
            Mark::Member(_, name) => Some(Box::new(name) as Box<dyn Key>),
            Mark::Key(_, key) => Some(key),
            Mark::Row(..) => None,
        };
        let id = |hop: &Hop| match hop {
            Hop::Turn(turn) => turn.id.borrow().as_deref().map(Key::boxed),
            Hop::Field(_) => None,
        };
        let steps = self.marks().into_iter().filter_map(step);
        steps.chain(self.0.iter().filter_map(id)).collect()
    }

    /// Whether no other edit goes through the rows and payloads on this path.
    pub(super) fn is_unshared(&self) -> bool {
        let is_shared = |hop: &Hop| matches!(hop, Hop::Turn(turn) if Rc::strong_count(turn) > 1);
        !self.0.iter().any(is_shared)
    }
}

impl Mark {
    /// The marks of `path`. Only the first one has the right type, and only that one needs it.
    pub(crate) fn of_key_path(path: &AnyKeyPath) -> Vec<Self> {
        Self::of_labels(path.root_type(), &path.steps()).collect()
    }

    fn of_labels(owner: &'static Type, labels: &[Label<'_>]) -> impl Iterator<Item = Self> {
        let is_option = |index| labels[index..].starts_with(&[Label::Member("some"), Label::Force]);
        labels
            .iter()
            .enumerate()
            .filter_map(move |(index, label)| match *label {
                _ if is_option(index) => None,
                Label::Member(name) | Label::Entry(name, _) => Some(Self::Member(owner, name)),
                Label::Subscript(key) => Some(Self::Key(owner, key.boxed())),
                _ => None,
            })
    }

    pub(crate) fn owner(&self) -> &'static Type {
        let (Self::Member(owner, _) | Self::Key(owner, _) | Self::Row(owner, ..)) = self;
        owner
    }

    /// Whether both lead from one place to one place. Rows are compared `by_id` where both have
    /// one, and otherwise by position.
    pub(crate) fn matches(&self, other: &Self, by_id: bool) -> bool {
        match (self, other) {
            (Self::Member(_, own), Self::Member(_, other)) => own == other,
            (Self::Key(_, own), Self::Key(_, other)) => own == other,
            (Self::Row(_, _, Some(own)), Self::Row(_, _, Some(other))) if by_id => own == other,
            (Self::Row(_, own, _), Self::Row(_, other, _)) => own == other,
            (Self::Row(_, index, _), Self::Key(_, key))
            | (Self::Key(_, key), Self::Row(_, index, _)) => (**key).equals(index),
            _ => false,
        }
    }

    /// Whether `path` leads to the place that `outer` does, or beneath it.
    pub(crate) fn is_prefix(outer: &[Self], path: &[Self], by_id: bool) -> bool {
        let mut pairs = outer.iter().zip(path);
        outer.len() <= path.len() && pairs.all(|(outer, own)| outer.matches(own, by_id))
    }
}
