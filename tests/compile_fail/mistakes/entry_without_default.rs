use keyway::prelude::*;

entries! {
    trait Planner for Transaction {
        indent: u32,
    }
}

fn main() {}
