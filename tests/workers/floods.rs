//! Many writes at once: nothing is lost, and neither a drain nor memory grows with them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use keyway::REMOTE_QUEUE_LIMIT;
use keyway::prelude::*;

use crate::support::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct Tally {
    by_worker: [u32; 4],
    total: u32,
}

#[test]
fn four_workers_send_a_million_updates_in_order_and_no_snapshot_is_torn() {
    const EACH: u32 = 250_000;
    let tally = Store::new(Tally::default()).binding();
    let reader = Snapshots::new(&tally);
    let worker = |worker: usize| {
        let (remote, reader) = (Remote::new(&tally), reader.clone());
        thread::spawn(move || {
            for n in 0..EACH {
                let count = move |tally: &mut Tally| {
                    assert_eq!(tally.by_worker[worker], n);
                    tally.by_worker[worker] += 1;
                    tally.total += 1;
                };
                remote.update(count).unwrap();
                if n % 16 == 0 {
                    let seen = reader.load();
                    assert_eq!(seen.by_worker.iter().sum::<u32>(), seen.total);
                }
            }
        })
    };
    run_loop((0..4).map(worker).collect());
    assert_eq!(tally.total().get(), 4 * EACH);
    assert_eq!(reader.load().by_worker, [EACH; 4]);
}

#[test]
fn values_from_set_latest_never_go_back_and_end_on_the_last() {
    const LAST: u32 = 30_000;
    let app = app();
    let values = heard(&app.trip().nights());
    let (nights, trip) = (Remote::new(&app.trip().nights()), Remote::new(&app.trip()));
    run_loop(vec![thread::spawn(move || {
        for n in 1..=LAST {
            match n % 7 {
                0 => nights.set(n),
                1 | 4 => trip.set_latest(Trip { id: 0, nights: n }),
                _ => nights.set_latest(n),
            }
            .unwrap();
        }
    })]);
    let values = values();
    assert!(values.is_sorted());
    assert_eq!(values.last(), Some(&LAST));
}

/// Counts how many of its kind are alive, and the most that ever were.
struct Counted(Arc<[AtomicUsize; 2]>);

impl Counted {
    fn new(counts: &Arc<[AtomicUsize; 2]>) -> Self {
        counts[1].fetch_max(counts[0].fetch_add(1, SeqCst) + 1, SeqCst);
        Self(Arc::clone(counts))
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0[0].fetch_sub(1, SeqCst);
    }
}

#[test]
fn workers_wait_so_that_the_queue_stays_within_its_limit() {
    let (app, counts) = (app(), Arc::<[AtomicUsize; 2]>::default());
    let worker = |_| {
        let (remote, counts) = (Remote::new(&app.progress()), Arc::clone(&counts));
        let latest = Remote::new(&app.trip().nights());
        thread::spawn(move || {
            for n in 0..REMOTE_QUEUE_LIMIT as u32 {
                let counted = Counted::new(&counts);
                remote.update(move |_| drop(counted)).unwrap();
                latest.set_latest(n).unwrap();
            }
        })
    };
    run_loop((0..4).map(worker).collect());
    // Each worker may hold one more while it waits.
    assert!(counts[1].load(SeqCst) <= REMOTE_QUEUE_LIMIT + 4);
    assert_eq!(counts[0].load(SeqCst), 0);
}

#[test]
fn set_latest_needs_no_more_memory_with_no_drain_at_all() {
    let app = app();
    let remote = Remote::new(&app.progress());
    let flood = || (0..50_000).for_each(|n| remote.set_latest(n).unwrap());
    assert!(allocation_counter::measure(flood).bytes_max < 2_000);
}

#[test]
fn memory_returns_after_a_flood() {
    let app = app();
    let flood = || {
        for _ in 0..100 {
            let remote = Remote::new(&app.progress());
            (0..100).for_each(|n| remote.set(n).and(remote.set_latest(n)).unwrap());
        }
        drain_all();
    };
    flood();
    assert!(allocation_counter::measure(flood).bytes_current < 2_000);
}

#[test]
fn a_drain_that_leaves_work_asks_for_another() {
    let (app, wakes) = (app(), count_wakes());
    let remote = Remote::new(&app.progress());
    let slow = |n: &mut u32| {
        thread::sleep(Duration::from_millis(1));
        *n += 1;
    };
    (0..20).for_each(|_| remote.update(slow).unwrap());
    assert!(drain_remotes());
    assert_eq!((app.progress().get(), wakes()), (16, 2));
    assert!(!drain_remotes());
    assert_eq!((app.progress().get(), wakes()), (20, 2));
}

#[test]
fn a_write_that_sends_another_does_not_keep_the_drain_going() {
    let app = app();
    let remote = Remote::new(&app.progress());
    remote.set(1).unwrap();
    let _again = app.progress().observe(move |n| remote.set(n + 1).unwrap());
    assert!(drain_remotes());
    assert_eq!(app.progress().get(), 1);
}
