//! Rows with no id are undone just as rows with one, whatever workers do in between.
//!
//! Two trees get the same edits. The rows of one have ids; those of the other hold the same numbers
//! where Keyway cannot see them.

use std::fmt;

use keyway::prelude::*;
use proptest::prelude::*;

use crate::support::*;

#[derive(Clone, Copy)]
struct Unseen(u32);

impl PartialEq for Unseen {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Unseen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Who {
    User,
    Worker,
    Undo,
    Redo,
}

/// How lists are written. Only a verb can say which of two equal rows it meant.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    VerbsOnEqualRows,
    AnyWriteOnDistinctRows,
    /// Workers edit in place so often that their changes are found later, all at once.
    FloodThatAdds,
    FloodThatRemoves,
}

/// Who acts, what they do, how, in which list, and two numbers to do it with.
type Move = (Who, u8, u8, usize, usize, usize);

macro_rules! tree {
    ($name:ident, $(#[$id:meta])? $number:ty, $wrap:expr, $unwrap:expr) => {
        mod $name {
            use super::*;

            #[derive(Clone, Debug, PartialEq, KeyPaths)]
            struct Row {
                $(#[$id])?
                number: $number,
                name: u32,
                value: u32,
                rows: Vec<Row>,
            }

            fn row(number: u32, style: Style) -> Row {
                Row {
                    number: $wrap(number),
                    name: if style == Style::VerbsOnEqualRows { 0 } else { number },
                    value: 0,
                    rows: Vec::new(),
                }
            }

            fn show(rows: &[Row]) -> String {
                let one = |row: &Row| {
                    format!("{}={}{}", $unwrap(row.number), row.value, show(&row.rows))
                };
                format!("[{}]", Vec::from_iter(rows.iter().map(one)).join(" "))
            }

            fn make(root: &Binding<Vec<Row>>, style: Style, fresh: u32, step: Move) {
                let (who, mut what, how, list, a, b) = step;
                let is_flood = matches!(style, Style::FloodThatAdds | Style::FloodThatRemoves);
                let mut parent = Some(list % 6).filter(|&at| at < root.with(Vec::len).min(2));
                if is_flood && who == Who::Worker {
                    (0..20).for_each(|_| root.update_in_place(|_| ()));
                    let own = [[2, 6], [0, 1]][usize::from(style == Style::FloodThatAdds)];
                    (parent, what) = (None, [own[0], own[1], 3, 4, 5][usize::from(what) % 5]);
                }
                let list = parent.map_or(root.clone(), |at| root.item(at).rows());
                let len = list.with(Vec::len);
                let (i, j, gap) = (a % len.max(1), b % len.max(1), a % (len + 1));
                let many = || (0..b as u32 % 24).map(|nth| row(fresh + nth, style));
                let rank = |row: &Row| ($unwrap(row.number) as usize * (a + 1)) % (b + 2);
                if len == 0 && what > 1 {
                    return;
                } else if what > 6 {
                    return list.item(i).value().set(b as u32 % 2);
                }
                let edit = |rows: &mut Vec<Row>| match what {
                    0 => rows.insert(gap, row(fresh, style)),
                    1 => rows.extend(many()),
                    2 => drop(rows.remove(i)),
                    3 => rows.swap(i, j),
                    4 => {
                        let row = rows.remove(i);
                        rows.insert(j, row);
                    }
                    5 => rows.sort_by_key(rank),
                    _ => rows.retain(|row| rank(row) % 3 > 0),
                };
                let verbs = ForEach::by_slot(&list);
                match (how, what, parent) {
                    (1, ..) if style != Style::VerbsOnEqualRows => list.update(edit),
                    (2, ..) if style != Style::VerbsOnEqualRows => list.update_in_place(edit),
                    (3, _, Some(at)) if style != Style::VerbsOnEqualRows && who == Who::User => {
                        root.update(|rows| edit(&mut rows[at].rows));
                    }
                    (_, 0, _) => verbs.insert(gap, row(fresh, style)),
                    (_, 1, _) => verbs.extend(many()),
                    (_, 2, _) => drop(verbs.remove_at(i)),
                    (_, 3, _) => verbs.swap(i, j),
                    (_, 4, _) => verbs.move_to(&verbs.id_at(i).unwrap(), j),
                    (_, 5, _) => verbs.sort_by_key(rank),
                    _ => verbs.retain(|row| rank(row) % 3 > 0),
                }
            }

            /// The tree after each move, and after each undo that is left at the end.
            pub(super) fn run(style: Style, moves: &[Move]) -> Vec<String> {
                let parent = |number| Row {
                    rows: Vec::from_iter((1..4).map(|nth| row(number * 10 + nth, style))),
                    ..row(number, style)
                };
                let (root, history) = recorded(Vec::from_iter((1..5).map(parent)));
                let undo = [(Who::Undo, 0, 0, 0, 0, 0); 40];
                let after = |(&step, fresh): (&Move, u32)| {
                    match step.0 {
                        Who::User => make(&root, style, fresh * 100, step),
                        Who::Worker => as_worker(|| make(&root, style, fresh * 100, step)),
                        Who::Undo => drop(history.undo()),
                        Who::Redo => drop(history.redo()),
                    }
                    root.with(|rows| show(rows))
                };
                moves.iter().chain(&undo).zip(1..).map(after).collect()
            }
        }
    };
}

tree!(
    with_ids,
    #[keyway(id)]
    u32,
    |number| number,
    |number| number
);
tree!(without_ids, Unseen, Unseen, |Unseen(number)| number);

fn moves() -> impl Strategy<Value = Vec<Move>> {
    use Who::*;

    let who = prop::sample::select(&[User, User, User, Worker, Worker, Worker, Undo, Undo, Redo]);
    let one = (who, 0..10u8, 0..4u8, 0..6usize, 0..64usize, 0..64usize);
    prop::collection::vec(one, 1..40)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn rows_with_no_id_end_up_as_rows_with_one(
        style in prop::sample::select(&[
            Style::VerbsOnEqualRows,
            Style::AnyWriteOnDistinctRows,
            Style::FloodThatAdds,
            Style::FloodThatRemoves,
        ]),
        moves in moves(),
    ) {
        let both = without_ids::run(style, &moves).into_iter().zip(with_ids::run(style, &moves));
        for (nth, (found, expected)) in both.enumerate() {
            prop_assert_eq!(found, expected, "after move {}", nth);
        }
    }
}
