//! Slint models over bindings.
//!
//! A model knows only the rows that Slint has asked for. When the list changes it looks up where
//! those went, so its work follows what is shown, and not the length of the list.

mod lazy;
mod notices;
mod pin;
mod shown;
mod source;

use std::rc::Rc;

use keyway_binding::{Bindable, State};
use slint::ModelRc;

use crate::Mirror;
use crate::mirror::Live;
pub(crate) use lazy::{LazyModel, Presenter};
pub use source::ModelSource;
pub(crate) use source::Payload;

/// A model of `rows` that Slint can read and edit. It observes them until it is dropped, and can
/// serve several windows.
pub fn model<R: ModelSource, Row: Mirror<R::Item>>(rows: &R) -> ModelRc<Row> {
    model_with(rows, |_, _| ())
}

/// As [`model`], with `finish` filling in the fields that the mirror leaves out. It runs again for
/// a row when a binding that it read changes.
pub fn model_with<R: ModelSource, Row: Mirror<R::Item>>(
    rows: &R,
    finish: impl Fn(&R::Row, &mut Row) + 'static,
) -> ModelRc<Row> {
    let finish = Rc::new(finish);
    mirrored(rows, move |row| {
        let finish = Rc::clone(&finish);
        Live::mirroring(row, move |row, view| finish(row, view))
    })
}

/// As [`model`], with `extend` called for each row as it comes on screen.
pub(crate) fn model_extended<R: ModelSource, Row: Mirror<R::Item>>(
    rows: &R,
    extend: impl Fn(&R::Row, Extras<Row>) -> Extras<Row> + 'static,
) -> ModelRc<Row> {
    mirrored(rows, move |row| {
        extend(row, Extras(Live::mirroring(row, |_, _| ()))).0
    })
}

fn mirrored<R: ModelSource, Row: Mirror<R::Item>>(
    rows: &R,
    live: impl Fn(&R::Row) -> Live<Row> + 'static,
) -> ModelRc<Row> {
    let presenter = Presenter {
        live: Box::new(live),
        key: Row::key,
        parse: Row::parse,
    };
    LazyModel::over(rows.clone(), presenter)
}

/// Binds the fields of one row that its mirror leaves out. See [`Bridge::model_extended`].
///
/// [`Bridge::model_extended`]: crate::Bridge::model_extended
pub struct Extras<Row>(Live<Row>);

impl<Row: State> Extras<Row> {
    /// Keeps the field that `access` picks equal to `binding`, and writes its edits there.
    #[must_use]
    pub fn bind<T: State, Field: Mirror<T>>(
        self,
        access: fn(&mut Row) -> &mut Field,
        binding: &impl Bindable<T>,
    ) -> Self {
        Self(
            self.0
                .with_part(access, Live::mirroring(binding, |_, _| ())),
        )
    }
}
