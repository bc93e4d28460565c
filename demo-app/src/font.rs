//! The bundled font, for a machine that has none.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::{env, fs, io};

const FONT_CONFIG: &str = "trip-planner-fonts.conf";

/// Whether fontconfig knows of no font. Slint's font library then panics as it starts, and has no
/// other way to tell.
#[cfg(target_os = "linux")]
pub(crate) fn is_missing() -> bool {
    use std::panic;

    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let fonts = panic::catch_unwind(|| fontique::Collection::new(Default::default()));
    panic::set_hook(hook);
    fonts.is_err()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_missing() -> bool {
    false
}

/// Whether this process was started by [`rerun_with_own`].
pub(crate) fn is_own() -> bool {
    env::var_os("FONTCONFIG_FILE").is_some_and(|file| Path::new(&file).ends_with(FONT_CONFIG))
}

/// Runs this program again, with a fontconfig that knows only the bundled font.
pub(crate) fn rerun_with_own() -> io::Result<ExitStatus> {
    let folder = tempfile::tempdir()?;
    let (font, config) = (
        folder.path().join("Inter.ttf"),
        folder.path().join(FONT_CONFIG),
    );
    fs::write(font, include_bytes!("../ui/fonts/Inter.ttf"))?;
    fs::write(
        &config,
        r#"<fontconfig><dir prefix="relative">.</dir><cachedir prefix="xdg">cache</cachedir></fontconfig>"#,
    )?;
    Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env("FONTCONFIG_FILE", config)
        .env("XDG_CACHE_HOME", folder.path())
        .status()
}
