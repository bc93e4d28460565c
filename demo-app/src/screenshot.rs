//! Draws a window into a file, with no display.

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::rc::Rc;
use std::{env, fs, io};

use slint::platform::software_renderer::{MinimalSoftwareWindow, RepaintBufferType};
use slint::platform::{Platform, WindowAdapter};
use slint::{PlatformError, Window};

const FONT_CONFIG: &str = "trip-planner-fonts.conf";

struct NoDisplay;

impl Platform for NoDisplay {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, PlatformError> {
        Ok(MinimalSoftwareWindow::new(RepaintBufferType::NewBuffer))
    }
}

/// Whether this process was started by [`rerun_with_own_font`].
pub(crate) fn has_own_font() -> bool {
    env::var_os("FONTCONFIG_FILE").is_some_and(|file| Path::new(&file).ends_with(FONT_CONFIG))
}

/// Runs this program again, with a fontconfig that knows only the bundled font. So the picture is
/// the same everywhere, and a machine with no font, on which Slint panics, can draw it too.
pub(crate) fn rerun_with_own_font() -> io::Result<ExitStatus> {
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

/// Call this before the first window is made.
pub(crate) fn use_no_display() -> Result<(), PlatformError> {
    slint::platform::set_platform(Box::new(NoDisplay)).map_err(PlatformError::SetPlatformError)
}

pub(crate) fn save(window: &Window, path: &Path) -> Result<(), Box<dyn Error>> {
    slint::platform::update_timers_and_animations();
    let pixels = window.take_snapshot()?;

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()?
        .write_image_data(pixels.as_bytes())?;
    fs::write(path, file)
        .map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}
