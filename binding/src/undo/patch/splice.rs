//! Makes a `ListEdit` to a list whose type is erased, and tells no one.

use std::any::Any;

use keyway_lens::collections::AnyList;

use crate::list::{ListEdit, swap_moves};

pub(super) type Row = Box<dyn Any>;

/// Makes `edit`, and gives the rows that left.
pub(super) fn make(
    verbs: &dyn AnyList,
    list: &mut dyn Any,
    edit: ListEdit<'_>,
    coming: Vec<Row>,
) -> Vec<Row> {
    let mut shift = |(from, to)| {
        let row = verbs.remove(list, from);
        verbs.insert(list, to, row);
    };
    match edit {
        ListEdit::Move { from, to } => shift((from, to)),
        ListEdit::Swap { first, second } => swap_moves(first, second).for_each(shift),
        ListEdit::Insert { index, .. } => {
            for (row, index) in coming.into_iter().zip(index..) {
                verbs.insert(list, index, row);
            }
        }
        ListEdit::Remove { index } => return vec![verbs.remove(list, index)],
        ListEdit::Rearrange { sources, old_len } => {
            let take = |index| Some(verbs.remove(list, index));
            let mut old: Vec<_> = (0..old_len).rev().map(take).collect();
            old.reverse();
            let kept = sources.iter().filter_map(|&source| old[source].take());
            for (index, row) in kept.enumerate() {
                verbs.insert(list, index, row);
            }
            return old.into_iter().flatten().collect();
        }
    }
    Vec::new()
}

/// Undoes `edit`, which took out the rows that are `removed`.
pub(super) fn take_back(
    verbs: &dyn AnyList,
    list: &mut dyn Any,
    edit: ListEdit<'_>,
    removed: Vec<Row>,
) {
    let (len, count) = (verbs.count(list), removed.len());
    let rearrange = |list: &mut dyn Any, sources: &[usize], old_len| {
        make(
            verbs,
            list,
            ListEdit::Rearrange { sources, old_len },
            vec![],
        )
    };
    match edit {
        ListEdit::Insert { index, count } => {
            let rest = Vec::from_iter((0..index).chain(index + count..len));
            rearrange(list, &rest, len)
        }
        ListEdit::Remove { index } => make(verbs, list, ListEdit::Insert { index, count }, removed),
        ListEdit::Move { from: to, to: from } => {
            make(verbs, list, ListEdit::Move { from, to }, removed)
        }
        ListEdit::Swap { .. } => make(verbs, list, edit, removed),
        ListEdit::Rearrange { sources, old_len } => {
            make(verbs, list, ListEdit::Insert { index: len, count }, removed);
            rearrange(list, &destinations(sources, old_len), old_len)
        }
    };
}

/// For each of `old_len` rows, where `sources` puts it. Those that left are counted on past the end.
pub(super) fn destinations(sources: &[usize], old_len: usize) -> Vec<usize> {
    let mut places = vec![usize::MAX; old_len];
    for (place, &source) in sources.iter().enumerate() {
        places[source] = place;
    }
    let left = places.iter_mut().filter(|place| **place == usize::MAX);
    (left.zip(sources.len()..)).for_each(|(place, past)| *place = past);
    places
}
