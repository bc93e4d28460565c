//! Says where the inspector's `.slint` file is, and lets the tests find the elements of their windows.

fn main() {
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets it");
    println!("cargo::metadata=ui={root}/src/inspector");
    println!("cargo::rustc-env=SLINT_EMIT_DEBUG_INFO=1");
    println!("cargo::rerun-if-changed=build.rs");
}
