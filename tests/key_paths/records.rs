//! Open records and `entries!`.

use keyway::prelude::*;

keyway::record! { pub(crate) struct Values; }

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct Margin {
    left: u32,
}

#[derive(Clone, Debug, PartialEq)]
struct Secret(u8);

entries! {
    pub(crate) trait Planner for Values {
        /// How far rows are indented.
        indent: u32 = 2,
        margin: Margin = Margin::default(),
        secret: Option<Secret> = None,
    }
}

mod presenter {
    use keyway::prelude::*;

    use super::Values;

    entries! {
        pub(crate) trait Presenting for Values {
            #[keyway(readonly)]
            close: Callback<(), u8> = Callback::default(),
        }
        pub(crate) trait Rival for Values { indent: u32 = 9 }
    }

    pub(super) fn present(values: &mut Values) {
        PresentingSupply::close().set(values, Callback::new(|()| 7));
        assert_eq!(PresentingSupply::close(), keypath!(Values.close));
    }

    pub(super) fn indent() -> WritableKeyPath<Values, u32> {
        keypath!(Values.indent).into()
    }
}
use presenter::Presenting;

#[test]
fn an_entry_has_its_default_until_it_is_set() {
    let mut values = Values::default();
    let before = values.clone();
    keypath!(Values.indent).update(&mut values, |indent| *indent += 1);
    keypath!(Values.margin.left).set(&mut values, 5);
    assert_eq!((values.indent(), values.margin().left), (3, 5));
    assert_eq!((before.indent(), before.margin().left), (2, 0));
}

#[test]
fn entries_of_one_name_from_two_traits_stay_apart() {
    let mut values = Values::default();
    presenter::indent().set(&mut values, 1);
    assert_eq!(values.indent(), 2);
    assert_ne!(presenter::indent(), keypath!(Values.indent));
}

#[test]
fn a_record_prints_the_entries_that_were_set() {
    let mut values = Values::default();
    keypath!(Values.secret).set(&mut values, Some(Secret(1)));
    assert_eq!(format!("{values:?}"), "Values {secret: Some(Secret(1))}");
}

#[test]
fn only_the_declaring_module_supplies_a_read_only_entry() {
    let mut values = Values::default();
    assert_eq!(values.close().call(()), 0);
    presenter::present(&mut values);
    assert_eq!(values.close().call(()), 7);
    let close: AnyKeyPath = keypath!(Values.close).into();
    assert_eq!(close.access(), keyway::kind::Access::ReadOnly);
}

#[test]
fn a_default_callback_equals_itself() {
    assert_eq!(Values::default().close(), Values::default().close());
}
