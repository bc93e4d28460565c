//! Where the caret is, and what the next keys do, after a keystroke that the state refused or rewrote.

use keyway::prelude::*;
use slint::platform::Key;

use crate::state::Fields;
use crate::support::User;
use crate::widgets::{Rule, form, plain, policed_form};

fn rewriting(new: Fields, rewrite: fn(&str) -> String) -> Fields {
    Fields {
        line: rewrite(&new.line),
        text: rewrite(&new.text),
        ..new
    }
}

/// Types `keys` into each kind of text field under `rule`. `←` and `⌫` are those keys, `█` selects
/// all and `↶` is the widget's own undo.
#[track_caller]
fn check(rule: Rule, keys: &str, expected: &str) {
    fn typed(ui: &impl User, id: &str, keys: &str, text: Binding<String>) -> [String; 2] {
        ui.enter(&ui.one(id));
        for key in keys.chars() {
            match key {
                '←' => ui.press(Key::LeftArrow),
                '⌫' => ui.press(Key::Backspace),
                '█' => ui.shortcut('a'),
                '↶' => ui.shortcut('z'),
                letter => ui.press(letter),
            }
        }
        [text.get(), ui.value(id)]
    }

    for (open, marks_edits) in [form, policed_form]
        .into_iter()
        .flat_map(|open| [(open, false), (open, true)])
    {
        let (ui, state) = open(rule);
        ui.set_marks_edits(marks_edits);
        assert_eq!(typed(&ui, "Form::line", keys, state.line()), [expected; 2]);
        assert_eq!(typed(&ui, "Form::text", keys, state.text()), [expected; 2]);
    }
    let (ui, state) = plain(rule);
    assert_eq!(typed(&ui, "Plain::line", keys, state.line()), [expected; 2]);
}

#[test]
fn a_refused_key_leaves_the_caret_where_it_was() {
    let letters: Rule = |old, new| {
        let is_refused = [&new.line, &new.text]
            .iter()
            .any(|text| text.contains(['1', '€']));
        if is_refused { old.clone() } else { new }
    };
    check(letters, "cat←←11o", "coat");
    check(letters, "at←←1c", "cat");
    check(letters, "cat1s", "cats");
    check(letters, "éüñ←←€o", "éoüñ");
}

#[test]
fn the_caret_stays_after_a_key_that_a_limit_let_in() {
    let limited: Rule = |_, new| rewriting(new, |text| text.chars().take(4).collect());
    check(limited, "abcd←←←xy", "axyb");
    check(limited, "abcd←dx", "abcd");
}

#[test]
fn the_caret_follows_a_text_that_was_rewritten() {
    let trimmed: Rule = |_, new| rewriting(new, |text| text.trim_start().into());
    check(trimmed, "at←←  c", "cat");
    let capitals: Rule = |_, new| rewriting(new, str::to_uppercase);
    check(capitals, "ad←bc", "ABCD");
    check(capitals, "ŉab", "ʼNAB");
    let pairs: Rule = |_, new| {
        rewriting(new, |text| {
            let digits: Vec<_> = text.chars().filter(char::is_ascii_digit).collect();
            Vec::from_iter(digits.chunks(2).map(String::from_iter)).join(" - ")
        })
    };
    check(pairs, "123456", "12 - 34 - 56");
}

#[test]
fn the_widgets_own_undo_does_not_take_back_a_key_that_was_refused() {
    let limited: Rule = |_, new| rewriting(new, |text| text.chars().take(3).collect());
    check(limited, "cats↶", "cat");
    check(limited, "cat ↶", "cat");
    check(limited, "ca↶o", "o");
    check(limited, "ca█o↶↶", "ca");
}

/// Refuses to leave fewer than two letters of a text.
fn keeping_two(old: &Fields, new: Fields) -> Fields {
    let is_cut = |old: &str, new: &str| new.len() < old.len().min(2) && new != "b";
    match is_cut(&old.line, &new.line) || is_cut(&old.text, &new.text) {
        true => old.clone(),
        false => new,
    }
}

#[test]
fn typing_over_a_selection_works_where_deleting_it_is_refused() {
    check(keeping_two, "oslo█bern", "bern");
}

#[test]
fn a_refused_backspace_leaves_the_caret_at_the_end() {
    check(keeping_two, "cat⌫⌫⌫r↶p", "cap");
}
