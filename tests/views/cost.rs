//! Work is counted as calls of the filter, the order and the id's hash.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use keyway::prelude::*;

use crate::support::{by_nights, trip, trips};
use crate::trees::{Folder, folder};

thread_local!(static WORK: Cell<usize> = const { Cell::new(0) });

fn counted<T>(value: T) -> T {
    WORK.set(WORK.get() + 1);
    value
}

fn work(body: impl FnOnce()) -> usize {
    let before = WORK.get();
    body();
    WORK.get() - before
}

#[test]
fn one_write_among_a_hundred_thousand_rows_looks_at_a_few() {
    let rows = trips((0..100_000_u32).map(|n| n.wrapping_mul(2_654_435_761))).rows();
    let view = rows
        .filtered(|trip| counted(trip.nights % 2 == 0))
        .sorted_by(|a, b| counted(a.nights.cmp(&b.nights)));
    let _following = view.changes(|changes| assert!(changes.len() <= 2));
    assert!(work(|| rows.row(&501).unwrap().nights().set(2)) <= 20);
    assert!(work(|| rows.push(trip(0, 4))) <= 20);
    assert_eq!(work(|| drop(rows.remove(&1))), 0);
    assert_eq!([0, 1].map(|index| view.id_at(index)), [Some(501), Some(0)]);
}

#[test]
fn an_edit_that_leaves_a_row_in_place_compares_it_with_its_neighbours() {
    let view = trips(0..1000)
        .rows()
        .sorted_by(|a, b| counted(a.nights.cmp(&b.nights)));
    let city = view.row(&500).unwrap().city();
    assert_eq!(work(|| city.set("Oslo".into())), 2);
}

#[test]
fn a_new_order_calls_no_filter() {
    let order = Store::new(None).binding();
    let view = trips([2, 0, 1])
        .rows()
        .filtered(|trip| counted(trip.nights > 0))
        .sorted(order.clone());
    assert_eq!(view.ids(), [1, 3]);
    assert_eq!(work(|| order.set(Some(by_nights()))), 0);
    assert_eq!(view.ids(), [3, 1]);
}

#[derive(Clone, PartialEq, KeyPaths)]
struct Fare(u32);

#[members]
impl Fare {
    fn label(&self) -> String {
        counted(self.0.to_string())
    }
}

#[test]
fn a_sort_reads_a_computed_key_once_a_row() {
    let fares = Vec::from_iter((0..1000).map(|n| Fare(n * 7919 % 1000)));
    let view = ForEach::by_slot(&Store::new(fares).binding())
        .sorted(KeyPathComparator::descending(keypath!(Fare.label)));
    assert_eq!(
        work(|| assert_eq!(view.row_at(0).unwrap().get().0, 999)),
        1000
    );
}

#[test]
fn a_new_filter_sorts_only_the_rows_that_it_lets_in() {
    let least = Store::new(0).binding();
    let own = least.clone();
    let view = trips((0..10_000).map(|n| n * 7919 % 10_000))
        .rows()
        .filtered(move |trip| trip.nights >= own.get())
        .sorted_by(|a, b| counted(a.nights.cmp(&b.nights)));
    assert_eq!(view.len(), 10_000);
    assert_eq!(work(|| least.set(10)), 0);
    assert!(work(|| least.set(0)) < 25_000);
}

#[test]
fn a_search_reads_each_row_once_and_narrows_among_those_shown() {
    let (rows, query) = (trips(0..1000).rows(), Store::new(String::new()).binding());
    let found = rows.searched(&query, |trip| counted(trip.nights.to_string()));
    assert_eq!(work(|| assert_eq!(found.len(), 1000)), 0);
    assert_eq!(work(|| query.set("9".into())), 1000);
    assert_eq!(work(|| query.set("99".into())), 0);
    assert_eq!(work(|| rows.row(&1).unwrap().nights().set(99)), 1);

    let tested = rows
        .filtered(|_| counted(true))
        .searched(&query, |trip| trip.nights.to_string());
    assert_eq!(tested.len(), 20);
    assert_eq!(work(|| query.set("998".into())), 20);
}

#[test]
fn a_sum_among_a_hundred_thousand_rows_reads_only_the_one_that_changed() {
    let rows = trips(std::iter::repeat_n(1, 100_000)).rows();
    let sum = rows.sum_by(|trip| counted(trip.nights));
    assert_eq!(work(|| rows.row(&501).unwrap().nights().set(3)), 1);
    assert_eq!(work(|| rows.insert(0, trip(0, 4))), 1);
    assert_eq!(work(|| drop(rows.remove(&1))), 0);
    assert_eq!(sum.get(), 100_005);
}

#[derive(Clone, PartialEq, Eq)]
struct Key(u32);

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        counted(self.0).hash(state);
    }
}

#[derive(Clone, PartialEq, KeyPaths)]
struct Node {
    #[keyway(id)]
    key: Key,
    nodes: Vec<Node>,
}

#[test]
fn expanding_node_after_node_is_linear() {
    let cost_of = |count: u32| {
        let node = |key, nodes| Node {
            key: Key(key),
            nodes,
        };
        let roots = (0..count).map(|key| node(key, vec![node(count + key, Vec::new())]));
        let tree = Tree::new(
            &Store::new(Vec::from_iter(roots)).binding(),
            keypath!(Node.nodes),
        );
        let cost = work(|| (0..count).for_each(|key| tree.is_expanded(&Key(key)).set(true)));
        assert_eq!(tree.len(), 2 * count as usize);
        cost
    };
    assert!(cost_of(4000) < 5 * cost_of(1000));
}

#[test]
fn a_deep_tree_opens_and_closes() {
    const DEPTH: u32 = 1000;
    let root = (1..DEPTH).fold(folder(0, []), |inner, id| folder(id, [inner]));
    let tree = Tree::new(&Store::new(vec![root]).binding(), keypath!(Folder.folders));
    tree.expanded().set((0..DEPTH).collect());
    assert_eq!(tree.outline_at(999).unwrap().depth, 999);
    tree.is_expanded(&(DEPTH - 1)).set(false);
    assert_eq!(tree.len(), 1);
}
