//! The part of a diff that pairs the rows of two lists, or reads what a verb of `ForEach` did.

use std::any::Any;
use std::rc::Rc;

use keyway_lens::shape::Type;

use super::diff::Unknown;
use super::edit::RowsEdit;
use super::kind::{Kind, ListKind};
use super::pairing::{Guess, Pairing};
use super::path::Hop;
use super::reorder::Reorder;
use super::rewrite::into_runs;
use super::rows::{Gap, Known, RowsAction, View};
use super::search::Rows;
use super::{Action, Diff, Edit, Path};
use crate::list::{ListEdit, RowChange, rearrangement};

/// A new order that takes more moves than this is kept as a whole.
const MOST_MOVES: usize = 64;

/// The stretch of a list outside which every row is where it was.
struct Stretch<'a> {
    start: usize,
    /// The rows that were in it. One may be missing if it is still there.
    old: Vec<Option<&'a dyn Any>>,
    /// For each row that is in it, which of the old ones it is.
    sources: Vec<Option<usize>>,
}

impl Diff<'_> {
    /// The patch for the list at `base`, after a verb.
    pub(crate) fn of_verb(
        mut self,
        base: &Path,
        (ty, list): (&'static Type, &dyn Any),
        edit: ListEdit<'_>,
        removed: &[&dyn Any],
    ) -> Vec<Edit> {
        let Some(kind) = self.lists.find(ty) else {
            return Vec::new();
        };
        let rows = Rows::new(&kind, list);
        let now: View<'_> = &|index| rows.get(index);
        let mut removed = removed.iter().copied();
        let stretch = |start, old, sources| Stretch {
            start,
            old,
            sources,
        };
        let result = match edit {
            ListEdit::Move { from, to } => self.moves(&kind, now, &[(to, from)]),
            ListEdit::Swap { first, second } => self.moves(
                &kind,
                now,
                &Vec::from_iter(crate::list::swap_moves(first, second)),
            ),
            ListEdit::Insert { index, count } => {
                self.stretch(&kind, rows, &stretch(index, Vec::new(), vec![None; count]))
            }
            ListEdit::Remove { index } => self.stretch(
                &kind,
                rows,
                &stretch(index, vec![removed.next()], Vec::new()),
            ),
            ListEdit::Rearrange { sources, old_len } => {
                let mut stays = vec![false; old_len];
                sources.iter().for_each(|&source| stays[source] = true);
                let old = stays
                    .into_iter()
                    .map(|stays| if stays { None } else { removed.next() });
                let sources = sources.iter().copied().map(Some).collect();
                self.stretch(&kind, rows, &stretch(0, old.collect(), sources))
            }
        };
        debug_assert!(result.is_ok(), "a `ForEach` knows how to copy its rows");
        self.finish(base)
    }

    pub(super) fn list(
        &mut self,
        kind: &Rc<ListKind>,
        old: &dyn Any,
        new: &dyn Any,
    ) -> Result<(), Unknown> {
        let [old, new] = [old, new].map(|list| Rows::new(kind, list));
        let pairing = Pairing::of(old, new, Guess::Freely)?;
        if old.len() + new.len() == 0 {
            return Ok(());
        }
        let stretch = Stretch {
            start: pairing.old.start,
            old: pairing.old.clone().map(|index| old.get(index)).collect(),
            sources: pairing.sources.clone(),
        };
        self.stretch(kind, new, &stretch)?;

        let row_kind = Kind::of(kind.verbs.item_type(), kind.row_ops, self.lists);
        for index in 0..new.len() {
            let was = pairing.source(index).and_then(|source| old.get(source));
            if let Some((was, row)) = was.zip(new.get(index)) {
                self.part(&row_kind, was, row, || Hop::row(kind, index, row))?;
            }
        }
        Ok(())
    }

    /// Undoing takes out the rows that came, puts the rest in order, and brings back those that left.
    fn stretch(
        &mut self,
        kind: &Rc<ListKind>,
        rows: Rows<'_>,
        stretch: &Stretch<'_>,
    ) -> Result<(), Unknown> {
        let Stretch {
            start,
            old,
            sources,
        } = stretch;
        let clone = kind.row_ops.ok_or(Unknown)?.clone;
        // The rows that stayed, as their old and new positions in the stretch.
        let stayed = sources.iter().enumerate();
        let stayed: Vec<_> = stayed
            .filter_map(|(now, was)| Some(((*was)?, now)))
            .collect();
        let mut order: Vec<usize> = (0..stayed.len()).collect();
        order.sort_unstable_by_key(|&nth| stayed[nth].0);
        // The list without the rows that came, whose `nth` says where in `stayed` each row is from.
        let survivor = |index: usize, nth: &dyn Fn(usize) -> usize| match index.checked_sub(*start)
        {
            None => rows.get(index),
            Some(inner) if inner < stayed.len() => rows.get(start + stayed[nth(inner)].1),
            Some(_) => rows.get(index - stayed.len() + sources.len()),
        };

        let (mut kept, mut gap) = (order.iter().map(|&nth| stayed[nth].0).peekable(), *start);
        let left = old.iter().enumerate().filter_map(|(was, row)| {
            let has_stayed = kept.next_if_eq(&was).is_some();
            gap += usize::from(has_stayed);
            Some((gap, clone(row.filter(|_| !has_stayed)?)))
        });
        let in_old_order = |index| survivor(index, &|inner| order[inner]);
        let runs = into_runs(left, |index| Gap::at(kind, &in_old_order, index));
        if !runs.is_empty() {
            self.push_rows(kind, RowsAction::Insert(runs));
        }

        self.reorder(
            kind,
            &|index| survivor(index, &|inner| inner),
            *start,
            &order,
        )?;

        let came = (*start..)
            .zip(sources)
            .filter(|(_, source)| source.is_none());
        let known = |(index, _)| Some(Known::new(kind, rows.get(index)?, index));
        let mut came: Vec<_> = came.filter_map(known).collect();
        came.shrink_to_fit();
        if !came.is_empty() {
            self.push_rows(kind, RowsAction::Remove(came));
        }
        Ok(())
    }

    fn reorder(
        &mut self,
        kind: &Rc<ListKind>,
        now: View<'_>,
        start: usize,
        order: &[usize],
    ) -> Result<(), Unknown> {
        let breaks = order
            .windows(2)
            .filter(|pair| pair[0] + 1 != pair[1])
            .count();
        if breaks == 0 {
            return Ok(());
        }
        // A move makes at most three breaks.
        if breaks <= 3 * MOST_MOVES {
            let sources: Vec<_> = order.iter().copied().map(Some).collect();
            let moved = |change| match change {
                RowChange::Move { from, to } => Some((start + from, start + to)),
                _ => None,
            };
            let changes = rearrangement(order.len(), &sources, None);
            if changes.len() <= MOST_MOVES.min(order.len() / 8).max(2) {
                return self.moves(
                    kind,
                    now,
                    &Vec::from_iter(changes.into_iter().filter_map(moved)),
                );
            }
        }
        let order = Reorder::new(kind, now, start, order).ok_or(Unknown)?;
        self.push_rows(kind, RowsAction::Reorder(order));
        Ok(())
    }

    /// Undoing makes `moves`, each from one position to another, in this order.
    fn moves(
        &mut self,
        kind: &Rc<ListKind>,
        view: View<'_>,
        moves: &[(usize, usize)],
    ) -> Result<(), Unknown> {
        let before_move = |index: usize, &(from, to): &(usize, usize)| match index {
            _ if index == to => from,
            _ if (from..to).contains(&index) => index + 1,
            _ if (to..=from).contains(&index) => index - 1,
            _ => index,
        };
        for (nth, &(from, to)) in moves
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, (from, to))| from != to)
        {
            let then = |index| view(moves[..nth].iter().rev().fold(index, before_move));
            let action = RowsAction::moving(kind, &then, from, to).ok_or(Unknown)?;
            self.push_rows(kind, action);
        }
        Ok(())
    }

    fn push_rows(&mut self, kind: &Rc<ListKind>, action: RowsAction) {
        self.push(Action::Rows(Box::new(RowsEdit(Rc::clone(kind), action))));
    }
}
