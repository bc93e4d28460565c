use keyway::prelude::*;

#[derive(KeyPaths)]
enum Route {
    #[keyway(readonly)]
    Home,
}

fn main() {}
