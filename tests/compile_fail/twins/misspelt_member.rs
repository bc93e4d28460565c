use dependent_renamed::Account;
use keyway::prelude::*;

fn main() {
    keypath!(Account.owner);
    Store::new(Account::default()).binding().owner();
}
