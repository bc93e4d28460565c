//! What a sequence does. Each action tells the oracle first, since observers check against it.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::rc::Rc;

use keyway::prelude::*;

use crate::model::{Model, Planned};
use crate::oracle::{How, Sources};
use crate::parts::{Nature, PARTS, Part, Verb};
use crate::state::*;
use crate::watchers::{Kind, Watcher};
use crate::ways::{Key, Way, for_each};

/// A spot whose binding is held, as it is now.
struct Held {
    spot: usize,
    binding: Binding<Node>,
    value: Node,
    is_present: bool,
    is_viewed: bool,
}

impl Model {
    /// Makes some bindings and observers, so that the first writes have someone to tell.
    pub(crate) fn begin(self: &Rc<Self>) {
        (0..self.pick(12)).for_each(|_| self.descend(&self.held()));
        (0..self.pick(20)).for_each(|_| self.subscribe(&self.held()));
    }

    pub(crate) fn act(self: &Rc<Self>, depth: u8) {
        // The rest of a batch would aim at places that the oracle can no longer vouch for.
        if self.oracle.borrow().is_undecided {
            return;
        }
        let held = self.held();
        match self.pick(if depth < 2 { 32 } else { 28 }) {
            0..6 => self.descend(&held),
            6..12 => self.subscribe(&held),
            12..21 => self.write(&held),
            21..25 => self.list_verb(&held),
            25 => self.release(held),
            26 => self.unsubscribe(),
            27 => self.write_reference(depth),
            28 => self.lend(&held, depth),
            _ => batch(|| {
                self.log(format_args!("batch"));
                (0..2 + self.pick(3)).for_each(|_| self.act(depth + 1));
                self.log(format_args!("end of batch"));
                if self.pick(8) == 0 {
                    resume_unwind(Box::new(Planned));
                }
            }),
        }
    }

    fn held(&self) -> Held {
        let spots = &self.oracle.borrow().spots;
        let spot = std::iter::repeat_with(|| self.pick(spots.len()))
            .find(|&spot| spots[spot].binding.is_some())
            .unwrap();
        Held {
            spot,
            binding: spots[spot].binding.clone().unwrap(),
            value: spots[spot].last.clone(),
            is_present: spots[spot].place.is_some(),
            is_viewed: spots[spot].is_viewed,
        }
    }

    fn part(&self, held: &Held) -> &'static Part {
        let field = self.chance.borrow_mut().field();
        let part = match self.pick(5) {
            1 => &PARTS[self.pick(3)],
            0 => PARTS.iter().find(|part| part.place == [field]).unwrap(),
            _ => &PARTS[self.pick(PARTS.len())],
        };
        // A custom binding shows last values, which a view does not promise.
        if held.is_viewed && part.nature == Nature::Custom {
            &PARTS[0]
        } else {
            part
        }
    }

    fn list_and_key(&self) -> (u8, Key) {
        let list = self.chance.borrow_mut().field() % 3;
        (list, [Key::Id, Key::Code][self.pick(2)])
    }

    fn descend(&self, held: &Held) {
        let children = children(&held.value);
        if !held.is_present || children.is_empty() {
            return;
        }
        let (field, index) = children[self.pick(children.len())];
        let (list, node) = (field, child(&held.value, field, index).unwrap());
        let row = |key: Key| Way::Row {
            list,
            key,
            id: key.of(node),
            index: Some(index),
        };
        let way = match self.pick(12) {
            0 => Way::Member,
            1 => Way::Mapped(self.oracle.borrow().spots.len()),
            _ if field > SHARED => Way::Payload {
                field,
                key: index,
                id: node.id,
            },
            2..4 => Way::Position { list, index },
            4..6 => row(Key::Code),
            6 if !held.is_viewed => row(Key::Slot),
            _ => row(Key::Id),
        };
        let spot = self.oracle.borrow_mut().spot(held.spot, way);
        self.log(format_args!("spot {spot} = {way:?} of {}", held.spot));
        let binding = way.take(&held.binding);
        self.check(binding.is_some(), || format!("spot {spot} is not found"));
        let _old = std::mem::replace(&mut self.oracle.borrow_mut().spots[spot].binding, binding);
    }

    fn release(&self, held: Held) {
        if held.spot > 0 {
            self.log(format_args!("release spot {}", held.spot));
            self.oracle.borrow_mut().spots[held.spot].binding = None;
        }
    }

    fn subscribe(self: &Rc<Self>, held: &Held) {
        let (part, (list, key)) = (self.part(held), self.list_and_key());
        let kind = match self.pick(12) {
            0..5 if held.is_present || !held.is_viewed => Kind::Observe(part),
            0..7 => Kind::Effect(part),
            7 => Kind::Derived(part),
            8 => Kind::Ids(list, key),
            9 => {
                let listed = child(&held.value, list, 0).map(|row| key.of(row));
                Kind::Lookup(list, key, listed.filter(|_| self.pick(3) > 0).unwrap_or(1))
            }
            10 => Kind::Changes(list, key),
            _ => Kind::Each(list, key),
        };
        let runs_at_once = !matches!(
            kind,
            Kind::Observe(_) | Kind::Derived(_) | Kind::Changes(..)
        );
        let expected = kind.expect(&self.oracle.borrow().spots[held.spot]);
        let (number, kept) = (self.watchers.borrow().len(), Rc::default());
        self.log(format_args!(
            "watcher {number} = {} of {}",
            kind.describe(),
            held.spot
        ));
        self.watchers.borrow_mut().push(Watcher {
            spot: held.spot,
            kind,
            seen: (!runs_at_once).then(|| expected.clone()),
            expected,
            may_run: runs_at_once,
            is_excused: false,
            is_dropped: false,
            subscription: None,
            kept: Rc::clone(&kept),
        });
        let model = Rc::downgrade(self);
        let tell = move |seen| model.upgrade().unwrap().told(number, seen);
        let subscription = kind.subscribe(&held.binding, kept, tell);
        self.watchers.borrow_mut()[number].subscription = Some(subscription);
    }

    fn unsubscribe(&self) {
        let number = self.pick(self.watchers.borrow().len() + 1);
        self.log(format_args!("drop watcher {number}"));
        let mut watchers = self.watchers.borrow_mut();
        if let Some(watcher) = watchers
            .get_mut(number)
            .filter(|one| one.subscription.is_some())
        {
            (watcher.subscription, watcher.is_dropped) = (None, true);
        }
    }

    fn write(&self, held: &Held) {
        let (part, mut donor) = (self.part(held), held.value.clone());
        for _ in 0..self.pick(4) {
            match part.place.first() {
                Some(&field) => self.chance.borrow_mut().change(&mut donor, field),
                None => self.chance.borrow_mut().change_any(&mut donor),
            }
        }
        let verb = match self.pick(12) {
            0..4 => Verb::Set,
            4..7 => Verb::Update,
            7..10 => Verb::InPlace,
            10 => Verb::UpdateThatPanics,
            _ => Verb::InPlaceThatPanics,
        };
        self.log(format_args!(
            "{verb:?} {} of {} to {:?}",
            part.name,
            held.spot,
            part.of(&donor)
        ));
        if verb != Verb::UpdateThatPanics {
            let mut value = held.value.clone();
            (part.copy)(&donor, &mut value);
            let is_in_place = matches!(verb, Verb::InPlace | Verb::InPlaceThatPanics);
            self.foresee(
                held.spot,
                value,
                if is_in_place {
                    How::InPlace(part)
                } else {
                    How::Set(part)
                },
            );
        }
        (part.bind)(&held.binding).write(verb, &donor);
    }

    fn list_verb(&self, held: &Held) {
        let (list, key) = self.list_and_key();
        let (old, rows) = (
            self::rows(&held.value, list),
            for_each(&held.binding, list, key),
        );
        let (len, new) = (old.len(), self.chance.borrow_mut().node(0));
        let (first, second) = (self.pick(len.max(1)), self.pick(len.max(1)));
        let id = old.get(first).map_or(0, |row| key.of(row));
        let found = old.iter().position(|row| key.of(row) == id).unwrap_or(0);

        let mut sources: Sources = (0..len).map(Some).collect();
        let by = |source: &Option<usize>| old[source.unwrap()];
        let choice = if len == 0 {
            self.pick(3)
        } else {
            self.pick(12)
        };
        let run: &dyn Fn() = match choice {
            0 => {
                sources.push(None);
                &|| rows.push(new.clone())
            }
            1 => {
                sources.insert(first, None);
                &|| rows.insert(first, new.clone())
            }
            2 if len < 2 => {
                sources.extend([None; 2]);
                &|| rows.extend([new.clone(), new.clone()])
            }
            2 | 3 => {
                sources.remove(found);
                &|| drop(rows.remove(&id))
            }
            4 => {
                sources.remove(first);
                &|| drop(rows.remove_at(first))
            }
            5 => {
                sources.swap(first, second);
                &|| rows.swap(first, second)
            }
            6 => {
                sources.remove(found);
                sources.insert(second, Some(found));
                &|| rows.move_to(&id, second)
            }
            7 => {
                sources.retain(|row| by(row).point.0 > 0);
                &|| rows.retain(|row| row.point.0 > 0)
            }
            8 => {
                sources.sort_by_key(|row| by(row).id);
                &|| rows.sort_by(|a, b| a.id.cmp(&b.id))
            }
            9 => {
                sources.sort_by_key(|row| by(row).code);
                &|| rows.sort_by_key(|row| row.code)
            }
            10 => {
                sources.reverse();
                &|| rows.reverse()
            }
            _ => {
                sources.clear();
                &|| rows.clear()
            }
        };
        self.log(format_args!(
            "verb {choice} on {list} of {} by {key:?}: {sources:?} with {new:?}",
            held.spot
        ));
        let mut value = held.value.clone();
        edit_rows(&mut value, list, |rows| {
            *rows = sources
                .iter()
                .map(|source| source.map_or(&new, |row| old[row]).clone())
                .collect();
        });
        self.foresee(held.spot, value, How::Verb(list, &sources));
        run();
    }

    /// Such a write always tells those at and above it, and no one in the node.
    fn write_reference(&self, depth: u8) {
        let (cell, calls) = (self.world.cell().pointee(), Rc::new(Cell::new(0)));
        let count = || {
            let calls = Rc::clone(&calls);
            move || calls.set(calls.get() + 1)
        };
        let _watching = [cell.on_change(count()), self.world.on_change(count())];
        let value = self.pick(2) as u8;
        cell.set(value);
        self.check(
            cell.get() == value && (depth > 0 || calls.get() == 2),
            || format!("a write through a reference told {}", calls.get()),
        );
    }

    fn lend(self: &Rc<Self>, held: &Held, depth: u8) {
        let part = self.part(held);
        self.log(format_args!("with {} of {}", part.name, held.spot));
        self.forget_order();
        let lent = (part.bind)(&held.binding).with(&|| (0..2).for_each(|_| self.act(depth + 1)));
        self.log(format_args!("end of with"));
        let is_promised = held.is_present || !held.is_viewed;
        self.check(lent == part.of(&held.value) || !is_promised, || {
            format!("the lent value became {lent:?}")
        });
    }
}
