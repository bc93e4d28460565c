//! Where each binding must point after a write, worked out from copies of the state.

use keyway::prelude::*;

use crate::parts::Part;
use crate::state::{CODE, MAP, Node, child, child_mut, rows};
use crate::ways::{Key, Way};

/// A node that a binding was made for.
pub(crate) struct Spot {
    pub(crate) parent: usize,
    pub(crate) way: Way,
    /// Where the node is, unless it has vanished.
    pub(crate) place: Option<Vec<u8>>,
    pub(crate) last: Node,
    /// Whether a getter lies on the way. It runs on demand, so it may skip a state.
    pub(crate) is_viewed: bool,
    /// Whether another row has had this one's id.
    had_rival: bool,
    pub(crate) binding: Option<Binding<Node>>,
}

/// For each row after a list verb, where it was.
pub(crate) type Sources = Vec<Option<usize>>;

#[derive(Clone, Copy)]
pub(crate) enum How<'a> {
    Set(&'a Part),
    InPlace(&'a Part),
    Verb(u8, &'a Sources),
}

pub(crate) struct Oracle {
    /// Parents come before their children.
    pub(crate) spots: Vec<Spot>,
    /// Set once the rules allow more than one outcome, such as which of two vanished rows with one
    /// id comes back. The sequence ends there.
    pub(crate) is_undecided: bool,
}

struct Write<'a> {
    /// The written spot and its ancestors.
    chain: Vec<usize>,
    place: Vec<u8>,
    /// What the state's own lists see: a view's setter replaces its whole owner.
    stored_place: Vec<u8>,
    verb: Option<(u8, &'a Sources)>,
}

impl Oracle {
    pub(crate) fn new(root: Binding<Node>) -> Self {
        let root = Spot {
            parent: 0,
            way: Way::Root,
            place: Some(Vec::new()),
            last: root.get(),
            is_viewed: false,
            had_rival: false,
            binding: Some(root),
        };
        Self {
            spots: vec![root],
            is_undecided: false,
        }
    }

    /// The spot that `way` leads to from `parent`, which is present.
    pub(crate) fn spot(&mut self, parent: usize, way: Way) -> usize {
        let is_it = |spot: &Spot| (spot.parent, spot.way) == (parent, way);
        self.spots.iter().position(is_it).unwrap_or_else(|| {
            self.spots.push(Spot {
                parent,
                way,
                place: None,
                last: Node::default(),
                is_viewed: self.spots[parent].is_viewed || way.is_view(),
                had_rival: false,
                binding: None,
            });
            self.locate(self.spots.len() - 1);
            self.spots.len() - 1
        })
    }

    /// Gives the node at `spot`, which is present, a new value. Says whether a payload took the write
    /// and then vanished.
    pub(crate) fn write(&mut self, spot: usize, value: Node, how: How<'_>) -> bool {
        let is_direct = !self.spots[spot].is_viewed;
        let up = |&spot: &usize| (spot > 0).then(|| self.spots[spot].parent);
        let chain: Vec<_> = std::iter::successors(Some(spot), up).collect();
        let place_of = |spot: usize| self.spots[spot].place.clone().unwrap();
        let stored = chain.iter().find(|&&spot| !self.spots[spot].is_viewed);
        let write = Write {
            place: place_of(spot),
            stored_place: place_of(*stored.unwrap()),
            verb: match how {
                How::Verb(list, sources) if is_direct => Some((list, sources)),
                _ => None,
            },
            chain,
        };

        let before = self.spots.iter();
        let before: Vec<_> = before
            .map(|one| (one.place.clone(), one.last.clone()))
            .collect();
        let mut node = &mut self.spots[0].last;
        for step in write.place.chunks(2) {
            node = child_mut(node, step[0], step[1]).unwrap();
        }
        let (id, code) = (value.id, value.code);
        *node = value;
        // With no old value to leave with, a node takes the write that costs it its id.
        let mut unseated = Vec::new();
        for (number, spot) in self.spots.iter_mut().enumerate() {
            match (&mut spot.way, how) {
                _ if spot.place.as_ref() != Some(&write.place)
                    || write.place != write.stored_place => {}
                (Way::Payload { field, id: own, .. }, _)
                    if *field != MAP || (is_direct && matches!(how, How::InPlace(_))) =>
                {
                    unseated.push((number, std::mem::replace(own, id)));
                }
                (_, How::Set(part) | How::InPlace(part)) if is_direct && part.place == [CODE] => {
                    spot.last.code = code;
                }
                _ => {}
            }
        }
        for spot in 1..self.spots.len() {
            let parent = self.spots[spot].parent;
            let (old_place, old) = &before[parent];
            if self.spots[parent].place.is_some() {
                let kept_place = old_place
                    .as_deref()
                    .filter(|_| *old_place == self.spots[parent].place);
                self.follow_row(spot, old, kept_place, &write);
            }
            self.locate(spot);
        }
        let is_two_steps = unseated.iter().any(|&(_, own)| own != id);
        for (spot, own) in unseated {
            if let Way::Payload { id, .. } = &mut self.spots[spot].way {
                *id = own;
            }
        }
        (1..self.spots.len()).for_each(|spot| self.locate(spot));
        is_two_steps
    }

    /// `owner` is the place of the list's owner, unless that moved.
    fn follow_row(&mut self, spot: usize, old: &Node, owner: Option<&[u8]>, write: &Write<'_>) {
        let Spot {
            parent,
            way,
            is_viewed,
            ..
        } = self.spots[spot];
        let Way::Row {
            list,
            key,
            mut id,
            index,
        } = way
        else {
            return;
        };
        let new = &self.spots[parent].last;
        let (old_ids, new_ids) = (key.ids(old, list), key.ids(new, list));
        let place = if is_viewed {
            &write.place
        } else {
            &write.stored_place
        };
        let beneath = owner.and_then(|owner| place.strip_prefix(owner));
        let mut is_renamed = false;

        let sources = match (beneath, write.verb) {
            (Some([]), Some((edited, sources))) if edited == list => sources.clone(),
            (Some(&[edited, row, ..]), _) if edited == list => {
                let row = usize::from(row);
                let is_through_rows = write.chain.iter().any(|&other| {
                    let other = &self.spots[other];
                    other.parent == parent
                        && matches!(other.way, Way::Row { key: own, .. } if own == key)
                });
                let is_another = old_ids[row] != new_ids[row];
                if is_through_rows && is_another && index == Some(row as u8) {
                    (id, is_renamed) = (new_ids[row], true);
                }
                let source =
                    |index| (index != row || is_through_rows || !is_another).then_some(index);
                (0..new_ids.len()).map(source).collect()
            }
            _ if key == Key::Slot => by_value(&rows(old, list), &rows(new, list)),
            _ => by_order(&old_ids, &new_ids),
        };

        let now = match index {
            Some(index) => sources
                .iter()
                .position(|&source| source == Some(index.into())),
            None if key == Key::Slot => None,
            None => (0..sources.len()).find(|&row| sources[row].is_none() && new_ids[row] == id),
        };
        let has_rival = |ids: &[u8]| {
            ids.iter().filter(|&&other| other == id).count() > usize::from(index.is_some())
        };
        let had_rival = self.spots[spot].had_rival || is_renamed || has_rival(&old_ids);
        self.is_undecided |= (index.is_none() && now.is_some() && had_rival)
            || (is_viewed && (key.has_duplicates(old, list) || key.has_duplicates(new, list)));
        let index = now.map(|index| index as u8);
        self.spots[spot].way = Way::Row {
            list,
            key,
            id,
            index,
        };
        self.spots[spot].had_rival = had_rival;
    }

    fn locate(&mut self, spot: usize) {
        let (earlier, rest) = self.spots.split_at_mut(spot);
        let own = &mut rest[0];
        let parent = &earlier[own.parent];
        let step = |field, key| Some((vec![field, key], child(&parent.last, field, key)?));
        let found = match own.way {
            Way::Row { list, index, .. } => index.and_then(|index| step(list, index)),
            Way::Position { list, index } => step(list, index),
            Way::Payload { field, key, id } => step(field, key).filter(|(_, node)| node.id == id),
            Way::Root | Way::Member | Way::Mapped(_) => Some((Vec::new(), &parent.last)),
        };
        own.place = parent
            .place
            .as_ref()
            .zip(found)
            .map(|(start, (step, node))| {
                own.last.clone_from(node);
                [&start[..], &step].concat()
            });
    }
}

/// Rows that share an id are paired in the order in which they appear.
fn by_order(old: &[u8], new: &[u8]) -> Sources {
    let source = |(index, id): (usize, &u8)| {
        let earlier = new[..index].iter().filter(|&other| other == id).count();
        (0..old.len()).filter(|&row| old[row] == *id).nth(earlier)
    };
    new.iter().enumerate().map(source).collect()
}

/// Rows with no id keep their slots where they are equal at either end, and else by position.
fn by_value(old: &[&Node], new: &[&Node]) -> Sources {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let from_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = from_end.take_while(|(a, b)| a == b).count();
    let middle = (0..new.len() - end).map(|index| (index < old.len() - end).then_some(index));
    middle
        .chain((old.len() - end..old.len()).map(Some))
        .collect()
}
