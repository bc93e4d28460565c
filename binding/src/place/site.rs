use std::cell::OnceCell;
use std::rc::Rc;

use keyway_lens::Key;
use keyway_lens::shape::Type;
use keyway_lens::step::AnyInside;

use super::{Anchor, At, Branch, StoreCore};
use crate::Transaction;
use crate::list::Table;

/// Where an anchor lies, and what it holds. The rows of a table share one.
pub(crate) struct Site {
    pub(super) store: Rc<StoreCore>,
    pub(super) link: Link,
    pub(super) ty: &'static Type,
    pub(super) depth: u32,
    /// Counts anchors from the root. It paces the checks for stack space.
    pub(super) level: u32,
}

/// How an anchor is reached.
pub(crate) enum Link {
    Root,
    Row(Rc<Table>),
    Inside(InsideLink),
    /// Stands in for another anchor in bindings whose writes carry a transaction.
    Carrier(Rc<Anchor>, Transaction),
}

pub(crate) struct InsideLink {
    pub(crate) branch: Rc<Branch>,
    pub(crate) step: Rc<dyn AnyInside>,
    /// The id that the payload must have to be this anchor's. That of a generic type may be found late.
    pub(crate) id: OnceCell<Box<dyn Key>>,
}

impl InsideLink {
    pub(crate) fn id(&self) -> Option<&dyn Key> {
        self.id.get().map(Box::as_ref)
    }
}

impl Site {
    /// The root of a new store. A computed member's has an `owner`.
    pub(super) fn root(ty: &'static Type, owner: Option<At<'_>>) -> Rc<Self> {
        let mut store = StoreCore::default();
        store.origin = owner.map(|owner| Rc::clone(owner.anchor.store().origin()));
        Rc::new(Self {
            store: Rc::new(store),
            link: Link::Root,
            ty: within_limit(ty),
            depth: owner.map_or(0, |owner| owner.depth() + 1),
            level: 0,
        })
    }

    /// For a value of type `ty` that lies `nesting` levels beneath `parent`.
    pub(crate) fn beneath(parent: At<'_>, nesting: u32, ty: &'static Type, link: Link) -> Rc<Self> {
        Rc::new(Self {
            store: Rc::clone(parent.anchor.store()),
            link,
            ty: within_limit(ty),
            depth: parent.depth() + nesting,
            level: parent.anchor.level() + 1,
        })
    }
}

fn within_limit(ty: &'static Type) -> &'static Type {
    assert!(
        u32::try_from(ty.size()).is_ok(),
        "`{ty}` is larger than the limit of 4 GiB"
    );
    ty
}
