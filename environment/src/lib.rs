//! Environment, focus and container values that are read and written through key paths.
