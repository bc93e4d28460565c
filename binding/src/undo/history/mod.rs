//! Records what the user does to a binding, and takes it back.

mod others;
mod recorder;
mod steps;
mod typing;

use std::cell::RefCell;
use std::fmt;
use std::rc::{Rc, Weak};

use keyway_lens::AnyKeyPath;
use keyway_lens::shape::Shape;

use recorder::Recorder;
pub use steps::DEFAULT_UNDO_DEPTH;
use steps::{Step, Steps};
pub use typing::as_typing;
pub(super) use typing::not_typing;

use super::patch::{self, Fit, Manner, Mark, Path};
use crate::graph::{Origin, Prompt, with_origin};
use crate::write::{self, Listener};
use crate::{AnyBinding, Binding, ReadBinding, State, batch, untracked};

/// Undo and redo for all that the user writes at or beneath a binding.
///
/// A step is one outermost write or [`batch`], with what its observers wrote. Typing in one place
/// joins into one step. Writes by workers, tasks and animators are not recorded and survive an undo.
///
/// A clone is another handle to the same history. It records until the last one is dropped, and
/// does not keep the store alive.
///
/// ```
/// use keyway_binding::prelude::*;
///
/// let city = Store::new(String::new()).binding();
/// let history = History::new(&city);
/// "Oslo".chars().for_each(|letter| city.update(|city| city.push(letter)));
/// history.undo();
/// assert_eq!((city.get().as_str(), history.can_undo().get()), ("", false));
/// history.redo();
/// assert_eq!(city.get(), "Oslo");
/// ```
#[derive(Clone)]
#[must_use = "a history records only for as long as it is kept"]
pub struct History(Rc<Shared>);

struct Shared {
    recorder: Rc<Recorder>,
    steps: RefCell<Steps>,
    /// Puts what was written on the stack, once the batch has ended.
    _filing: Prompt,
}

/// Makes one step of all that is written until it is dropped, such as a drag.
#[must_use = "the group ends when this is dropped"]
#[derive(Debug)]
pub struct UndoGroup(History);

impl History {
    /// An empty history of `binding`, which keeps [`DEFAULT_UNDO_DEPTH`] steps. Writes elsewhere in
    /// its store are neither recorded nor undone.
    pub fn new<T: State>(binding: &Binding<T>) -> Self {
        Shape::introduce_ops::<T>();
        let recorder = Rc::new(Recorder::new(binding.0.at()));
        AnyBinding::from(binding).listen(&(Rc::clone(&recorder) as Rc<dyn Listener>));
        Self(Rc::new_cyclic(|shared: &Weak<Shared>| {
            let (shared, has_written) = (shared.clone(), &recorder.status.has_written);
            let file = move |&has_written: &bool| {
                if let Some(shared) = shared.upgrade().filter(|_| has_written) {
                    Self(shared).change(|_| ());
                }
            };
            Shared {
                _filing: has_written.observe(file).into(),
                recorder,
                steps: RefCell::new(Steps::new()),
            }
        }))
    }

    /// Takes back the last step, and says whether there was one.
    ///
    /// Any part of it whose target a worker has since removed or overwritten is skipped. If that is
    /// all of it, nothing changes and the step is forgotten.
    pub fn undo(&self) -> bool {
        self.replay(
            |steps| steps.undo.pop_back(),
            |steps, step| steps.redo.push_back(step),
        )
    }

    /// Makes the last step that was undone again, and says whether there was one.
    pub fn redo(&self) -> bool {
        self.replay(
            |steps| steps.redo.pop_back(),
            |steps, step| steps.undo.push_back(step),
        )
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> ReadBinding<bool> {
        self.0.recorder.status.can_undo.clone().into()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> ReadBinding<bool> {
        self.0.recorder.status.can_redo.clone().into()
    }

    /// The name of the step that [`undo`](Self::undo) would take back, if that is a group.
    pub fn undo_name(&self) -> ReadBinding<Option<String>> {
        self.0.recorder.status.undo_name.clone().into()
    }

    /// The name of the step that [`redo`](Self::redo) would make, if that is a group.
    pub fn redo_name(&self) -> ReadBinding<Option<String>> {
        self.0.recorder.status.redo_name.clone().into()
    }

    /// Whether the user has moved away from the state that was [saved](Self::mark_saved), or from
    /// the first. Undoing or redoing back to it makes this false again.
    pub fn is_dirty(&self) -> ReadBinding<bool> {
        self.0.recorder.status.is_dirty.clone().into()
    }

    /// Marks the state as saved. The next write begins a new step.
    pub fn mark_saved(&self) {
        self.change(Steps::mark_saved);
    }

    /// Runs `body` as a [`batch`] that is one step called `name`.
    pub fn group<Out>(&self, name: impl Into<String>, body: impl FnOnce() -> Out) -> Out {
        let _group = self.begin_group(name);
        batch(body)
    }

    /// Begins a step called `name` that lasts, across events, until the result is dropped. A group
    /// inside another joins that one.
    pub fn begin_group(&self, name: impl Into<String>) -> UndoGroup {
        self.change(|steps| steps.begin_group(name.into()));
        UndoGroup(self.clone())
    }

    /// Makes the next write begin a new step, even if it goes on typing in the same place.
    pub fn end_step(&self) {
        self.change(Steps::seal);
    }

    /// Records no more writes at or beneath `path`.
    ///
    /// The path may start at any type in the state, and counts wherever that type is found:
    /// `keypath!(Trip.is_expanded)` excludes that field of every row.
    pub fn exclude(&self, path: impl Into<AnyKeyPath>) {
        let marks = Mark::of_key_path(&path.into());
        self.0.recorder.excluded.borrow_mut().push(marks);
    }

    /// Runs `body`, whose writes no history records. They survive an undo, as a worker's do.
    pub fn unrecorded<Out>(&self, body: impl FnOnce() -> Out) -> Out {
        with_origin(Origin::History, body)
    }

    /// Keeps at most `depth` steps, and forgets the oldest first.
    pub fn set_depth(&self, depth: usize) {
        self.change(|steps| steps.set_depth(depth));
    }

    /// Forgets every step. The state, and whether it is dirty, stay as they are.
    pub fn clear(&self) {
        self.change(Steps::clear);
        self.0.recorder.ceded.prune(|| None);
    }

    /// Puts what was written on the stack, runs `change`, and shows the result.
    fn change<Out>(&self, change: impl FnOnce(&mut Steps) -> Out) -> Out {
        let Shared {
            recorder, steps, ..
        } = &*self.0;
        batch(|| {
            let mut steps = steps.borrow_mut();
            if let Some(written) = recorder.written.take() {
                steps.record(written, recorder.epoch.get());
            }
            let out = change(&mut steps);
            let (status, name) = (&recorder.status, |step: &Step| step.name.clone());
            status.has_written.set(false);
            status.can_undo.set(!steps.undo.is_empty());
            status.can_redo.set(!steps.redo.is_empty());
            status.is_dirty.set(steps.is_dirty());
            status.undo_name.set(steps.undo.back().and_then(name));
            status.redo_name.set(steps.redo.back().and_then(name));
            out
        })
    }

    /// Applies the step that `take` gives, and hands its inverse to `keep`.
    fn replay(
        &self,
        take: impl FnOnce(&mut Steps) -> Option<Step>,
        keep: impl FnOnce(&mut Steps, Step),
    ) -> bool {
        struct Applying<'a>(&'a Recorder);

        impl Drop for Applying<'_> {
            fn drop(&mut self) {
                self.0.is_applying.set(false);
            }
        }

        let recorder = &*self.0.recorder;
        let root = recorder.root();
        if root.anchor().store().is_closed() {
            return false;
        }
        let _held = AnyBinding::writable(root);
        let replay = || {
            // Where writing is not allowed, this panics before the step is taken off.
            root.check_unlocked();
            _ = write::check(recorder.scope.at());
            let mut step = self.change(|steps| {
                let step = take(steps);
                steps.seal();
                step
            })?;
            let epoch = recorder.epoch.get();
            let then = std::mem::replace(&mut step.epoch, epoch);
            let may_write = |path: &Path, fit: Fit<'_>| recorder.may_write(then, path, fit);
            let manner = match then == epoch {
                true => Manner::Exact,
                false => Manner::Yielding(&may_write),
            };
            recorder.is_applying.set(true);
            let _applying = Applying(recorder);
            step.patch = patch::apply(step.patch, root, &recorder.shadows, manner);
            recorder.remember_if_computed();
            if !step.patch.is_empty() {
                self.change(|steps| keep(steps, step));
            }
            recorder
                .ceded
                .prune(|| self.0.steps.borrow().oldest_epoch());
            Some(())
        };
        untracked(|| with_origin(Origin::History, || batch(replay))).is_some()
    }
}

impl UndoGroup {
    /// Ends the group, as dropping it does.
    pub fn end(self) {}

    /// Takes back all that the outermost group has written, and leaves no step for it.
    pub fn cancel(self) {
        self.0.replay(Steps::take_group, |_, _| ());
    }
}

impl Drop for UndoGroup {
    fn drop(&mut self) {
        self.0.change(Steps::end_group);
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "History({})", self.0.recorder.scope.at())
    }
}
