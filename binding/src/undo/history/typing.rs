//! Tells a keystroke from any other write, by what it did to the text and not by the clock.

use std::any::Any;
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Write};

use keyway_lens::shape::debug;

use crate::graph::{batch, current_step};
use crate::undo::patch::{Action, Edit};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keystroke {
    /// It was typed over a selection, so it begins a run.
    First,
    /// It added or removed one character.
    Any,
}

thread_local! {
    /// A step whose writer said what kind of keystroke it is.
    static DECLARED: Cell<Option<(u64, Option<Keystroke>)>> = const { Cell::new(None) };
}

/// Runs `body` as a batch, which a [`History`](crate::History) joins to the typing before it if
/// going from the text `old` to `new` is a keystroke. It is for fields that write something other
/// than their text, such as a parsed number.
pub fn as_typing<Out>(old: &str, new: &str, body: impl FnOnce() -> Out) -> Out {
    declaring(between(old, new), body)
}

/// Runs `body` as a batch that is no keystroke, however it looks.
pub(crate) fn not_typing<Out>(body: impl FnOnce() -> Out) -> Out {
    declaring(None, body)
}

fn declaring<Out>(keystroke: Option<Keystroke>, body: impl FnOnce() -> Out) -> Out {
    batch(|| {
        DECLARED.set(Some((current_step(), keystroke)));
        body()
    })
}

/// What kind of keystroke the write that `edit` takes back was.
pub(super) fn keystroke(edit: &Edit) -> Option<Keystroke> {
    let Action::Set {
        expected, value, ..
    } = &edit.action
    else {
        return None;
    };
    match DECLARED.get() {
        Some((step, keystroke)) if step == current_step() => keystroke,
        _ => between(&text(&**value)?, &text(&**expected)?),
    }
}

fn between(old: &str, new: &str) -> Option<Keystroke> {
    let head = common_length(old.chars(), new.chars());
    let (old, new) = (&old[head..], &new[head..]);
    let tail = common_length(old.chars().rev(), new.chars().rev());
    let (removed, added) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    match (removed, added) {
        ("", key) | (key, "") if is_one_key(key) => Some(Keystroke::Any),
        // An input method replaces what it is composing.
        _ if !added.is_ascii() && is_one_key(added) && is_one_key(removed) => Some(Keystroke::Any),
        _ => is_one_key(added).then_some(Keystroke::First),
    }
}

fn common_length(first: impl Iterator<Item = char>, second: impl Iterator<Item = char>) -> usize {
    let common = first.zip(second).take_while(|(a, b)| a == b);
    common.map(|(same, _)| same.len_utf8()).sum()
}

/// One key gives one character, but an accent, an emoji or an input method may give a few.
fn is_one_key(text: &str) -> bool {
    const MOST: usize = 8;

    let is_escape = text.starts_with('\\') && text.len() == 2;
    let is_plain = |c: char| c.is_ascii();
    is_escape || (text.chars().nth(MOST).is_none() && !text.chars().skip(1).any(is_plain))
}

/// Any type that prints as a string is text, such as a toolkit's own.
fn text(value: &dyn Any) -> Option<Cow<'_, str>> {
    /// Gives up at once on anything that is not in quotes.
    struct Quoted(String);

    impl Write for Quoted {
        fn write_str(&mut self, part: &str) -> fmt::Result {
            self.0 += part;
            self.0
                .chars()
                .take(1)
                .all(|first| first == '"')
                .then_some(())
                .ok_or(fmt::Error)
        }
    }

    if let Some(text) = value.downcast_ref::<String>() {
        return Some(text.into());
    }
    if let Some(text) = value.downcast_ref::<Option<String>>() {
        return Some(text.as_deref().unwrap_or_default().into());
    }
    let mut quoted = Quoted(String::new());
    write!(quoted, "{:?}", debug(value)).ok()?;
    Some(quoted.0.into())
}
