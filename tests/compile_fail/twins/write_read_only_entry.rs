use dependent_renamed::{Banking, Preferences};
use keyway::prelude::*;

fn main() {
    let mut preferences = Preferences::default();
    keypath!(Preferences.currency).set(&mut preferences, Default::default());
}
