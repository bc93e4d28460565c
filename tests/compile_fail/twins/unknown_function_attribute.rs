use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip(u32);

#[members]
impl Trip {
    #[keyway(skip)]
    fn nights(&self) -> u32 {
        self.0
    }
}

fn main() {}
