//! How long 200 derived structs of 10 fields take to build, in a debug build with no cache.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::meter::Meter;
use crate::report::{Report, Row, Target};

const FIELDS: [&str; 9] = [
    "u64",
    "String",
    "u32",
    "bool",
    "f64",
    "Vec<String>",
    "Option<String>",
    "i32",
    "String",
];

/// Four of each five structs also hold the one before.
fn source(derive: &str) -> String {
    let item = |index: usize| {
        let last = if index.is_multiple_of(5) {
            "u8".into()
        } else {
            format!("S{}", index - 1)
        };
        let types = FIELDS.into_iter().chain([last.as_str()]);
        let fields: String = types
            .enumerate()
            .map(|(field, ty)| format!("pub f{field}: {ty}, "))
            .collect();
        format!("#[derive(Clone, Debug, PartialEq, {derive})] pub struct S{index} {{ {fields}}}\n")
    };
    (0..200).map(item).collect()
}

fn build(meter: &mut Meter, derive: &str, dependency: &str) {
    let bench = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = bench.join("target/derived-structs");
    let manifest = format!(
        "[package]\nname = \"structs\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependency}"
    );
    let write = |file, text: &str| {
        fs::write(folder.join(file), text).expect("the target folder is writable")
    };
    fs::create_dir_all(folder.join("src")).expect("the target folder is writable");
    fs::copy(bench.join("Cargo.lock"), folder.join("Cargo.lock")).expect("the versions are locked");
    write("Cargo.toml", &manifest);
    let time = |_| {
        write("src/lib.rs", &source(derive));
        let (start, mut cargo) = (Instant::now(), Command::new(env!("CARGO")));
        cargo
            .args(["build", "--quiet"])
            .current_dir(&folder)
            .env("CARGO_INCREMENTAL", "0");
        assert!(cargo.status().expect("cargo runs").success());
        start.elapsed()
    };
    // The first build also builds the dependencies, and so is never the best.
    meter.time((0..4).map(time).min().expect("there were builds"));
}

pub fn run(report: &mut Report) {
    report.table(&["no derive", "reactive_stores", "dioxus-stores"]);
    report.row(&Row {
        name: "X9 build 200 structs of 10 fields",
        target: Target::BestPeer,
        allocations: None,
        keyway: &|meter| {
            build(
                meter,
                "keyway::KeyPaths",
                r#"keyway = { path = "../../.." }"#,
            )
        },
        floor: &|meter| build(meter, "", ""),
        peers: &[
            &|meter| {
                build(
                    meter,
                    "reactive_stores::Store",
                    r#"reactive_stores = "0.4""#,
                )
            },
            &|meter| build(meter, "dioxus_stores::Store", r#"dioxus-stores = "0.7""#),
        ],
    });
}
