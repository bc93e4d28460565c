//! The types that the tests share.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use keyway::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Trip {
    #[keyway(id)]
    pub id: u64,
    #[keyway(readonly)]
    pub bookings: u32,
    pub city: String,
    pub nights: u32,
    pub stops: Vec<String>,
    pub note: Option<String>,
    pub next: Option<Box<Trip>>,
    pub span: (u8, (u16, f64)),
    secret: u8,
}

#[members]
impl Trip {
    pub fn shout(&self) -> String {
        self.city.to_uppercase()
    }

    pub fn nickname(&self) -> String {
        self.city.clone()
    }

    pub fn set_nickname(&mut self, nickname: String) {
        self.city = nickname;
    }

    fn hidden(&self) -> u8 {
        self.secret
    }
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub enum Route {
    #[default]
    Home,
    Editor(Trip),
    Pair(u8, u8),
    Zoom {
        level: u8,
        center: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Grid {
    pub cells: [[u8; 2]; 2],
}

#[members]
impl Grid {
    #[keyway(subscript)]
    pub fn cell(&self, row: usize, column: usize) -> u8 {
        self.cells[row % 2][column % 2]
    }

    pub fn set_cell(&mut self, row: usize, column: usize, value: u8) {
        self.cells[row % 2][column % 2] = value;
    }
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Settings {
    pub version: u8,
    values: BTreeMap<String, String>,
}

#[members]
impl Settings {
    #[keyway(dynamic)]
    pub fn setting(&self, name: &str) -> Option<String> {
        self.values.get(name).cloned()
    }

    pub fn set_setting(&mut self, name: &str, value: Option<String>) {
        match value {
            Some(value) => self.values.insert(name.into(), value),
            None => self.values.remove(name),
        };
    }
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Holder {
    #[keyway(readonly)]
    pub store: Rc<RefCell<Trip>>,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct App {
    pub trip: Trip,
    pub trips: Vec<Trip>,
    pub route: Route,
    pub tags: HashMap<String, u32>,
    pub years: BTreeMap<i32, Trip>,
    pub grid: Grid,
    pub settings: Settings,
    pub holder: Holder,
    pub shared: Rc<Trip>,
    pub saved: Option<Result<u8, String>>,
    pub größe: f32,
    pub r#type: bool,
}

pub fn trip() -> Trip {
    Trip {
        id: 7,
        city: "Oslo".into(),
        nights: 3,
        stops: vec!["Bern".into(), "Rome".into()],
        note: Some("pack".into()),
        ..Trip::default()
    }
}

pub fn app() -> App {
    App {
        trip: trip(),
        trips: vec![trip(), Trip::default()],
        route: Route::Editor(trip()),
        tags: [("sea".into(), 1)].into(),
        years: [(-4, trip())].into(),
        saved: Some(Ok(1)),
        ..App::default()
    }
}

/// Each field of `Trip` that has no path outside this module.
pub fn private_paths() -> [AnyKeyPath; 2] {
    [keypath!(Trip.secret).into(), keypath!(Trip.hidden).into()]
}
