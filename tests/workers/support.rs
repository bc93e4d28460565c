//! The state that the tests share, and stand-ins for an event loop.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use keyway::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct Trip {
    #[keyway(id)]
    pub(crate) id: u64,
    pub(crate) nights: u32,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub(crate) struct App {
    pub(crate) trip: Trip,
    pub(crate) trips: Vec<Trip>,
    pub(crate) progress: u32,
}

/// An app with the trips 1 and 2.
pub(crate) fn app() -> Binding<App> {
    let trips = [1, 2].map(|id| Trip { id, nights: 0 }).into();
    Store::new(App {
        trips,
        ..App::default()
    })
    .binding()
}

pub(crate) fn drain_all() {
    while drain_remotes() {}
}

/// Runs `work` on another thread, and waits for it.
pub(crate) fn on_worker<Out: Send>(work: impl FnOnce() -> Out + Send) -> Out {
    thread::scope(|scope| scope.spawn(work).join().unwrap())
}

/// Counts the calls of this thread's waker.
pub(crate) fn count_wakes() -> impl Fn() -> usize {
    let wakes = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&wakes);
    set_drain_waker(move || {
        counter.fetch_add(1, SeqCst);
    });
    move || wakes.load(SeqCst)
}

/// Drains only when woken, as an event loop does, so a lost wake leaves writes undelivered.
pub(crate) fn run_loop(workers: Vec<JoinHandle<()>>) {
    let (events, next_event) = mpsc::channel();
    let wakes = events.clone();
    set_drain_waker(move || wakes.send(false).unwrap_or_default());
    let joiner = thread::spawn(move || {
        let results: Vec<_> = workers.into_iter().map(JoinHandle::join).collect();
        events.send(true).unwrap();
        results.iter().all(Result::is_ok)
    });
    while !next_event.recv().unwrap() {
        drain_remotes();
    }
    while next_event.try_recv().is_ok() {
        drain_remotes();
    }
    assert!(joiner.join().unwrap(), "no worker panics");
}

/// Each value that an observer of `binding` is given.
pub(crate) fn heard<T: State>(binding: &Binding<T>) -> impl Fn() -> Vec<T> + use<T> {
    let values = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&values);
    let watching = binding.observe(move |value| log.borrow_mut().push(value.clone()));
    move || {
        let _kept = &watching;
        values.take()
    }
}
