//! Compile errors are part of the interface. After a change to one, run this with
//! `TRYBUILD=overwrite`, and read the new message as a newcomer would.

mod twins;

use std::path::Path;

#[test]
fn each_mistake_gets_its_message() {
    trybuild::TestCases::new().compile_fail("mistakes/*.rs");
}

#[test]
fn each_mistake_has_a_twin_that_compiles() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("mistakes");
    for file in folder.read_dir().unwrap() {
        let path = file.unwrap().path();
        let module = format!("mod {};", path.file_stem().unwrap().display());
        assert!(
            include_str!("twins/mod.rs").contains(&module),
            "no `{module}`"
        );
    }
}
