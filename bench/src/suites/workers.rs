//! Four workers flood a store, and the store's thread drains them.

use std::sync::atomic::{AtomicBool, Ordering};

use keyway::prelude::*;

use crate::meter::Meter;
use crate::report::{Report, Row, Target};
use crate::state::keyed::app;

/// Counts the time that the store's thread ran, since it may have to wait for a core.
fn flood(meter: &mut Meter) {
    let app = Store::new(app(0)).binding();
    let (count, latest) = (Remote::new(&app.f00()), Remote::new(&app.f01()));
    let _observer = app.on_change(|| ());
    let (is_over, mut drains) = (AtomicBool::new(false), Vec::new());
    let work = || {
        let turns = (0..).take_while(|_| !is_over.load(Ordering::Relaxed));
        turns
            .map(|turn| {
                count
                    .update(|count| *count += 1)
                    .and(latest.set_latest(turn))
            })
            .filter(Result::is_ok)
            .count()
    };
    let sent: usize = std::thread::scope(|scope| {
        let workers = [(); 4].map(|()| scope.spawn(work));
        while meter.wants_time() || drains.len() < 200 {
            let (before, start) = (app.f00().get(), cpu_time::ThreadTime::now());
            drain_remotes();
            drains.extend((app.f00().get() > before).then(|| start.elapsed()));
        }
        is_over.store(true, Ordering::Relaxed);
        while workers.iter().any(|worker| !worker.is_finished()) {
            drain_remotes();
        }
        workers
            .map(|worker| worker.join().expect("a worker ends"))
            .iter()
            .sum()
    });
    while drain_remotes() {}
    assert_eq!(app.f00().get(), sent as i64);
    meter.time(drains.into_iter().max().expect("there were drains"));
}

pub fn run(report: &mut Report) {
    let name = "X7 longest drain under a flood from 4 workers";
    report.row(&Row::beside(name, Target::AtMost(2e6), &flood, &|_| ()));
}
