//! What a `Trace` says of each kind of write.

#[path = "../propagation/support.rs"]
#[allow(dead_code, reason = "shared with the tests of propagation")]
mod support;

mod entries;
mod text;
