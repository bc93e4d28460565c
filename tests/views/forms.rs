//! Parsed fields and validation.

use std::net::Ipv4Addr;

use keyway::Number;
use keyway::prelude::*;
use proptest::prelude::*;

use crate::support::{runs, seeded};

/// Types `text`, which must stay as it is, and gives the error.
fn enter<T: State>(field: &ParsedField<T>, text: &str) -> Option<String> {
    field.text().set(text.into());
    assert_eq!(field.text().get(), text);
    field.error().get()
}

#[test]
fn each_keystroke_stays_as_it_was_typed() {
    let value = Store::new(0.0).binding();
    let field = ParsedField::new(&value);
    for (text, number) in [("2", 2.0), ("2.", 2.0), ("2.7", 2.7), ("2.70", 2.7)] {
        assert_eq!((enter(&field, text), value.get()), (None, number));
    }
    let own = value.clone();
    let runs = runs(move || own.get());
    assert_eq!(enter(&field, "2.7x").as_deref(), Some("Enter a number"));
    assert_eq!((value.get(), runs()), (2.7, 0));
    field.reset();
    assert_eq!(
        (field.text().get(), field.error().get()),
        ("2.7".into(), None)
    );
}

#[test]
fn a_change_from_elsewhere_replaces_the_text_for_good() {
    let value = Store::new(1).binding();
    let field = ParsedField::new(&value);
    enter(&field, "one");
    value.set(2);
    value.set(1);
    assert_eq!(
        (field.text().get(), field.error().get()),
        ("1".into(), None)
    );
    enter(&field, "01");
    let text = field.text();
    let runs = runs(move || text.get());
    value.set(3);
    assert_eq!((runs(), field.text().get()), (1, "3".into()));
}

#[test]
fn numbers_are_read_as_people_type_them() {
    let read = |text| f64::from_typed(text, DecimalMark::Point).ok();
    for text in [
        "1234.5",
        " +1234.5\u{A0}",
        "1,234.5",
        "1.234,5",
        "1 234,5",
        "1'234.5",
        "1234,5",
        "１２３４．５",
        "١٢٣٤٫٥",
        "\u{200E}1.2345E3",
    ] {
        assert_eq!(read(text), Some(1234.5), "{text}");
    }
    for (text, number) in [
        ("−.5", -0.5),
        ("- 2", -2.0),
        ("1,234", 1234.0),
        ("1.234", 1.234),
        ("0,125", 0.125),
        ("12,34,567", 1_234_567.0),
        ("1.234.567", 1_234_567.0),
    ] {
        assert_eq!(read(text), Some(number), "{text}");
    }
    for text in [
        "", "-", ".", "1 2", "1,2,3", "1.2.3", "1,23.4", "--1", "1e", "e1", "NaN", "inf", "1e999",
        "5 kg", "½",
    ] {
        assert_eq!(read(text), None, "{text}");
    }
    assert_eq!(f64::from_typed("1,234", DecimalMark::Comma), Ok(1.234));
    assert_eq!(f64::from_typed("1.234", DecimalMark::Comma), Ok(1234.0));
}

#[test]
fn a_whole_number_is_never_rounded_or_wrapped() {
    let read = |text| u16::from_typed(text, DecimalMark::Point);
    assert_eq!(
        ["007", "7.", "7.0", "-0", "7,000"].map(|text| read(text).unwrap()),
        [7, 7, 7, 0, 7000]
    );
    for text in ["7.5", "7.000", "7e1"] {
        assert_eq!(read(text).unwrap_err(), "Enter a whole number");
    }
    assert_eq!(read("-1").unwrap_err(), "Enter 0 or more");
    assert_eq!(read("65536").unwrap_err(), "Enter 65535 or less");
}

#[test]
fn blank_text_is_none() {
    let value = Store::new(Some(2.5)).binding();
    let field = ParsedField::with_decimal_mark(&value, DecimalMark::Comma);
    assert_eq!(field.text().get(), "2,5");
    assert_eq!((enter(&field, " "), value.get()), (None, None));
}

#[test]
fn an_echo_of_the_text_leaves_the_value_exact() {
    let value = Store::new(0.1 + 0.2).binding();
    let field = ParsedField::new(&value);
    assert_eq!(
        (field.text().get(), enter(&field, "0.3")),
        ("0.3".into(), None)
    );
    assert_eq!(value.get(), 0.1 + 0.2);
}

#[test]
fn a_clamping_setter_does_not_eat_input() {
    let value = Store::new(20).binding();
    let field = ParsedField::new(&value.map(|n| *n, |n, new: u32| *n = new.max(10)));
    assert_eq!(
        enter(&field, "1").as_deref(),
        Some("Not accepted; the value is 10")
    );
    assert_eq!((enter(&field, "15"), value.get()), (None, 15));
}

#[test]
fn two_fields_convert_one_value() {
    let celsius = Store::new(0.0_f64).binding();
    let fahrenheit = celsius.map(|c| c * 1.8 + 32.0, |c, f| *c = (f - 32.0) / 1.8);
    let (c, f) = (ParsedField::new(&celsius), ParsedField::new(&fahrenheit));
    assert_eq!(enter(&f, "0.1"), None);
    assert_eq!((enter(&c, "100."), f.text().get()), (None, "212".into()));
}

#[test]
fn a_rule_of_a_field_keeps_a_bad_value_out() {
    let nights = Store::new(0_u32).binding();
    let field = ParsedField::new(&nights)
        .require(|n| *n > 0, "Stay a night")
        .require(|n| *n < 30, "Too long");
    assert_eq!(field.error().get().as_deref(), Some("Stay a night"));
    assert_eq!(enter(&field, "3"), None);
    assert_eq!(
        (enter(&field, "31").as_deref(), nights.get()),
        (Some("Too long"), 3)
    );
}

#[test]
fn any_type_with_from_str_has_a_field() {
    let mask = Store::new(Ipv4Addr::UNSPECIFIED).binding();
    let field = ParsedField::standard(&mask);
    assert!(enter(&field, "255.255.").is_some());
    assert_eq!(
        (enter(&field, " 255.255.255.255 "), mask.get()),
        (None, Ipv4Addr::BROADCAST)
    );
}

#[test]
fn a_form_is_valid_when_every_rule_holds() {
    let (stay, form) = (Store::new((1_u32, 2_u32)).binding(), Validation::new());
    let (start, own) = (stay.at(keypath!((u32, u32).0)), stay.clone());
    let (field, is_valid) = (ParsedField::new(&start), form.is_valid());
    form.include(&field.error());
    form.require(&start, |day| *day <= 31, "No such day");
    form.check(move || own.with(|(start, end)| (start > end).then(|| "Ends too soon".into())));
    let runs = runs(move || is_valid.get());
    enter(&field, "32");
    enter(&field, "32x");
    assert_eq!(
        form.errors().get(),
        ["Enter a whole number", "No such day", "Ends too soon"]
    );
    assert_eq!(runs(), 1);
    enter(&field, "2");
    assert_eq!((runs(), form.is_valid().get()), (1, true));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn what_a_field_shows_reads_back(small in -1e6..1e6_f32, wide in prop::num::f64::NORMAL, whole: i128, noise in "[-+0-9.,e '٣é]{0,8}") {
        for mark in [DecimalMark::Point, DecimalMark::Comma] {
            prop_assert_eq!(f32::from_typed(&small.to_typed(mark), mark), Ok(small));
            prop_assert!(f64::from_typed(&wide.to_typed(mark), mark).unwrap().is_near(&wide));
            prop_assert_eq!(i128::from_typed(&whole.to_typed(mark), mark), Ok(whole));
            prop_assert!(f64::from_typed(&noise, mark).iter().all(|number| number.is_finite()));
        }
    }
}
