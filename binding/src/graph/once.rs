//! An observer that hears of one change.

use std::rc::Rc;

use super::{Observer, batch, untracked};
use crate::Subscription;

/// Runs `read` now, and calls `on_change` once, after the first change to a place that it read.
///
/// It suits a view that redraws on demand: the next redraw calls this again. Dropping the
/// subscription before the change cancels the call.
///
/// ```
/// use keyway_binding::prelude::*;
///
/// let (nights, redraws) = (Store::new(2).binding(), Store::new(0).binding());
/// let counter = redraws.clone();
/// let (label, _watching) = with_observation_tracking(
///     || format!("{} nights", nights.get()),
///     move || counter.update(|redraws| *redraws += 1),
/// );
/// nights.set(3);
/// nights.set(4);
/// assert_eq!((label.as_str(), redraws.get()), ("2 nights", 1));
/// ```
pub fn with_observation_tracking<Out>(
    read: impl FnOnce() -> Out,
    on_change: impl FnOnce() + 'static,
) -> (Out, Subscription) {
    let mut on_change = Some(on_change);
    let observer = Observer::reacting_as(true, move |observer| {
        observer.dispose();
        on_change.take().into_iter().for_each(untracked);
    });
    let subscription = Subscription::new(Rc::clone(&observer));
    // If `read` writes what it has read, the observer must not run inside its own first run.
    (batch(|| observer.tracked(read)), subscription)
}
