//! Each kind of observer: what it must see, and when it may run.

use std::cell::RefCell;
use std::rc::Rc;

use keyway::prelude::*;

use crate::oracle::Spot;
use crate::parts::{Nature, Part};
use crate::replay::replay;
use crate::state::{Node, rows};
use crate::ways::{Key, for_each};

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Observe(&'static Part),
    Effect(&'static Part),
    Derived(&'static Part),
    Ids(u8, Key),
    /// An effect that looks up the row with this id.
    Lookup(u8, Key, u8),
    Changes(u8, Key),
    Each(u8, Key),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Seen {
    Value(Option<Node>),
    Ids(Vec<u8>),
    Rows(Vec<Node>),
}

pub(crate) struct Watcher {
    pub(crate) spot: usize,
    pub(crate) kind: Kind,
    /// What it would see now.
    pub(crate) expected: Seen,
    /// What it saw last, unless it must run whatever it would see.
    pub(crate) seen: Option<Seen>,
    /// Whether any write since its last run concerns it.
    pub(crate) may_run: bool,
    /// Whether it may run once for no reason, as one that panicked may.
    pub(crate) is_excused: bool,
    pub(crate) is_dropped: bool,
    pub(crate) subscription: Option<Subscription>,
    /// For `each`: the rows that it keeps something for.
    pub(crate) kept: Rc<RefCell<Vec<std::rc::Weak<Binding<Node>>>>>,
}

impl Kind {
    pub(crate) fn describe(self) -> String {
        match self {
            Self::Observe(part) => format!("observe {}", part.name),
            Self::Effect(part) => format!("effect {}", part.name),
            Self::Derived(part) => format!("derived {}", part.name),
            Self::Ids(list, key) => format!("ids of {list} by {key:?}"),
            Self::Lookup(list, key, id) => format!("row {id} of {list} by {key:?}"),
            Self::Changes(list, key) => format!("changes of {list} by {key:?}"),
            Self::Each(list, key) => format!("each of {list} by {key:?}"),
        }
    }

    pub(crate) fn list(self) -> Option<(u8, Key)> {
        match self {
            Self::Observe(_) | Self::Effect(_) | Self::Derived(_) => None,
            Self::Ids(list, key)
            | Self::Lookup(list, key, _)
            | Self::Changes(list, key)
            | Self::Each(list, key) => Some((list, key)),
        }
    }

    /// Whether the observer must stay silent now.
    pub(crate) fn is_muted(self, spot: &Spot) -> bool {
        matches!(self, Self::Observe(part) if part.nature != Nature::Custom) && spot.place.is_none()
    }

    pub(crate) fn expect(self, spot: &Spot) -> Seen {
        let rows = |list| {
            spot.place
                .as_ref()
                .map_or(Vec::new(), |_| rows(&spot.last, list))
        };
        match self {
            Self::Observe(part) => Seen::Value(Some(part.of(&spot.last))),
            Self::Effect(part) | Self::Derived(part) => {
                let is_present = spot.place.is_some() || part.nature == Nature::Custom;
                Seen::Value(is_present.then(|| part.of(&spot.last)))
            }
            Self::Ids(list, key) | Self::Each(list, key) => {
                Seen::Ids(rows(list).iter().map(|row| key.of(row)).collect())
            }
            Self::Lookup(list, key, id) => {
                let row = rows(list).into_iter().find(|row| key.of(row) == id);
                Seen::Ids(row.map(|row| row.point.0).into_iter().collect())
            }
            Self::Changes(list, _) => Seen::Rows(rows(list).into_iter().cloned().collect()),
        }
    }

    /// Makes the real observer. It calls `tell` with what it sees; `each` passes nothing.
    pub(crate) fn subscribe(
        self,
        node: &Binding<Node>,
        kept: Rc<RefCell<Vec<std::rc::Weak<Binding<Node>>>>>,
        tell: impl Fn(Option<Seen>) + 'static,
    ) -> Subscription {
        let tell = move |seen| untracked(|| tell(seen));
        match self {
            Self::Observe(part) => (part.bind)(node)
                .observe(Box::new(move |value| tell(Some(Seen::Value(Some(value)))))),
            Self::Effect(part) => {
                let bound = (part.bind)(node);
                effect(move || tell(Some(Seen::Value(bound.try_get()))))
            }
            Self::Derived(part) => {
                let bound = (part.bind)(node);
                let first = derived(move || bound.try_get());
                derived(move || first.get())
                    .observe(move |value| tell(Some(Seen::Value(value.clone()))))
            }
            Self::Ids(list, key) => {
                let rows = for_each(node, list, key);
                effect(move || tell(Some(Seen::Ids(rows.ids()))))
            }
            Self::Lookup(list, key, id) => {
                let rows = for_each(node, list, key);
                effect(move || {
                    let x = rows.row(&id).map(|row| row.point()._0().get());
                    tell(Some(Seen::Ids(x.into_iter().collect())));
                })
            }
            Self::Changes(list, key) => mirror(for_each(node, list, key), tell),
            Self::Each(list, key) => for_each(node, list, key).each(move |_, row| {
                let row = Rc::new(row);
                kept.borrow_mut().push(Rc::downgrade(&row));
                tell(None);
                row
            }),
        }
    }
}

/// Keeps a copy of the rows as another toolkit's model would, reading only those that it is told of.
fn mirror(rows: ForEach<Node, u8>, tell: impl Fn(Option<Seen>) + 'static) -> Subscription {
    let mut shown = vec![None; rows.len()];
    let fill = {
        let rows = rows.clone();
        move |shown: &mut Vec<Option<Node>>| -> Vec<Node> {
            let read = |(index, row): (usize, &mut Option<Node>)| {
                row.get_or_insert_with(|| rows.row_at(index).unwrap().get())
                    .clone()
            };
            shown.iter_mut().enumerate().map(read).collect()
        }
    };
    fill(&mut shown);
    rows.changes(move |changes| {
        replay(changes, &mut shown);
        tell(Some(Seen::Rows(fill(&mut shown))));
    })
}
