use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use keyway::prelude::*;

use crate::support::*;

#[test]
fn frames_are_wanted_only_while_something_moves() {
    let demands = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&demands);
    Frames::on_demand(move |wanted| log.borrow_mut().push(wanted));
    assert_eq!(demands.take(), [false]);

    let (pose, long, clock) = playing(slide());
    let grow = KeyframeTrack::new(keypath!(Pose.scale)).linear(1.0, ms(100));
    let short = KeyframeAnimator::new(&pose, timeline(grow));
    short.trigger();
    clock.advance(ms(500));
    long.trigger();
    assert_eq!(demands.take(), [true]);
    clock.advance(ms(1000));
    assert_eq!(demands.take(), [false]);

    long.repeat();
    drop(long);
    assert_eq!(demands.take(), [true, false]);
}

#[test]
fn animators_share_one_batch_and_none_misses_a_frame_as_others_end() {
    let clock = ManualClock::install();
    let poses = Store::new(vec![Pose::default(); 20]).binding();
    let play = |index: usize| {
        let length = if index.is_multiple_of(7) { 1000 } else { 100 };
        let pose = poses.at(keypath!(Vec<Pose>[index]));
        let animator =
            KeyframeAnimator::new(&pose, timeline(x().linear(length as f64, ms(length))));
        animator.trigger();
        animator
    };
    let _animators: Vec<_> = (0..20).map(play).collect();
    let changes = Calls::of(|call| poses.on_change(call));
    clock.advance(ms(500));
    for (index, pose) in poses.get().iter().enumerate() {
        assert_eq!(
            pose.x,
            if index.is_multiple_of(7) {
                500.0
            } else {
                100.0
            }
        );
    }
    assert_eq!(changes.count(), 1);
}

#[test]
fn motion_goes_on_across_a_change_of_clock() {
    let (pose, _animator, first) = playing(slide());
    first.skip(ms(250));
    assert_eq!(pose.x().get(), 0.0);
    ManualClock::install().advance(ms(250));
    assert_eq!(pose.x().get(), 5.0);
}

#[test]
fn reduced_motion_jumps_to_the_end() {
    let (pose, animator, clock) = playing(slide());
    let completions = Calls::of(|call| animator.on_completion(call));
    let reduce = Store::new(false).binding();
    let _following = Frames::follow_reduce_motion(&reduce);
    reduce.set(true);
    clock.advance(ms(16));
    assert_eq!(
        (pose.x().get(), completions.count(), Frames::wanted()),
        (10.0, 1, false)
    );

    animator.restart();
    assert_eq!(
        (pose.x().get(), completions.count(), Frames::wanted()),
        (10.0, 2, false)
    );
    animator.repeat();
    assert_eq!(
        (pose.x().get(), completions.count(), Frames::wanted()),
        (10.0, 2, false)
    );

    reduce.set(false);
    animator.restart();
    assert_eq!((pose.x().get(), Frames::wanted()), (0.0, true));
}

#[test]
fn one_animator_can_reduce_its_motion_alone() {
    let (moving, _animator, clock) = playing(slide());
    let still = Store::new(Pose::default()).binding();
    let reduced = KeyframeAnimator::new(&still, slide()).reducing_motion(&Binding::constant(true));
    reduced.trigger();
    clock.advance(ms(500));
    assert_eq!((moving.x().get(), still.x().get()), (5.0, 10.0));
}

#[test]
fn a_panic_in_an_observer_does_not_stop_the_frames() {
    let (pose, _animator, clock) = playing(slide());
    let failing = pose.on_change(|| panic!("an observer fails"));
    assert!(catch_unwind(AssertUnwindSafe(|| clock.advance(ms(500)))).is_err());
    drop(failing);
    clock.advance(ms(500));
    assert_eq!(pose.x().get(), 10.0);
}

#[test]
fn an_animator_dropped_in_flight_frees_the_state() {
    let (_other_pose, _other, _) = playing(slide());
    let (pose, animator, clock) = playing(slide());
    clock.advance(ms(16));
    animator.trigger();
    let weak = pose.downgrade();
    drop((pose, animator));
    assert!(weak.upgrade().is_none());
}
