//! A record of what observers heard.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

use keyway::prelude::*;

#[derive(Default)]
pub(crate) struct Heard {
    lines: Rc<RefCell<Vec<String>>>,
    scope: Scope,
}

impl Heard {
    /// Notes `name` each time `binding` changes.
    pub(crate) fn change<T: State>(&self, name: &'static str, binding: &impl Bindable<T>) {
        let lines = Rc::clone(&self.lines);
        self.scope.keep(
            binding
                .to_read_only()
                .on_change(move || lines.borrow_mut().push(name.into())),
        );
    }

    /// Notes each new value of `binding`.
    pub(crate) fn value<T: State + Debug>(&self, binding: &impl Bindable<T>) {
        let lines = Rc::clone(&self.lines);
        self.scope.keep(
            binding
                .to_read_only()
                .observe(move |value| lines.borrow_mut().push(format!("{value:?}"))),
        );
    }

    /// Notes what `read` gives on each run of an effect but the first.
    pub(crate) fn effect<T: Debug>(&self, read: impl Fn() -> T + 'static) {
        let (lines, mut is_first) = (Rc::clone(&self.lines), true);
        self.scope.effect(move || {
            let line = format!("{:?}", read());
            if !std::mem::take(&mut is_first) {
                lines.borrow_mut().push(line);
            }
        });
    }

    /// What was noted since the last call, in order.
    pub(crate) fn take(&self) -> String {
        self.lines.take().join(" ")
    }
}
