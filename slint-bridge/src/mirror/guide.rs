//! Puts a text widget right after a keystroke that the state refused or rewrote.
//!
//! The widget moves its caret, and notes the keystroke for its own undo, whatever becomes of the
//! text; that undo can then panic. Rust cannot reach a widget inside a `for`. But given another
//! text, the widget forgets its undo, and moves its caret on to a place that exists. So it is shown
//! a *guide*, in which the right place is the nearest, and then the real text, before Slint draws.

/// A guide moves the caret on by at most this many bytes.
const FURTHEST_ON: usize = 32;

/// The guide for a widget in which `before` became `typed`, and which must show `kept`.
pub(super) fn guide(before: &str, typed: &str, kept: &str) -> Option<String> {
    if typed == before || (typed.len() == kept.len() && kept != before) {
        return None;
    }
    let moving = journey(before, typed, kept).and_then(|(caret, wanted)| match wanted < caret {
        true => (wanted < kept.len()).then(|| kept[..wanted].into()),
        false => stretched(kept, caret, wanted),
    });
    moving.or_else(|| Some([kept, " "].concat()))
}

/// Where the caret is, and where it belongs, if the texts tell.
fn journey(before: &str, typed: &str, kept: &str) -> Option<(usize, usize)> {
    let Some(added) = typed.len().checked_sub(before.len()) else {
        // Backspace and Delete look alike, but at the end it is nearly always the first.
        return (kept == before && kept.starts_with(typed)).then_some((typed.len(), kept.len()));
    };
    // Of the places that a repeated letter allows, the last: most typing is at the end.
    let same = before.bytes().zip(typed.bytes());
    let start = before.floor_char_boundary(same.take_while(|(a, b)| a == b).count());
    let (head, tail) = typed.split_at_checked(start + added)?;
    let wanted = kept.strip_suffix(tail)?.len();
    (tail == &before[start..] && !kept.starts_with(head)).then_some((head.len(), wanted))
}

/// The start of `text`, and then one accented letter that reaches from before `caret` to `end`.
fn stretched(text: &str, caret: usize, end: usize) -> Option<String> {
    let start = text.floor_char_boundary(caret.checked_sub(1)?);
    let len = end - start;
    let letter = if len.is_multiple_of(2) { "é" } else { "e" };
    let accents = || "\u{301}".repeat((len - letter.len()) / 2);
    (2..=FURTHEST_ON)
        .contains(&len)
        .then(|| [&text[..start], letter, &accents()].concat())
}
