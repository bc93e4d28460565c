//! The part of a diff that pairs the rows of two lists, or reads what a verb of `ForEach` did.

use std::any::Any;
use std::rc::Rc;

use foldhash::HashMap;
use keyway_lens::Key;
use keyway_lens::shape::Type;
use smallvec::SmallVec;

use super::diff::Unknown;
use super::edit::RowsEdit;
use super::kind::{Id, Kind, ListKind};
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
        let rows = Rows { kind: &kind, list };
        let now = ((&|index| rows.get(index)) as View<'_>, rows.len());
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
        let [old, new] = [old, new].map(|list| Rows { kind, list });
        let (old_len, len) = (old.len(), new.len());
        let Some(any_row) = new.get(0).or(old.get(0)) else {
            return Ok(());
        };
        let (has_ids, eq) = (kind.id(any_row).is_some(), kind.row_ops.ok_or(Unknown)?.eq);
        let is_same = |from: usize, to: usize| match old.get(from).zip(new.get(to)) {
            Some((a, b)) if has_ids => kind.id(a).as_deref() == kind.id(b).as_deref(),
            pair => pair.is_some_and(|(a, b)| eq(a, b)),
        };
        let shorter = old_len.min(len);
        let start = (0..shorter)
            .take_while(|&index| is_same(index, index))
            .count();
        let from_end = |back: &usize| is_same(old_len - back, len - back);
        let tail = (1..=shorter - start).take_while(from_end).count();
        let between = |rows: Rows<'_>| start..rows.len() - tail;
        let stretch = Stretch {
            start,
            old: between(old).map(|index| old.get(index)).collect(),
            sources: match has_ids {
                true => pair_by_id(
                    kind,
                    between(old).map(|at| old.get(at)),
                    between(new).map(|at| new.get(at)),
                ),
                false => pair_by_value(between(old).len(), between(new).len(), |from, to| {
                    is_same(start + from, start + to)
                }),
            },
        };
        self.stretch(kind, new, &stretch)?;

        let row_kind = Kind::of(kind.verbs.item_type(), kind.row_ops, self.lists);
        for index in 0..len {
            let source = match index
                .checked_sub(start)
                .map(|inner| stretch.sources.get(inner))
            {
                None => Some(index),
                Some(Some(source)) => source.map(|source| start + source),
                Some(None) => Some(index + old_len - len),
            };
            if let Some((was, row)) = source
                .and_then(|source| old.get(source))
                .zip(new.get(index))
            {
                self.part(&row_kind, was, row, || Hop::row(kind, index, len, row))?;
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

        let len = rows.len() - sources.len() + stayed.len();
        self.reorder(
            kind,
            (&|index| survivor(index, &|inner| inner), len),
            *start,
            &order,
        )?;

        let came = (*start..)
            .zip(sources)
            .filter(|(_, source)| source.is_none());
        let known = |(index, _)| Known::new(kind, rows.get(index)?, index, rows.len());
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
        now: (View<'_>, usize),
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
        (view, len): (View<'_>, usize),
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
            let action = RowsAction::moving(kind, (&then, len), from, to).ok_or(Unknown)?;
            self.push_rows(kind, action);
        }
        Ok(())
    }

    fn push_rows(&mut self, kind: &Rc<ListKind>, action: RowsAction) {
        self.push(Action::Rows(Box::new(RowsEdit(Rc::clone(kind), action))));
    }
}

/// Rows that share an id are paired in the order in which they appear.
fn pair_by_id<'a>(
    kind: &ListKind,
    old: impl Iterator<Item = Option<&'a dyn Any>>,
    new: impl Iterator<Item = Option<&'a dyn Any>>,
) -> Vec<Option<usize>> {
    let ids: Vec<Option<Id<'a>>> = old.map(|row| kind.id(row?)).collect();
    let mut places: HashMap<&dyn Key, SmallVec<[usize; 1]>> = HashMap::default();
    for (index, id) in ids.iter().enumerate().rev() {
        if let Some(id) = id {
            places.entry(&**id).or_default().push(index);
        }
    }
    let sought: Vec<Option<Id<'a>>> = new.map(|row| kind.id(row?)).collect();
    let source = |id: &Option<Id<'a>>| places.get_mut(id.as_deref()?)?.pop();
    sought.iter().map(source).collect()
}

/// With no ids to go by, rows have only come, only gone, or else changed where they are.
fn pair_by_value(
    old_len: usize,
    len: usize,
    is_same: impl Fn(usize, usize) -> bool,
) -> Vec<Option<usize>> {
    let mut old = (0..old_len).peekable();
    let sources: Vec<_> = match len < old_len {
        true => (0..len)
            .map(|to| old.find(|&from| is_same(from, to)))
            .collect(),
        false => (0..len)
            .map(|to| old.next_if(|&from| is_same(from, to)))
            .collect(),
    };
    match sources.iter().flatten().count() == old_len.min(len) {
        true => sources,
        false => (0..len)
            .map(|index| (index < old_len).then_some(index))
            .collect(),
    }
}
