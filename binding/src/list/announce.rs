//! Tells listeners, observers and tables how the rows of a list moved.

use std::any::Any;

use keyway_lens::collections::AnyList;

use super::ListEdit;
use crate::place::{At, Branch, Link, Locked};
use crate::write::{self, Change, Writer, follow_inside};

impl ListEdit<'_> {
    /// The edit was made to `list`, at `at`. It `changed` the value unless only equal rows moved.
    #[inline]
    pub(crate) fn announce(
        self,
        at: At<'_>,
        locked: &Locked<'_>,
        verbs: &'static dyn AnyList,
        removed: &[&dyn Any],
        list: &dyn Any,
        changed: bool,
    ) {
        if write::has_listeners(at) {
            let change = Change::Rows {
                edit: self,
                removed,
                list,
                verbs,
            };
            write::report(at, change, Writer::holding(locked, None));
        }
        write::announce(at, locked, None, changed, &mut |twin| {
            let Some(branch) = twin.existing_branch() else {
                return;
            };
            if branch.count_insides() > 0 {
                self.follow_positions(&branch, verbs, removed, list);
            }
            for table in branch.tables() {
                table.keying().follow_edit(&table, self, removed, list);
            }
        });
    }

    /// Takes each `[index]` anchor from the row that was there to the one that is.
    fn follow_positions(
        self,
        branch: &Branch,
        verbs: &dyn AnyList,
        removed: &[&dyn Any],
        list: &dyn Any,
    ) {
        let len = verbs.count(list);
        let (disturbed, step) = self.disturbed(len);
        let old_row = self.old_rows(removed, |index| verbs.item(list, index));
        let anchors = match disturbed.len() / step < branch.count_insides() {
            true => disturbed
                .clone()
                .step_by(step)
                .flat_map(|index| branch.inside_at(index))
                .collect(),
            false => branch.insides(),
        };
        for anchor in anchors {
            let Link::Inside(link) = anchor.link() else {
                continue;
            };
            let Some(index) = link
                .step
                .position()
                .filter(|index| disturbed.contains(index))
            else {
                continue;
            };
            let old = (index < self.old_len(len)).then(|| old_row(index));
            follow_inside(&anchor, old.flatten(), verbs.item(list, index));
        }
    }
}
