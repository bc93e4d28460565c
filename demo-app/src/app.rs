use std::cell::Cell;
use std::rc::Rc;

use keyway::prelude::*;

use crate::fares::FareCheck;
use crate::state::{Planner, Trip};

/// What all windows share. A clone is another handle to it.
#[derive(Clone)]
pub struct App {
    /// The whole state.
    pub planner: Binding<Planner>,
    /// The trips, by id.
    pub trips: ForEach<Trip, u64>,
    /// How many trips are booked, and what they cost.
    pub(crate) booked: ReadBinding<usize>,
    pub(crate) spent: ReadBinding<f64>,
    pub(crate) history: History,
    pub(crate) fares: FareCheck,
    last_id: Rc<Cell<u64>>,
}

impl App {
    /// An app that starts from `planner`.
    pub fn new(planner: Planner) -> Self {
        let last_id = planner.trips.iter().map(|trip| trip.id).max();
        let planner = Store::new(planner).binding();
        let trips = planner.trips().rows();
        Self {
            booked: trips.sum_by(|trip| usize::from(trip.booked)),
            spent: trips.sum_by(|trip| if trip.booked { trip.total() } else { 0.0 }),
            trips,
            // Undo is for the trips, and leaves the settings alone.
            history: History::new(&planner.trips()),
            fares: FareCheck::new(&planner),
            last_id: Rc::new(Cell::new(last_id.unwrap_or(0))),
            planner,
        }
    }

    /// Adds a blank trip at the top, and gives its id.
    pub(crate) fn add_trip(&self) -> u64 {
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        self.trips.insert(
            0,
            Trip {
                id,
                nights: 3,
                rate: 100.0,
                ..Trip::default()
            },
        );
        id
    }
}
