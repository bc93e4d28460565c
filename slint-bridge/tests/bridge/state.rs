//! The types that `ui.slint` mirrors.

use std::net::Ipv4Addr;

use keyway::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Hotel {
    pub(crate) name: String,
    pub(crate) stars: u8,
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub(crate) struct Stop {
    #[keyway(id)]
    pub(crate) id: (u8, char),
    pub(crate) name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
    Draft,
    Booked,
    Cancelled { reason: String },
}

pub(crate) const CLASSES: [&str; 2] = ["first", "second"];

#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub(crate) struct Trip {
    #[keyway(id)]
    pub(crate) id: String,
    pub(crate) city: String,
    pub(crate) nights: u32,
    #[keyway(readonly)]
    pub(crate) bookings: u32,
    pub(crate) price: f64,
    pub(crate) code: u64,
    pub(crate) note: Option<String>,
    pub(crate) hotel: Hotel,
    pub(crate) backup: Option<Hotel>,
    pub(crate) stops: Vec<Stop>,
    pub(crate) tags: Vec<String>,
    pub(crate) status: Status,
    pub(crate) class: String,
    pub(crate) tint: Rgba,
    pub(crate) home: Ipv4Addr,
    pub(crate) unseen: u32,
}

pub(crate) fn trip() -> Trip {
    let stop = |letter, name: &str| Stop {
        id: (1, letter),
        name: name.into(),
    };
    Trip {
        id: "first".into(),
        city: "Oslo".into(),
        nights: 2,
        bookings: 1,
        price: 99.99,
        code: u64::MAX,
        note: Some(String::new()),
        hotel: Hotel {
            name: "Bristol".into(),
            stars: 4,
        },
        backup: None,
        stops: vec![stop('a', "Hamar"), stop('b', "Voss")],
        tags: vec!["sea".into()],
        status: Status::Draft,
        class: "second".into(),
        tint: Rgba::new(0.123, 0.0, 1.0, 1.0),
        home: Ipv4Addr::new(192, 0, 2, 1),
        unseen: 0,
    }
}

pub(crate) mod dotted {
    use slint::{SharedString, ToSharedString};

    pub(crate) fn show(address: &super::Ipv4Addr) -> SharedString {
        address.to_shared_string()
    }

    pub(crate) fn parse(text: &SharedString) -> Option<super::Ipv4Addr> {
        text.parse().ok()
    }
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub(crate) enum Route {
    Home,
    Editor(Hotel),
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Fields {
    pub(crate) line: String,
    pub(crate) text: String,
    pub(crate) checked: bool,
    pub(crate) switched: bool,
    pub(crate) slid: f64,
    pub(crate) spun: u32,
    pub(crate) chosen: usize,
    pub(crate) number: f64,
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub(crate) struct Item {
    #[keyway(id)]
    pub(crate) id: u64,
    pub(crate) name: String,
}

impl Item {
    pub(crate) fn new(id: u64, name: impl ToString) -> Self {
        Self {
            id,
            name: name.to_string(),
        }
    }

    pub(crate) fn fresh() -> Self {
        Self::new(u64::MAX, "")
    }
}

/// Items with these names, and ids from 0.
pub(crate) fn items(names: impl IntoIterator<Item: ToString>) -> Binding<Vec<Item>> {
    let items = (0..).zip(names).map(|(id, name)| Item::new(id, name));
    Store::new(items.collect()).binding()
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub(crate) struct Folder {
    #[keyway(id)]
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) folders: Vec<Folder>,
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
pub(crate) struct Server {
    pub(crate) address: Ipv4Addr,
    pub(crate) mask: u8,
    pub(crate) load: Option<f64>,
    #[keyway(readonly)]
    pub(crate) port: u16,
}

pub(crate) mod hex {
    pub(crate) fn show(mask: &u8) -> String {
        format!("{mask:x}")
    }

    pub(crate) fn parse(text: &str) -> Result<u8, &'static str> {
        u8::from_str_radix(text, 16).or(Err("Enter two hex digits"))
    }
}
