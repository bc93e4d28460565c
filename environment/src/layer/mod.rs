//! Live inheritance of an open record. Environment, focused and container values all use it.

mod modifier;
mod slot;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use keyway_binding::{ReadBinding, State, batch, derived};
use keyway_lens::record::OpenRecord;
use keyway_lens::step::Step;
use keyway_lens::{KeyPath, Label, Labeled, Literal, Path, ReadablePath, WritablePath};

use modifier::{Modifier, Part};
use slot::{Provider, Slot};

/// The values of its parent, or the defaults, with some modifiers applied in order.
pub(crate) struct Layer<Values: OpenRecord> {
    parent: Option<Rc<Self>>,
    /// Whether readers link here even while nothing is modified.
    is_root: bool,
    modifiers: RefCell<Vec<Modifier<Values>>>,
    /// One for each part that was read here or beneath.
    slots: RefCell<HashMap<Part, Rc<Slot<Values>>>>,
}

impl<Values: OpenRecord> Layer<Values> {
    pub(crate) fn new(parent: Option<&Rc<Self>>) -> Rc<Self> {
        Self::beneath(parent, parent.is_none())
    }

    /// A layer whose first `set` of an entry is as cheap as the rest: no reader has to link anew.
    pub(crate) fn root(defaults: &Rc<Self>) -> Rc<Self> {
        Self::beneath(Some(defaults), true)
    }

    fn beneath(parent: Option<&Rc<Self>>, is_root: bool) -> Rc<Self> {
        Rc::new(Self {
            parent: parent.cloned(),
            is_root,
            modifiers: RefCell::default(),
            slots: RefCell::default(),
        })
    }

    /// Replaces the value at `path` with what `value` gives, which is tracked.
    pub(crate) fn set<Value: 'static>(
        &self,
        path: impl WritablePath<Values, Value, Step: 'static>,
        value: impl Fn() -> Value + 'static,
    ) {
        let path = owned(&path);
        let setter = modifier(&path, true, move |path, values, _| {
            // Behind an absent `!` or index there is nothing to set until it is there.
            let _absent = path.try_set(values, value());
        });
        self.edit(|all| {
            all.retain(|one| !one.is_at_or_beneath(&path));
            all.push(setter);
        });
    }

    /// Lets `edit`, which is tracked, change the value at `path`.
    pub(crate) fn transform<Value: 'static>(
        &self,
        path: impl WritablePath<Values, Value, Step: 'static>,
        edit: impl Fn(&mut Value) + 'static,
    ) {
        let editor = modifier(&owned(&path), false, move |path, values, _| {
            let _absent = path.try_update(values, &edit);
        });
        self.edit(|all| all.push(editor));
    }

    /// Makes the value at `path` the inherited one.
    pub(crate) fn unset<Value: Clone + 'static>(
        &self,
        path: impl WritablePath<Values, Value, Step: 'static>,
    ) {
        let path = owned(&path);
        let restorer = modifier(&path, false, |path, values, inherited| {
            let _absent = path
                .try_get(&inherited())
                .and_then(|value| path.try_set(values, value));
        });
        self.edit(|all| {
            all.retain(|one| !one.is_at_or_beneath(&path));
            if all.iter().any(|one| one.is_at_or_above(&path)) {
                all.push(restorer);
            }
        });
    }

    #[track_caller]
    pub(crate) fn read<Value: State>(
        &self,
        path: impl ReadablePath<Values, Value, Step: Send + Sync + 'static>,
    ) -> ReadBinding<Value> {
        let provider = self.provider_of(&path);
        read(move || provider.get().get(), path)
    }

    /// The way to a record in which the value at `path` is right.
    pub(crate) fn provider_of(
        &self,
        path: &impl Path<Root = Values, Step: 'static>,
    ) -> Provider<Values> {
        self.provider(Part::of(&owned(path)))
    }

    fn provider(&self, part: Part) -> Provider<Values> {
        let make = || Rc::new(Slot::new(part, self));
        let mut slots = self.slots.borrow_mut();
        slots.entry(part).or_insert_with(make).provider.clone()
    }

    /// Nothing is borrowed while old modifiers are dropped, since they hold users' values.
    fn edit(&self, edit: impl FnOnce(&mut Vec<Modifier<Values>>)) {
        let mut all = self.modifiers.borrow().clone();
        edit(&mut all);
        let slots = self.slots.borrow().clone();
        batch(|| {
            let _old = self.modifiers.replace(all.clone());
            for (part, slot) in slots {
                slot.take_up(part, &all);
            }
        });
    }
}

impl<Values: OpenRecord> Drop for Layer<Values> {
    /// Frees a long chain of layers in a loop, not by recursion.
    fn drop(&mut self) {
        self.slots.take();
        let mut next = self.parent.take();
        while let Some(mut layer) = next.and_then(Rc::into_inner) {
            next = layer.parent.take();
        }
    }
}

/// The value at `path` in the record that `values` gives.
#[track_caller]
pub(crate) fn read<Values: OpenRecord, Value: State>(
    values: impl Fn() -> Values + 'static,
    path: impl ReadablePath<Values, Value, Step: Send + Sync + 'static>,
) -> ReadBinding<Value> {
    let path = owned(&path);
    let is_plain = |step: &Label<'_>| matches!(step, Label::Entry(..) | Label::Member(_));
    if path.steps().iter().all(is_plain) {
        return derived(move || path.get(&values()));
    }
    // A binding knows how to follow a target that can vanish or that lies behind a reference.
    derived(values).at(KeyPath::erased(path))
}

pub(crate) fn owned<P: Path>(path: &P) -> Literal<P::Step> {
    Literal::new(path.step().clone())
}

fn modifier<S: Step<Root: 'static> + 'static>(
    path: &Literal<S>,
    replaces: bool,
    apply: impl Fn(&Literal<S>, &mut S::Root, &dyn Fn() -> S::Root) + 'static,
) -> Modifier<S::Root> {
    let path = Rc::new(owned(path));
    Modifier {
        path: Rc::clone(&path) as Rc<dyn Labeled>,
        part: Part::of(&*path),
        replaces,
        apply: Rc::new(move |values, inherited| apply(&path, values, inherited)),
    }
}

#[cfg(test)]
mod tests {
    use keyway_lens::keypath;

    use super::*;
    use crate::{EnvironmentValues, StandardEntries};

    #[test]
    fn no_reader_links_anew_when_the_root_sets_an_entry() {
        let root = Layer::root(&Layer::new(None));
        let (child, path) = (
            Layer::new(Some(&root)),
            keypath!(EnvironmentValues.is_enabled),
        );
        let _linked = child
            .provider_of(&path)
            .on_change(|| panic!("the link moved"));
        root.set(path, || false);
        assert!(!child.read(path).get());
        root.unset(path);
        assert!(child.read(path).get());
    }
}
