//! Compiles the window.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // For `cargo run` and `cargo test`, on a machine with no font.
    let root = std::env::var("CARGO_MANIFEST_DIR")?;
    println!("cargo::rustc-env=FONTCONFIG_FILE={root}/ui/fonts/fonts.conf");

    let keyway = ("keyway".into(), std::env::var("DEP_KEYWAY_UI")?.into());
    let config = slint_build::CompilerConfiguration::new().with_library_paths([keyway].into());
    // The debug info lets the tests find elements.
    let config = config.with_style("cupertino".into()).with_debug_info(true);
    slint_build::compile_with_config("ui/planner.slint", config)?;
    Ok(())
}
