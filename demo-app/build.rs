//! Compiles the window.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    // For `cargo run` and `cargo test`, on a machine with no font.
    let root = env::var("CARGO_MANIFEST_DIR")?;
    println!("cargo::rustc-env=FONTCONFIG_FILE={root}/ui/fonts/fonts.conf");

    let keyway = ("keyway".into(), env::var("DEP_KEYWAY_UI")?.into());
    let config = slint_build::CompilerConfiguration::new()
        .with_library_paths([keyway].into())
        .with_style("cupertino".into())
        // Lets the tests find elements.
        .with_debug_info(true);
    Ok(slint_build::compile_with_config(
        "ui/planner.slint",
        config,
    )?)
}
