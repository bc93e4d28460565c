//! Reads the message of a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The message that `body` panics with.
pub(crate) fn panic_of<Out>(body: impl FnOnce() -> Out) -> String {
    let panic = catch_unwind(AssertUnwindSafe(body))
        .err()
        .expect("it panics");
    let literal = panic.downcast_ref::<&str>().map(ToString::to_string);
    literal.unwrap_or_else(|| *panic.downcast().expect("the panic has a message"))
}
