use keyway::prelude::*;

#[derive(KeyPaths)]
enum Route {
    Home,
}

fn main() {}
