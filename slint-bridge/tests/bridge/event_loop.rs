//! Workers, tasks and animations, with nothing but a bridge to drive them.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use i_slint_backend_testing::mock_elapsed_time;
use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::ComponentHandle;

use crate::support::open;
use crate::ui::Plain;

/// A process has one event loop, so this is the only test that can run it.
#[test]
fn workers_and_tasks_wake_the_event_loop() {
    i_slint_backend_testing::init_integration_test_with_system_time();
    let (ui, total) = (Plain::new().unwrap(), Store::new(0).binding());
    let remote = Remote::new(&total);
    remote.set(1).unwrap();
    Bridge::new(&ui).bind(Plain::set_total, &total);

    let worker = std::thread::spawn(move || {
        (0..5000).for_each(|_| remote.update(|total| *total += 1).unwrap());
    });
    let (scope, last) = (Scope::new(), total.clone());
    let _finishing = total.observe(move |&total| match total {
        5001 => {
            let last = last.clone();
            scope.spawn(async move { last.set(-1) });
        }
        -1 => slint::quit_event_loop().unwrap(),
        _ => {}
    });
    slint::Timer::single_shot(Duration::from_secs(60), || panic!("the loop was not woken"));
    ui.run().unwrap();
    worker.join().unwrap();
    assert_eq!(ui.get_total(), -1);
}

#[test]
fn the_frame_timer_runs_only_while_something_moves() {
    let (ui, total) = (open(Plain::new), Store::new(0).binding());
    // Each frame reads the clock.
    let (time, was_read) = (
        Rc::new(Cell::new(Duration::ZERO)),
        Rc::new(Cell::new(false)),
    );
    let clock = (time.clone(), was_read.clone());
    Frames::set_clock(move || {
        clock.1.set(true);
        clock.0.get()
    });
    let after_half_a_second = || {
        was_read.set(false);
        time.update(|time| time + Duration::from_millis(500));
        mock_elapsed_time(Duration::from_millis(500));
        (ui.get_total(), was_read.get())
    };
    let shown = animated_with(&total, Animation::linear(Duration::from_secs(1)));
    Bridge::new(&ui).bind(Plain::set_total, &shown);

    assert_eq!(after_half_a_second(), (0, false));
    total.set(100);
    for expected in [(50, true), (100, true), (100, false)] {
        assert_eq!(after_half_a_second(), expected);
    }
}
