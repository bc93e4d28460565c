use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip {
    #[keyway(read_only)]
    nights: u32,
}

fn main() {}
