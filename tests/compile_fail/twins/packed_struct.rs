use keyway::prelude::*;

#[derive(KeyPaths)]
#[repr(C)]
struct Trip(u8, u32);

fn main() {}
