//! What a store knows about a keyed list, whatever the types of its rows and ids.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::{Rc, Weak};

use keyway_lens::Key;
use keyway_lens::collections::{AnyList, List};
use keyway_lens::shape::{Type, ValueOps};

use super::reading::Progress;
use super::{ListEdit, Seat};
use crate::graph::Panic;
use crate::place::{
    Anchor, At, Branch, CloneFn, Columns, Link, Locked, RowAccess, Site, Span, Watch,
};
use crate::state::{State, clone_any};
use crate::write::wake_kind;

/// The rows of one list under one kind of id. Every `ForEach` with that id shares it.
pub(crate) struct Table {
    /// What the anchors of the rows share.
    site: RefCell<Weak<Site>>,
    branch: Rc<Branch>,
    access: RowAccess,
    /// Changes whenever a row that was in the list is no longer where it was.
    version: Cell<u32>,
    /// The bytes of a row that its id is read from.
    id_bytes: Range<usize>,
    /// How many streams of changes want to hear of every edit to a row.
    pub(super) update_feeds: Cell<usize>,
    /// The row that a write came through, while that write comes back from a getter.
    pub(crate) written_row: Cell<Option<usize>>,
    pub(super) progress: Cell<Progress>,
    columns: Columns,
    order: RefCell<Weak<Anchor>>,
    list: &'static dyn AnyList,
    list_ops: ValueOps,
    clone_row: CloneFn,
    keying: Rc<dyn Keying>,
}

pub(crate) type IdReader = Box<dyn Fn(&dyn Any) -> Box<dyn Key>>;

/// The part of a [`Table`] that knows the types.
pub(crate) trait Keying: Any {
    fn index_of(&self, slot: u32) -> Option<usize>;
    fn id(&self, slot: u32) -> Option<Box<dyn Key>>;
    /// How to copy and compare a row, and how to read its id unless rows are known by slot.
    fn describe_rows(&self) -> (ValueOps, Option<IdReader>);
    fn row_at(&self, table: &Rc<Table>, index: usize) -> Option<Rc<Anchor>>;
    fn anchors(&self) -> Vec<Rc<Anchor>>;
    /// The anchor of `slot` is gone.
    fn forget(&self, slot: u32);
    /// Gives every row a slot.
    fn read_rest(&self, table: &Rc<Table>);
    /// Brings a stale table in step with its list.
    fn try_again(&self, table: &Rc<Table>) -> Result<(), Panic>;
    /// Whether an edit in place must first copy the whole list.
    fn needs_old_list(&self, table: &Table) -> bool;
    /// The list was replaced, or edited in place.
    fn follow_list(&self, table: &Rc<Table>, old: Option<&dyn Any>, new: &dyn Any);
    /// A verb changed the list.
    fn follow_edit(
        &self,
        table: &Rc<Table>,
        edit: ListEdit<'_>,
        removed: &[&dyn Any],
        list: &dyn Any,
    );
    /// The whole list vanished, or came back.
    fn list_came_or_went(&self, table: &Rc<Table>);
    /// There was a write in `row`, through that anchor itself if it `is_own`.
    fn row_written(
        &self,
        row: &Rc<Anchor>,
        is_own: bool,
        changed: bool,
        old: Option<&dyn Any>,
        locked: &Locked<'_>,
    );
    /// The value of `row` changed, and its id did not.
    fn row_updated(&self, row: &Rc<Anchor>);
}

impl Table {
    pub(super) fn new<Items>(
        list: At<'_>,
        id_bytes: Range<usize>,
        keying: Rc<dyn Keying>,
    ) -> Rc<Self>
    where
        Items: List<Item: State> + State,
    {
        let table = Rc::new(Self {
            site: RefCell::default(),
            branch: list.branch(),
            access: RowAccess::of::<Items>(list),
            version: Cell::new(0),
            id_bytes,
            update_feeds: Cell::new(0),
            written_row: Cell::new(None),
            progress: Cell::new(Progress::Unread),
            columns: Columns::new(Type::of::<Items::Item>()),
            order: RefCell::default(),
            list: <dyn AnyList>::of::<Items>(),
            list_ops: ValueOps::of::<Items>(),
            clone_row: clone_any::<Items::Item>,
            keying,
        });
        table.branch.add_table(&table);
        table
    }

    #[inline]
    pub(crate) fn branch(&self) -> &Branch {
        &self.branch
    }

    #[inline]
    pub(crate) fn access(&self) -> &RowAccess {
        &self.access
    }

    #[inline]
    pub(crate) fn keying(&self) -> &Rc<dyn Keying> {
        &self.keying
    }

    #[inline]
    pub(crate) fn version(&self) -> u32 {
        self.version.get()
    }

    #[inline]
    pub(crate) fn columns(&self) -> &Columns {
        &self.columns
    }

    pub(crate) fn list(&self) -> &'static dyn AnyList {
        self.list
    }

    pub(crate) fn list_ops(&self) -> ValueOps {
        self.list_ops
    }

    pub(crate) fn clone_row(&self) -> CloneFn {
        self.clone_row
    }

    /// Whether the table must hear of a write to `span` in one of its rows.
    #[inline]
    pub(crate) fn minds(&self, span: Span) -> bool {
        span.touches(&self.id_bytes) || self.update_feeds.get() > 0
    }

    /// Tells this table from others of its list, and is the same if it is made anew.
    pub(crate) fn id_mark(&self) -> u16 {
        self.id_bytes.end as u16
    }

    /// How many rows the list has, by its own count.
    pub(super) fn count(&self) -> usize {
        self.branch
            .at()
            .lend(|list| self.list.count(list))
            .unwrap_or(0)
    }

    /// Whether the list has vanished, and so shows no rows.
    #[inline]
    pub(super) fn is_gone(&self) -> bool {
        !self.branch.at().anchor().is_present()
    }

    /// A new anchor for `slot`, whose row is at `index` or else not in the list.
    #[inline]
    pub(super) fn new_row(self: &Rc<Self>, slot: u32, index: Option<usize>) -> Rc<Anchor> {
        let known = self.site.borrow().upgrade();
        let site = known.unwrap_or_else(|| {
            let site = self.new_site(1);
            self.site.replace(Rc::downgrade(&site));
            site
        });
        let seat = Seat::new(slot, index.map(|index| (index, self.version())));
        Anchor::child(self.branch.at().anchor(), site, Some(seat), index.is_some())
    }

    #[cold]
    fn new_site(self: &Rc<Self>, nesting: u32) -> Rc<Site> {
        let link = Link::Row(Rc::clone(self));
        Site::beneath(self.branch.at(), nesting, self.columns.row_type(), link)
    }

    /// The anchor that observers of the whole table watch: [`Watch::Presence`] for its order and
    /// membership, and [`Watch::Write`] for edits to its rows. It has no value.
    pub(super) fn order(self: &Rc<Self>) -> Rc<Anchor> {
        let known = self.order.borrow().upgrade();
        known.unwrap_or_else(|| {
            // It counts as the list's own place, and so comes before the rows.
            let order = Anchor::child(self.branch.at().anchor(), self.new_site(0), None, false);
            self.order.replace(Rc::downgrade(&order));
            order
        })
    }

    pub(super) fn is_order_watched(&self) -> bool {
        self.order.borrow().strong_count() > 0
    }

    #[inline]
    pub(super) fn wake(&self, watch: Watch) {
        let order = self.order.borrow().upgrade();
        if let Some(order) = order {
            wake_kind(&order, watch);
        }
    }

    /// Makes every anchor look up its position again.
    #[inline]
    pub(super) fn rows_moved(&self) {
        self.version.set((self.version() + 1) % Seat::VERSIONS);
        if self.version() == 0 {
            self.each_anchor(&mut |anchor| anchor.seat().into_iter().for_each(Seat::forget_index));
        }
    }

    pub(crate) fn each_anchor(&self, visit: &mut dyn FnMut(&Rc<Anchor>)) {
        let order = self.order.borrow().upgrade();
        order.iter().chain(&self.keying.anchors()).for_each(visit);
    }

    #[inline]
    pub(crate) fn forget(&self, seat: Option<&Seat>) {
        match seat {
            Some(seat) => self.keying.forget(seat.slot()),
            None => drop(self.order.take()),
        }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.branch.forget_table();
    }
}
