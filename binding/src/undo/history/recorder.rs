//! Listens to a store, and turns what the user writes into edits.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::others::Ceded;
use super::steps::Written;
use super::typing::keystroke;
use crate::graph::{self, Origin, current_origin, current_step};
use crate::place::{At, Link, Location, Relation};
use crate::undo::patch::{Diff, Edit, Lists, Mark, Path, Peek, Shadow, Shadows, Write};
use crate::write::{Change, Event, Listener};
use crate::{AnyBinding, Binding, Store};

pub(super) struct Recorder {
    /// The place whose edits are recorded, and the way to it.
    pub(super) scope: Location,
    scope_marks: Option<Vec<Mark>>,
    _scope_tags: Option<Rc<Shadow>>,
    pub(super) excluded: RefCell<Vec<Vec<Mark>>>,
    pub(super) ceded: Ceded,
    pub(super) lists: Rc<Lists>,
    pub(super) shadows: Shadows,
    pub(super) written: RefCell<Option<Written>>,
    /// How many writes went unrecorded. While that stays the same, a patch fits exactly.
    pub(super) epoch: Cell<u64>,
    /// Whether the history is applying a patch.
    pub(super) is_applying: Cell<bool>,
    pub(super) status: Status,
}

/// Each is a store of its own, which a listener may write.
pub(super) struct Status {
    pub(super) has_written: Binding<bool>,
    pub(super) can_undo: Binding<bool>,
    pub(super) can_redo: Binding<bool>,
    pub(super) is_dirty: Binding<bool>,
    pub(super) undo_name: Binding<Option<String>>,
    pub(super) redo_name: Binding<Option<String>>,
}

impl Recorder {
    pub(super) fn new(mut scope: At<'_>) -> Self {
        // A computed member is written as its whole owner.
        for at in std::iter::successors(Some(scope), |at| at.anchor().owner()) {
            let is_computed = at
                .anchor()
                .memo()
                .is_some_and(|memo| memo.source.payload().is_none());
            scope = at.anchor().owner().filter(|_| is_computed).unwrap_or(scope);
        }
        let lists = Rc::<Lists>::default();
        let (path, shadows) = (Path::to(scope, &lists, &lend), Shadows::new(&lists));
        let follows_row = |at: &At<'_>| matches!(at.anchor().link(), Link::Row(_));
        let tags = (path
            .as_ref()
            .filter(|_| scope.full_route().iter().any(follows_row)))
        .and_then(|path| shadows.tag(path));
        let (flag, name) = (
            || Store::new(false).binding(),
            || Store::new(None).binding(),
        );
        Self {
            scope: scope.to_owned(),
            scope_marks: path.as_ref().map(Path::marks),
            _scope_tags: tags,
            excluded: RefCell::default(),
            ceded: Ceded::default(),
            lists,
            shadows,
            written: RefCell::new(None),
            epoch: Cell::new(0),
            is_applying: Cell::new(false),
            status: Status {
                has_written: flag(),
                can_undo: flag(),
                can_redo: flag(),
                is_dirty: flag(),
                undo_name: name(),
                redo_name: name(),
            },
        }
    }

    pub(super) fn root(&self) -> At<'_> {
        At::whole(self.scope.at().full_route()[0].anchor())
    }

    /// What a getter gives can change with no write to its binding.
    pub(super) fn remember_if_computed(&self) {
        let root = self.root();
        if root.anchor().memo().is_some() {
            root.anchor().refresh_for_read();
            root.lend(|state| self.shadows.remember(state));
        }
    }

    /// The path to `target` if a write there is of concern, and whether that write is recorded.
    fn path(&self, target: At<'_>, peek: Peek<'_>) -> Option<(Path, bool)> {
        let is_users = current_origin() == Origin::User && self.scope.at().overlaps(target);
        if self.is_applying.get() || (!is_users && self.shadows.root().is_none()) {
            return None;
        }
        let path = Path::to(target, &self.lists, peek)?;
        let is_recorded = is_users && !self.is_excluded(&path);
        Some((path, is_recorded))
    }

    pub(super) fn is_excluded(&self, path: &Path) -> bool {
        let excluded = self.excluded.borrow();
        if excluded.is_empty() {
            return false;
        }
        let marks = path.marks();
        (0..marks.len()).any(|start| {
            excluded.iter().any(|excluded| {
                excluded
                    .first()
                    .is_none_or(|first| first.owner() == marks[start].owner())
                    && Mark::is_prefix(excluded, &marks[start..], false)
            })
        })
    }

    /// The edits that take back `event`, and whether they take back all of it.
    fn edits(
        &self,
        Event {
            target,
            change,
            writer,
        }: Event<'_>,
    ) -> Option<(Vec<Edit>, bool)> {
        let at = target.as_place();
        let peek = |at: At<'_>, reader: &mut dyn FnMut(&dyn Any)| match writer.locked {
            Some(locked) => locked.get(at).into_iter().for_each(reader),
            None => lend(at, reader),
        };
        let (path, is_recorded) = self.path(at, &peek)?;
        let write = Write {
            path: &path,
            change,
            ty: at.ty(),
            ops: writer.ops,
            state: &|reader| peek(self.root(), reader),
        };
        let Some(mut edits) = is_recorded.then(|| self.diff(at, write)).flatten() else {
            self.shadows.hear(write);
            return None;
        };
        self.shadows.catch_up(write);
        self.shadows.play(&mut edits);
        let (count, is_wider) = (
            edits.len(),
            self.scope.at().relation(at) == Relation::Beneath,
        );
        let is_in_scope = |path: &Path| {
            self.scope_marks
                .as_ref()
                .is_some_and(|scope| Mark::is_prefix(scope, &path.marks(), true))
        };
        edits.retain(|Edit { path, .. }| {
            (!is_wider || is_in_scope(path)) && !self.is_excluded(path)
        });
        let is_all = edits.len() == count;
        self.remember_if_computed();
        Some((edits, is_all))
    }

    fn diff(&self, at: At<'_>, write: Write<'_>) -> Option<Vec<Edit>> {
        self.lists.learn_beneath(at);
        self.lists.learn_row(write.path, write.ops);
        let diff = Diff::new(&self.lists);
        match write.change {
            Change::Replaced { old, new, .. }
            | Change::EditedInPlace {
                old: Some(old),
                new,
            } => Some(diff.of_values(write.path, (write.ty, write.ops?), old, new)),
            Change::Rows {
                edit,
                removed,
                list,
                ..
            } => Some(diff.of_verb(write.path, (write.ty, list), edit, removed)),
            _ => None,
        }
    }

    fn keep(&self, edits: Vec<Edit>) {
        let mut slot = self.written.borrow_mut();
        let is_first = slot.is_none();
        let written = slot.get_or_insert_with(|| Written {
            batch: current_step(),
            epoch: self.epoch.get(),
            patch: Vec::new(),
            round: graph::round(),
            keystroke: None,
        });
        if written.round == graph::round() {
            written.keystroke = match &edits[..] {
                [only] if is_first => keystroke(only).map(|key| (key, only.path.marks())),
                _ => None,
            };
        }
        Edit::extend(&mut written.patch, edits, written.epoch == self.epoch.get());
        drop(slot);
        if is_first {
            self.status.has_written.set(true);
            self.status.can_undo.set(true);
            self.status.can_redo.set(false);
            self.status.is_dirty.set(true);
        }
    }
}

fn lend(at: At<'_>, reader: &mut dyn FnMut(&dyn Any)) {
    at.lend(reader);
}

impl Listener for Recorder {
    fn written(&self, event: Event<'_>) {
        if self.is_applying.get() || matches!(event.change, Change::Dropped) {
            return;
        }
        let (edits, is_all) = self.edits(event).unwrap_or_default();
        if !edits.is_empty() {
            self.keep(edits);
        }
        self.epoch.set(self.epoch.get() + u64::from(!is_all));
    }

    fn needs_old_value(&self, target: &AnyBinding) -> bool {
        let path = self.path(target.as_place(), &|_, _| ());
        path.is_some_and(|(path, is_recorded)| is_recorded || self.shadows.needs_old_value(&path))
    }
}
