use dependent_renamed::Account;
use keyway::prelude::*;

fn main() {
    let account = Store::new(Account::default()).binding();
    account.id().set(Default::default());
    let view: ReadBinding<Account> = account.into();
    view.owner().set("Ada".into());
}
