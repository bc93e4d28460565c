//! Makes a `RowsAction` to a list in a store, as the verbs of `ForEach` would, and gives its inverse.

use std::any::Any;

use super::apply::{Manner, read};
use super::kind::ListKind;
use super::path::Path;
use super::reorder::Reorder;
use super::rows::{Absent, Gap, Known, RowsAction};
use super::search::{Rows, Search};
use super::shadow::Shadow;
use super::splice::{self, Row, destinations};
use crate::list::ListEdit;
use crate::place::At;
use crate::write;

/// A pass over the list costs about as much as this many changes to it.
const FEW: usize = 16;

pub(super) struct Rewrite<'a> {
    pub(super) at: At<'a>,
    pub(super) path: &'a Path,
    pub(super) kind: &'a ListKind,
    pub(super) shadow: Option<&'a Shadow>,
    pub(super) manner: Manner<'a>,
}

impl Rewrite<'_> {
    /// Gives `None` if there was nothing left to do.
    pub(super) fn apply(&self, action: RowsAction, search: &mut Search) -> Option<RowsAction> {
        match action {
            RowsAction::Insert(runs) => self.insert(runs, search),
            RowsAction::Remove(known) => self.remove(&known, search),
            RowsAction::Move(row, gap) => {
                let (from, gap) =
                    self.read(|rows| Some((row.find(rows, search)?, gap.find(rows, search))))?;
                let to = Some(gap - usize::from(gap > from)).filter(|&to| to != from)?;
                self.edit(ListEdit::Move { from, to }, Vec::new())?;
                self.read(|rows| {
                    search.note(rows, &row, Some(from), Some(to));
                    RowsAction::moving(self.kind, &|index| rows.get(index), to, from)
                })
            }
            RowsAction::Reorder(order) => {
                let sources = self.read(|rows| Some(order.plan(rows, search)));
                let sources = sources.filter(|sources| !sources.is_sorted())?;
                self.rearrange(&sources, sources.len())?;
                let back = self.read(|rows| {
                    let back = destinations(&sources, sources.len());
                    Reorder::new(self.kind, &|index| rows.get(index), 0, &back)
                });
                back.map(RowsAction::Reorder)
            }
        }
    }

    fn insert(&self, mut runs: Vec<(Gap, Vec<Absent>)>, search: &mut Search) -> Option<RowsAction> {
        let (old_len, mut runs) = self.read(|rows| {
            if !matches!(self.manner, Manner::Exact) {
                self.drop_returned(&mut runs, rows, search);
            }
            let runs = runs.into_iter().filter(|(_, run)| !run.is_empty());
            let placed = runs.map(|(gap, run)| (gap.find(rows, search), run));
            Some((rows.len(), placed.collect::<Vec<_>>()))
        })?;
        runs.sort_by_key(|(gap, _)| *gap);
        let gaps = runs
            .iter()
            .flat_map(|(gap, run)| run.iter().map(move |_| *gap));
        let places: Vec<usize> = gaps.enumerate().map(|(before, gap)| gap + before).collect();
        let len = old_len + places.len();
        let coming = runs.into_iter().flat_map(|(_, run)| run);
        let back = |(Absent { value, tag }, &index)| {
            let known = Known::new(self.kind, &*value, index);
            (Known { tag, ..known }, value)
        };
        let (back, coming): (Vec<_>, Vec<Row>) = coming.zip(&places).map(back).unzip();

        let insert = |index, rows: Vec<Row>| {
            let count = rows.len();
            self.edit(ListEdit::Insert { index, count }, rows)
        };
        if self.goes_one_by_one(&places, len) {
            for (row, index) in coming.into_iter().zip(places) {
                insert(index, vec![row])?;
            }
        } else {
            insert(old_len, coming)?;
            let (mut old, mut new) = (0..old_len, places.iter().zip(old_len..).peekable());
            let source = |place| match new.next_if(|(own, _)| **own == place) {
                Some((_, source)) => Some(source),
                None => old.next(),
            };
            let sources: Vec<_> = (0..len).map_while(source).collect();
            if !sources.is_sorted() {
                self.rearrange(&sources, len)?;
            }
        }
        self.read(|rows| {
            (back.iter()).for_each(|row| search.note(rows, row, None, Some(row.index)));
            Some(())
        });
        (!back.is_empty()).then_some(RowsAction::Remove(back))
    }

    /// Takes out of `runs` the rows whose `#[keyway(id)]` someone else has brought back to `rows`.
    fn drop_returned(&self, runs: &mut [(Gap, Vec<Absent>)], rows: Rows<'_>, search: &mut Search) {
        let shared = self.at.anchor().store().origin().shared_ids.borrow();
        // Where rows share ids, one with the same id need not be the same row.
        let mut is_back = |row: &dyn Any, hint| {
            self.kind.declared_id(row).is_some_and(|id| {
                !shared.contains(&(row.type_id(), (id as &dyn Any).type_id()))
                    && search.may_have(self.path, rows, id)
                    && search.find(rows, id, hint).is_some()
            })
        };
        for (gap, run) in runs {
            run.retain(|row| !is_back(&*row.value, gap.index));
        }
    }

    fn remove(&self, known: &[Known], search: &mut Search) -> Option<RowsAction> {
        let (len, places) = self.read(|rows| {
            let found = known
                .iter()
                .filter(|row| {
                    matches!(self.manner, Manner::Overwriting) || !row.is_overwritten(rows)
                })
                .filter_map(|row| Some((row.find(rows, search)?, row)));
            let mut found = Vec::from_iter(found);
            found.sort_unstable_by_key(|(place, _)| *place);
            found.dedup_by_key(|(place, _)| *place);
            (found.iter()).for_each(|&(place, row)| search.note(rows, row, Some(place), None));
            Some((rows.len(), Vec::from_iter(found.iter().map(|row| row.0))))
        })?;
        let mut removed = Vec::new();
        if self.goes_one_by_one(&places, len) {
            for &index in places.iter().rev() {
                removed.extend(self.edit(ListEdit::Remove { index }, Vec::new())?);
            }
            removed.reverse();
        } else {
            let mut leaving = places.iter().peekable();
            let stays = |index: &usize| leaving.next_if_eq(&index).is_none();
            removed = self.rearrange(&(0..len).filter(stays).collect::<Vec<_>>(), len)?;
        }
        let gaps = places
            .iter()
            .enumerate()
            .map(|(before, place)| place - before);
        let runs = self.read(|rows| {
            let gap = |index| Gap::at(self.kind, &|index| rows.get(index), index);
            Some(into_runs(gaps.zip(removed), gap))
        });
        runs.filter(|runs| !runs.is_empty()).map(RowsAction::Insert)
    }

    /// Whether the rows at `places`, among `len`, had better come or go singly than in one pass.
    fn goes_one_by_one(&self, places: &[usize], len: usize) -> bool {
        let count = places.len();
        // Near the end they shift few others, but each write to a getter's list copies it.
        let is_short_tail = || count * FEW <= len && len - places[0] - count <= FEW * len / count;
        count <= FEW || (self.at.anchor().memo().is_none() && is_short_tail())
    }

    fn read<Out>(&self, reader: impl FnOnce(Rows<'_>) -> Option<Out>) -> Option<Out> {
        let (kind, shadow, hops) = (self.kind, self.shadow, &self.path.0[..]);
        read(self.at, |list| {
            reader(Rows {
                kind,
                list,
                shadow,
                hops,
            })
        })
    }

    fn rearrange(&self, sources: &[usize], old_len: usize) -> Option<Vec<Row>> {
        self.edit(ListEdit::Rearrange { sources, old_len }, Vec::new())
    }

    /// Makes `edit`, and gives the rows that left.
    fn edit(&self, edit: ListEdit<'_>, coming: Vec<Row>) -> Option<Vec<Row>> {
        let (at, verbs) = (self.at, self.kind.verbs);
        let change = |list: &mut dyn Any| splice::make(verbs, list, edit, coming);
        if at.anchor().memo().is_some() {
            return write::update_in_place(at, self.kind.ops, change).ok();
        }
        write::check(at).ok()?;
        let mut locked = at.lock();
        let removed = change(locked.get_mut()?);
        let lent: Vec<&dyn Any> = removed.iter().map(|row| &**row).collect();
        edit.announce(at, &locked, verbs, &lent, locked.get(at)?, true);
        Some(removed)
    }
}

/// Joins the rows that go in one gap. Each comes with the number of its gap, in rising order.
pub(super) fn into_runs(
    rows: impl Iterator<Item = (usize, Row)>,
    gap: impl Fn(usize) -> Gap,
) -> Vec<(Gap, Vec<Absent>)> {
    let (mut runs, mut last) = (Vec::<(Gap, Vec<Absent>)>::new(), None);
    for (index, value) in rows {
        let row = Absent { value, tag: None };
        match runs.last_mut() {
            Some((_, run)) if last == Some(index) => run.push(row),
            _ => runs.push((gap(index), vec![row])),
        }
        last = Some(index);
    }
    runs.shrink_to_fit();
    runs
}
