//! The parts of a node, behind one interface. A part's value travels as a node that has only it.

use std::panic::resume_unwind;
use std::rc::Rc;

use keyway::prelude::*;

use crate::model::Planned;
use crate::state::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verb {
    Set,
    Update,
    InPlace,
    UpdateThatPanics,
    InPlaceThatPanics,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Nature {
    Stored,
    Entry,
    Computed,
    /// Made by `Binding::new`, so it never vanishes.
    Custom,
}

pub(crate) struct Part {
    pub(crate) name: &'static str,
    /// Where the value is in its node.
    pub(crate) place: &'static [u8],
    pub(crate) nature: Nature,
    pub(crate) copy: fn(&Node, &mut Node),
    pub(crate) bind: fn(&Binding<Node>) -> Rc<dyn Bound>,
}

impl Part {
    pub(crate) fn of(&self, node: &Node) -> Node {
        let mut only = Node::default();
        (self.copy)(node, &mut only);
        only
    }
}

pub(crate) trait Bound {
    fn get(&self) -> Node;
    fn try_get(&self) -> Option<Node>;
    fn write(&self, verb: Verb, from: &Node);
    /// Gives the lent value as it is after `meanwhile`.
    fn with(&self, meanwhile: &dyn Fn()) -> Node;
    fn observe(&self, react: Box<dyn Fn(Node)>) -> Subscription;
}

struct Typed<T> {
    binding: Binding<T>,
    read: fn(&Node) -> T,
    put: fn(&mut Node, T),
}

fn wrap<T: State>(put: fn(&mut Node, T), value: &T) -> Node {
    let mut only = Node::default();
    put(&mut only, value.clone());
    only
}

impl<T: State> Bound for Typed<T> {
    fn get(&self) -> Node {
        wrap(self.put, &self.binding.get())
    }

    fn try_get(&self) -> Option<Node> {
        self.binding.try_with(|value| wrap(self.put, value))
    }

    fn write(&self, verb: Verb, from: &Node) {
        let edit = |place: &mut T| {
            *place = (self.read)(from);
            if matches!(verb, Verb::UpdateThatPanics | Verb::InPlaceThatPanics) {
                resume_unwind(Box::new(Planned));
            }
        };
        match verb {
            Verb::Set => self.binding.set((self.read)(from)),
            Verb::Update | Verb::UpdateThatPanics => self.binding.update(edit),
            Verb::InPlace | Verb::InPlaceThatPanics => self.binding.update_in_place(edit),
        }
    }

    fn with(&self, meanwhile: &dyn Fn()) -> Node {
        self.binding.with(|value| {
            meanwhile();
            wrap(self.put, value)
        })
    }

    fn observe(&self, react: Box<dyn Fn(Node)>) -> Subscription {
        let put = self.put;
        self.binding.observe(move |value| react(wrap(put, value)))
    }
}

macro_rules! part {
    ($nature:ident $place:tt $($field:tt).*, $bind:expr) => {
        part!($nature $place |node| (*node)$(.$field)*.clone(), |node, value| (*node)$(.$field)* = value, $bind)
    };
    ($nature:ident $place:tt $read:expr, $put:expr, $bind:expr) => {
        Part {
            name: stringify!($bind),
            place: &$place,
            nature: Nature::$nature,
            copy: |from, to| copy($read, $put, from, to),
            bind: |node| bind($read, $put, $bind, node),
        }
    };
}

fn copy<T>(read: fn(&Node) -> T, put: fn(&mut Node, T), from: &Node, to: &mut Node) {
    put(to, read(from));
}

fn bind<T: State>(
    read: fn(&Node) -> T,
    put: fn(&mut Node, T),
    project: fn(&Binding<Node>) -> Binding<T>,
    node: &Binding<Node>,
) -> Rc<dyn Bound> {
    let binding = project(node);
    Rc::new(Typed { binding, read, put })
}

fn put_entry(node: &mut Node, value: Option<Node>) {
    node.table.remove(&0);
    node.table.extend(value.map(|value| (0, value)));
}

fn custom(node: &Binding<Node>) -> Binding<(u8, u8)> {
    let (read, write) = (node.point(), node.point());
    Binding::new(move || read.get(), move |point| write.set(point))
}

fn erased(node: &Binding<Node>) -> Binding<u8> {
    node.at(WritableKeyPath::from(keypath!(Node.point.0)))
}

pub(crate) static PARTS: &[Part] = &[
    part!(Stored [] Node::clone, |node, value| *node = value, Binding::clone),
    part!(Stored [] Node::clone, |node, value| *node = value, |node| node.at(keypath!(Node))),
    part!(Stored [CODE] code, |node| node.code()),
    part!(Stored [POINT] point, |node| node.point()),
    part!(Stored [POINT, 0] |node| node.point.0, |node, x| node.point.0 = x, erased),
    part!(Stored [POINT, 1] |node| node.point.1, |node, y| node.point.1 = y, |node| node.point()._1()),
    part!(Stored [NOTE] note, |node| node.at(keypath!(Node.note))),
    part!(Stored[UNIT] | _ | (), |_, ()| (), |node| node.unit()),
    part!(Stored [VEC] vec, |node| node.vec()),
    part!(Stored [DEQUE] deque, |node| node.deque()),
    part!(Stored [SHARED] shared, |node| node.shared()),
    part!(Stored [BOXED] boxed, |node| node.boxed()),
    part!(Stored [ROUTE] route, |node| node.route()),
    part!(Stored [MAP] table, |node| node.table()),
    part!(Entry [MAP, 0] |node| node.table.get(&0).cloned(), put_entry, |node| node.table().entry(0)),
    part!(Computed [POINT, 0] Node::twice, Node::set_twice, |node| node.twice()),
    part!(Computed [NOTE] note, |node| node.note().accept_if(|_| true)),
    part!(Custom [POINT] point, custom),
    part!(Custom [POINT, 1] |node| node.point.1, |node, y| node.point.1 = y, |node| custom(node)._1()),
];
