//! `#[members]`: getters and setters, on types and on traits.

use std::cell::RefCell;

use keyway::kind::Access;
use keyway::prelude::*;

use crate::model::*;

thread_local!(static CALLS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });

fn note(call: &'static str) {
    CALLS.with_borrow_mut(|calls| calls.push(call));
}

#[derive(Clone, Default, KeyPaths)]
struct Inner(u32);

#[members]
impl Inner {
    fn value(&self) -> u32 {
        note("get value");
        self.0
    }

    fn set_value(&mut self, value: u32) {
        note("set value");
        self.0 = value;
    }
}

#[derive(Default, KeyPaths)]
struct Outer(Inner);

#[members]
impl Outer {
    fn inner(&self) -> &Inner {
        note("get inner");
        &self.0
    }

    fn set_inner(&mut self, inner: Inner) {
        note("set inner");
        self.0 = inner;
    }
}

#[test]
fn a_read_runs_the_getters_each_time_and_no_setter() {
    let outer = Outer::default();
    for _ in 0..2 {
        keypath!(Outer.inner.value).get(&outer);
        assert_eq!(CALLS.take(), ["get inner", "get value"]);
    }
}

#[test]
fn an_update_gets_once_and_sets_innermost_first() {
    let (mut outer, literal) = (Outer::default(), keypath!(Outer.inner.value));
    let joined = WritableKeyPath::from(keypath!(Outer.inner)).appending(keypath!(Inner.value));
    let updates: [&dyn Fn(&mut Outer); 3] = [
        &|outer| literal.update(outer, |n| *n += 1),
        &|outer| joined.update(outer, |n| *n += 1),
        &|outer| Ref::from_mut(outer).inner().value().update(|n| *n += 1),
    ];
    for update in updates {
        update(&mut outer);
        assert_eq!(
            CALLS.take(),
            ["get inner", "get value", "set value", "set inner"]
        );
    }
    assert_eq!(outer.0.0, 3);
}

#[test]
fn a_set_does_not_run_the_last_getter() {
    let mut outer = Outer::default();
    keypath!(Outer.inner.value).set(&mut outer, 1);
    Ref::from_mut(&mut outer).inner().value().set(2);
    assert_eq!(
        CALLS.take(),
        ["get inner", "set value", "set inner"].repeat(2)
    );
}

#[members]
pub trait Drawable {
    fn name(&self) -> &str;
    fn width(&self) -> f32;
    fn set_width(&mut self, width: f32);
    #[keyway(skip)]
    fn fits(&self, room: f32) -> bool {
        self.width() <= room
    }
}

struct Square(f32);

impl Drawable for Square {
    fn name(&self) -> &str {
        "square"
    }

    fn width(&self) -> f32 {
        self.0
    }

    fn set_width(&mut self, width: f32) {
        self.0 = width;
    }
}

#[test]
fn a_path_starts_at_or_passes_through_a_trait_object() {
    #[derive(KeyPaths)]
    struct Canvas {
        pub shapes: Vec<Box<dyn Drawable>>,
        pub frame: Box<dyn Drawable + Send + Sync>,
    }
    let mut canvas = Canvas {
        shapes: vec![Box::new(Square(1.0))],
        frame: Box::new(Square(9.0)),
    };
    keypath!(Canvas.shapes[0].width).update(&mut canvas, |width| *width *= 4.0);
    assert!(!canvas.shapes[0].fits(3.0));
    assert_eq!(
        keypath!(Box<dyn Drawable>.name).get(&canvas.shapes[0]),
        "square"
    );
    assert_eq!(keypath!(Canvas.frame.width).get(&canvas), 9.0);
    let parsed = PartialKeyPath::<Canvas>::parse("shapes[0].width").unwrap();
    assert_eq!(parsed.get(&canvas), Some(4.0_f32));
}

mod stored {
    #[derive(Default, keyway::KeyPaths)]
    pub struct Place {
        pub city: String,
    }
}

mod evolved {
    #[derive(Default, keyway::KeyPaths)]
    pub struct Place {
        #[keyway(skip)]
        city: Box<str>,
        visits: u8,
    }

    #[keyway::members]
    impl Place {
        pub fn city(&self) -> &str {
            &self.city
        }

        pub fn set_city(&mut self, city: &str) {
            self.city = city.into();
            self.set_trips(self.visits + 1);
        }

        pub fn trips(&self) -> u8 {
            self.visits
        }

        fn set_trips(&mut self, trips: u8) {
            self.visits = trips;
        }
    }
}

#[test]
fn a_field_that_becomes_computed_keeps_its_clients() {
    macro_rules! client {
        ($place:ty) => {
            let mut place = <$place>::default();
            let city: WritableKeyPath<$place, String> = keypath!($place.city).into();
            city.set(&mut place, "Oslo".into());
            Ref::from_mut(&mut place)
                .city()
                .update(|city| city.push('!'));
            assert_eq!(city.get(&place), "Oslo!");
            assert_eq!(
                PartialKeyPath::<$place>::parse(r"\Place.city").unwrap(),
                city
            );
        };
    }
    client!(stored::Place);
    client!(evolved::Place);
}

#[test]
fn a_less_visible_setter_leaves_the_member_read_only() {
    let trips = AnyKeyPath::from(keypath!(evolved::Place.trips));
    assert_eq!(trips.access(), Access::ReadOnly);
}

#[derive(KeyPaths)]
struct Borrowing<'a, T>(&'a [T]);

#[members]
impl<T: Clone> Borrowing<'_, T> {
    fn first(&self) -> Option<T> {
        self.0.first().cloned()
    }

    #[cfg(any())]
    fn gone(&self) -> Missing {}
}

#[test]
fn a_generic_type_has_computed_members() {
    let items = vec![4, 5];
    assert_eq!(
        keypath!(Borrowing<'_, u8>.first).get(&Borrowing(&items)),
        Some(4)
    );
}

#[test]
fn a_dynamic_member_serves_any_name() {
    let mut app = app();
    keypath!(App.settings["theme"]).set(&mut app, Some("dark".into()));
    let read = |text| {
        PartialKeyPath::<App>::parse(text)
            .unwrap()
            .get::<Option<String>>(&app)
    };
    assert_eq!(read("settings.theme"), Some(Some("dark".into())));
    assert_eq!(read("settings.thme"), Some(None));
    let parse = |text| PartialKeyPath::<Settings>::parse(text).unwrap();
    assert_eq!(parse("theme"), keypath!(Settings["theme"]));
    assert_eq!(parse("version"), keypath!(Settings.version));
    assert_eq!(
        Ref::from_mut(&mut app).settings().setting("theme").get(),
        Some("dark".into())
    );
}

#[test]
fn a_setter_that_is_more_visible_than_its_getter_writes() {
    mod inner {
        use keyway::prelude::*;

        #[derive(KeyPaths)]
        pub(crate) struct Stay(pub(crate) u32);

        #[members]
        impl Stay {
            pub(super) fn days(&self) -> u32 {
                self.0 + 1
            }

            pub(crate) fn set_days(&mut self, days: u32) {
                self.0 = days - 1;
            }
        }
    }

    let mut stay = inner::Stay(1);
    keypath!(inner::Stay.days).set(&mut stay, 5);
    assert_eq!(stay.0, 4);
}
