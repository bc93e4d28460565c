//! Trips to start with. Their prices are made up.

use super::{Planner, Stop, Trip};

const PLACES: [(&str, &str, &[&str]); 9] = [
    ("Lisbon", "Portugal", &["Alfama", "Belém Tower", "Sintra"]),
    ("Kyoto", "Japan", &["Fushimi Inari", "Arashiyama"]),
    ("Reykjavík", "Iceland", &["Þingvellir", "Gullfoss"]),
    ("Oaxaca", "Mexico", &["Monte Albán"]),
    ("Cape Town", "South Africa", &["Table Mountain", "Bo-Kaap"]),
    ("Hanoi", "Vietnam", &["Old Quarter"]),
    ("Zürich", "Switzerland", &[]),
    ("Marrakesh", "Morocco", &["Jemaa el-Fnaa"]),
    ("Victoria", "Canada", &["Inner Harbour", "Butchart Gardens"]),
];

impl Planner {
    /// A planner with `count` trips, the same ones each time.
    pub fn sample(count: u32) -> Self {
        Self {
            trips: (0..count).map(trip).collect(),
            ..Self::default()
        }
    }
}

fn trip(number: u32) -> Trip {
    let (city, country, stops) = PLACES[number as usize % PLACES.len()];
    let booked = number.is_multiple_of(4);
    let stop = |(index, &name): (usize, &&str)| Stop {
        name: name.into(),
        visited: booked && index == 0,
    };
    Trip {
        id: u64::from(number) + 1,
        city: match number as usize / PLACES.len() {
            0 => city.into(),
            round => format!("{city} {}", round + 1),
        },
        country: country.into(),
        nights: 2 + (number * 5 + 3) % 11,
        rate: f64::from(60 + (number * 37 + 35) % 130),
        fare: f64::from(120 + (number * 283 + 60) % 700),
        booked,
        note: (number == 0).then(|| "Ask for a room that faces the river".into()),
        stops: stops.iter().enumerate().map(stop).collect(),
    }
}
