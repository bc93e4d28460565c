//! The entries that the tests share, and a record of what readers heard.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

use keyway::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Margin {
    pub(crate) left: u32,
    pub(crate) right: u32,
}

entries! {
    pub(crate) trait Planner for EnvironmentValues {
        indent: u32 = 0,
        margin: Margin = Margin::default(),
        inset: Option<Margin> = None,
        counter: Option<Binding<u32>> = None,
        token: Rc<()> = Rc::new(()),
    }
}

#[derive(Default)]
pub(crate) struct Heard {
    lines: Rc<RefCell<Vec<String>>>,
    scope: Scope,
}

impl Heard {
    /// Notes `name=value` for each new value of `binding`.
    pub(crate) fn watch<T: State + Debug>(&self, name: &'static str, binding: &ReadBinding<T>) {
        let lines = Rc::clone(&self.lines);
        let note = move |value: &T| lines.borrow_mut().push(format!("{name}={value:?}"));
        self.scope.keep(binding.observe(note));
    }

    /// What was noted since the last call, sorted.
    pub(crate) fn take(&self) -> String {
        let mut lines = self.lines.take();
        lines.sort();
        lines.join(" ")
    }
}
