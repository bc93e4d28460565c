//! The state that every library holds.

/// Declares the state's structs with one library's derives, since those clash with each other.
macro_rules! state {
    ($(#[$derive:meta])* id: [$(#[$id:meta])?] rows: [$(#[$($rows:tt)*])?]) => {
        $crate::state::state!(@structs [$(#[$derive])* #[derive(Clone, Default, PartialEq)]] [$(#[$id])?] [$(#[$($rows)*])?]
            f00 f01 f02 f03 f04 f05 f06 f07 f08 f09 f10 f11 f12 f13 f14 f15 f16 f17 f18 f19 f20 f21
            f22 f23 f24 f25 f26 f27 f28 f29 f30 f31 f32 f33 f34 f35 f36 f37 f38 f39 f40 f41 f42 f43
            f44 f45 f46 f47 f48 f49 f50 f51 f52 f53 f54 f55 f56 f57 f58 f59 f60 f61 f62 f63);
    };
    (@structs [$($derive:tt)*] [$($id:tt)*] [$($rows:tt)*] $($field:ident)*) => {
        $($derive)* pub struct App { pub settings: Settings, $(pub $field: i64,)* $($rows)* pub rows: Vec<Row> }
        $($derive)* pub struct Settings { pub a: A, pub other: i64 }
        $($derive)* pub struct A { pub other: i64, pub b: B }
        $($derive)* pub struct B { pub other: i64, pub c: C }
        $($derive)* pub struct C { pub other: i64, pub value: i64 }
        $($derive)* pub struct Row { $($id)* pub id: u64, pub label: String, pub done: bool }

        pub fn row(id: u64) -> Row {
            Row { id, label: $crate::state::label(id), done: false }
        }

        /// A state whose rows have the ids below `rows`.
        pub fn app(rows: u64) -> App {
            App { rows: (0..rows).map(row).collect(), ..App::default() }
        }
    };
}
pub(crate) use state;

pub fn label(id: u64) -> String {
    String::from(format!("row {id}a").as_str())
}

/// The state with no library's derive.
pub mod plain {
    state!(id: [] rows: []);
}

/// The state as Keyway holds it.
pub mod keyed {
    state!(#[derive(keyway::KeyPaths)] id: [#[keyway(id)]] rows: []);
}
