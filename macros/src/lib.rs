//! The procedural macros of Keyway.
