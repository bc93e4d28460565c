use dependent_renamed::Account;
use keyway::prelude::*;

fn main() {
    keypath!(Account.note!);
    keypath!(Account.note?.len);
}
