use dependent_renamed::Account;
use keyway::prelude::*;

fn main() {
    let mut account = Account::default();
    keypath!(Account.owner).set(&mut account, Default::default());
    keypath!(Account.note!).update(&mut account, |_| ());
}
