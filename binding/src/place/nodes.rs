//! What is watched, held or branched from inside one anchor.

use std::any::Any;
use std::cell::Ref;
use std::rc::{Rc, Weak};

use keyway_lens::shape::Type;
use smallvec::SmallVec;

use super::observers::Observers;
use super::{Anchor, At, Branch, Ops, Position, Span};
use crate::graph::Observer;

pub(crate) type CloneFn = fn(&dyn Any) -> Box<dyn Any>;

/// What a node is for. The order matters: of the nodes at one place, only a branch is beneath it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Watch {
    /// A binding reads here, so the value is copied if its anchor vanishes.
    Held,
    /// Wakes when the value differs.
    Value,
    /// Wakes on every write, even an equal one: a getter may read what `PartialEq` ignores.
    Write,
    /// Wakes when the anchor vanishes or comes back.
    Presence,
    /// Wakes when the id that found this anchor would now find another.
    Found,
    Branch,
}

/// A position and a [`Watch`], which sort in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeKey(u64);

impl NodeKey {
    #[inline]
    pub(crate) fn new(position: Position, watch: Watch) -> Self {
        Self(position.0 | watch as u64)
    }

    #[inline]
    pub(crate) fn position(self) -> Position {
        Position(self.0 & !0xff)
    }

    #[inline]
    pub(crate) fn is(self, watch: Watch) -> bool {
        self.0 as u8 == watch as u8
    }
}

pub(crate) struct Node {
    key: NodeKey,
    end: u32,
    /// The nearest earlier node whose place contains this one's, or `NONE`.
    outer: u32,
    /// How to compare and copy the value of a [`Watch::Value`].
    ops: Option<&'static Ops>,
    content: Content,
}

pub(crate) enum Content {
    Held(&'static Type, CloneFn),
    One(Rc<Observer>),
    Many(Box<Observers>),
    Branch(Weak<Branch>),
}

pub(super) type Nodes = SmallVec<[Node; 1]>;

const NONE: u32 = u32::MAX;

impl Node {
    #[inline]
    pub(crate) fn is(&self, watch: Watch) -> bool {
        self.key.is(watch)
    }

    /// Whether the node compares the whole value of its anchor.
    #[inline(always)]
    pub(crate) fn is_whole_value(&self) -> bool {
        self.key == NodeKey::new(Position::WHOLE, Watch::Value)
    }

    #[inline]
    pub(crate) fn span(&self) -> Span {
        Span {
            position: self.key.position(),
            end: self.end as usize,
        }
    }

    #[inline]
    pub(crate) fn ops(&self) -> Option<&'static Ops> {
        self.ops
    }

    #[inline]
    pub(crate) fn content(&self) -> &Content {
        &self.content
    }

    #[inline(always)]
    pub(crate) fn observers(&self) -> &[Rc<Observer>] {
        match &self.content {
            Content::One(observer) => std::slice::from_ref(observer),
            Content::Many(observers) => observers.as_slice(),
            Content::Held(..) | Content::Branch(_) => &[],
        }
    }
}

impl<'a> At<'a> {
    /// Visits the nodes at this place and above it in its anchor, with their depths. Says whether
    /// there are any beneath it.
    #[inline(always)]
    pub(crate) fn each_above(self, mut visit: impl FnMut(&Node, u32)) -> bool {
        let nodes = self.anchor.nodes.borrow();
        let (nodes, offset) = (nodes.as_slice(), self.position.offset());
        let beneath = count_before(nodes, NodeKey::new(self.position, Watch::Branch));
        let mut next = beneath.wrapping_sub(1);
        while let Some(node) = nodes.get(next) {
            if offset < node.end as usize {
                visit(node, self.anchor.depth + node.key.position().depth());
            }
            next = node.outer as usize;
        }
        nodes
            .get(beneath)
            .is_some_and(|node| node.key.position().offset() < self.span().end)
    }

    /// Whether anything in this place's anchor is watched, held or branched from.
    #[inline(always)]
    pub(crate) fn anchor_has_nodes(self) -> bool {
        !self.anchor.nodes.borrow().is_empty()
    }

    #[inline]
    pub(crate) fn has_nodes_beneath(self) -> bool {
        let nodes = self.anchor.nodes.borrow();
        nodes
            .get(count_before(
                &nodes,
                NodeKey::new(self.position, Watch::Branch),
            ))
            .is_some_and(|node| node.key.position().offset() < self.span().end)
    }

    /// Visits the nodes beneath this place in its anchor, and its own from `first` on. Each comes
    /// with its place, if it knows the type there.
    #[inline(always)]
    pub(crate) fn each_beneath(self, first: Watch, mut visit: impl FnMut(&Node, Option<At<'a>>)) {
        let nodes = self.anchor.nodes.borrow();
        let (start, end) = (
            count_before(&nodes, NodeKey::new(self.position, first)),
            self.span().end,
        );
        for node in nodes[start..]
            .iter()
            .take_while(|node| node.key.position().offset() < end)
        {
            let ty = match (&node.content, node.ops) {
                (_, Some(ops)) => Some(ops.ty()),
                (Content::Held(ty, _), _) => Some(*ty),
                (Content::Branch(branch), _) => branch.upgrade().map(|branch| branch.at().ty),
                _ => None,
            };
            visit(
                node,
                ty.map(|ty| At {
                    anchor: self.anchor,
                    position: node.key.position(),
                    ty,
                }),
            );
        }
    }

    /// Adds `observer` to a node here. `ops` is for [`Watch::Value`].
    pub(crate) fn subscribe(
        self,
        watch: Watch,
        ops: Option<&'static Ops>,
        observer: &Rc<Observer>,
    ) {
        assert!(
            ops.is_none_or(|ops| ops.ty() == self.ty),
            "a node compares its own type"
        );
        self.anchor.is_watched.set(true);
        self.tell_table(watch, ops);
        let mut nodes = self.anchor.nodes.borrow_mut();
        let observer = Rc::clone(observer);
        match self.search(&nodes, watch) {
            Err(index) => self.insert(&mut nodes, index, watch, ops, Content::One(observer)),
            Ok(index) => match &mut nodes[index].content {
                Content::Many(all) => all.insert(observer),
                Content::One(first) => {
                    let both = Observers::of(Rc::clone(first), observer);
                    nodes[index].content = Content::Many(Box::new(both));
                }
                Content::Held(..) | Content::Branch(_) => unreachable!("this node has observers"),
            },
        }
    }

    /// Has the value here copied when its anchor vanishes. A row is copied whole anyway.
    pub(crate) fn hold(self, clone: CloneFn) {
        if matches!(self.anchor.link, super::Link::Inside(_)) {
            let mut nodes = self.anchor.nodes.borrow_mut();
            if let Err(index) = self.search(&nodes, Watch::Held) {
                self.insert(
                    &mut nodes,
                    index,
                    Watch::Held,
                    None,
                    Content::Held(self.ty, clone),
                );
            }
        }
    }

    /// The branch here, if anything hangs from this place.
    pub(crate) fn existing_branch(self) -> Option<Rc<Branch>> {
        let nodes = self.anchor.nodes.borrow();
        match &nodes[self.search(&nodes, Watch::Branch).ok()?].content {
            Content::Branch(branch) => branch.upgrade(),
            _ => None,
        }
    }

    pub(crate) fn branch(self) -> Rc<Branch> {
        self.existing_branch().unwrap_or_else(|| {
            self.tell_table(Watch::Branch, None);
            let branch = Rc::new(Branch::new(self));
            let mut nodes = self.anchor.nodes.borrow_mut();
            let index = self
                .search(&nodes, Watch::Branch)
                .expect_err("there was no branch");
            let content = Content::Branch(Rc::downgrade(&branch));
            self.insert(&mut nodes, index, Watch::Branch, None, content);
            branch
        })
    }

    pub(super) fn forget_branch(self) {
        let mut nodes = self.anchor.nodes.borrow_mut();
        if let Ok(index) = self.search(&nodes, Watch::Branch) {
            remove(&mut nodes, index);
        }
    }

    #[inline]
    fn tell_table(self, watch: Watch, ops: Option<&'static Ops>) {
        if let super::Link::Row(row) = &self.anchor.link
            && !matches!(watch, Watch::Presence | Watch::Found)
            && !row.is_order()
        {
            row.table.columns().note(self, ops);
        }
    }

    fn search(self, nodes: &[Node], watch: Watch) -> Result<usize, usize> {
        nodes.binary_search_by_key(&NodeKey::new(self.position, watch), |node| node.key)
    }

    fn insert(
        self,
        nodes: &mut Nodes,
        index: usize,
        watch: Watch,
        ops: Option<&'static Ops>,
        content: Content,
    ) {
        let key = NodeKey::new(self.position, watch);
        nodes.insert(
            index,
            Node {
                key,
                end: self.span().end as u32,
                outer: NONE,
                ops,
                content,
            },
        );
        relink(nodes, index);
    }
}

impl Anchor {
    pub(crate) fn unsubscribe(&self, key: NodeKey, serial: u64) {
        let mut nodes = self.nodes.borrow_mut();
        let Ok(index) = nodes.binary_search_by_key(&key, |node| node.key) else {
            return;
        };
        let is_empty = match &mut nodes[index].content {
            Content::One(observer) => observer.serial() == serial,
            Content::Many(observers) => observers.remove(serial),
            Content::Held(..) | Content::Branch(_) => false,
        };
        if is_empty {
            remove(&mut nodes, index);
            self.is_watched
                .set(nodes.iter().any(|node| !node.observers().is_empty()));
        }
    }

    /// The anchor's one node, if it has no other. Most rows and derived values are like that.
    #[inline(always)]
    pub(crate) fn only_node(&self) -> Option<Ref<'_, Node>> {
        Ref::filter_map(self.nodes.borrow(), |nodes| {
            (nodes.len() == 1).then(|| &nodes[0])
        })
        .ok()
    }

    /// Starts loading the observer that a write here will wake. In a long list it is seldom in the
    /// cache, and this way the wait for it overlaps with the wait for the row.
    #[inline(always)]
    pub(crate) fn warm_up(&self) {
        if let Some(Content::One(observer)) = self.only_node().as_deref().map(Node::content) {
            observer.touch();
        }
    }

    /// Visits every node, with its depth.
    #[inline(always)]
    pub(crate) fn each_node(&self, mut visit: impl FnMut(&Node, u32)) {
        for node in self.nodes.borrow().iter() {
            visit(node, self.depth + node.key.position().depth());
        }
    }

    pub(crate) fn branches(&self) -> SmallVec<[Rc<Branch>; 2]> {
        let branch = |node: &Node| match &node.content {
            Content::Branch(branch) => branch.upgrade(),
            _ => None,
        };
        self.nodes.borrow().iter().filter_map(branch).collect()
    }

    /// Takes out the nodes that have observers, for the caller to drop.
    pub(super) fn take_observers(&self) -> Nodes {
        let is_branch = |node: &Node| node.is(Watch::Branch);
        let (mut branches, rest): (Nodes, Nodes) =
            self.nodes.take().into_iter().partition(is_branch);
        relink(&mut branches, 0);
        self.nodes.replace(branches);
        rest
    }
}

#[inline(always)]
fn count_before(nodes: &[Node], key: NodeKey) -> usize {
    match nodes {
        [only] => usize::from(only.key < key),
        _ => nodes.partition_point(|node| node.key < key),
    }
}

#[inline]
fn remove(nodes: &mut Nodes, index: usize) {
    if index + 1 == nodes.len() && !nodes.spilled() {
        return nodes.truncate(index);
    }
    nodes.remove(index);
    relink(nodes, index);
    if nodes.len() * 4 < nodes.capacity() && nodes.spilled() {
        nodes.shrink_to_fit();
    }
}

/// Mends `outer` in the nodes from `start` on.
fn relink(nodes: &mut [Node], start: usize) {
    for index in start..nodes.len() {
        let (span, mut outer) = (nodes[index].span(), (index as u32).wrapping_sub(1));
        while let Some(node) = nodes
            .get(outer as usize)
            .filter(|node| !node.span().contains(span))
        {
            outer = node.outer;
        }
        nodes[index].outer = outer;
    }
}
