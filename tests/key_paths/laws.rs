//! Properties that hold for any path and any value.

use std::fmt::Debug;
use std::hash::{BuildHasher, RandomState};

use keyway::prelude::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::model::*;
use crate::seeded::seeded;

/// Checks the lens laws on `literal` and on its parsed twin, which must also agree.
fn assert_lawful<V>(literal: impl Into<WritableKeyPath<App, V>>, first: V, second: V)
where
    V: Clone + Debug + PartialEq + 'static,
{
    let literal = literal.into();
    let parsed: WritableKeyPath<App, V> = literal.to_string().parse().unwrap();
    let mut direct = app();
    literal.set(&mut direct, second.clone());
    for path in [literal, parsed] {
        let mut state = app();
        path.set(&mut state, path.get(&app()));
        assert_eq!(
            state,
            app(),
            "{path}: setting what is there changes nothing"
        );
        path.set(&mut state, first.clone());
        assert_eq!(path.get(&state), first, "{path}: a read gives what was set");
        path.update(&mut state, |value| *value = second.clone());
        assert_eq!(state, direct, "{path}: the last write wins");
    }
}

/// Single steps from `App`, each picked among those that the type reached so far offers.
fn walk(picks: &[Index], key: &str) -> Vec<AnyKeyPath> {
    let mut steps: Vec<AnyKeyPath> = vec![keypath!(App).into()];
    let others: [AnyKeyPath; 6] = [
        keypath!(Vec<Trip>[key.len() % 2]).into(),
        keypath!(std::collections::HashMap < String, u32 > [key]).into(),
        keypath!(Settings[key]).into(),
        keypath!(Option<Box<Trip>>!).into(),
        keypath!(Option<Trip>!).into(),
        keypath!(Option<String>!).into(),
    ];
    for pick in picks {
        let end = steps.last().unwrap().value_type();
        // `some` and then `!` is printed as it was joined, and parses to the plain `!`.
        let members = end
            .members()
            .into_iter()
            .filter(|member| member.name != "some");
        let fitting = others
            .iter()
            .filter(|other| other.root_type() == end)
            .cloned();
        let offered: Vec<_> = members.map(|member| member.path).chain(fitting).collect();
        if !offered.is_empty() {
            steps.push(pick.get(&offered).clone());
        }
    }
    steps
}

fn join(steps: &[AnyKeyPath]) -> AnyKeyPath {
    let append = |path: AnyKeyPath, step| path.appending(step).unwrap();
    steps.iter().cloned().reduce(append).unwrap()
}

fn picks() -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), 0..8)
}

const PIECES: &[&str] = &[
    "trip",
    "trips",
    "tags",
    "route",
    "editor",
    "next",
    "note",
    "grid",
    "settings",
    "holder",
    "store",
    "len",
    "App",
    "r#",
    ".",
    ".",
    ".",
    "[",
    "]",
    "[0]",
    "(",
    ")",
    ",",
    "!",
    "?",
    "\"",
    "'",
    "“",
    "\\",
    "\\u{",
    "}",
    "d800",
    " ",
    "0",
    "-",
    "99999999999999999999999",
    "é",
    "\u{301}",
    "🦀",
    "\0",
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_writable_step_obeys_the_lens_laws(a: u32, b: u32, x: String, y: String, n: Option<u32>, c: u8, d: u8) {
        assert_lawful(keypath!(App.trip.nights), a, b);
        assert_lawful(keypath!(App.trip.span.0), c, d);
        assert_lawful(keypath!(App.trips[1].nights), a, b);
        assert_lawful(keypath!(App.tags[x.as_str()]), n, Some(b));
        assert_lawful(keypath!(App.tags["sea"]), Some(a), n);
        assert_lawful(keypath!(App.years[-4]!.nights), a, b);
        assert_lawful(keypath!(App.trip.note!), x.clone(), y.clone());
        assert_lawful(keypath!(App.route.editor!.nights), a, b);
        assert_lawful(keypath!(App.saved!.ok), Some(c), Some(d));
        assert_lawful(keypath!(App.shared.nights), a, b);
        assert_lawful(keypath!(App.holder.store.nights), a, b);
        assert_lawful(keypath!(App.grid[1, 0]), c, d);
        assert_lawful(keypath!(App.grid.cells[0][1]), c, d);
        assert_lawful(keypath!(App.trip.nickname), x, y);
    }

    #[test]
    fn appending_is_associative(picks in picks(), key: String, cut: Index) {
        let steps = walk(&picks, &key);
        let whole = join(&steps);
        let (front, back) = steps.split_at(cut.index(steps.len()) + 1);
        let regrouped = if back.is_empty() { join(front) } else { join(front).appending(join(back)).unwrap() };
        prop_assert_eq!(&whole, &regrouped);
        prop_assert_eq!((whole.access(), whole.offset()), (regrouped.access(), regrouped.offset()));
        prop_assert_eq!(whole.text(&app()), regrouped.text(&app()));
    }

    #[test]
    fn a_printed_path_parses_back_and_hashes_alike(picks in picks(), key: String) {
        let path = join(&walk(&picks, &key));
        let parsed = PartialKeyPath::<App>::parse(&path.to_string()).unwrap();
        let hasher = RandomState::new();
        prop_assert_eq!(&parsed, &path);
        prop_assert_eq!(hasher.hash_one(&parsed), hasher.hash_one(&path));
        prop_assert_eq!(parsed.text(&app()), path.text(&app()));
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_text_gives_a_path_or_an_error_with_a_position(
        text in prop_oneof![
            1 => any::<String>(),
            9 => prop::collection::vec(select(PIECES), 0..12).prop_map(|pieces| pieces.concat()),
        ]
    ) {
        match PartialKeyPath::<App>::parse(&text) {
            Ok(path) => prop_assert_eq!(PartialKeyPath::<App>::parse(&path.to_string()), Ok(path)),
            Err(error) => prop_assert!(text.is_char_boundary(error.position())),
        }
    }
}
