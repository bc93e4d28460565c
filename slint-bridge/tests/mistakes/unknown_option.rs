use keyway::prelude::*;

#[derive(Clone, PartialEq, KeyPaths)]
struct Trip {
    nights: u32,
}

#[keyway::slint::mirror(Trip, nights as text)]
#[derive(Clone, Default, PartialEq)]
struct TripView {
    nights: i32,
}

fn main() {}
