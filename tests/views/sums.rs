//! Sums over a list.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use keyway::prelude::*;
use proptest::prelude::*;

use crate::filtering::write;
use crate::support::{runs, seeded, trip, trips};

#[test]
fn only_a_new_sum_wakes_its_readers() {
    let rows = trips([1, 2]).rows();
    let sum = rows.sum_by(|trip| trip.nights);
    let runs = runs(move || sum.get());
    rows.reverse();
    rows.row(&1).unwrap().city().set("Oslo".into());
    assert_eq!(runs(), 0);
    rows.push(trip(3, 1));
    assert_eq!(runs(), 1);
}

#[test]
fn a_float_that_has_gone_leaves_no_trace() {
    let rows = ForEach::by_slot(&Store::new(vec![0.5, 0.25]).binding());
    let sum = rows.sum_by(|value: &f64| *value);
    for large in [1e300, f64::INFINITY, f64::NAN] {
        rows.push(large);
        assert_ne!(sum.get(), 0.75);
        rows.remove_at(2);
        assert_eq!(sum.get(), 0.75);
    }
}

#[test]
fn moving_an_amount_between_rows_does_not_overflow() {
    let list = trips([0, u32::MAX]);
    let sum = list.rows().sum_by(|trip| trip.nights);
    list.update(|list| (list[0].nights, list[1].nights) = (u32::MAX, 0));
    assert_eq!(sum.get(), u32::MAX);
}

#[test]
fn a_sum_grows_and_shrinks_with_its_list_and_is_zero_while_that_is_gone() {
    let list = Store::new(Some(Vec::new())).binding();
    let rows = list.some().unwrap().rows();
    let sum = rows.sum_by(|trip: &crate::support::Trip| trip.nights);
    for id in 1..=40 {
        rows.push(trip(id, 1));
        assert_eq!(sum.get(), id);
    }
    for left in (1..40).rev() {
        rows.remove_at(0);
        assert_eq!(sum.get(), left);
    }
    list.set(None);
    assert_eq!(sum.get(), 0);
    list.set(Some(vec![trip(1, 7)]));
    assert_eq!(sum.get(), 7);
}

#[test]
fn a_sum_recovers_from_a_panic_and_frees_its_term() {
    let (rows, token) = (trips([1, 2]).rows(), Rc::new(6));
    let own = Rc::clone(&token);
    let sum = rows.sum_by(move |trip| *own / trip.nights);
    let nights = rows.row(&1).unwrap().nights();
    assert!(catch_unwind(AssertUnwindSafe(|| nights.set(0))).is_err());
    nights.set(3);
    assert_eq!(sum.get(), 5);
    drop(sum);
    assert_eq!(Rc::strong_count(&token), 1);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_sum_equals_adding_up_again(
        nights in prop::collection::vec(0..6_u32, 0..40),
        batches in prop::collection::vec((prop::collection::vec((0..12_u8, 0..200_usize, 0..200_usize, 0..6_u32), 1..6), any::<bool>()), 1..12),
    ) {
        let (list, rate) = (trips(nights), Store::new(1).binding());
        let own = rate.clone();
        let sum = list.rows().sum_by(move |trip| trip.id + trip.nights * own.get());
        let expected = || list.get().iter().map(|trip| trip.id + trip.nights * rate.get()).sum::<u32>();
        for (writes, reads_inside) in batches {
            batch(|| {
                for &one in &writes {
                    write(&list, &rate, one);
                    assert!(!reads_inside || sum.get() == expected());
                }
            });
            prop_assert_eq!(sum.get(), expected());
        }
    }
}
