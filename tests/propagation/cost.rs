//! A write costs what it touches. Work is counted as allocations.

use allocation_counter::measure;
use keyway::prelude::*;

#[test]
fn a_swap_passes_over_the_positions_between_its_rows() {
    let list = Store::new(Vec::from_iter(0..10_000)).binding();
    let items = Vec::from_iter((0..10_000).map(|index| list.item(index)));
    let (rows, heard) = (ForEach::by_slot(&list), crate::support::Heard::default());
    for index in [0, 1, 9999] {
        heard.value(&items[index]);
    }
    rows.swap(5, 6);
    let memory = measure(|| rows.swap(0, 9999));
    assert!(memory.bytes_total < 1000, "{memory:?}");
    assert_eq!(heard.take(), "9999 0");
}
