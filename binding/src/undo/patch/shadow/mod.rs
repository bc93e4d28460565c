//! Gives ids to rows that have none.
//!
//! When an edit names such a row, the row gets a [`Tag`], and from then on every write to its list
//! carries the tag along. Tags lie in a tree of [`Shadow`]s that has the shape of the state, but only
//! the branches that lead to them. The edits keep the tree alive, so it goes when they do.

mod follow;
mod hear;
mod ledger;
mod play;

use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use foldhash::HashMap;
use keyway_lens::Key;
use keyway_lens::shape::ValueOps;

use super::path::{Borrow, Hop};
use super::{Lists, Mark};
pub(crate) use hear::Write;
pub(super) use ledger::{Ledger, Tag};

/// The tags in one state.
pub(crate) struct Shadows {
    root: RefCell<Weak<Shadow>>,
    lists: Rc<Lists>,
    effort: Cell<Effort>,
}

/// What following others' writes has cost since the user last acted.
#[derive(Clone, Copy, Default)]
struct Effort {
    /// For the last of them.
    rows_compared: usize,
    copies: usize,
    is_costly: bool,
}

/// The tags at and beneath one place. An `Option` or a pointer shares the shadow of what it holds.
#[derive(Default)]
pub(crate) struct Shadow {
    _parent: Option<Rc<Shadow>>,
    /// The way from the parent's value, unless this is a row.
    way: Option<Borrow>,
    contents: RefCell<Contents>,
}

/// The part of a shadow that belongs to the value, and leaves the place with it.
#[derive(Default)]
pub(super) struct Contents {
    ledger: Ledger,
    children: HashMap<Part, Weak<Shadow>>,
    /// The rows with ids that others took out, and may bring back.
    away: Option<Box<Away>>,
    /// The value that all of this is true of, if the place may hold another by now.
    last_seen: Option<Box<(Box<dyn Any>, ValueOps)>>,
}

type Away = HashMap<Box<dyn Key>, Tag>;

#[derive(PartialEq, Eq, Hash)]
enum Part {
    Member(&'static str),
    Key(Box<dyn Key>),
    Row(Tag),
}

impl Shadows {
    pub(crate) fn new(lists: &Rc<Lists>) -> Self {
        Self {
            root: RefCell::default(),
            lists: Rc::clone(lists),
            effort: Cell::default(),
        }
    }

    pub(crate) fn root(&self) -> Option<Rc<Shadow>> {
        self.root.borrow().upgrade()
    }

    fn make_root(&self) -> Rc<Shadow> {
        self.root().unwrap_or_else(|| {
            let root = Rc::default();
            self.root.replace(Rc::downgrade(&root));
            root
        })
    }
}

impl Shadow {
    pub(super) fn ledger(&self) -> Ref<'_, Ledger> {
        Ref::map(self.contents.borrow(), |contents| &contents.ledger)
    }

    /// The shadow that `hop` leads to, if there is one.
    pub(super) fn child(self: &Rc<Self>, hop: &Hop) -> Option<Rc<Self>> {
        let part = match hop.as_row() {
            Some((_, index)) => Some(Part::Row(self.ledger().get(index)?)),
            None => Part::of(hop),
        };
        part.map_or(Some(Rc::clone(self)), |part| self.part(&part))
    }

    fn make_child(self: &Rc<Self>, hop: &Hop) -> Rc<Self> {
        let part = match hop.as_row() {
            Some((_, index)) => Some(Part::Row(self.contents.borrow_mut().ledger.tag(index))),
            None => Part::of(hop),
        };
        let Some(part) = part else {
            return Rc::clone(self);
        };
        self.part(&part).unwrap_or_else(|| {
            let child = Rc::new(Self {
                _parent: Some(Rc::clone(self)),
                way: hop.as_borrow(),
                contents: RefCell::default(),
            });
            self.adopt(part, &child);
            child
        })
    }

    fn part(&self, part: &Part) -> Option<Rc<Self>> {
        self.contents.borrow().children.get(part)?.upgrade()
    }

    fn adopt(&self, part: Part, child: &Rc<Self>) {
        let children = &mut self.contents.borrow_mut().children;
        if children.len() == children.capacity() {
            children.retain(|_, child| child.strong_count() > 0);
            children.reserve(children.len());
        }
        children.insert(part, Rc::downgrade(child));
    }

    pub(super) fn is_behind(&self) -> bool {
        self.contents.borrow().last_seen.is_some()
    }

    /// Keeps a copy of `value` to compare with later. If none can be made, the tags are lost.
    fn fall_behind(&self, value: &dyn Any, ops: Option<ValueOps>) {
        match ops.or_else(|| super::kind::ops_of(value)) {
            Some(ops) => {
                let copy = Box::new(((ops.clone)(value), ops));
                self.contents.borrow_mut().last_seen = Some(copy);
            }
            None => self.clear(),
        }
    }

    fn clear(&self) {
        self.contents.take();
    }
}

impl Part {
    fn of(hop: &Hop) -> Option<Self> {
        let mut marks = Vec::new();
        hop.add_marks(&mut marks);
        match marks.pop()? {
            Mark::Member(_, name) => Some(Self::Member(name)),
            Mark::Key(_, key) => Some(Self::Key(key)),
            Mark::Row(..) => None,
        }
    }
}
