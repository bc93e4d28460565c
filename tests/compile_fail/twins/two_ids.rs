use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip {
    #[keyway(id)]
    id: u64,
    #[keyway(readonly)]
    nights: u32,
}

fn main() {}
