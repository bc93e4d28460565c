use keyway::prelude::*;

entries! {
    trait Planner for Transaction {
        indent: u32 = 0,
    }
}

fn main() {}
