//! Swift's key paths and member lookup, in Rust.
