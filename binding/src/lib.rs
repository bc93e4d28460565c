//! Stores, bindings and exact observation over one plain struct.

/// The names that most code needs.
pub mod prelude {}
