use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip {
    #[keyway(id)]
    nights: u32,
}

fn main() {}
