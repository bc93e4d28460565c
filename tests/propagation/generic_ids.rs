//! A payload follows its id when its type is generic.
//!
//! Shapes are known to the whole process, so each test has types of its own.

use std::collections::HashMap;
use std::rc::Rc;

use keyway::prelude::*;

use crate::support::Heard;

macro_rules! item {
    ($($bound:path)?) => {
        #[derive(Clone, Debug, PartialEq, KeyPaths)]
        struct Item<Id $(: $bound)?> {
            #[keyway(id)]
            id: Id,
            name: &'static str,
        }

        fn item<Id $(: $bound)?>(id: Id, name: &'static str) -> Item<Id> {
            Item { id, name }
        }
    };
}

/// Checks that `payload` follows `first` and not `other`. It takes no member of their type.
#[track_caller]
fn assert_follows<T: State>(payload: Binding<T>, put: impl Fn(T), [first, other]: [T; 2]) {
    let (heard, watched) = (Heard::default(), payload.clone());
    heard.effect(move || watched.try_get().is_some());
    put(other);
    assert_eq!(heard.take(), "false");
    assert!(payload.get() == first);
    assert!(payload.try_set(first.clone()).is_err());
    put(first.clone());
    assert_eq!(heard.take(), "true");
    assert!(payload.try_set(first).is_ok());
}

#[track_caller]
fn assert_option_follows<T: State>(option: &Binding<Option<T>>, values: [T; 2]) {
    option.set(Some(values[0].clone()));
    assert_follows(option.some().unwrap(), |new| option.set(Some(new)), values);
}

#[test]
fn an_old_binding_at_the_root_does_not_write_to_the_next_item() {
    item!();
    let root = Store::new(Some(item(1_u64, "first"))).binding();
    let (old, heard) = (root.some().unwrap(), Heard::default());
    heard.value(&old);
    root.set(Some(item(2, "second")));
    assert!(old.name().try_set("lost").is_err());
    assert_eq!(root.get(), Some(item(2, "second")));
    assert_eq!((old.name().get(), heard.take().as_str()), ("first", ""));
}

#[test]
fn the_usual_ids_are_followed_however_the_payload_is_reached() {
    item!();
    let items = || [item("a".to_owned(), ""), item("b".to_owned(), "")];
    assert_option_follows(&Store::new(None).binding(), items());
    assert_option_follows(&Store::new(vec![None]).binding().item(0), items());
    let map: Binding<HashMap<u8, _>> = Store::new(HashMap::new()).binding();
    assert_option_follows(&map.entry(1), items());

    let source = Store::new(None).binding();
    let (read, written) = (source.clone(), source.clone());
    let custom = Binding::new(move || read.get(), move |new| written.set(new));
    assert_option_follows(&custom, [item(1_u8, ""), item(2, "")]);

    let result: Binding<Result<_, ()>> = Store::new(Ok(item(1, ""))).binding();
    let put = |new| result.set(Ok(new));
    assert_follows(result.ok().unwrap(), put, [item(1, ""), item(2, "")]);

    let id = Store::new(1_usize).binding();
    let read = id.clone();
    let old = derived(move || Some(item(read.get(), ""))).some().unwrap();
    id.set(2);
    assert_eq!(old.try_get(), None);
}

#[test]
fn a_bound_on_the_id_may_rule_out_some_of_the_usual_ids() {
    item!(Copy);
    assert_option_follows(&Store::new(None).binding(), [item(1, ""), item(2, "")]);
}

#[test]
fn any_id_is_followed_where_a_derive_mentions_the_struct_or_a_generic_parent() {
    item!();
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Code(u8);
    type Paired = Item<(u8, u8)>;
    #[derive(Clone, PartialEq, KeyPaths)]
    struct Page<Id> {
        open: Option<Item<Id>>,
    }
    #[derive(Clone, PartialEq, KeyPaths)]
    struct App {
        paired: Option<Paired>,
        page: Page<Code>,
    }

    let (paired, page) = (None, Page { open: None });
    let app = Store::new(App { paired, page }).binding();
    assert_option_follows(&app.paired(), [item((1, 1), ""), item((1, 2), "")]);
    assert_option_follows(&app.page().open(), [item(Code(1), ""), item(Code(2), "")]);
}

#[test]
fn a_generic_parent_at_the_root_makes_its_payloads_known() {
    #[derive(Clone, PartialEq, KeyPaths)]
    struct Row<Id, T>(#[keyway(id)] Id, T);
    #[derive(Clone, PartialEq, KeyPaths)]
    struct Page<Id> {
        open: Option<Row<Id, ()>>,
    }
    #[derive(Clone, PartialEq, KeyPaths)]
    enum Route<Id> {
        Editor(Box<Row<Id, bool>>),
    }

    let page = Store::new(Page { open: None }).binding();
    assert_option_follows(&page.open(), [Row('a', ()), Row('b', ())]);

    let rows = [1, 2].map(|id| Box::new(Row(id, true)));
    let route = Store::new(Route::Editor(rows[0].clone())).binding();
    let put = |new| route.set(Route::Editor(new));
    assert_follows(route.editor().unwrap(), put, rows);
}

#[test]
fn a_payload_that_nothing_mentions_is_followed_from_its_first_member_on() {
    #[derive(Clone, PartialEq, KeyPaths)]
    struct Tagged<T> {
        #[keyway(id)]
        id: u8,
        value: T,
    }

    let plain = [1, 2].map(|id| Tagged { id, value: 0.5 });
    let root = Store::new(Some(plain[0].clone())).binding();
    let payload = root.some().unwrap();
    assert_eq!(payload.value().get(), 0.5);
    assert_follows(payload, |new| root.set(Some(new)), plain);

    let shared = [1, 2].map(|id| Rc::new(Tagged { id, value: "text" }));
    let root = Store::new(Some(shared[0].clone())).binding();
    let payload = root.some().unwrap();
    assert_eq!(payload.value().get(), "text");
    assert_follows(payload, |new| root.set(Some(new)), shared);
}

#[test]
fn a_generic_struct_whose_id_is_no_key_or_borrows_still_derives() {
    #[derive(KeyPaths)]
    struct Measured<T>(#[keyway(id)] f64, T);
    #[derive(KeyPaths)]
    struct Borrowed<'a>(#[keyway(id)] &'a str);

    assert_eq!(keypath!(Measured<()>.0).get(&Measured(0.5, ())), 0.5);
    let text = String::from("local");
    assert_eq!(keypath!(Borrowed.0).get(&Borrowed(&text)), "local");
}
