use keyway::prelude::*;

#[derive(KeyPaths)]
struct Trip(u32);

fn main() {}
