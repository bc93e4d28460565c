//! The names of observers. An observer holds only a number, which fits in its padding.

use std::cell::RefCell;
use std::num::NonZeroU16;

thread_local!(static NAMES: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });

#[derive(Clone, Copy)]
pub(crate) struct Name(NonZeroU16);

impl Name {
    /// Gives `None` once a thread has used 65,535 different names.
    pub(crate) fn new(text: &'static str) -> Option<Self> {
        NAMES.with_borrow_mut(|names| {
            let known = names.iter().position(|name| *name == text);
            let number = u16::try_from(known.unwrap_or(names.len()) + 1).ok()?;
            names.extend(known.is_none().then_some(text));
            NonZeroU16::new(number).map(Self)
        })
    }

    pub(crate) fn text(self) -> &'static str {
        NAMES.with_borrow(|names| names[usize::from(self.0.get()) - 1])
    }
}
