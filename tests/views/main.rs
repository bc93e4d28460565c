//! Views, trees, selection, columns and forms.

mod columns;
mod cost;
mod filtering;
mod forms;
mod selection;
mod support;
mod trees;
