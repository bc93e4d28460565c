//! Views, trees, selection, columns and forms.

mod columns;
mod cost;
mod filtering;
mod forms;
mod searching;
mod selection;
mod sums;
mod support;
mod trees;
