use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use keyway_lens::shape::{Shape, Type, ValueOps};

use super::history::not_typing;
use super::patch::{self, Diff, Edit, Lists, Manner, Path, Shadows};
use crate::handles::carrying;
use crate::state::declared_id;
use crate::{Binding, ReadBinding, State, Store, Vanished, batch, derived, untracked};

/// A private copy of a binding's value, for a dialog to edit and then commit or revert.
///
/// It dereferences to the binding of that copy, so its members are bindings as usual. A clone is
/// another handle to the same draft.
///
/// ```
/// use keyway_binding::prelude::*;
/// use keyway_lens::prelude::*;
///
/// #[derive(Clone, PartialEq, KeyPaths)]
/// struct Trip {
///     city: String,
///     nights: u32,
/// }
///
/// let trip = Store::new(Trip { city: "Oslo".into(), nights: 2 }).binding();
/// let draft = Draft::new(&trip);
/// draft.city().set("Bern".into());
/// trip.nights().set(5);
/// assert!(draft.is_dirty().get());
/// draft.commit()?;
/// assert_eq!((trip.city().get().as_str(), trip.nights().get()), ("Bern", 5));
/// # Ok::<(), keyway_binding::Vanished>(())
/// ```
pub struct Draft<T> {
    source: Binding<T>,
    /// The source's value when the copy was taken.
    original: Binding<T>,
    copy: Binding<T>,
    is_dirty: ReadBinding<bool>,
    lists: Rc<Lists>,
}

impl<T: State> Draft<T> {
    /// A draft of the value that `source` has now. It does not follow later changes to that.
    pub fn new(source: &Binding<T>) -> Self {
        Shape::introduce_ops::<T>();
        let value = untracked(|| source.get());
        let [original, copy] = [value.clone(), value].map(|value| Store::new(value).binding());
        let lists = Rc::<Lists>::default();
        let is_dirty = derived({
            let (original, copy, lists) = (original.clone(), copy.clone(), Rc::clone(&lists));
            move || !changes(&original, &copy, &lists).is_empty()
        });
        Self {
            source: source.clone(),
            original,
            copy,
            is_dirty,
            lists,
        }
    }

    /// The binding to the copy.
    pub fn binding(&self) -> Binding<T> {
        self.copy.clone()
    }

    /// Whether the copy differs from what it began as.
    pub fn is_dirty(&self) -> ReadBinding<bool> {
        self.is_dirty.clone()
    }

    /// Drops the changes, and starts again from the value that the source has now.
    pub fn revert(&self) {
        let value = untracked(|| self.source.get());
        batch(|| {
            self.original.set(value.clone());
            self.copy.set(value);
        });
    }

    /// Writes the fields, entries and rows that were changed to the source, as one batch and one
    /// undo step, and starts again from the result.
    ///
    /// What others have changed elsewhere in the source stays; where both changed one field, the
    /// draft wins. A change inside a row or a payload that has left the source is dropped and logged.
    ///
    /// # Errors
    ///
    /// If the source has vanished. The draft then keeps its changes.
    pub fn commit(&self) -> Result<(), Vanished> {
        let at = self.source.0.at();
        let commit = || {
            if self.source.try_with(|_| ()).is_none() {
                return self.source.try_update(|_| ());
            }
            self.lists.learn_beneath(at);
            self.lists.learn_beneath(self.copy.0.at());
            let patch = changes(&self.original, &self.copy, &self.lists);
            let (count, id) = (patch.len(), |value: &T| Some(declared_id(value)?.boxed()));
            if at.anchor().memo().is_some() || self.original.with(id) != self.copy.with(id) {
                // A setter must see the whole change, and a new id must not part the source from it.
                let merged = Store::new(self.source.get()).binding();
                self.apply(patch, &merged);
                if count > 0 {
                    self.source.try_set(merged.get())?;
                }
            } else {
                self.apply(patch, &self.source);
            }
            self.revert();
            Ok(())
        };
        untracked(|| not_typing(commit))
    }

    fn apply(&self, mut patch: Vec<Edit>, target: &Binding<T>) {
        let (count, shadows) = (patch.len(), Shadows::new(&self.lists));
        shadows.play(&mut patch);
        if let Some(root) = shadows.root() {
            let follow = |old: &T, new: &T| shadows.follow(&root, Some(old), Some(new));
            (self.original).with(|old| target.with(|new| follow(old, new)));
        }
        let apply = || patch::apply(patch, target.0.at(), &shadows, Manner::Overwriting);
        let dropped = count - carrying(target.0.carried(), apply).len();
        if dropped > 0 {
            let source = self.source.0.at();
            log::warn!(
                "{dropped} changes in a draft of {source} were dropped, since they no longer apply"
            );
        }
    }
}

/// The patch that turns `original` into `copy`.
fn changes<T: State>(original: &Binding<T>, copy: &Binding<T>, lists: &Lists) -> Vec<Edit> {
    let kind = (Type::of::<T>(), ValueOps::of::<T>());
    let diff = |from: &T, to: &T| Diff::new(lists).of_values(&Path::default(), kind, to, from);
    original.with(|from| copy.with(|to| diff(from, to)))
}

impl<T> Deref for Draft<T> {
    type Target = Binding<T>;

    fn deref(&self) -> &Binding<T> {
        &self.copy
    }
}

impl<T> Clone for Draft<T> {
    fn clone(&self) -> Self {
        Self {
            source: self.source.clone(),
            original: self.original.clone(),
            copy: self.copy.clone(),
            is_dirty: self.is_dirty.clone(),
            lists: Rc::clone(&self.lists),
        }
    }
}

/// Only handles to the same draft are equal, so an open dialog's draft can be state.
impl<T> PartialEq for Draft<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.lists, &other.lists)
    }
}

impl<T: 'static> fmt::Debug for Draft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Draft({})", self.source.0.at())
    }
}
