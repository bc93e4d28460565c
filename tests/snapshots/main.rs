//! What a `Trace` says of each kind of write.

#[path = "../propagation/support.rs"]
#[allow(unused, reason = "shared with the tests of propagation")]
mod support;

mod entries;
mod text;
