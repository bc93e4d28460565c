//! Plain data with plain methods. Nothing here knows of a binding or a window.

use keyway::prelude::{KeyPaths, members};

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Hotel {
    pub(crate) name: String,
    /// The price of one night.
    pub(crate) rate: f64,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Trip {
    #[keyway(id)]
    pub(crate) id: u64,
    pub(crate) city: String,
    pub(crate) nights: u32,
    pub(crate) hotel: Hotel,
    pub(crate) note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Planner {
    pub(crate) trips: Vec<Trip>,
    pub(crate) selected: Option<u64>,
    /// How much of the upload is done, in percent.
    pub(crate) progress: u32,
    last_id: u64,
}

#[members]
impl Planner {
    pub(crate) fn total(&self) -> f64 {
        let cost = |trip: &Trip| f64::from(trip.nights) * trip.hotel.rate;
        self.trips
            .iter()
            .map(cost)
            .fold(0.0, |sum, cost| sum + cost)
    }
}

impl Planner {
    pub(crate) fn sample() -> Self {
        let trip = |id, city: &str, nights, hotel: &str, rate| Trip {
            id,
            city: city.into(),
            nights,
            hotel: Hotel {
                name: hotel.into(),
                rate,
            },
            note: None,
        };
        Self {
            trips: vec![
                trip(1, "Oslo", 2, "Fjord Inn", 99.99),
                trip(2, "Bern", 3, "Old Town Rooms", 120.0),
                trip(3, "Lima", 5, "Casa del Mar", 45.5),
            ],
            selected: Some(1),
            progress: 0,
            last_id: 3,
        }
    }

    /// Adds a blank trip, and selects it.
    pub(crate) fn add(&mut self) {
        self.last_id += 1;
        self.selected = Some(self.last_id);
        self.trips.push(Trip {
            id: self.last_id,
            nights: 1,
            ..Trip::default()
        });
    }

    /// Removes the selected trip.
    pub(crate) fn remove(&mut self) {
        let selected = self.selected.take();
        self.trips.retain(|trip| Some(trip.id) != selected);
    }

    pub(crate) fn sort(&mut self) {
        self.trips.sort_by_key(|trip| trip.city.to_lowercase());
    }
}
