//! Numbers, text, colours and the like.

use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use keyway_animation::Rgba;
use keyway_binding::State;
use keyway_environment::{ColorScheme as Scheme, LayoutDirection};
use slint::language::{ColorScheme, StandardListViewItem};
use slint::{Brush, Color, Image, SharedString};

use super::Mirror;

/// `View: Type, .. => show, parse;`
macro_rules! mirrors {
    ($($view:ty: $($ty:ty),+ => $show:expr, $parse:expr;)+) => {$($(
        impl $crate::Mirror<$ty> for $view {
            fn show(value: &$ty) -> Self {
                let show: fn(&$ty) -> Self = $show;
                show(value)
            }

            fn parse(&self) -> Option<$ty> {
                let parse: fn(&Self) -> Option<$ty> = $parse;
                parse(self)
            }
        }
    )+)+};
}

macro_rules! identical {
    ($($view:ty),+) => {
        mirrors! { $($view: $view => Clone::clone, |view| Some(view.to_owned());)+ }
    };
}

identical!(
    bool,
    i32,
    i64,
    SharedString,
    Color,
    Brush,
    Image,
    StandardListViewItem
);

mirrors! {
    // A number that is too large for Slint shows as the nearest that it has.
    i32: i8, i16, i64, i128, isize, u8, u16, u32, u64, u128 =>
        |&value| value as f64 as i32,
        |&view| i128::from(view).fit();
    f32: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize =>
        |&value| value as f32,
        |view| (view.abs() < i128::MAX as f32).then_some(view.round() as i128)?.fit();
    f32: f32 => |&value| value, |&view| view.is_finite().then_some(view);
    // Through the shortest decimal, so that 2.7 does not arrive as 2.700000047.
    f32: f64 =>
        |&value| value as f32,
        |view| view.is_finite().then(|| view.to_string().parse().ok())?;
    // Slint's `duration` is in milliseconds.
    i64: Duration =>
        |value| value.as_millis().try_into().unwrap_or(i64::MAX),
        |&view| view.try_into().ok().map(Duration::from_millis);

    SharedString: String, Box<str>, Rc<str>, Arc<str> =>
        |value| value[..].into(),
        |view| Some(view.as_str().into());
    SharedString: Cow<'static, str> => |value| value[..].into(), |view| Some(view.to_string().into());
    SharedString: &'static str => |&value| value.into(), |_| None;
    SharedString: char => |&value| value.into(), |view| view.as_str().parse().ok();
    SharedString: PathBuf =>
        |value| value.to_string_lossy()[..].into(),
        |view| Some(view.as_str().into());
    StandardListViewItem: String => |value| value.as_str().into(), |view| Some(view.text.to_string());

    ColorScheme: Scheme =>
        |value| if *value == Scheme::Dark { Self::Dark } else { Self::Light },
        |view| (*view != Self::Unknown).then(|| (*view == Self::Dark).parse())?;
    bool: Scheme =>
        |value| *value == Scheme::Dark,
        |&is_dark| Some(if is_dark { Scheme::Dark } else { Scheme::Light });
    bool: LayoutDirection =>
        |value| *value == LayoutDirection::RightToLeft,
        |&is_mirrored| Some(match is_mirrored {
            true => LayoutDirection::RightToLeft,
            false => LayoutDirection::LeftToRight,
        });

    Color: Rgba =>
        |value| Color::from_argb_f32(value.alpha, value.red, value.green, value.blue),
        |view| Some(Rgba::from_bytes([view.red(), view.green(), view.blue(), view.alpha()]));
    Brush: Rgba, Color =>
        |value| Color::show(value).into(),
        |view| if let Brush::SolidColor(color) = view { color.parse() } else { None };
}

/// An index. Slint's widgets say -1 for none.
impl Mirror<usize> for i32 {
    fn show(value: &usize) -> Self {
        (*value).try_into().unwrap_or(Self::MAX)
    }

    fn parse(&self) -> Option<usize> {
        (*self).try_into().ok()
    }

    fn absent() -> Self {
        -1
    }
}

trait Fit {
    fn fit<Number: TryFrom<i128>>(self) -> Option<Number>;
}

impl Fit for i128 {
    fn fit<Number: TryFrom<i128>>(self) -> Option<Number> {
        self.try_into().ok()
    }
}

/// `None` shows as zero, false or clear, or as -1 for an index. An edit that fits makes a `Some`.
macro_rules! optional {
    ($($view:ty),+) => {$(
        impl<T: State> Mirror<Option<T>> for $view where Self: Mirror<T> {
            fn show(value: &Option<T>) -> Self {
                value.as_ref().map_or_else(<Self as Mirror<T>>::absent, <Self as Mirror<T>>::show)
            }

            fn parse(&self) -> Option<Option<T>> {
                let value = <Self as Mirror<T>>::parse(self);
                (value.is_some() || *self == <Self as Mirror<T>>::absent()).then_some(value)
            }
        }
    )+};
}

optional!(bool, i32, i64, f32, Color, Brush, Image);
