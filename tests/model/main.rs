//! Random sequences of writes, subscriptions, drops, batches and panics, checked against an oracle
//! that clones the state and compares.
//!
//! `KEYWAY_MODEL_SEQUENCES` says how many to run, and `KEYWAY_MODEL_SEED` where to start. A single
//! sequence prints its steps and its trace.

mod actions;
mod long_lists;
mod model;
mod oracle;
mod parts;
#[path = "../common/replay.rs"]
mod replay;
mod state;
mod watchers;
mod ways;

use model::Model;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a setting is a number"))
}

#[test]
fn values_and_who_is_told_match_the_oracle() {
    let first = setting("KEYWAY_MODEL_SEED", 0);
    let count = setting("KEYWAY_MODEL_SEQUENCES", 400);
    let (mut steps, mut calls, mut failed) = (0, 0, Vec::new());
    for seed in first..first + count {
        match std::panic::catch_unwind(|| Model::run(seed, count == 1)) {
            Ok(tally) => (steps, calls) = (steps + tally.steps, calls + tally.calls),
            Err(_) => failed.push(seed),
        }
    }
    println!("{count} sequences, {steps} steps, {calls} calls of observers");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert!(count < 100 || calls > count, "observers are hardly told");
}
