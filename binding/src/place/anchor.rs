use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::shape::Type;
use keyway_lens::step::AnyInside;
use smallvec::SmallVec;

use super::node_list::Nodes;
use super::{At, Branch, Span, StoreCore};
use crate::Transaction;
use crate::graph::Memo;
use crate::list::Table;

/// A value that bindings can reach fields of by offset.
///
/// A list has one for each row that is held, so what rows have in common is kept in their table.
pub(crate) struct Anchor {
    pub(super) link: Link,
    pub(super) nodes: RefCell<Nodes>,
    /// How many bindings point here.
    pub(super) handles: Cell<u32>,
    /// Whether the store is a memo's. Reads and writes ask, so it is kept at hand.
    is_cached: bool,
    /// Whether any node has observers. A write beneath passes by an anchor that has none.
    pub(super) is_watched: Cell<bool>,
    /// Whether the anchor's own link leads nowhere.
    pub(crate) absent: Cell<bool>,
    /// Whether this anchor or one above it is absent.
    pub(crate) gone: Cell<bool>,
}

/// How an anchor is reached.
pub(crate) enum Link {
    Root {
        store: Rc<StoreCore>,
        ty: &'static Type,
        depth: u32,
    },
    Row(RowLink),
    Inside(Box<InsideLink>),
    /// Stands in for another anchor in bindings whose writes carry a transaction.
    Carrier(Box<Carrier>),
}

/// Where an anchor other than a root lies, and what it holds.
pub(crate) struct Site {
    store: Rc<StoreCore>,
    ty: &'static Type,
    depth: u32,
    /// Counts anchors from the root. It paces the checks for stack space.
    level: u32,
}

pub(crate) struct Carrier {
    site: Site,
    pub(super) real: Rc<Anchor>,
    pub(super) transaction: Transaction,
}

pub(crate) struct RowLink {
    pub(crate) table: Rc<Table>,
    pub(crate) slot: Cell<u32>,
    /// The row's position, as of this version of the table.
    pub(crate) index: Cell<u32>,
    pub(crate) version: Cell<u32>,
}

pub(crate) struct InsideLink {
    pub(super) site: Site,
    pub(crate) branch: Rc<Branch>,
    pub(crate) step: Rc<dyn AnyInside>,
    /// The id that the payload must have to be this anchor's.
    pub(crate) id: Option<Box<dyn Key>>,
}

/// Copies of places in one anchor, none beneath another, in the order of their offsets.
#[derive(Default)]
pub(crate) struct Kept(pub(super) SmallVec<[(Span, Box<dyn Any>); 1]>);

impl Site {
    /// For a value of type `ty` that lies `nesting` levels beneath `parent`.
    pub(crate) fn beneath(parent: At<'_>, ty: &'static Type, nesting: u32) -> Self {
        Self {
            store: Rc::clone(parent.anchor.store()),
            ty: within_limit(ty),
            depth: parent.depth() + nesting,
            level: parent.anchor.level() + 1,
        }
    }
}

fn within_limit(ty: &'static Type) -> &'static Type {
    assert!(
        u32::try_from(ty.size()).is_ok(),
        "`{ty}` is larger than the limit of 4 GiB"
    );
    ty
}

impl Anchor {
    /// The root of a new store that has no value yet.
    pub(crate) fn root(ty: &'static Type, is_cached: bool, owner: Option<At<'_>>) -> Rc<Self> {
        let mut store = StoreCore::default();
        store.origin = owner.map(|owner| Rc::clone(owner.anchor.store().origin()));
        let link = Link::Root {
            store: Rc::new(store),
            ty: within_limit(ty),
            depth: owner.map_or(0, |owner| owner.depth() + 1),
        };
        let root = Rc::new(Self::new(link, is_cached));
        root.store().root.replace(Rc::downgrade(&root));
        root
    }

    /// An anchor beneath `parent`, which starts out absent unless it is `present`.
    #[inline]
    pub(crate) fn child(parent: &Self, link: Link, present: bool) -> Rc<Self> {
        let child = Self::new(link, parent.is_cached);
        child.absent.set(!present);
        child.gone.set(!present || parent.gone.get());
        Rc::new(child)
    }

    pub(super) fn carrier(real: &Rc<Self>, transaction: Transaction) -> Rc<Self> {
        let carrier = Carrier {
            site: Site::beneath(At::whole(real), real.ty(), 0),
            real: Rc::clone(real),
            transaction,
        };
        Rc::new(Self::new(Link::Carrier(Box::new(carrier)), real.is_cached))
    }

    #[inline]
    fn new(link: Link, is_cached: bool) -> Self {
        Self {
            link,
            nodes: RefCell::default(),
            handles: Cell::new(0),
            is_cached,
            is_watched: Cell::new(false),
            absent: Cell::new(false),
            gone: Cell::new(false),
        }
    }

    /// The parts of a [`Site`], which a root has too.
    #[inline(always)]
    fn site(&self) -> (&Rc<StoreCore>, &'static Type, u32, u32) {
        let site = match &self.link {
            Link::Root { store, ty, depth } => return (store, ty, *depth, 0),
            Link::Row(row) => row.table.site(),
            Link::Inside(inside) => &inside.site,
            Link::Carrier(carrier) => &carrier.site,
        };
        (&site.store, site.ty, site.depth, site.level)
    }

    #[inline(always)]
    pub(crate) fn store(&self) -> &Rc<StoreCore> {
        self.site().0
    }

    #[inline(always)]
    pub(super) fn ty(&self) -> &'static Type {
        self.site().1
    }

    #[inline(always)]
    pub(super) fn depth(&self) -> u32 {
        // The order counts as the list's own place, and so comes before its rows.
        self.site().2 - u32::from(matches!(&self.link, Link::Row(row) if row.is_order()))
    }

    #[inline(always)]
    pub(crate) fn level(&self) -> u32 {
        self.site().3
    }

    #[inline(always)]
    pub(crate) fn is_cached(&self) -> bool {
        self.is_cached
    }

    #[inline]
    pub(crate) fn link(&self) -> &Link {
        &self.link
    }

    #[inline]
    pub(crate) fn memo(&self) -> Option<&Memo> {
        if self.is_cached {
            self.store().memo.get()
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
        matches!(self.link, Link::Root { .. })
    }

    /// The place in this store that the anchor hangs from.
    #[inline]
    pub(crate) fn parent(&self) -> Option<At<'_>> {
        match &self.link {
            Link::Row(row) => Some(row.table.branch().at()),
            Link::Inside(inside) => Some(inside.branch.at()),
            Link::Root { .. } | Link::Carrier(_) => None,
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

    /// Copies of what is held or observed here: the last values of a vanished target, or the
    /// values before an edit in place.
    pub(crate) fn kept(&self) -> Option<Rc<Kept>> {
        self.nodes.borrow().kept().cloned()
    }

    /// Replaces the copies. The old ones are dropped after the write, since they are user values.
    #[inline]
    pub(crate) fn keep(&self, kept: Option<Kept>) -> Option<Rc<Kept>> {
        if kept.is_none() {
            self.nodes.borrow().kept()?;
        }
        let old = self.nodes.borrow_mut().keep(kept.map(Rc::new))?;
        self.store()
            .memory
            .drop_later(Rc::clone(&old) as Rc<dyn Any>);
        Some(old)
    }
}

impl Drop for Anchor {
    #[inline]
    fn drop(&mut self) {
        match &self.link {
            Link::Row(row) => row.table.forget(row.slot.get()),
            Link::Inside(inside) => inside.branch.forget_inside(&*inside.step),
            Link::Root { .. } | Link::Carrier(_) => {}
        }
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
