use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip {
    #[keyway(readonly = true)]
    nights: u32,
}

fn main() {}
