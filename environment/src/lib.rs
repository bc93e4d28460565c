//! Environment, focus and container values that are read and written through key paths.

/// The names that most code needs.
pub mod prelude {}
