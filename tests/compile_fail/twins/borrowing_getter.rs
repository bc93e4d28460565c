use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip(u32);

#[members]
impl Trip {
    fn nights(&self) -> Option<u32> {
        Some(self.0)
    }
}

fn main() {}
