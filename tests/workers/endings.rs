//! Panics, and stores, remotes and threads that end.

use std::panic::catch_unwind;
use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use keyway::REMOTE_QUEUE_LIMIT;
use keyway::prelude::*;

use crate::support::*;

#[test]
fn a_worker_that_panics_loses_nothing_that_it_sent() {
    let app = app();
    let remote = Remote::new(&app.progress());
    let own = remote.clone();
    let worker = thread::spawn(move || own.set(1).map(|()| panic!("the worker fails")));
    assert!(worker.join().is_err());
    remote.update(|n| *n += 1).unwrap();
    drain_remotes();
    assert_eq!(app.progress().get(), 2);
}

#[test]
fn a_closure_that_panics_changes_nothing_and_the_other_writes_land() {
    let app = app();
    let remote = Remote::new(&app.progress());
    remote.set(1).unwrap();
    let failing = |n: &mut u32| {
        *n = 99;
        panic!("the closure fails")
    };
    remote.update(failing).unwrap();
    remote.update(|n| *n += 1).unwrap();
    let panic = catch_unwind(drain_remotes).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the closure fails"));
    assert_eq!(app.progress().get(), 2);
    remote.set(5).unwrap();
    drain_remotes();
    assert_eq!(app.progress().get(), 5);
}

#[test]
fn dropping_the_store_wakes_waiting_workers_with_an_error() {
    let app = app();
    let remote = Remote::new(&app.progress());
    (0..REMOTE_QUEUE_LIMIT).for_each(|_| remote.set(1).unwrap());
    let waiting = |_| {
        let remote = remote.clone();
        thread::spawn(move || remote.set(2))
    };
    let workers: Vec<_> = (0..4).map(waiting).collect();
    (0..100).for_each(|_| thread::yield_now());
    assert!(!workers.iter().any(thread::JoinHandle::is_finished));
    drop(app);
    for worker in workers {
        assert_eq!(worker.join().unwrap(), Err(RemoteError::StoreGone));
    }
    assert!(remote.is_closed());
    assert_eq!(remote.set_latest(1), Err(RemoteError::StoreGone));
    assert_eq!(remote.try_update(|_| ()), Err(RemoteError::StoreGone));
}

#[test]
fn dropping_a_store_frees_its_state_and_its_queued_values_and_spares_other_stores() {
    let (token, other) = (Arc::new(()), app());
    let doomed = Store::new(Arc::clone(&token)).binding();
    let (remote, spared) = (Remote::new(&doomed), Remote::new(&other.progress()));
    remote.set(Arc::clone(&token)).unwrap();
    spared.set(1).unwrap();
    remote.set_latest(Arc::clone(&token)).unwrap();
    drop(doomed);
    assert_eq!(Arc::strong_count(&token), 1);
    drain_remotes();
    assert_eq!(other.progress().get(), 1);
}

#[test]
fn a_closure_may_drop_the_store_that_it_writes_to() {
    thread_local!(static APP: std::cell::Cell<Option<Binding<App>>> = Some(app()).into());
    let app = APP.take().unwrap();
    let remote = Remote::new(&app.progress());
    APP.set(Some(app));
    remote.update(|_| drop(APP.take())).unwrap();
    remote
        .update(|_| unreachable!("the store is gone"))
        .unwrap();
    assert!(!drain_remotes());
    assert!(remote.is_closed());
}

#[test]
fn a_remote_fails_once_its_thread_has_ended() {
    let remote = on_worker(|| {
        let app = app();
        let remote = Remote::new(&app.progress());
        std::mem::forget(app);
        remote
    });
    assert_eq!(remote.set(1), Err(RemoteError::StoreGone));
}

#[test]
fn dropping_the_last_remote_frees_what_it_held_on_the_stores_thread() {
    let (app, token, wakes) = (app(), Rc::new(()), count_wakes());
    let holding = || {
        let token = Rc::clone(&token);
        let get = move |n: &u32| n + Rc::weak_count(&token) as u32;
        Remote::new(&app.progress().map(get, |n, new| *n = new))
    };
    drop(holding());
    assert_eq!((Rc::strong_count(&token), wakes()), (1, 0));

    let remote = holding();
    on_worker(move || drop(remote));
    assert_eq!((Rc::strong_count(&token), wakes()), (2, 1));
    drain_remotes();
    assert_eq!(Rc::strong_count(&token), 1);
}
