use keyway::prelude::*;

#[derive(KeyPaths)]
#[repr(C, packed)]
struct Trip(u8, u32);

fn main() {}
