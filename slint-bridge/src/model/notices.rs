//! What to tell Slint when a list has changed.
//!
//! Slint has no notice for a move, and a row that is removed and added loses its focus. So as many
//! shown rows as possible stay, and the others move around them. Rows that are not shown are all
//! alike to Slint: only their number matters.

use std::collections::HashSet;

use keyway_binding::extend::longest_rising;

/// Where a shown row was, and where it is now if it is still in the list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Journey {
    pub(super) from: usize,
    pub(super) to: Option<usize>,
    pub(super) is_edited: bool,
}

/// Each index holds once the notices before it are given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Notice {
    Added { index: usize, count: usize },
    Removed { index: usize, count: usize },
}

/// The length of the list before and after.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    pub(super) old: usize,
    pub(super) new: usize,
}

/// For each journey, whether its row can stay on screen. The edited row always can, and while
/// the user `is_editing` it keeps its distance from the top of a `ListView` too.
pub(super) fn staying(journeys: &[Journey], lengths: Lengths, is_editing: bool) -> Vec<bool> {
    // A `ListView` scrolls after the rows that stay, so it must not be led far by a sort.
    let up = journeys.len() + lengths.old.saturating_sub(lengths.new);
    let down = journeys.len() + lengths.new.saturating_sub(lengths.old);
    let edited = journeys.iter().find(|row| row.is_edited);
    let held = edited.filter(|_| is_editing && journeys.len() < lengths.old);
    let near = |row: &Journey| {
        if let Some(&Journey {
            from, to: Some(to), ..
        }) = held
            && row.from < from
        {
            return row.to.filter(|own| own + from == row.from + to);
        }
        let reach = row.from.saturating_sub(up)..=row.from + down;
        row.to.filter(|to| row.is_edited || reach.contains(to))
    };
    if journeys.iter().filter_map(near).is_sorted_by(|a, b| a < b) {
        return journeys.iter().map(|row| near(row).is_some()).collect();
    }
    let targets: Vec<_> = journeys.iter().filter_map(near).collect();
    let rising: HashSet<_> = longest_rising(&targets, edited.and_then(near)).collect();
    // A row that was asked for in the middle of a batch may be here twice.
    let mut next = 0;
    let mut stays = |row| {
        let to = near(row).filter(|to| *to >= next && rising.contains(to));
        to.inspect(|to| next = to + 1).is_some()
    };
    journeys.iter().map(&mut stays).collect()
}

/// The notices, from the top of the list down.
pub(super) fn notices(
    journeys: &[Journey],
    stays: &[bool],
    lengths: Lengths,
    is_editing: bool,
) -> Vec<Notice> {
    let mut notices = Notices::default();
    let (mut old, mut new, mut first) = (0, 0, 0);
    for (index, row) in journeys.iter().enumerate() {
        if let Some(to) = row.to.filter(|_| stays[index]) {
            let gap = if is_editing && old == 0 {
                Gap::Held
            } else {
                Gap::Inner
            };
            notices.gap(old..row.from, new..to, &journeys[first..index], gap);
            (old, new, first) = (row.from + 1, to + 1, index + 1);
        }
    }
    notices.gap(
        old..lengths.old,
        new..lengths.new,
        &journeys[first..],
        Gap::Last,
    );
    notices.0
}

type Range = std::ops::Range<usize>;

#[derive(Clone, Copy, PartialEq)]
enum Gap {
    /// Above a row that must not slide up the screen, so hidden rows go before shown ones do.
    Held,
    Inner,
    Last,
}

#[derive(Default)]
struct Notices(Vec<Notice>);

impl Notices {
    /// Turns the rows `old`, between two that stay, into the rows `new`.
    ///
    /// The shown rows that are `leaving` are replaced where they are. The number of hidden rows
    /// changes as far from the screen as it can, so that the screen holds still.
    fn gap(&mut self, old: Range, new: Range, leaving: &[Journey], gap: Gap) {
        let (hidden, is_last) = (old.len() - leaving.len(), gap == Gap::Last);
        let mut wanted = new.len().saturating_sub(hidden);
        if gap == Gap::Held {
            wanted = wanted.max(leaving.len().min(new.len()));
        }
        let surplus = hidden + wanted - new.len();
        let mut start = new.start;
        if hidden > 0 && !is_last {
            let extra = wanted.saturating_sub(leaving.len());
            self.add(start, extra);
            (start, wanted) = (start + extra, wanted - extra);
        }
        let mut lost = 0;
        for run in leaving.chunk_by(|row, next| row.from + 1 == next.from) {
            let index = start + (run[0].from - old.start) - lost;
            let replaced = wanted.min(run.len());
            self.remove(index, run.len());
            self.add(index, replaced);
            (wanted, lost) = (wanted - replaced, lost + run.len() - replaced);
        }
        self.add(new.end - wanted, wanted);
        self.remove(if is_last { new.end } else { new.start }, surplus);
    }

    fn add(&mut self, at: usize, more: usize) {
        match self.0.last_mut() {
            _ if more == 0 => {}
            Some(Notice::Added { index, count }) if *index + *count == at => *count += more,
            _ => self.0.push(Notice::Added {
                index: at,
                count: more,
            }),
        }
    }

    fn remove(&mut self, at: usize, more: usize) {
        match self.0.last_mut() {
            _ if more == 0 => {}
            Some(Notice::Removed { index, count }) if *index == at => *count += more,
            _ => self.0.push(Notice::Removed {
                index: at,
                count: more,
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Notice::{Added, Removed};
    use super::*;

    const MANY: usize = 100_000;

    /// The notices for a long list whose rows 500 to 519 are shown.
    fn told(new: usize, to: impl Fn(usize) -> Option<usize>) -> Vec<Notice> {
        let journey = |from| Journey {
            from,
            to: to(from),
            is_edited: false,
        };
        let journeys: Vec<_> = (500..520).map(journey).collect();
        let lengths = Lengths { old: MANY, new };
        notices(
            &journeys,
            &staying(&journeys, lengths, false),
            lengths,
            false,
        )
    }

    #[test]
    fn a_change_among_hidden_rows_is_no_notice() {
        assert_eq!(told(MANY, Some), []);
    }

    #[test]
    fn one_row_more_or_less_is_one_notice() {
        assert_eq!(
            told(MANY + 1, Some),
            [Added {
                index: MANY,
                count: 1
            }]
        );
        let inserted = told(MANY + 1, |row| Some(row + usize::from(row >= 505)));
        assert_eq!(
            inserted,
            [Added {
                index: 505,
                count: 1
            }]
        );
        let removed = told(MANY - 1, |row| {
            (row != 505).then(|| row - usize::from(row > 505))
        });
        assert_eq!(
            removed,
            [Removed {
                index: 505,
                count: 1
            }]
        );
    }

    #[test]
    fn a_sort_replaces_the_shown_rows_where_they_are() {
        let (index, count) = (500, 20);
        let reversed = told(MANY, |row| Some(MANY - 1 - row));
        assert_eq!(reversed, [Removed { index, count }, Added { index, count }]);
    }

    #[test]
    fn a_clear_is_two_notices() {
        let expected = [
            Removed {
                index: 500,
                count: 20,
            },
            Removed {
                index: 0,
                count: MANY - 20,
            },
        ];
        assert_eq!(told(0, |_| None), expected);
    }
}
