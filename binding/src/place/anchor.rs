use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::shape::Type;
use keyway_lens::step::AnyInside;
use smallvec::SmallVec;

use super::nodes::Nodes;
use super::{At, Branch, Span, StoreCore};
use crate::Transaction;
use crate::graph::{Memo, deep};
use crate::list::Table;

/// A value that bindings can reach fields of by offset.
pub(crate) struct Anchor {
    pub(super) store: Rc<StoreCore>,
    pub(super) link: Link,
    pub(super) ty: &'static Type,
    pub(super) nodes: RefCell<Nodes>,
    /// Copies of what is held or observed here: the last values of a vanished target, or the
    /// values before an edit in place.
    kept: Cell<Option<Rc<Kept>>>,
    /// How many bindings point here.
    pub(super) handles: Cell<u32>,
    pub(super) depth: u32,
    /// Counts anchors from the root, and wraps. It only paces the checks for stack space.
    pub(crate) level: u8,
    /// Whether the store is a memo's. Reads and writes ask, so it is kept at hand.
    pub(super) is_cached: bool,
    /// Whether any node has observers. A write beneath passes by an anchor that has none.
    pub(super) is_watched: Cell<bool>,
    /// Whether the anchor's own link leads nowhere.
    pub(crate) absent: Cell<bool>,
    /// Whether this anchor or one above it is absent.
    pub(crate) gone: Cell<bool>,
}

/// How an anchor is reached.
pub(crate) enum Link {
    Root,
    Row(RowLink),
    Inside(Box<InsideLink>),
    /// Stands in for another anchor in bindings whose writes carry a transaction.
    Carrier(Box<(Rc<Anchor>, Transaction)>),
}

pub(crate) struct RowLink {
    pub(crate) table: Rc<Table>,
    pub(crate) slot: Cell<u32>,
    /// The row's position, as of this version of the table.
    pub(crate) index: Cell<u32>,
    pub(crate) version: Cell<u32>,
}

pub(crate) struct InsideLink {
    pub(crate) branch: Rc<Branch>,
    pub(crate) step: Rc<dyn AnyInside>,
    /// The id that the payload must have to be this anchor's.
    pub(crate) id: Option<Box<dyn Key>>,
}

/// Copies of places in one anchor, none beneath another, in the order of their offsets.
#[derive(Default)]
pub(crate) struct Kept(pub(super) SmallVec<[(Span, Box<dyn Any>); 1]>);

impl Anchor {
    /// The root of a new store that has no value yet.
    pub(crate) fn root(ty: &'static Type, is_cached: bool, owner: Option<At<'_>>) -> Rc<Self> {
        let mut store = StoreCore::default();
        store.origin = owner.map(|owner| Rc::clone(owner.anchor.store.origin()));
        let mut root = Self::new(Rc::new(store), Link::Root, ty);
        root.is_cached = is_cached;
        root.depth = owner.map_or(0, |owner| owner.depth() + 1);
        let root = Rc::new(root);
        root.store.root.replace(Rc::downgrade(&root));
        root
    }

    /// An anchor beneath a branch. `nesting` is 0 for one that stands for the branch itself.
    pub(crate) fn child(link: Link, nesting: u32) -> Rc<Self> {
        let (parent, ty) = match &link {
            Link::Row(row) => {
                let (list, access) = (row.table.branch().at(), row.table.access());
                debug_assert!(list.ty == access.list_type());
                (list, access.item_type())
            }
            Link::Inside(inside) => (inside.branch.at(), inside.step.value_type()),
            Link::Root | Link::Carrier(_) => unreachable!("only rows and steps hang from a branch"),
        };
        let (store, depth) = (Rc::clone(&parent.anchor.store), parent.depth() + nesting);
        let (level, gone) = (
            parent.anchor.level.wrapping_add(1),
            parent.anchor.gone.get(),
        );
        let mut child = Self::new(store, link, ty);
        (child.depth, child.level) = (depth, level);
        child.gone.set(gone);
        Rc::new(child)
    }

    pub(super) fn carrier(real: &Rc<Self>, transaction: Transaction) -> Rc<Self> {
        let link = Link::Carrier(Box::new((Rc::clone(real), transaction)));
        Rc::new(Self::new(Rc::clone(&real.store), link, real.ty))
    }

    fn new(store: Rc<StoreCore>, link: Link, ty: &'static Type) -> Self {
        assert!(
            u32::try_from(ty.size()).is_ok(),
            "`{ty}` is larger than the limit of 4 GiB"
        );
        Self {
            is_cached: store.memo.get().is_some(),
            store,
            link,
            ty,
            nodes: RefCell::default(),
            kept: Cell::new(None),
            handles: Cell::new(0),
            depth: 0,
            level: 0,
            is_watched: Cell::new(false),
            absent: Cell::new(false),
            gone: Cell::new(false),
        }
    }

    #[inline]
    pub(crate) fn store(&self) -> &Rc<StoreCore> {
        &self.store
    }

    #[inline]
    pub(crate) fn link(&self) -> &Link {
        &self.link
    }

    #[inline]
    pub(crate) fn memo(&self) -> Option<&Memo> {
        if self.is_cached {
            self.store.memo.get()
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        self.is_watched.get()
    }

    #[inline]
    pub(crate) fn is_root(&self) -> bool {
        matches!(self.link, Link::Root)
    }

    /// The place in this store that the anchor hangs from.
    #[inline]
    pub(crate) fn parent(&self) -> Option<At<'_>> {
        match &self.link {
            Link::Row(row) => Some(row.table.branch().at()),
            Link::Inside(inside) => Some(inside.branch.at()),
            Link::Root | Link::Carrier(_) => None,
        }
    }

    /// The place that the root of a computed member is computed from.
    pub(crate) fn owner(&self) -> Option<At<'_>> {
        Some(self.memo()?.owner.as_ref()?.at())
    }

    /// Whether the value is there, and so is every owner that it is computed from.
    #[inline]
    pub(crate) fn is_present(&self) -> bool {
        let owners = || std::iter::successors(self.owner(), |owner| owner.anchor.owner());
        !self.gone.get() && (!self.is_cached || owners().all(|owner| !owner.anchor.gone.get()))
    }

    pub(crate) fn kept(&self) -> Option<Rc<Kept>> {
        let kept = self.kept.take();
        self.kept.set(kept.clone());
        kept
    }

    /// Replaces the copies. The old ones are dropped after the write, since they are user values.
    #[inline]
    pub(crate) fn keep(&self, kept: Option<Kept>) -> Option<Rc<Kept>> {
        let old = self.kept.replace(kept.map(Rc::new))?;
        self.store.memory.drop_later(Rc::clone(&old) as Rc<dyn Any>);
        Some(old)
    }
}

impl Drop for Anchor {
    fn drop(&mut self) {
        let link = std::mem::replace(&mut self.link, Link::Root);
        match &link {
            Link::Row(row) => row.table.forget(row.slot.get()),
            Link::Inside(inside) => inside.branch.forget_inside(&*inside.step),
            Link::Root | Link::Carrier(_) => {}
        }
        deep(self.level.into(), || drop(link));
    }
}

impl RowLink {
    /// Where the row is in its list, unless it has left.
    #[inline]
    pub(crate) fn index(&self) -> Option<usize> {
        if self.version.get() != self.table.version() {
            self.index
                .set(self.table.keying().index_of(self.slot.get())? as u32);
            self.version.set(self.table.version());
        }
        Some(self.index.get() as usize)
    }
}

impl Kept {
    pub(crate) fn covers(&self, span: Span) -> bool {
        self.0.last().is_some_and(|(last, _)| last.contains(span))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
