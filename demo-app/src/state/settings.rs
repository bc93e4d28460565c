use keyway::prelude::*;
use num_format::{Locale, ToFormattedString};

/// What the user can choose. The [environment](crate::look) follows it.
#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub struct Settings {
    /// Light on dark.
    pub dark: bool,
    /// The colour of what is selected or important.
    pub accent: Accent,
    /// How large all text is.
    pub text_size: TextSize,
    /// What prices are shown in.
    pub currency: Currency,
    /// Makes animations jump to their ends.
    pub reduce_motion: bool,
    /// Gives the ticket the colour scheme that its window does not have.
    pub contrast_ticket: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dark: false,
            accent: Accent::Indigo,
            text_size: TextSize::Medium,
            currency: Currency::Euro,
            reduce_motion: false,
            contrast_ticket: true,
        }
    }
}

/// An accent colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Accent {
    Indigo,
    Teal,
    Rose,
    Amber,
}

impl Accent {
    pub(crate) const ALL: [Self; 4] = [Self::Indigo, Self::Teal, Self::Rose, Self::Amber];

    pub(crate) fn color(self) -> Rgba {
        Rgba::from_bytes(match self {
            Self::Indigo => [79, 70, 229, 255],
            Self::Teal => [13, 118, 110, 255],
            Self::Rose => [200, 24, 84, 255],
            Self::Amber => [172, 82, 6, 255],
        })
    }
}

/// A size of text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum TextSize {
    Small,
    Medium,
    Large,
}

impl TextSize {
    pub(crate) const ALL: [Self; 3] = [Self::Small, Self::Medium, Self::Large];

    pub(crate) fn scale(self) -> f32 {
        match self {
            Self::Small => 0.9,
            Self::Medium => 1.0,
            Self::Large => 1.2,
        }
    }
}

/// A currency, at a made-up rate of exchange.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Currency {
    Euro,
    Dollar,
    Pound,
    Yen,
}

impl Currency {
    pub(crate) const ALL: [Self; 4] = [Self::Euro, Self::Dollar, Self::Pound, Self::Yen];

    /// `euros` in whole units of this currency, as in `$1,250`.
    pub fn format(self, euros: f64) -> String {
        let (symbol, rate) = match self {
            Self::Euro => ('€', 1.0),
            Self::Dollar => ('$', 1.1),
            Self::Pound => ('£', 0.85),
            Self::Yen => ('¥', 160.0),
        };
        match (euros * rate).round() {
            amount @ 0.0..1e15 => {
                format!(
                    "{symbol}{}",
                    (amount as u64).to_formatted_string(&Locale::en)
                )
            }
            _ => format!("{symbol}–"),
        }
    }
}
