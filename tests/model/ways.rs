//! The ways from one node's binding to another's.

use keyway::prelude::*;

use crate::state::*;

/// What the rows of a list are known by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key {
    Id,
    Code,
    Slot,
}

impl Key {
    pub(crate) fn of(self, row: &Node) -> u8 {
        match self {
            Self::Id => row.id,
            Self::Code => row.code,
            Self::Slot => 0,
        }
    }

    pub(crate) fn ids(self, node: &Node, list: u8) -> Vec<u8> {
        rows(node, list).iter().map(|row| self.of(row)).collect()
    }

    pub(crate) fn has_duplicates(self, node: &Node, list: u8) -> bool {
        let ids = self.ids(node, list);
        self != Self::Slot && (1..ids.len()).any(|end| ids[..end].contains(&ids[end]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    Root,
    /// `index` is `None` while the row is not in its list.
    Row {
        list: u8,
        key: Key,
        id: u8,
        index: Option<u8>,
    },
    Position {
        list: u8,
        index: u8,
    },
    Payload {
        field: u8,
        key: u8,
        id: u8,
    },
    /// The same node, through a computed member.
    Member,
    /// The same node, through a `map` that has this number.
    Mapped(usize),
}

macro_rules! on_list {
    ($node:expr, $list:expr, |$items:ident| $body:expr) => {
        match $list {
            VEC => {
                let $items = $node.vec();
                $body
            }
            DEQUE => {
                let $items = $node.deque();
                $body
            }
            _ => {
                let $items = $node.shared();
                $body
            }
        }
    };
}

pub(crate) fn for_each(node: &Binding<Node>, list: u8, key: Key) -> ForEach<Node, u8> {
    on_list!(node, list, |items| match key {
        Key::Code => ForEach::new(&items, keypath!(Node.code)),
        _ => items.rows(),
    })
}

impl Way {
    pub(crate) fn is_view(self) -> bool {
        matches!(self, Self::Member | Self::Mapped(_))
    }

    pub(crate) fn take(self, node: &Binding<Node>) -> Option<Binding<Node>> {
        match self {
            Self::Root => Some(node.clone()),
            Self::Row {
                list,
                key,
                id,
                index,
            } => {
                let index = usize::from(index?);
                if key == Key::Slot {
                    return on_list!(node, list, |items| ForEach::by_slot(&items).row_at(index));
                }
                let rows = for_each(node, list, key);
                match rows.position(&id) == Some(index) {
                    true => rows.row(&id),
                    false => rows.row_at(index),
                }
            }
            Self::Position { list, index } => {
                Some(on_list!(node, list, |items| items.item(index.into())))
            }
            Self::Payload { field: BOXED, .. } => Some(node.boxed().some()?.pointee()),
            Self::Payload { field: ROUTE, .. } => Some(node.route().editor()?.pointee()),
            Self::Payload { key, .. } => node.table().entry(key).some(),
            Self::Member => Some(node.whole()),
            Self::Mapped(_) => Some(node.map(Node::clone, |place, value| *place = value)),
        }
    }
}
