//! The two stacks, and the rules by which writes join the step on top.

use std::collections::VecDeque;

use super::typing::Keystroke;
use crate::undo::patch::{Edit, Mark};

/// How many steps a [`History`](crate::History) keeps, unless it is told otherwise.
pub const DEFAULT_UNDO_DEPTH: usize = 2000;

pub(super) struct Step {
    /// Stands for the state after the step.
    serial: u64,
    pub(super) name: Option<String>,
    pub(super) patch: Vec<Edit>,
    /// How many writes by others there had been when the patch was begun.
    pub(super) epoch: u64,
}

/// Writes of one outermost batch that are not on the stack yet.
pub(super) struct Written {
    pub(super) batch: u64,
    pub(super) epoch: u64,
    pub(super) patch: Vec<Edit>,
    /// The round of observers that made the first write. Later rounds only react to it.
    pub(super) round: u32,
    pub(super) keystroke: Option<(Keystroke, Vec<Mark>)>,
}

/// What may still join the step on top.
struct Open {
    batch: u64,
    group: Option<u64>,
    typed_in: Option<Vec<Mark>>,
}

/// The outermost group that is open.
pub(super) struct Group {
    serial: u64,
    name: String,
    guards: usize,
}

pub(super) struct Steps {
    pub(super) undo: VecDeque<Step>,
    pub(super) redo: VecDeque<Step>,
    depth: usize,
    open: Option<Open>,
    group: Option<Group>,
    /// The serials of the state beneath all steps, of the saved state, and the last one given out.
    first: u64,
    saved: u64,
    last: u64,
}

impl Steps {
    pub(super) fn new() -> Self {
        Self {
            undo: VecDeque::new(),
            redo: VecDeque::new(),
            depth: DEFAULT_UNDO_DEPTH,
            open: None,
            group: None,
            first: 0,
            saved: 0,
            last: 0,
        }
    }

    /// `epoch` is how many writes by others there have been.
    pub(super) fn record(&mut self, written: Written, epoch: u64) {
        if written.patch.is_empty() {
            return;
        }
        self.redo.clear();
        let group = self.group.as_ref().map(|group| group.serial);
        let is_disturbed = self.undo.back().is_some_and(|top| top.epoch != epoch);
        let open = self
            .open
            .take()
            .filter(|open| match (&open.typed_in, &written.keystroke) {
                _ if open.batch == written.batch => true,
                _ if open.group.is_some() || group.is_some() => open.group == group,
                (Some(before), Some((Keystroke::Any, now))) => {
                    before.len() == now.len() && Mark::is_prefix(before, now, is_disturbed)
                }
                _ => false,
            });
        if open.is_none() {
            self.last += 1;
            self.undo.push_back(Step {
                serial: self.last,
                name: None,
                patch: Vec::new(),
                epoch: written.epoch,
            });
        }
        let top = self.undo.back_mut().expect("an open step is on top");
        Edit::extend(&mut top.patch, written.patch, top.epoch == epoch);
        if top.name.is_none() {
            top.name = self.group.as_ref().map(|group| group.name.clone());
        }
        if top.patch.is_empty() {
            self.undo.pop_back();
            return;
        }
        self.open = Some(match open {
            Some(open) if open.batch == written.batch => Open {
                group: group.or(open.group),
                ..open
            },
            _ => Open {
                batch: written.batch,
                group,
                typed_in: written.keystroke.map(|(_, place)| place),
            },
        });
        self.set_depth(self.depth);
    }

    /// Makes the next write begin a step.
    pub(super) fn seal(&mut self) {
        self.open = None;
    }

    pub(super) fn begin_group(&mut self, name: String) {
        self.last += 1;
        let group = self.group.get_or_insert(Group {
            serial: self.last,
            name,
            guards: 0,
        });
        group.guards += 1;
    }

    pub(super) fn end_group(&mut self) {
        self.group.take_if(|group| {
            group.guards -= 1;
            group.guards == 0
        });
    }

    /// Takes off the step of the group that is open, if it has one.
    pub(super) fn take_group(&mut self) -> Option<Step> {
        let group = self.group.as_ref()?.serial;
        self.open.take_if(|open| open.group == Some(group))?;
        self.undo.pop_back()
    }

    pub(super) fn set_depth(&mut self, depth: usize) {
        self.depth = depth;
        let excess = self.undo.len().saturating_sub(depth);
        if let Some(newest) = self.undo.drain(..excess).next_back() {
            self.first = newest.serial;
        }
        let room = depth - self.undo.len();
        self.redo.drain(..self.redo.len().saturating_sub(room));
        self.open.take_if(|_| self.undo.is_empty());
    }

    pub(super) fn clear(&mut self) {
        self.first = self.current();
        (self.undo, self.redo, self.open) = Default::default();
    }

    pub(super) fn mark_saved(&mut self) {
        self.saved = self.current();
        self.seal();
    }

    pub(super) fn is_dirty(&self) -> bool {
        self.saved != self.current()
    }

    /// Each stack has its lowest at the bottom.
    pub(super) fn oldest_epoch(&self) -> Option<u64> {
        let bottoms = self.undo.front().into_iter().chain(self.redo.front());
        bottoms.map(|step| step.epoch).min()
    }

    fn current(&self) -> u64 {
        self.undo.back().map_or(self.first, |top| top.serial)
    }
}
