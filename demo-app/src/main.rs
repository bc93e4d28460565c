//! The trip planner's command line.

mod font;
mod screenshot;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use demo_app::session::Page;
use demo_app::state::Planner;
use demo_app::{App, Session, open_window};
use slint::{ComponentHandle, LogicalSize, PlatformError};

/// A trip planner, built on Keyway and Slint.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// How many sample trips to start with, up to a million
    #[arg(long, value_name = "COUNT", default_value_t = 9)]
    #[arg(allow_negative_numbers = true, value_parser = value_parser!(u32).range(..=1_000_000))]
    trips: u32,
    /// The page to start on
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    page: Page,
    /// Start in dark mode
    #[arg(long)]
    dark: bool,
    /// Start with the inspector open
    #[arg(long)]
    inspector: bool,
    /// The window's width, in logical pixels
    #[arg(long, default_value_t = 1180, value_parser = value_parser!(u16).range(720..=8000))]
    width: u16,
    /// The window's height, in logical pixels
    #[arg(long, default_value_t = 780, value_parser = value_parser!(u16).range(480..=8000))]
    height: u16,
    /// Draw the window into a PNG file and exit; needs no display
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    // With the bundled font alone, a screenshot is the same everywhere.
    let succeeded = if !font::is_own() && (options.screenshot.is_some() || font::is_missing()) {
        font::rerun_with_own()
            .map(|status| status.success())
            .map_err(|error| {
                format!("cannot unpack the bundled font ({error}); set TMPDIR to a writable folder")
                    .into()
            })
    } else {
        run(&options).map(|()| true)
    };
    match succeeded.inspect_err(|error| eprintln!("error: {error}")) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    if options.screenshot.is_some() {
        screenshot::use_no_display()?;
    }
    let mut planner = Planner::sample(options.trips);
    planner.settings.dark = options.dark;
    let session = Session::new(&App::new(planner));
    session.view.page().set(options.page);
    session.view.inspecting().set(options.inspector);

    let ui = open_window(&session).map_err(no_display)?;
    let size = LogicalSize::new(options.width.into(), options.height.into());
    ui.window().set_size(size);
    match &options.screenshot {
        Some(path) => screenshot::save(ui.window(), path),
        None => Ok(slint::run_event_loop()?),
    }
}

/// One line, with the innermost cause that Slint gives.
fn no_display(error: PlatformError) -> String {
    let error = error.to_string().replace('\n', " ");
    let cause = error.rsplit(": ").next().unwrap_or_default();
    format!("no display ({cause}); try `--screenshot FILE.png`")
}
