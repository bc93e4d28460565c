use std::rc::Rc;

use keyway_binding::{Binding, State, batch};
use slint::StrongHandle;

use super::Bridge;
use crate::{RowKey, binding_of};

impl<Ui: StrongHandle + 'static> Bridge<'_, Ui> {
    /// Handles a callback that has no argument. `act` is lent a clone of `input`, so it need not
    /// capture anything, and its writes are one [`batch`].
    pub fn on<Input: Clone + 'static, Out>(
        &self,
        on: impl FnOnce(&Ui, Box<dyn FnMut()>),
        input: &Input,
        mut act: impl FnMut(&Input) -> Out + 'static,
    ) {
        let register = |ui: &Ui, mut handler: Box<dyn FnMut(())>| {
            on(ui, Box::new(move || handler(())));
        };
        self.on_value(register, input, move |input, ()| act(input));
    }

    /// As [`on`](Self::on), for a callback that has one argument.
    pub fn on_value<Input: Clone + 'static, Value: 'static, Out>(
        &self,
        on: impl FnOnce(&Ui, Box<dyn FnMut(Value)>),
        input: &Input,
        mut act: impl FnMut(&Input, Value) -> Out + 'static,
    ) {
        let input = input.clone();
        self.handle(on, move |value| drop(batch(|| act(&input, value))));
    }

    /// As [`on`](Self::on), for a callback that passes a row: `act` gets that row's binding. If the
    /// row has vanished or is read-only, the call is dropped and logged; for read-only rows, use
    /// [`on_value`](Self::on_value) and [`read_binding_of`](crate::read_binding_of).
    pub fn on_row<Input: Clone + 'static, T: State, Row: RowKey<T>, Out>(
        &self,
        on: impl FnOnce(&Ui, Box<dyn FnMut(Row)>),
        input: &Input,
        mut act: impl FnMut(&Input, Binding<T>) -> Out + 'static,
    ) {
        self.on_value(on, input, move |input, view| match binding_of(&view) {
            Some(row) => drop(act(input, row)),
            None => log::warn!(
                "a callback for a `{}` was dropped, since that row has vanished or is read-only",
                std::any::type_name::<T>()
            ),
        });
    }

    pub(super) fn handle<Value: 'static>(
        &self,
        on: impl FnOnce(&Ui, Box<dyn FnMut(Value)>),
        mut act: impl FnMut(Value) + 'static,
    ) {
        let tether = Rc::clone(&self.tether);
        let handler = move |value| {
            let _owned_by_the_window = &tether;
            act(value);
        };
        on(&self.ui, Box::new(handler));
    }
}
