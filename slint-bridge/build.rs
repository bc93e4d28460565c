//! Lets the tests find the elements of their windows. It is left out of the published crate.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=SLINT_EMIT_DEBUG_INFO=1");
}
