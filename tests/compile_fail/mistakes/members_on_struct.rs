use keyway::prelude::*;

#[members]
struct Trip(u32);

fn main() {}
