//! Another crate's types. Two packages build this file, each with one dependency, named `paths`.
//!
//! It uses every macro under strict lints, and with no prelude of Rust's or Keyway's.
#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations, unused, clippy::pedantic)]
#![no_implicit_prelude]

use ::paths::{KeyPaths, entries, keypath, members};
use ::std::prelude::v1::{Clone, Debug, Default, Into, Option, PartialEq, String, Vec};

/// A struct with each sort of field.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Account {
    /// What tells accounts apart.
    #[keyway(id)]
    pub id: u64,
    /// Who holds the account.
    pub owner: String,
    /// The latest payments.
    pub payments: Vec<Option<f64>>,
    /// A remark.
    pub note: Option<String>,
    pin: Pin,
}

/// A private type, inside a public one.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct Pin(u16);

#[members]
impl Account {
    /// The owner, under another name.
    #[must_use]
    pub fn holder(&self) -> &str {
        &self.owner
    }

    /// Changes the owner.
    pub fn set_holder(&mut self, holder: String) {
        self.owner = holder;
    }

    /// Whether `pin` opens the account.
    #[must_use]
    #[keyway(subscript)]
    pub fn opens_with(&self, pin: u16) -> bool {
        self.code().0 == pin
    }

    /// How many digits a PIN has.
    #[must_use]
    pub fn digits() -> u8 {
        4
    }

    fn code(&self) -> Pin {
        self.pin.clone()
    }
}

/// An enum with each sort of variant.
#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub enum Transfer<Amount> {
    /// Nothing moves.
    Idle,
    /// Money comes in.
    Deposit(Amount),
    /// Money moves.
    Between {
        /// Where from.
        from: Account,
        /// How much.
        amount: Amount,
    },
}

/// A trait with members.
#[members]
pub trait Priced {
    /// The price.
    fn price(&self) -> f64;
    /// Changes the price.
    fn set_price(&mut self, price: f64);
}

::paths::record! {
    /// An open record.
    pub struct Preferences;
}

entries! {
    /// What a bank adds to the preferences.
    pub trait Banking for Preferences {
        /// The name of the currency.
        currency: String = "kr".into(),
        #[keyway(readonly)]
        fee: u32 = 0,
    }
}

/// A path that this crate makes.
#[must_use]
pub fn second_payment() -> ::paths::KeyPath<Account, Option<f64>> {
    keypath!(Account.payments[1]?).into()
}

/// Preferences whose read-only `fee` is set.
#[must_use]
pub fn with_fee(fee: u32) -> Preferences {
    let mut preferences = Preferences::default();
    ::paths::Path::set(&BankingSupply::fee(), &mut preferences, fee);
    preferences
}
