use std::any::type_name_of_val;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use keyway_binding::{Bindable, Binding, State, derived};
use slint::{ModelRc, StrongHandle, Timer};

use super::Bridge;
use crate::mirror::Live;
use crate::model::model_extended;
use crate::{Extras, Mirror, ModelSource, model_with};

impl<Ui: StrongHandle + 'static> Bridge<'_, Ui> {
    /// Keeps a property equal to `binding`.
    ///
    /// A list or an `Option` that shows as a model, be it the value or a part of it, is lazy and
    /// can be edited. The rest goes one way.
    pub fn bind<T: State, V: Mirror<T>>(
        &self,
        set: impl Fn(&Ui, V) + 'static,
        binding: &impl Bindable<T>,
    ) {
        let live = Live::mirroring(binding, |_, _| ());
        self.follow(type_name_of_val(&set), &live, self.setter(set));
    }

    /// Keeps a property equal to what `compute` gives. It is lent a clone of `input`, and runs
    /// again when a binding that it read changes.
    pub fn derive<Input: Clone + 'static, T: State, V: Mirror<T>>(
        &self,
        set: impl Fn(&Ui, V) + 'static,
        input: &Input,
        compute: impl Fn(&Input) -> T + 'static,
    ) {
        let input = input.clone();
        self.bind(set, &derived(move || compute(&input)));
    }

    /// Shows `rows` in a property of type `[Row]`. Inside `for row in rows`, a widget edits the
    /// state with `<=> row.field`.
    pub fn model<R: ModelSource, Row: Mirror<R::Item>>(
        &self,
        set: impl FnOnce(&Ui, ModelRc<Row>),
        rows: &R,
    ) {
        self.model_with(set, rows, |_, _| ());
    }

    /// As [`model`](Self::model), with `finish` filling in the fields that the mirror leaves out.
    /// It runs again for a row when a binding that it read changes.
    pub fn model_with<R: ModelSource, Row: Mirror<R::Item>>(
        &self,
        set: impl FnOnce(&Ui, ModelRc<Row>),
        rows: &R,
        finish: impl Fn(&R::Row, &mut Row) + 'static,
    ) {
        set(&self.ui, self.tether.attach(model_with(rows, finish)));
    }

    /// As [`model`](Self::model), with further bindings for each row, such as its own scope of the
    /// environment. `extend` runs once as a row comes on screen, and what it binds lives until the
    /// row is let go.
    pub fn model_extended<R: ModelSource, Row: Mirror<R::Item>>(
        &self,
        set: impl FnOnce(&Ui, ModelRc<Row>),
        rows: &R,
        extend: impl Fn(&R::Row, Extras<Row>) -> Extras<Row> + 'static,
    ) {
        set(&self.ui, self.tether.attach(model_extended(rows, extend)));
    }

    /// Binds an `in-out` property both ways.
    ///
    /// Rust cannot observe a property, so the window passes each new value to a callback, from the
    /// widget's own callback or from `changed`. A refused or clamped edit is set back.
    pub fn two_way<T: State, V: Mirror<T>>(
        &self,
        set: impl Fn(&Ui, V) + 'static,
        on_edit: impl FnOnce(&Ui, Box<dyn FnMut(V)>),
        binding: &Binding<T>,
    ) {
        let live = Rc::new(Live::mirroring(binding, |_, _| ()));
        let shown = Rc::new(RefCell::new(V::default()));
        let name = type_name_of_val(&set);
        let (set, remembered) = (self.setter(set), Rc::clone(&shown));
        let show = Rc::new(move |view: V| {
            remembered.replace(view.clone());
            set(view);
        });
        let following = Rc::clone(&show);
        self.follow(name, &live, move |view| following(view));

        self.handle(on_edit, move |proposal: V| {
            let base = shown.replace(proposal.clone());
            live.edit(&proposal, &base);
            if live.now() != proposal {
                show(live.now());
                // A `ComboBox` takes its index from its text once more, after this callback.
                let (live, show) = (Rc::downgrade(&live), Rc::clone(&show));
                Timer::single_shot(Duration::ZERO, move || {
                    live.upgrade().inspect(|live| show(live.now()));
                });
            }
        });
    }

    fn follow<V: State>(&self, name: &'static str, live: &Live<V>, show: impl Fn(V) + 'static) {
        show(live.now());
        self.keep(
            live.view
                .observe(move |view| show(view.clone()))
                .named(name),
        );
    }
}
