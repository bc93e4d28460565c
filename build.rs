//! Passes the folder of Keyway's `.slint` files on to an app's build script, as `DEP_KEYWAY_UI`.

fn main() {
    if let Ok(folder) = std::env::var("DEP_KEYWAY_SLINT_UI") {
        println!("cargo::metadata=ui={folder}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
