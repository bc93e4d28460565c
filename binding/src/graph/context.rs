//! What rides with a write to the observers that it wakes.

use std::rc::Rc;

use super::runtime::runtime;
use crate::Transaction;

/// Who made a write. An observer's own writes have the origin of the write that woke it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The app, on behalf of its user.
    #[default]
    User,
    /// Another thread, or an async task.
    Worker,
    /// An animator's frame.
    Animator,
    /// An undo or a redo.
    History,
}

#[derive(Clone, Default)]
pub(crate) struct Cause {
    pub(crate) transaction: Option<Transaction>,
    pub(crate) origin: Origin,
}

thread_local! {
    // One for each origin with no transaction, so that an animator's frame allocates nothing.
    static PLAIN: [Rc<Cause>; 4] = [Origin::User, Origin::Worker, Origin::Animator, Origin::History]
        .map(|origin| Rc::new(Cause { transaction: None, origin }));
}

#[inline(always)]
pub(super) fn current() -> Option<Rc<Cause>> {
    if !runtime!(cause.is_set()) {
        return None;
    }
    let cause = runtime!(cause.take());
    runtime!(cause.put(cause.clone()));
    cause
}

#[inline]
pub(crate) fn with_cause<Out>(cause: Option<Rc<Cause>>, body: impl FnOnce() -> Out) -> Out {
    struct Restore(Option<Rc<Cause>>);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            runtime!(cause.replace(self.0.take()));
        }
    }

    let _restore = Restore(runtime!(cause.replace(cause)));
    body()
}

pub(crate) fn current_transaction() -> Option<Transaction> {
    current()?.transaction.clone()
}

/// Who made the write that is under way, or that woke the running observer.
pub fn current_origin() -> Origin {
    current().map_or(Origin::User, |cause| cause.origin)
}

/// Runs `body` with its writes marked as made by `origin`.
pub fn with_origin<Out>(origin: Origin, body: impl FnOnce() -> Out) -> Out {
    let transaction = current_transaction();
    // While the thread ends, the shared ones may be gone.
    let plain = PLAIN
        .try_with(|plain| Rc::clone(&plain[origin as usize]))
        .ok();
    let cause = plain.filter(|_| transaction.is_none()).unwrap_or_else(|| {
        Rc::new(Cause {
            transaction,
            origin,
        })
    });
    with_cause(Some(cause), body)
}
