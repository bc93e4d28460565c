//! How one part of a record reaches the readers of one layer.
//!
//! Readers depend on the nearest layer that modifies the part, not on each layer between. So a new
//! value costs only its readers, and the way there is looked up again only when it changes.

use keyway_binding::{Binding, ReadBinding, Store, derived};
use keyway_lens::record::OpenRecord;

use super::Layer;
use super::modifier::{Modifier, Part};

/// Leads to a record in which one part is right. Its other parts mean nothing.
pub(crate) type Provider<Values> = ReadBinding<ReadBinding<Values>>;

pub(super) struct Slot<Values: OpenRecord> {
    modifiers: Binding<Vec<Modifier<Values>>>,
    is_modified: Binding<bool>,
    pub(super) provider: Provider<Values>,
}

impl<Values: OpenRecord> Slot<Values> {
    pub(super) fn new(part: Part, layer: &Layer<Values>) -> Self {
        let (parent, is_root) = (layer.parent.clone(), layer.is_root);
        let relevant = relevant(part, &layer.modifiers.borrow());
        let is_modified = Store::new(!relevant.is_empty()).binding();
        let modifiers = Store::new(relevant).binding();
        let own = derived({
            let (modifiers, parent) = (modifiers.clone(), parent.clone());
            move || modified(part, parent.as_deref(), &modifiers.get())
        });
        let provider = derived({
            let is_modified = is_modified.clone();
            move || match &parent {
                Some(parent) if !is_root && !is_modified.get() => parent.provider(part).get(),
                _ => own.clone(),
            }
        });
        Self {
            modifiers,
            is_modified,
            provider,
        }
    }

    pub(super) fn take_up(&self, part: Part, all: &[Modifier<Values>]) {
        let relevant = relevant(part, all);
        self.is_modified.set(!relevant.is_empty());
        self.modifiers.set(relevant);
    }
}

fn touches_whole<Values>(modifiers: &[Modifier<Values>]) -> bool {
    modifiers.iter().any(|one| one.part == Part::Whole)
}

/// The modifiers that `part` depends on.
fn relevant<Values>(part: Part, all: &[Modifier<Values>]) -> Vec<Modifier<Values>> {
    let takes_all = part == Part::Whole || touches_whole(all);
    let relevant = all.iter().filter(|one| takes_all || one.part == part);
    relevant.cloned().collect()
}

fn modified<Values: OpenRecord>(
    part: Part,
    parent: Option<&Layer<Values>>,
    modifiers: &[Modifier<Values>],
) -> Values {
    let part = if touches_whole(modifiers) {
        Part::Whole
    } else {
        part
    };
    let inherited =
        || parent.map_or_else(Values::default, |above| above.provider(part).get().get());
    let mut values = match modifiers.first() {
        Some(first) if first.hides(part) => Values::default(),
        _ => inherited(),
    };
    for modifier in modifiers {
        (modifier.apply)(&mut values, &inherited);
    }
    values
}
