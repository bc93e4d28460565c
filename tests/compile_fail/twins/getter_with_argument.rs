use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip(u32);

#[members]
impl Trip {
    #[keyway(skip)]
    fn price(&self, rate: u32) -> u32 {
        self.0 * rate
    }
}

fn main() {}
