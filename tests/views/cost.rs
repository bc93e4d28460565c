//! Work is counted as calls of the filter, the order and the id's hash.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use keyway::prelude::*;

use crate::support::{trip, trips};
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
