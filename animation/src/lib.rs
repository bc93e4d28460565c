//! Curves, springs and keyframes that write through key paths.

/// The names that most code needs.
pub mod prelude {}
