//! The ways in which the options of `mirror` can convert one field.

use std::marker::PhantomData;

use keyway_binding::State;
use slint::SharedString;

use super::site::Site;
use super::text::{self, Parsable};
use super::{Mirror, View};

/// Converts between a member of type `T` and a field of type `Field`.
#[diagnostic::on_unimplemented(
    message = "the mirror's field `{Self}` is a `{Field}`, which cannot show a `{T}`",
    label = "this field and its member do not match",
    note = "change its type in the .slint file, or convert it: `mirror(Type, field with module)`"
)]
pub trait Conversion<T, Field> {
    /// As [`Mirror::follow`].
    fn follow(&self, site: &Site<'_, T>) -> Field;
    /// As [`Mirror::write`].
    fn write(&self, field: &Field, shown: &Field, site: &Site<'_, T>);
}

/// By the field's own [`Mirror`]. `Name` is named after the field, for the compiler's messages.
pub struct Plain<Name>(PhantomData<Name>);

impl<Name> Plain<Name> {
    /// The conversion.
    pub const NEW: Self = Self(PhantomData);
}

#[diagnostic::do_not_recommend]
impl<Name, T: State, Field: Mirror<T>> Conversion<T, Field> for Plain<Name> {
    fn follow(&self, site: &Site<'_, T>) -> Field {
        Field::follow(site)
    }

    fn write(&self, field: &Field, shown: &Field, site: &Site<'_, T>) {
        field.write(shown, site);
    }
}

/// By a pair of functions.
pub struct With<Show, Parse>(pub Show, pub Parse);

impl<T: State, Field: View, Show, Parse> Conversion<T, Field> for With<Show, Parse>
where
    Show: Fn(&T) -> Field,
    Parse: Fn(&Field) -> Option<T>,
{
    fn follow(&self, site: &Site<'_, T>) -> Field {
        site.with(&self.0)
    }

    fn write(&self, field: &Field, shown: &Field, site: &Site<'_, T>) {
        site.set_if_edited(field, shown, &self.1);
    }
}

/// As the index of the value among the choices, or -1 if it is none of them.
pub struct OneOf<'a, Choice>(pub &'a [Choice]);

impl<T, Choice> Conversion<T, i32> for OneOf<'_, Choice>
where
    T: State + PartialEq<Choice> + From<Choice>,
    Choice: Clone,
{
    fn follow(&self, site: &Site<'_, T>) -> i32 {
        let index = site.with(|value| self.0.iter().position(|choice| *value == *choice));
        index.map_or(-1, |index| i32::show(&index))
    }

    fn write(&self, field: &i32, shown: &i32, site: &Site<'_, T>) {
        site.set_if_edited(field, shown, |&index| {
            let choice = self.0.get(usize::try_from(index).ok()?)?;
            Some(choice.clone().into())
        });
    }
}

/// As text that keeps its draft.
pub struct Parsed;

impl<T: Parsable> Conversion<T, SharedString> for Parsed {
    fn follow(&self, site: &Site<'_, T>) -> SharedString {
        text::follow(site)
    }

    fn write(&self, field: &SharedString, _: &SharedString, site: &Site<'_, T>) {
        text::write(field, site);
    }
}
