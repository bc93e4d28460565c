use dependent_renamed::Account;
use keyway::prelude::*;

fn main() {
    let account = Store::new(Account::default()).binding();
    account.owner().set(Default::default());
    let view: Binding<Account> = account.into();
    view.owner().set("Ada".into());
}
