//! A recursive state with every kind of place, and random changes to it.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use fastrand::Rng;
use keyway::prelude::*;

#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub(crate) struct World {
    pub(crate) node: Node,
    pub(crate) cell: Rc<RefCell<u8>>,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Node {
    #[keyway(id)]
    pub(crate) id: u8,
    /// A second id.
    pub(crate) code: u8,
    pub(crate) point: (u8, u8),
    pub(crate) note: Option<u8>,
    pub(crate) unit: (),
    pub(crate) vec: Vec<Node>,
    pub(crate) deque: VecDeque<Node>,
    pub(crate) shared: imbl::Vector<Node>,
    pub(crate) boxed: Option<Box<Node>>,
    pub(crate) route: Route,
    pub(crate) table: BTreeMap<u8, Node>,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) enum Route {
    #[default]
    Home,
    Editor(Box<Node>),
}

#[keyway::members]
impl Node {
    pub(crate) fn twice(&self) -> u8 {
        self.point.0 * 2
    }

    pub(crate) fn set_twice(&mut self, twice: u8) {
        self.point.0 = twice / 2;
    }

    pub(crate) fn whole(&self) -> Node {
        self.clone()
    }

    pub(crate) fn set_whole(&mut self, whole: Node) {
        *self = whole;
    }
}

// A place is known by a run of these numbers. A position or a key follows each that holds nodes.
pub(crate) const VEC: u8 = 0;
pub(crate) const DEQUE: u8 = 1;
pub(crate) const SHARED: u8 = 2;
pub(crate) const BOXED: u8 = 3;
pub(crate) const ROUTE: u8 = 4;
pub(crate) const MAP: u8 = 5;
pub(crate) const CODE: u8 = 6;
pub(crate) const POINT: u8 = 7;
pub(crate) const NOTE: u8 = 8;
pub(crate) const UNIT: u8 = 9;

pub(crate) fn rows(node: &Node, list: u8) -> Vec<&Node> {
    match list {
        VEC => node.vec.iter().collect(),
        DEQUE => node.deque.iter().collect(),
        _ => node.shared.iter().collect(),
    }
}

pub(crate) fn edit_rows(node: &mut Node, list: u8, edit: impl FnOnce(&mut Vec<Node>)) {
    let mut rows: Vec<_> = rows(node, list).into_iter().cloned().collect();
    edit(&mut rows);
    match list {
        VEC => node.vec = rows,
        DEQUE => node.deque = rows.into(),
        _ => node.shared = rows.into(),
    }
}

pub(crate) fn child(node: &Node, field: u8, key: u8) -> Option<&Node> {
    match (field, &node.route) {
        (VEC, _) => node.vec.get(usize::from(key)),
        (DEQUE, _) => node.deque.get(usize::from(key)),
        (SHARED, _) => node.shared.get(usize::from(key)),
        (BOXED, _) => node.boxed.as_deref(),
        (ROUTE, Route::Editor(node)) => Some(node),
        (ROUTE, Route::Home) => None,
        _ => node.table.get(&key),
    }
}

pub(crate) fn child_mut(node: &mut Node, field: u8, key: u8) -> Option<&mut Node> {
    match (field, &mut node.route) {
        (VEC, _) => node.vec.get_mut(usize::from(key)),
        (DEQUE, _) => node.deque.get_mut(usize::from(key)),
        (SHARED, _) => node.shared.get_mut(usize::from(key)),
        (BOXED, _) => node.boxed.as_deref_mut(),
        (ROUTE, Route::Editor(node)) => Some(node),
        (ROUTE, Route::Home) => None,
        _ => node.table.get_mut(&key),
    }
}

/// The fields and keys that lead to the children of `node`.
pub(crate) fn children(node: &Node) -> Vec<(u8, u8)> {
    let keys = |field| 0..if matches!(field, BOXED | ROUTE) { 1 } else { 4 };
    (VEC..=MAP)
        .flat_map(|field| keys(field).map(move |key| (field, key)))
        .filter(|&(field, key)| child(node, field, key).is_some())
        .collect()
}

pub(crate) struct Chance {
    pub(crate) rng: Rng,
    /// Few ids make rows share them and come back.
    pub(crate) ids: u8,
    /// Most nodes of one sequence hang from this field, so that writes meet.
    pub(crate) favorite: u8,
}

impl Chance {
    pub(crate) fn field(&mut self) -> u8 {
        match self.rng.bool() {
            true => self.favorite,
            false => self.rng.u8(VEC..=MAP),
        }
    }

    pub(crate) fn node(&mut self, depth: u8) -> Node {
        let mut node = Node {
            id: self.rng.u8(..self.ids),
            code: self.rng.u8(..self.ids),
            point: (self.rng.u8(..2), 0),
            ..Node::default()
        };
        for _ in 0..self.rng.u8(..=depth * 3) {
            let field = self.field();
            self.add(&mut node, field, depth - 1);
        }
        node
    }

    fn add(&mut self, node: &mut Node, field: u8, depth: u8) {
        let new = self.node(depth);
        match field {
            BOXED => node.boxed = Some(Box::new(new)),
            ROUTE => node.route = Route::Editor(Box::new(new)),
            MAP => drop(node.table.insert(self.rng.u8(..2), new)),
            list => edit_rows(node, list, |rows| {
                rows.truncate(3);
                rows.insert(self.rng.usize(..=rows.len()), new);
            }),
        }
    }

    /// Makes one small change in `field`.
    pub(crate) fn change(&mut self, node: &mut Node, field: u8) {
        let key = self.rng.u8(..2);
        match (field, self.rng.u8(..6)) {
            (CODE, _) => node.code = self.rng.u8(..self.ids),
            (POINT, 0..4) => node.point.0 = self.rng.u8(..3),
            (POINT, _) => node.point.1 = self.rng.u8(..3),
            (NOTE | UNIT, value) => node.note = (value < 3).then_some(value),
            (_, 0..3) => match child_mut(node, field, key) {
                Some(child) => self.change_any(child),
                None => self.add(node, field, 0),
            },
            (_, 3) => self.add(node, field, key),
            (BOXED, _) => node.boxed = None,
            (ROUTE, _) => node.route = Route::Home,
            (MAP, _) => drop(node.table.remove(&key)),
            (list, 4) => edit_rows(node, list, |rows| self.rng.shuffle(rows)),
            (list, _) => edit_rows(node, list, |rows| rows.retain(|_| self.rng.bool())),
        }
    }

    pub(crate) fn change_any(&mut self, node: &mut Node) {
        let field = match self.rng.u8(..8) {
            0 => return node.id = self.rng.u8(..self.ids),
            1..4 => self.rng.u8(CODE..=NOTE),
            _ => self.field(),
        };
        self.change(node, field);
    }
}
