use keyway::prelude::*;

/// One trip. Money is in euros.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Trip {
    /// What the trip's rows and bindings follow.
    #[keyway(id)]
    pub id: u64,
    /// Where it goes.
    pub city: String,
    /// Where that is.
    pub country: String,
    /// How long it lasts.
    pub nights: u32,
    /// What a night costs.
    pub rate: f64,
    /// What the journey costs.
    pub fare: f64,
    /// Whether it is booked.
    pub booked: bool,
    /// Anything to remember.
    pub note: Option<String>,
    /// What to see, in order.
    pub stops: Vec<Stop>,
}

/// A place to see on a trip.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Stop {
    /// What it is called.
    pub name: String,
    /// Whether it is ticked off.
    pub visited: bool,
}

// Computed members work as fields do: in key paths, on bindings and in the mirrors of `ui/`.
#[members]
impl Trip {
    /// The city, or a stand-in while there is none.
    pub fn title(&self) -> &str {
        match self.city.trim() {
            "" => "New trip",
            city => city,
        }
    }

    /// The country and the length.
    pub fn summary(&self) -> String {
        let unit = if self.nights == 1 { "night" } else { "nights" };
        match self.country.trim() {
            "" => format!("{} {unit}", self.nights),
            country => format!("{country} · {} {unit}", self.nights),
        }
    }

    /// What the whole trip costs.
    pub fn total(&self) -> f64 {
        self.fare + self.rate * f64::from(self.nights)
    }

    /// What is wrong with the city.
    pub fn city_problem(&self) -> Option<String> {
        self.city.trim().is_empty().then(|| "Enter a city".into())
    }

    /// What is wrong with the nights.
    pub fn nights_problem(&self) -> Option<String> {
        (!(1..=365).contains(&self.nights)).then(|| "Stay 1 to 365 nights".into())
    }

    /// What is wrong with the rate.
    pub fn rate_problem(&self) -> Option<String> {
        (!(0.0..=10_000.0).contains(&self.rate)).then(|| "Enter 0 to 10,000".into())
    }

    /// Whether the trip can be booked.
    pub fn valid(&self) -> bool {
        (self
            .city_problem()
            .or(self.nights_problem())
            .or(self.rate_problem()))
        .is_none()
    }
}
