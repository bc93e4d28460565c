use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip(u32);

#[members]
impl Trip {
    #[keyway(subscript)]
    pub fn price(&self, rate: u32) -> f64 {
        f64::from(rate)
    }
}

fn main() {}
