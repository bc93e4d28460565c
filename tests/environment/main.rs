//! Environment, focused and container values.

mod containers;
mod cost;
mod focus;
mod inheritance;
#[path = "../common/seeded.rs"]
mod seeded;
mod support;
