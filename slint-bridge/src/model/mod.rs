//! Slint models over bindings.
//!
//! A model knows only the rows that Slint has asked for. When the list changes it looks up where
//! those went, so its work follows what is shown, and not the length of the list.

mod lazy;
mod notices;
mod rows;
mod shown;

use std::rc::Rc;

use slint::ModelRc;

use crate::Mirror;
use crate::mirror::Live;
pub(crate) use lazy::{LazyModel, Presenter};
pub(crate) use rows::Payload;
pub use rows::Rows;

/// A model of `rows` that Slint can read and edit. It observes them until it is dropped, and can
/// serve several windows.
pub fn model<R: Rows, Row: Mirror<R::Item>>(rows: &R) -> ModelRc<Row> {
    model_with(rows, |_, _| ())
}

/// As [`model`], with `finish` filling in the fields that the mirror leaves out. It runs again for
/// a row when a binding that it read changes.
pub fn model_with<R: Rows, Row: Mirror<R::Item>>(
    rows: &R,
    finish: impl Fn(&R::Row, &mut Row) + 'static,
) -> ModelRc<Row> {
    let finish = Rc::new(finish);
    let presenter = Presenter {
        live: Box::new(move |row| {
            let finish = Rc::clone(&finish);
            Live::mirroring(row, move |row, view| finish(row, view))
        }),
        key: Row::key,
        parse: Row::parse,
    };
    LazyModel::over(rows.clone(), presenter)
}
