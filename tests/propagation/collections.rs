//! Each kind of list and map behaves the same.

use keyway::prelude::*;

use crate::support::{Heard, Trip, trip};

macro_rules! lists {
    ($($(#[$condition:meta])* $name:ident: $list:ty, $map:ty;)*) => {$(
        $(#[$condition])*
        mod $name {
            use super::*;

            fn trips(count: u64) -> Binding<$list> {
                Store::new((0..count).map(|id| trip(id, "")).collect()).binding()
            }

            #[test]
            fn an_update_that_changes_nothing_is_silent() {
                for count in [0, 1, 100] {
                    let (list, heard) = (trips(count), Heard::default());
                    heard.change("list", &list);
                    let _rows = list.rows().changes(|_| unreachable!());
                    list.update(|_| ());
                    list.set(list.get());
                    assert_eq!(heard.take(), "");
                }
            }

            #[test]
            fn a_row_follows_its_id_and_leaves_earlier_copies_alone() {
                let (list, heard) = (trips(200), Heard::default());
                let (rows, before) = (list.rows(), list.get());
                let row = rows.row(&70).unwrap();
                heard.value(&row.nights());
                heard.change("other", &rows.row(&71).unwrap());
                rows.reverse();
                rows.move_to(&70, 0);
                rows.swap(0, 199);
                rows.retain(|trip| trip.id >= 70);
                row.nights().set(3);
                assert_eq!((heard.take().as_str(), list.get()[129].nights), ("3", 3));
                assert_eq!(before[70], trip(70, ""));
            }

            #[test]
            fn an_entry_hears_of_a_write_to_its_map() {
                let (map, heard) = (Store::new(<$map>::default()).binding(), Heard::default());
                map.entry(1).set(Some(1));
                heard.value(&map.entry(1));
                heard.change("other", &map.entry(2));
                map.update(|map| { map.insert(1, 2); });
                map.update_in_place(|map| map.clear());
                assert_eq!(heard.take(), "Some(2) None");
            }
        }
    )*};
}

lists! {
    vec: Vec<Trip>, std::collections::HashMap<u8, u8>;
    deque: std::collections::VecDeque<Trip>, std::collections::BTreeMap<u8, u8>;
    shared: imbl::Vector<Trip>, imbl::HashMap<u8, u8>;
    #[cfg(feature = "im")]
    archived: im::Vector<Trip>, im::OrdMap<u8, u8>;
}
