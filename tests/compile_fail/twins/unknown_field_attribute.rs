use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip {
    #[keyway(readonly)]
    nights: u32,
}

fn main() {}
