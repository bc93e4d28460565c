//! Keeps a view's listing in step with its list and its criteria.

use std::rc::Rc;

use foldhash::HashMap;

use super::criteria::Criteria;
use crate::graph::{Alarm, Sensor};
use crate::list::{Tap, longest_rising};
use crate::views::upkeep::{Keeper, Listing, Order, Token};
use crate::{BindingKind, ForEach, RowChange, RowId, State};

/// When more than one row in this many is unsettled, sorting them all is quicker.
const MOST_UNSETTLED: usize = 16;

pub(super) struct Sieve<Item: 'static, Id, K> {
    pub(super) listing: Listing<Id>,
    /// Every row, in the list's order.
    source: Order,
    tap: Tap<Item, Id, K>,
    criteria: Criteria<Item>,
    alarm: Rc<Alarm>,
    /// Watches what the criteria read.
    sensor: Sensor,
    /// Whether all rows must be placed: at first, and after the criteria changed or panicked.
    is_stale: bool,
    /// The rows that were edited while they were shown.
    edited: Vec<Token>,
}

/// Where a row belongs: after `gap` of the rows that are shown and settled.
struct Placement {
    token: Token,
    gap: usize,
}

impl<Item: State, Id: RowId, K: BindingKind> Sieve<Item, Id, K> {
    pub(super) fn new(
        rows: ForEach<Item, Id, K>,
        criteria: Criteria<Item>,
        alarm: Rc<Alarm>,
    ) -> Self {
        let (tap, mut listing) = (Tap::new(rows), Listing::new());
        let tokens = Vec::from_iter(tap.rows.ids().into_iter().map(|id| listing.add(id)));
        Self {
            listing,
            source: Order::new(&tokens),
            tap,
            criteria,
            sensor: Sensor::new(&alarm, 0),
            alarm,
            is_stale: true,
            edited: Vec::new(),
        }
    }

    pub(super) fn to_source(&self, index: usize) -> Option<usize> {
        self.source.index_of(self.listing.shown().at(index)?)
    }

    pub(super) fn to_shown(&self, index: usize) -> Option<usize> {
        self.listing.shown().index_of(self.source.at(index)?)
    }

    pub(super) fn position(&self, id: &Id) -> Option<usize> {
        self.tap
            .positions(id)
            .filter_map(|index| self.to_shown(index))
            .min()
    }

    /// Follows the list's changes. Gives the rows that must be tested and placed again, each with
    /// its position in the list, in that order.
    fn take_unsettled(&mut self) -> Vec<(usize, Token)> {
        let mut unsettled = Vec::new();
        for change in self.tap.take() {
            match change {
                RowChange::Insert { index, id } => {
                    let token = self.listing.add(id);
                    self.source.insert(index, token);
                    unsettled.push(token);
                }
                RowChange::Remove { index, .. } => {
                    drop(self.listing.forget(self.source.remove(index)))
                }
                RowChange::Move { from, to } => unsettled.push(self.source.shift(from, to)),
                RowChange::Update { index, id } => {
                    let token = self.source.at(index).expect("the list has the row");
                    self.listing.rename(token, id);
                    self.edited
                        .extend(self.listing.shown().index_of(token).map(|_| token));
                    unsettled.push(token);
                }
            }
        }
        let locate = |token| Some((self.source.index_of(token)?, token));
        let mut unsettled: Vec<_> = unsettled.into_iter().filter_map(locate).collect();
        unsettled.sort_unstable();
        unsettled.dedup();
        unsettled
    }

    /// Those of `rows` that pass the filter, sorted. They come in the list's order.
    fn sift<'a>(
        &self,
        rows: impl Iterator<Item = (usize, Token)>,
        item: &dyn Fn(usize) -> &'a Item,
    ) -> Vec<(&'a Item, Token)> {
        let rows = rows.map(|(index, token)| (item(index), token));
        let mut kept: Vec<_> = rows.filter(|(item, _)| self.criteria.keeps(item)).collect();
        let order = self.criteria.order();
        kept.sort_by(|(a, _), (b, _)| order(a, b));
        kept
    }

    fn place_all(&mut self) {
        let rows = self.source.tokens().into_iter().enumerate();
        let sift = || {
            self.tap
                .lend(|item| Vec::from_iter(self.sift(rows, item).iter().map(|row| row.1)))
        };
        let tokens = self.sensor.watch(sift).unwrap_or_default();
        self.listing.show_only(&tokens);
    }

    /// Places `unsettled` among the other rows, which do not move.
    fn place(&mut self, unsettled: &[(usize, Token)]) {
        let shown = self.listing.shown();
        let locate = |&(_, token): &(usize, Token)| Some((shown.index_of(token)?, token));
        let mut were: Vec<_> = unsettled.iter().filter_map(locate).collect();
        were.sort_unstable();
        let old_gaps = Vec::from_iter(were.iter().enumerate().map(|(rank, (at, _))| at - rank));
        let settled = |rank: usize| shown.at(rank + old_gaps.partition_point(|&gap| gap <= rank));

        let search = || {
            self.tap.lend(|item| {
                let (order, count) = (self.criteria.order(), shown.len() - were.len());
                let place = |(own, token): (&Item, Token)| {
                    let own_index = self.source.index_of(token);
                    let gap = partition_point(count, |rank| {
                        let index = settled(rank).and_then(|other| self.source.index_of(other));
                        let by_value = order(item(index.expect("a shown row is in the list")), own);
                        by_value.then(index.cmp(&own_index)).is_lt()
                    });
                    Placement { token, gap }
                };
                Vec::from_iter(
                    self.sift(unsettled.iter().copied(), item)
                        .into_iter()
                        .map(place),
                )
            })
        };
        let placements = self.sensor.watch(search).unwrap_or_default();
        let anchors = Vec::from_iter(
            placements
                .iter()
                .map(|row| settled(row.gap.checked_sub(1)?)),
        );

        // Of the rows that keep their gap, the most that also keep their order need not move.
        let mut leaving: HashMap<Token, usize> = were.iter().map(|row| row.1).zip(0..).collect();
        let ranks = Vec::from_iter(placements.iter().map(|row| {
            leaving
                .remove(&row.token)
                .filter(|&rank| old_gaps[rank] == row.gap)
        }));
        let mut stays = vec![false; were.len()];
        longest_rising(&Vec::from_iter(ranks.iter().flatten().copied()), None)
            .for_each(|rank| stays[rank] = true);

        for (_, token) in were
            .iter()
            .rev()
            .filter(|(_, token)| leaving.contains_key(token))
        {
            self.listing.hide(*token);
        }
        let mut previous: Option<&Placement> = None;
        for ((row, rank), anchor) in placements.iter().zip(ranks).zip(anchors) {
            let neighbour = previous
                .replace(row)
                .filter(|previous| previous.gap == row.gap);
            if !rank.is_some_and(|rank| stays[rank]) {
                let after = neighbour.map(|row| row.token).or(anchor);
                let after = after.and_then(|token| self.listing.shown().index_of(token));
                self.listing
                    .put_before(after.map_or(0, |index| index + 1), row.token);
            }
        }
    }
}

impl<Item: State, Id: RowId, K: BindingKind> Keeper for Sieve<Item, Id, K> {
    type Id = Id;

    fn listing(&mut self) -> &mut Listing<Id> {
        &mut self.listing
    }

    fn catch_up(&mut self) {
        let unsettled = self.take_unsettled();
        let has_new_criteria = !self.alarm.take_tripped().is_empty() && self.sensor.take_due();
        let was_stale = std::mem::replace(&mut self.is_stale, true);
        let is_many = unsettled.len() > 2.max(self.source.len() / MOST_UNSETTLED);
        if was_stale || has_new_criteria || is_many {
            self.place_all();
        } else if !unsettled.is_empty() {
            self.place(&unsettled);
        }
        self.is_stale = false;
        for token in std::mem::take(&mut self.edited) {
            self.listing.edited(token);
        }
    }
}

/// The first number below `count` for which `is_before` is false, or else `count`.
fn partition_point(count: usize, mut is_before: impl FnMut(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        match is_before(middle) {
            true => low = middle + 1,
            false => high = middle,
        }
    }
    low
}
