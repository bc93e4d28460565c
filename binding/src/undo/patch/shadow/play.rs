//! Carries the tags through a write whose patch is known, and names the patch's rows by them.

use std::rc::Rc;

use super::{Contents, Ledger, Shadow, Shadows, Tag};
use crate::undo::patch::path::Hop;
use crate::undo::patch::rows::{Gap, Known, RowsAction};
use crate::undo::patch::{Action, Edit, Path};

impl Shadows {
    /// The state has just been changed by what `patch` takes back.
    pub(crate) fn play(&self, patch: &mut [Edit]) {
        patch.iter_mut().for_each(|edit| self.play_edit(edit, None));
    }

    /// `returning` is what belongs to the value that was put in place, if an undo brought it back.
    pub(in crate::undo::patch) fn play_edit(&self, edit: &mut Edit, returning: Option<Contents>) {
        self.effort.take();
        let lacks_ids = matches!(&edit.action, Action::Rows(rows) if rows.1.lacks_ids(&rows.0));
        let (needed, target) = self.walk(&edit.path, lacks_ids);
        edit.shadow = needed;
        let Some(target) = target else { return };
        if let Action::Rows(rows) = &mut edit.action {
            return rows.1.play(&mut target.contents.borrow_mut().ledger);
        }
        let left = target.contents.replace(returning.unwrap_or_default());
        if !left.ledger.is_empty() || left.away.is_some() || !left.children.is_empty() {
            (edit.shadow, edit.tags_of_value) = (Some(target), Some(Box::new(left)));
        }
    }

    /// Tags the rows on `path` that have no id, for as long as the result is kept.
    pub(crate) fn tag(&self, path: &Path) -> Option<Rc<Shadow>> {
        self.walk(path, false).0
    }

    /// Gives the innermost shadow that the path needs, and that of its end if there is one.
    fn walk(&self, path: &Path, needs_end: bool) -> (Option<Rc<Shadow>>, Option<Rc<Shadow>>) {
        let depth = match needs_end {
            true => Some(path.0.len()),
            false => path.0.iter().rposition(Hop::goes_by_tag),
        };
        let needed = depth.map(|depth| {
            let mut shadow = self.make_root();
            for (nth, hop) in path.0.iter().enumerate().take(depth + 1) {
                hop.name_by(|index| shadow.contents.borrow_mut().ledger.tag(index));
                if nth < depth {
                    shadow = shadow.make_child(hop);
                }
            }
            shadow
        });
        let mut rest = path.0[depth.unwrap_or_default()..].iter();
        let start = needed.clone().or_else(|| self.root());
        let end = start.and_then(|start| rest.try_fold(start, |shadow, hop| shadow.child(hop)));
        (needed, end)
    }
}

impl RowsAction {
    /// Makes to `ledger` the change that this takes back.
    fn play(&mut self, ledger: &mut Ledger) {
        match self {
            Self::Insert(runs) => {
                let mut places = Vec::new();
                for (gap, run) in runs.iter_mut() {
                    for row in run {
                        places.push(gap.index + places.len());
                        row.tag = places.last().and_then(|&place| ledger.get(place));
                    }
                }
                ledger.remove_all(&places);
                runs.iter_mut().for_each(|(gap, _)| gap.name(ledger));
            }
            Self::Remove(rows) => {
                ledger.insert_all(&Vec::from_iter(rows.iter().map(|row| row.index)));
                for row in rows.iter_mut().filter(|row| row.id.is_none()) {
                    row.overwrites = ledger.overwrites(*row.tag.get_or_insert_with(Tag::new));
                }
                let tagged = rows.iter().filter_map(|row| Some((row.index, row.tag?)));
                ledger.put(&Vec::from_iter(tagged));
            }
            Self::Move(row, gap) => {
                ledger.move_row(gap.index - usize::from(gap.index > row.index), row.index);
                row.name(ledger);
                gap.name(ledger);
            }
            Self::Reorder(order) => {
                let start = order.first.index;
                let places = start..start + order.sources.len();
                ledger.carry(|was| match places.contains(&was) {
                    true => Some(start + order.sources[was - start] as usize),
                    false => Some(was),
                });
                if order.first.id.is_none() {
                    let untagged = places.clone().filter(|&index| ledger.get(index).is_none());
                    ledger.put(&Vec::from_iter(untagged.map(|index| (index, Tag::new()))));
                    order.hashes = places.map(|index| ledger.tag(index).0.get()).collect();
                    order.first.name(ledger);
                }
            }
        }
    }
}

impl Known {
    fn name(&mut self, ledger: &mut Ledger) {
        self.tag = self.id.is_none().then(|| ledger.tag(self.index));
    }
}

impl Gap {
    fn name(&mut self, ledger: &mut Ledger) {
        (self.neighbours.iter_mut().flatten()).for_each(|row| row.name(ledger));
    }
}
