//! What one input event did to a view.

use keyway_binding::State;
use slint::SharedString;

use super::Live;
use super::guide::guide;
use crate::turn;

#[derive(Default)]
pub(crate) struct Edit {
    /// Each text of the view, before its last change and as typed.
    texts: Vec<[SharedString; 2]>,
    /// Whether more keys may follow, unlike after a tick in a box.
    pub(crate) is_typing: bool,
    /// Whether the last change only took a piece out of a text, so that an insertion may follow.
    pub(crate) is_deletion: bool,
}

impl Edit {
    /// Adds a change. An event can make several: a widget reports typing over a selection as a
    /// deletion and an insertion, and its callbacks may set other fields.
    pub(crate) fn add<V: State>(&mut self, live: &Live<V>, base: &V, proposal: &V) {
        self.is_typing |= live.fields::<bool>(base) == live.fields::<bool>(proposal);
        let texts = live.fields(base).into_iter().zip(live.fields(proposal));
        self.is_deletion = false;
        for (index, (before, typed)) in texts.enumerate() {
            self.is_deletion |= is_deletion(&before, &typed);
            match self.texts.get_mut(index) {
                None => self.texts.push([before, typed]),
                Some(text) if before != typed => *text = [before, typed],
                Some(_) => {}
            }
        }
    }

    /// Whether the state has refused a deletion, which an insertion may be about to follow.
    pub(crate) fn is_half_done<V: State>(&self, live: &Live<V>, now: &V) -> bool {
        let is_refused = |([before, typed], kept): (&[SharedString; 2], SharedString)| {
            typed.len() < before.len() && *typed != kept
        };
        self.texts.iter().zip(live.fields(now)).any(is_refused)
    }

    /// Has `show` show a [`guide`], if the edit needs one. Then `show` is given `None`, which stands
    /// for the real view.
    pub(crate) fn mend<V: State>(&self, live: &Live<V>, show: impl Fn(Option<V>) + 'static) {
        let (mut view, mut texts, mut is_guide) = (live.now(), self.texts.iter(), false);
        live.each_field(&mut view, &mut |field| {
            if let Some(kept) = field.downcast_mut::<SharedString>()
                && let Some([before, typed]) = texts.next()
                && let Some(guide) = guide(before, typed, kept)
            {
                (*kept, is_guide) = (guide.into(), true);
            }
        });
        if is_guide {
            show(Some(view));
            turn::after_next(move || show(None));
        }
    }
}

fn is_deletion(before: &SharedString, typed: &SharedString) -> bool {
    let (before, typed) = (before.as_bytes(), typed.as_bytes());
    let same = before.iter().zip(typed).take_while(|(a, b)| a == b);
    typed.len() < before.len() && before.ends_with(&typed[same.count()..])
}
