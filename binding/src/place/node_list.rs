//! How an anchor stores its nodes: sorted by key, each linked to the one above it.

use std::rc::{Rc, Weak};

use keyway_lens::shape::Type;
use thin_vec::{ThinVec, thin_vec};

use super::observers::Observers;
use super::{Branch, CloneFn, Content, Kept, Node, NodeKey, Ops, Span};
use crate::graph::{Observer, out_of_line};

pub(super) enum Nodes {
    /// One observer of one value, as most rows and derived values have. It takes no allocation.
    Lone(NodeKey, &'static Ops, Rc<Observer>),
    /// Anything else, with the copies that the anchor keeps.
    Listed(ThinVec<Entry>, Option<Rc<Kept>>),
}

pub(super) struct Entry {
    key: NodeKey,
    /// The offset at which the place ends.
    end: u32,
    /// The nearest earlier entry whose place contains this one's. If none does, it is out of range.
    outer: u32,
    ops: Option<&'static Ops>,
    content: Owned,
}

/// What an entry owns, and lends as [`Content`].
pub(super) enum Owned {
    One(Rc<Observer>),
    Many(Box<Observers>),
    Held(&'static Type, CloneFn),
    Branch(Weak<Branch>),
}

impl Entry {
    #[inline]
    pub(super) fn new(key: NodeKey, end: usize, ops: Option<&'static Ops>, content: Owned) -> Self {
        Self {
            key,
            end: end as u32,
            outer: u32::MAX,
            ops,
            content,
        }
    }

    #[inline(always)]
    fn node(&self) -> Node<'_> {
        let content = match &self.content {
            Owned::One(observer) => Content::Observers(std::slice::from_ref(observer)),
            Owned::Many(observers) => Content::Observers(observers.as_slice()),
            Owned::Held(ty, clone) => Content::Held(ty, *clone),
            Owned::Branch(branch) => Content::Branch(branch),
        };
        Node {
            key: self.key,
            ops: self.ops,
            content,
        }
    }

    fn span(&self) -> Span {
        Span {
            position: self.key.position(),
            end: self.end as usize,
        }
    }
}

impl Default for Nodes {
    #[inline(always)]
    fn default() -> Self {
        Self::Listed(ThinVec::new(), None)
    }
}

#[inline(always)]
fn lone<'a>(key: NodeKey, ops: &'static Ops, observer: &'a Rc<Observer>) -> Node<'a> {
    Node {
        key,
        ops: Some(ops),
        content: Content::Observers(std::slice::from_ref(observer)),
    }
}

#[inline(always)]
fn end_of(key: NodeKey, ops: &Ops) -> usize {
    Span::of(key.position(), ops.ty()).end
}

#[inline(always)]
fn count_before(entries: &[Entry], key: NodeKey) -> usize {
    entries.partition_point(|entry| entry.key < key)
}

impl Nodes {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Lone(..) => 1,
            Self::Listed(entries, _) => entries.len(),
        }
    }

    #[inline(always)]
    pub(super) fn has_observers(&self) -> bool {
        match self {
            Self::Lone(..) => true,
            Self::Listed(entries, _) => {
                entries.iter().any(|one| !one.node().observers().is_empty())
            }
        }
    }

    /// The first node from `key` on.
    #[inline(always)]
    pub(super) fn first_from(&self, key: NodeKey) -> Option<Node<'_>> {
        match self {
            Self::Lone(own, ops, observer) => (*own >= key).then(|| lone(*own, ops, observer)),
            Self::Listed(entries, _) => entries.get(count_before(entries, key)).map(Entry::node),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: NodeKey) -> Option<Node<'_>> {
        self.first_from(key).filter(|node| node.key == key)
    }

    /// Visits the nodes from `key` on that start before the offset `end`.
    #[inline(always)]
    pub(super) fn each_from(&self, key: NodeKey, end: usize, mut visit: impl FnMut(Node<'_>)) {
        let is_within = |key: NodeKey| key.position().offset() < end;
        match self {
            Self::Lone(own, ops, observer) if *own >= key && is_within(*own) => {
                visit(lone(*own, ops, observer));
            }
            Self::Lone(..) => {}
            Self::Listed(entries, _) => {
                for entry in &entries[count_before(entries, key)..] {
                    if !is_within(entry.key) {
                        break;
                    }
                    visit(entry.node());
                }
            }
        }
    }

    /// Visits the nodes before `key` whose places contain its own, from the innermost out. Gives
    /// the first key that is not before it.
    #[inline(always)]
    pub(super) fn each_around(
        &self,
        key: NodeKey,
        mut visit: impl FnMut(Node<'_>),
    ) -> Option<NodeKey> {
        let position = key.position();
        match self {
            Self::Lone(own, ..) if *own >= key => Some(*own),
            Self::Lone(own, ops, observer) => {
                if own.position() == position || position.offset() < end_of(*own, ops) {
                    visit(lone(*own, ops, observer));
                }
                None
            }
            Self::Listed(entries, _) => {
                let (entries, before) = (entries.as_slice(), count_before(entries, key));
                let mut next = before.wrapping_sub(1);
                while let Some(entry) = entries.get(next) {
                    if position.offset() < entry.end as usize {
                        visit(entry.node());
                    }
                    next = entry.outer as usize;
                }
                entries.get(before).map(|entry| entry.key)
            }
        }
    }

    /// Adds `observer` to the node at `key`, whose place ends at `end`.
    #[inline(always)]
    pub(super) fn subscribe(
        &mut self,
        key: NodeKey,
        end: usize,
        ops: Option<&'static Ops>,
        observer: Rc<Observer>,
    ) {
        match (&*self, ops) {
            (Self::Listed(entries, None), Some(ops)) if entries.capacity() == 0 => {
                std::mem::forget(std::mem::replace(self, Self::Lone(key, ops, observer)));
            }
            _ => out_of_line(|| self.insert(Entry::new(key, end, ops, Owned::One(observer)))),
        }
    }

    /// Adds `new`. If its key is taken, only its observer is added.
    pub(super) fn insert(&mut self, new: Entry) {
        let (entries, _) = self.listed();
        let index = count_before(entries, new.key);
        let Some(known) = entries.get_mut(index).filter(|known| known.key == new.key) else {
            entries.insert(index, new);
            return relink(entries, index);
        };
        match (&mut known.content, new.content) {
            (Owned::Many(all), Owned::One(observer)) => all.insert(observer),
            (Owned::One(first), Owned::One(second)) => {
                known.content = Owned::Many(Box::new(Observers::of(Rc::clone(first), second)));
            }
            _ => {}
        }
    }

    /// Takes the observer with `serial` off the node at `key`, and says whether the node went too.
    #[inline(always)]
    pub(super) fn unsubscribe(&mut self, key: NodeKey, serial: u64) -> bool {
        match self {
            Self::Lone(own, _, observer) => {
                let is_found = *own == key && observer.serial() == serial;
                if is_found {
                    *self = Self::default();
                }
                is_found
            }
            Self::Listed(..) => self.remove_if(key, |content| match content {
                Owned::One(observer) => observer.serial() == serial,
                Owned::Many(observers) => observers.remove(serial),
                Owned::Held(..) | Owned::Branch(_) => false,
            }),
        }
    }

    /// Takes out the entry at `key` if it `is_spent`, and says whether it did.
    #[inline(never)]
    pub(super) fn remove_if(
        &mut self,
        key: NodeKey,
        is_spent: impl FnOnce(&mut Owned) -> bool,
    ) -> bool {
        let (entries, _) = self.listed();
        let index = count_before(entries, key);
        let found = entries.get_mut(index);
        let is_spent = found.is_some_and(|entry| entry.key == key && is_spent(&mut entry.content));
        if is_spent {
            entries.remove(index);
            relink(entries, index);
            if entries.len() * 4 < entries.capacity() {
                entries.shrink_to_fit();
            }
        }
        is_spent
    }

    pub(super) fn keep_only_branches(&mut self) {
        let (entries, _) = self.listed();
        entries.retain(|entry| matches!(entry.content, Owned::Branch(_)));
        relink(entries, 0);
    }

    #[inline]
    pub(super) fn kept(&self) -> Option<&Rc<Kept>> {
        match self {
            Self::Lone(..) => None,
            Self::Listed(_, kept) => kept.as_ref(),
        }
    }

    pub(super) fn keep(&mut self, kept: Option<Rc<Kept>>) -> Option<Rc<Kept>> {
        std::mem::replace(self.listed().1, kept)
    }

    fn listed(&mut self) -> (&mut ThinVec<Entry>, &mut Option<Rc<Kept>>) {
        if let Self::Lone(key, ops, observer) = self {
            let content = Owned::One(Rc::clone(observer));
            let entry = Entry::new(*key, end_of(*key, ops), Some(ops), content);
            *self = Self::Listed(thin_vec![entry], None);
        }
        match self {
            Self::Listed(entries, kept) => (entries, kept),
            Self::Lone(..) => unreachable!("the lone node was just listed"),
        }
    }
}

/// Mends `outer` in the entries from `start` on.
fn relink(entries: &mut [Entry], start: usize) {
    for index in start..entries.len() {
        let (span, mut outer) = (entries[index].span(), (index as u32).wrapping_sub(1));
        while let Some(entry) = entries
            .get(outer as usize)
            .filter(|entry| !entry.span().contains(span))
        {
            outer = entry.outer;
        }
        entries[index].outer = outer;
    }
}
