//! Lists and options, which show as models. A place keeps one model, since Slint rebuilds every
//! row when it is given another.

use std::collections::VecDeque;

use keyway_binding::State;
use slint::{Model, ModelRc, VecModel};

use super::Mirror;
use super::site::{Either, Site};
use crate::model::{Payload, model};

macro_rules! lists {
    ($($(#[$condition:meta])* $list:ty),+) => {$(
        $(#[$condition])*
        impl<T: State, Row: Mirror<T>> Mirror<$list> for ModelRc<Row> {
            fn show(list: &$list) -> Self {
                Self::new(list.iter().map(Row::show).collect::<VecModel<_>>())
            }

            fn parse(&self) -> Option<$list> {
                self.iter().map(|row| row.parse()).collect()
            }

            fn follow(site: &Site<'_, $list>) -> Self {
                site.kept.once(|| Row::list(site)).clone()
            }
        }
    )+};
}

lists!(Vec<T>, VecDeque<T>, imbl::Vector<T>, #[cfg(feature = "im")] im::Vector<T>);

/// No row for `None`, and one for `Some`.
impl<T: State, Row: Mirror<T>> Mirror<Option<T>> for ModelRc<Row> {
    fn show(value: &Option<T>) -> Self {
        Self::new(value.iter().map(Row::show).collect::<VecModel<_>>())
    }

    fn parse(&self) -> Option<Option<T>> {
        match self.row_count() {
            0 => Some(None),
            1 => self.row_data(0)?.parse().map(Some),
            _ => None,
        }
    }

    fn follow(site: &Site<'_, Option<T>>) -> Self {
        let make = || match site.binding() {
            Either::Writable(option) => model(&Payload(option.clone())),
            Either::ReadOnly(option) => model(&Payload(option.clone())),
        };
        site.kept.once(make).clone()
    }
}
