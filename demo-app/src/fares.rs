//! The background job: a thread that finds a new fare for each trip that is not booked.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use keyway::prelude::*;

use crate::state::Planner;

/// How long the made-up fare service takes over one request.
const DELAY: Duration = Duration::from_millis(120);
/// How many requests a check takes at least, so that there is some progress to watch.
const FEWEST_REQUESTS: usize = 25;
/// How many fares one request gives at most, so that the window is never kept busy for long.
const MOST_FARES: usize = 500;

#[derive(Clone)]
pub(crate) struct FareCheck {
    planner: Binding<Planner>,
    /// That of the latest check.
    is_cancelled: Rc<RefCell<Arc<AtomicBool>>>,
}

impl FareCheck {
    pub(crate) fn new(planner: &Binding<Planner>) -> Self {
        Self {
            planner: planner.clone(),
            is_cancelled: Rc::default(),
        }
    }

    pub(crate) fn start(&self) {
        self.cancel();
        self.planner.progress().set(Some(0.0));
        let is_cancelled = Arc::default();
        self.is_cancelled.replace(Arc::clone(&is_cancelled));
        let (remote, ids) = (
            Remote::new(&self.planner),
            self.planner.trips().rows().ids(),
        );
        thread::spawn(move || check(&ids, &remote, &is_cancelled));
    }

    pub(crate) fn cancel(&self) {
        self.is_cancelled.borrow().store(true, Ordering::Relaxed);
        self.planner.progress().set(None);
    }
}

/// Runs on the worker. It ends early if it is cancelled, or the app is gone.
fn check(ids: &[u64], remote: &Remote<Planner>, is_cancelled: &Arc<AtomicBool>) {
    let requests = ids.len().div_ceil(MOST_FARES).max(FEWEST_REQUESTS);
    for done in 1..=requests {
        thread::sleep(DELAY);
        let share = &ids[ids.len() * (done - 1) / requests..ids.len() * done / requests];
        let fares: Vec<_> = share
            .iter()
            .map(|&id| (id, fastrand::u32(90..900)))
            .collect();
        let progress = (done < requests).then_some(done as f32 / requests as f32);

        let too_late = Arc::clone(is_cancelled);
        let sent = remote.send(move |planner| {
            if !too_late.load(Ordering::Relaxed) {
                store(planner, &fares);
                planner.progress().set(progress);
            }
        });
        if sent.is_err() || is_cancelled.load(Ordering::Relaxed) {
            return;
        }
    }
}

/// Runs on the window's thread. A trip may have been deleted or booked in the meantime.
fn store(planner: &Binding<Planner>, fares: &[(u64, u32)]) {
    let trips = planner.trips().rows();
    for (id, fare) in fares {
        if let Some(trip) = trips.row(id).filter(|trip| !trip.booked().get()) {
            trip.fare().set(f64::from(*fare));
        }
    }
}
