use std::rc::Rc;

use keyway_binding::{Bindable, ReadBinding, State, batch, derived, untracked};

use super::site::{Kept, Site};
use super::{Mirror, Visit};

type Write<V> = Box<dyn Fn(&V, &V)>;
type EachField<V> = Box<dyn Fn(&mut V, Visit<'_>)>;

/// A view that follows a binding, and takes edits back to it.
pub(crate) struct Live<V> {
    pub(crate) view: ReadBinding<V>,
    write: Write<V>,
    each_field: EachField<V>,
}

impl<V: State> Live<V> {
    /// `write` is given an edited view, and the one that it was made from.
    pub(crate) fn new(show: impl Fn() -> V + 'static, write: impl Fn(&V, &V) + 'static) -> Self {
        Self {
            view: derived(show),
            write: Box::new(write),
            each_field: Box::new(|_, _| ()),
        }
    }

    /// The mirror of `binding`, with what `finish` adds.
    pub(crate) fn mirroring<T: State, B: Bindable<T>>(
        binding: &B,
        finish: impl Fn(&B, &mut V) + 'static,
    ) -> Self
    where
        V: Mirror<T>,
    {
        let shown = Rc::new((binding.clone(), Kept::default()));
        let edited = Rc::clone(&shown);
        let live = Self::new(
            move || {
                let mut view = V::follow(&Site::new(&shown.0, &shown.1));
                finish(&shown.0, &mut view);
                view
            },
            move |view, base| view.write(base, &Site::new(&edited.0, &edited.1)),
        );
        Self {
            each_field: Box::new(V::each_field),
            ..live
        }
    }

    /// This view, with `part` in one of its fields.
    pub(crate) fn with_part<Part: State>(
        self,
        access: fn(&mut V) -> &mut Part,
        part: Live<Part>,
    ) -> Self {
        let (whole, shown) = (self.view, part.view);
        let each_field: EachField<V> = Box::new(move |view, visit| {
            (self.each_field)(view, visit);
            (part.each_field)(access(view), visit);
        });
        let live = Self::new(
            move || {
                let mut view = whole.get();
                *access(&mut view) = shown.get();
                view
            },
            move |view, base| {
                (self.write)(view, base);
                (part.write)(access(&mut view.clone()), access(&mut base.clone()));
            },
        );
        Self { each_field, ..live }
    }

    pub(crate) fn each_field(&self, view: &mut V, visit: Visit<'_>) {
        (self.each_field)(view, visit);
    }

    /// The fields of `view` that have the type `Field`.
    pub(crate) fn fields<Field: State>(&self, view: &V) -> Vec<Field> {
        let mut found = Vec::new();
        self.each_field(&mut view.clone(), &mut |field| {
            found.extend(field.downcast_ref().cloned())
        });
        found
    }

    pub(crate) fn now(&self) -> V {
        untracked(|| self.view.get())
    }

    /// Writes, as one step, what differs between `proposal` and the view that it was made from.
    pub(crate) fn edit(&self, proposal: &V, base: &V) {
        untracked(|| batch(|| (self.write)(proposal, base)));
    }
}
