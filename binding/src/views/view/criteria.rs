//! Which rows a view shows, and in what order.

use std::cmp::Ordering;
use std::rc::Rc;

use keyway_lens::KeyPathComparator;

use crate::{Binding, ReadBinding, State};

/// An order for a [`RowView`](crate::RowView): a [`KeyPathComparator`], an `Option` of one, or a
/// binding to either.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an order for rows of `{Item}`",
    note = "use `KeyPathComparator::ascending(keypath!(..))`, a binding to one, or `sorted_by` with a closure"
)]
pub trait SortBy<Item>: 'static {
    /// The comparator now, or `None` to leave the order as it is.
    fn comparator(&self) -> Option<KeyPathComparator<Item>>;
}

impl<Item: 'static> SortBy<Item> for KeyPathComparator<Item> {
    fn comparator(&self) -> Option<Self> {
        Some(self.clone())
    }
}

impl<Item, Order: SortBy<Item>> SortBy<Item> for Option<Order> {
    fn comparator(&self) -> Option<KeyPathComparator<Item>> {
        self.as_ref()?.comparator()
    }
}

impl<Item, Order: SortBy<Item> + State> SortBy<Item> for Binding<Order> {
    fn comparator(&self) -> Option<KeyPathComparator<Item>> {
        self.with(Order::comparator)
    }
}

impl<Item, Order: SortBy<Item> + State> SortBy<Item> for ReadBinding<Order> {
    fn comparator(&self) -> Option<KeyPathComparator<Item>> {
        self.with(Order::comparator)
    }
}

type Keep<Item> = Rc<dyn Fn(&Item) -> bool>;
type Compare<Item> = Rc<dyn Fn(&Item, &Item) -> Ordering>;
/// Reads an order's binding, so that this is done once a sort and not once a comparison.
type Prepare<Item> = Rc<dyn Fn() -> Option<Compare<Item>>>;

#[derive(Clone)]
pub(super) struct Criteria<Item> {
    filters: Vec<Keep<Item>>,
    /// The deciding one first.
    orders: Vec<Prepare<Item>>,
}

impl<Item> Default for Criteria<Item> {
    fn default() -> Self {
        Self {
            filters: Vec::new(),
            orders: Vec::new(),
        }
    }
}

impl<Item: State> Criteria<Item> {
    pub(super) fn filtered(&self, keep: impl Fn(&Item) -> bool + 'static) -> Self {
        let mut criteria = self.clone();
        criteria.filters.push(Rc::new(keep));
        criteria
    }

    pub(super) fn sorted(&self, order: impl SortBy<Item>) -> Self {
        self.ordered(move || {
            let comparator = order.comparator()?;
            Some(Rc::new(move |a, b| comparator.compare(a, b)))
        })
    }

    pub(super) fn sorted_by(&self, compare: impl Fn(&Item, &Item) -> Ordering + 'static) -> Self {
        let compare: Compare<Item> = Rc::new(compare);
        self.ordered(move || Some(Rc::clone(&compare)))
    }

    fn ordered(&self, prepare: impl Fn() -> Option<Compare<Item>> + 'static) -> Self {
        let mut criteria = self.clone();
        criteria.orders.insert(0, Rc::new(prepare));
        criteria
    }

    pub(super) fn keeps(&self, item: &Item) -> bool {
        self.filters.iter().all(|keep| keep(item))
    }

    /// The order as it is now.
    pub(super) fn order(&self) -> impl Fn(&Item, &Item) -> Ordering {
        let orders: Vec<_> = self.orders.iter().filter_map(|prepare| prepare()).collect();
        move |a, b| {
            let mut orderings = orders.iter().map(|compare| compare(a, b));
            orderings.find(|one| one.is_ne()).unwrap_or(Ordering::Equal)
        }
    }
}
