use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip {
    #[keyway(id, readonly)]
    nights: u32,
}

fn main() {}
