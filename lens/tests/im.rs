//! The collections of the `im` crate.
#![cfg(feature = "im")]

use keyway_lens::prelude::*;

#[derive(Default, KeyPaths)]
struct Legacy {
    pub items: im::Vector<u8>,
    pub hashed: im::HashMap<String, u8>,
    pub ordered: im::OrdMap<u8, u8>,
    pub set: im::OrdSet<u8>,
}

#[test]
fn paths_reach_into_each_collection() {
    let mut legacy = Legacy::default();
    legacy.items.push_back(0);
    keypath!(Legacy.items[0]).set(&mut legacy, 1);
    keypath!(Legacy.hashed["a"]).set(&mut legacy, Some(2));
    let parsed = PartialKeyPath::<Legacy>::parse("ordered[9]").unwrap();
    parsed.set_text(&mut legacy, "3").unwrap();
    assert_eq!(
        [legacy.items[0], legacy.hashed["a"], legacy.ordered[&9]],
        [1, 2, 3]
    );
    assert!(keypath!(Legacy.set.is_empty).get(&legacy));
}
