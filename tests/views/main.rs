//! Views, trees, selection, columns and forms.

mod columns;
mod cost;
mod filtering;
mod forms;
#[path = "../common/replay.rs"]
mod replay;
mod searching;
#[path = "../common/seeded.rs"]
mod seeded;
mod selection;
mod sums;
mod support;
mod trees;
