use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip(u32);

#[members]
impl Trip {
    fn nights(&mut self) -> u32 {
        self.0
    }
}

fn main() {}
