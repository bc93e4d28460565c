//! Values that are edited as text. The text stays as it was typed, whether it parses or not.

use std::fmt::Display;
use std::str::FromStr;

use keyway_binding::{Binding, State, Store};
use slint::{SharedString, ToSharedString};

use super::Mirror;
use super::site::Site;

/// A value that can be edited as text.
pub trait Parsable: State + Display + FromStr<Err: Display> {}

impl<T: State + Display + FromStr<Err: Display>> Parsable for T {}

/// What was typed, and the value that the place had just after.
type Draft<T> = Binding<Option<(SharedString, T)>>;

fn draft<'a, T: Parsable>(site: &Site<'a, T>) -> &'a Draft<T> {
    site.kept.once(|| Store::new(None).binding())
}

pub(crate) fn follow<T: Parsable>(site: &Site<'_, T>) -> SharedString {
    site.with(|value| match draft(site).get() {
        Some((text, then)) if then == *value => text,
        _ => value.to_shared_string(),
    })
}

pub(crate) fn error<T: Parsable>(site: &Site<'_, T>) -> SharedString {
    let error = follow(site).trim().parse::<T>().err();
    error
        .map(|error| error.to_shared_string())
        .unwrap_or_default()
}

pub(crate) fn write<T: Parsable>(text: &SharedString, site: &Site<'_, T>) {
    let value: Option<T> = text.trim().parse().ok();
    site.set_if_edited(&true, &false, |_| value.clone());
    draft(site).set(Some((
        text.clone(),
        value.unwrap_or_else(|| site.with(T::clone)),
    )));
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Mirror<$number> for SharedString {
            fn show(value: &$number) -> Self {
                value.to_shared_string()
            }

            fn parse(&self) -> Option<$number> {
                self.trim().parse().ok()
            }

            fn follow(site: &Site<'_, $number>) -> Self {
                follow(site)
            }

            fn write(&self, shown: &Self, site: &Site<'_, $number>) {
                if self != shown {
                    write(self, site);
                }
            }
        }
    )+};
}

numbers!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64
);
