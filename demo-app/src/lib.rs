//! A trip planner, built on Keyway and Slint.
//!
//! [`state`] is plain data. An [`App`] holds it, each window has a [`Session`] on that, and each
//! module of `screens` ties one part of a window to its session.

mod app;
pub mod booking;
mod fares;
pub mod look;
mod screens;
pub mod session;
pub mod state;

pub use app::App;
pub use screens::open_window;
pub use session::Session;

/// What Slint generates from `ui/`.
#[allow(
    missing_docs,
    unreachable_pub,
    clippy::allow_attributes_without_reason,
    reason = "generated"
)]
pub mod ui {
    slint::include_modules!();
}
