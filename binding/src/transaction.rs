//! Typed values that ride with a write to the observers that it wakes.

use std::rc::Rc;

use keyway_lens::record::OpenRecord;

use crate::graph::{self, Cause, current_origin, with_cause};

keyway_lens::record! {
    /// Typed values that ride with a write, such as its animation. Add keys with `entries!`.
    pub struct Transaction;
}

impl Transaction {
    /// The transaction of the write that is under way, or that woke the running observer.
    pub fn current() -> Self {
        graph::current_transaction().unwrap_or_default()
    }
}

/// Runs `body` with `transaction` riding on its writes. Nested calls merge key by key, and the inner
/// one wins.
///
/// ```
/// use keyway_binding::prelude::*;
/// use keyway_lens::prelude::*;
///
/// entries! { trait Urgency for Transaction { urgent: bool = false } }
///
/// let (count, seen) = (Store::new(0).binding(), Store::new(false).binding());
/// let note = seen.clone();
/// let _watching = count.on_change(move || note.set(Transaction::current().urgent()));
///
/// let mut urgent = Transaction::default();
/// keypath!(Transaction.urgent).set(&mut urgent, true);
/// with_transaction(urgent, || count.set(1));
/// assert!(seen.get());
/// ```
pub fn with_transaction<Out>(transaction: Transaction, body: impl FnOnce() -> Out) -> Out {
    let merged = match graph::current_transaction() {
        Some(mut outer) => {
            outer.record_mut().merge(transaction.record());
            outer
        }
        None => transaction,
    };
    with_cause(
        Some(Rc::new(Cause {
            transaction: Some(merged),
            origin: current_origin(),
        })),
        body,
    )
}
