//! Work is counted as the copies and comparisons of one entry's value.

use std::cell::Cell;

use keyway::prelude::*;

use crate::support::Planner;

thread_local!(static WORK: Cell<usize> = const { Cell::new(0) });

#[derive(Debug)]
struct Counted(u32);

impl Clone for Counted {
    fn clone(&self) -> Self {
        WORK.set(WORK.get() + 1);
        Self(self.0)
    }
}

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        WORK.set(WORK.get() + 1);
        self.0 == other.0
    }
}

entries! {
    trait Counting for EnvironmentValues {
        level: Counted = Counted(0),
        other: Counted = Counted(0),
    }
}

fn work(body: impl FnOnce()) -> usize {
    let before = WORK.get();
    body();
    WORK.get() - before
}

fn chain(root: &Environment, length: usize) -> Vec<Environment> {
    let scopes = std::iter::successors(Some(root.child()), |scope| Some(scope.child()));
    scopes.take(length).collect()
}

#[test]
fn a_read_costs_the_same_at_any_depth() {
    let cost_at = |depth| {
        let (root, level) = (Environment::new(), keypath!(EnvironmentValues.level));
        let scopes = chain(&root, depth);
        for scope in &scopes {
            scope.set(keypath!(EnvironmentValues.other), Counted(1));
        }
        let read = scopes[depth - 1].read(level);
        work(|| {
            for number in 0..3 {
                root.set(level, Counted(number));
                assert_eq!((read.get().0, read.get().0), (number, number));
            }
        })
    };
    cost_at(1);
    assert_eq!(cost_at(50), cost_at(1));
}

#[test]
fn a_root_write_costs_what_its_readers_cost() {
    let cost_among = |count: usize, is_deep: bool| {
        let (root, level) = (Environment::new(), keypath!(EnvironmentValues.level));
        let scopes = match is_deep {
            true => chain(&root, count),
            false => (0..count).map(|_| root.child()).collect(),
        };
        let (told, kept) = (Store::new(0).binding(), Scope::new());
        for (index, scope) in scopes.iter().enumerate() {
            let (told, other) = (told.clone(), keypath!(EnvironmentValues.other));
            let read = match index % (count / 10) {
                0 => scope.read(level),
                _ => scope.read(other),
            };
            kept.keep(read.on_change(move || told.update(|told| *told += 1)));
        }
        let cost = work(|| root.set(level, Counted(1)));
        assert_eq!(told.get(), 10);
        cost
    };
    let alone = cost_among(10, false);
    assert_eq!(cost_among(10_000, false), alone);
    assert_eq!(cost_among(10_000, true), alone);
}

#[test]
fn a_long_chain_of_transforms_is_linear_and_keeps_the_stack() {
    const LENGTH: u32 = 10_000;
    let (root, level) = (Environment::new(), keypath!(EnvironmentValues.level));
    let scopes = chain(&root, LENGTH as usize);
    for scope in &scopes {
        scope.transform(level, |level| level.0 += 1);
    }
    let last = scopes.last().unwrap().clone();
    let (read, whole) = (last.read(level), last.values().indent());
    let _watching = read.on_change(|| ());
    drop(scopes);
    let cost = work(|| root.set(level, Counted(5)));
    assert!(cost < 5 * LENGTH as usize, "{cost}");
    root.set(keypath!(EnvironmentValues.indent), 2);
    assert_eq!((read.get().0, whole.get()), (LENGTH + 5, 2));
    last.set_focused(true);
    assert_eq!(
        root.focused(keypath!(FocusedValues)).get(),
        FocusedValues::default()
    );
}
