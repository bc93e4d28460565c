//! Paths into types that other crates declare.

use dependent_renamed::{Account, Banking, Preferences, Transfer};
use keyway::prelude::*;

#[test]
fn paths_from_two_crates_are_equal() {
    assert_eq!(
        dependent_renamed::second_payment(),
        keypath!(Account.payments[1]?)
    );
    assert_eq!(
        dependent_lens_only::second_payment(),
        keypath!(dependent_lens_only::Account.payments[1]?)
    );
    assert_ne!(
        dependent_lens_only::second_payment(),
        dependent_renamed::second_payment()
    );
}

#[test]
fn the_members_of_another_crate_need_no_import() {
    let transfer = Store::new(Transfer::Between {
        from: Account::default(),
        amount: 3,
    })
    .binding();
    let from = transfer.between_from().unwrap();
    from.holder().set("Ada".into());
    assert_eq!(from.owner().get(), "Ada");
    assert!(from.opens_with(0).get());
    assert_eq!(keypath!(TypeOf<Account>.digits).get(&TypeOf::new()), 4);
}

#[test]
fn only_its_public_members_have_names() {
    let names: Vec<_> = Account::members()
        .iter()
        .map(|member| member.name)
        .collect();
    assert_eq!(names, ["id", "owner", "payments", "note", "holder"]);
}

#[test]
fn its_entries_are_read_by_path_and_by_name() {
    let preferences = dependent_renamed::with_fee(2);
    assert_eq!(
        (preferences.fee(), preferences.currency()),
        (2, "kr".into())
    );
    let fee = PartialKeyPath::<Preferences>::parse("fee").unwrap();
    assert_eq!(fee, keypath!(Preferences.fee));
    assert!(
        fee.downcast::<WritableKeyPath<Preferences, u32>>()
            .is_none()
    );
}
