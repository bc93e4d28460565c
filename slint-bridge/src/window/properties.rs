use std::any::type_name_of_val;

use keyway_binding::extend::Prompt;
use keyway_binding::{Bindable, State, derived};
use slint::{ModelRc, StrongHandle};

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

    pub(super) fn follow<V: State>(
        &self,
        name: &'static str,
        live: &Live<V>,
        show: impl Fn(V) + 'static,
    ) {
        show(live.now());
        let following = live.view.observe(move |view| show(view.clone()));
        // A setter that Slint generated reads nothing, so it need not wait for a widget's edit to end.
        match following.named(name) {
            following if is_generated(name) => self.keep(Prompt::from(following)),
            following => self.keep(following),
        }
    }
}

/// Whether `function` is a method that Slint wrote: `app::slint_generatedEditor::Editor::set_title`.
/// One that the app adds to that type is `app::<impl app::slint_generatedEditor::Editor>::set_title`.
fn is_generated(function: &str) -> bool {
    let module = function.rsplit("::").nth(2);
    module.is_some_and(|module| module.starts_with("slint_generated"))
        && !function.contains("<impl ")
}
