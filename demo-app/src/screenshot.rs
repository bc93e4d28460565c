//! Draws a window into a file, with no display.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use slint::platform::software_renderer::{MinimalSoftwareWindow, RepaintBufferType};
use slint::platform::{Platform, WindowAdapter};
use slint::{PlatformError, Window};

struct NoDisplay;

impl Platform for NoDisplay {
    fn create_window_adapter(&self) -> Result<Rc<dyn WindowAdapter>, PlatformError> {
        Ok(MinimalSoftwareWindow::new(RepaintBufferType::NewBuffer))
    }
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
