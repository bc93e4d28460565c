use std::cell::RefCell;
use std::rc::Rc;

use keyway::prelude::*;

use crate::support::*;

const SLOW: Animation = Animation::linear(std::time::Duration::from_secs(1));

/// The animations that an observer of `pose` sees while `write` runs.
fn seen(pose: &Binding<Pose>, write: impl FnOnce()) -> Vec<Option<Animation>> {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&seen);
    let _watching =
        pose.on_change(move || log.borrow_mut().push(Transaction::current().animation()));
    write();
    seen.take()
}

fn view() -> (Binding<f64>, ReadBinding<f64>, ManualClock) {
    let value = Store::new(0.0).binding();
    let shown = animated(&value);
    (value, shown, ManualClock::install())
}

#[test]
fn a_bindings_animation_rides_on_all_that_is_made_from_it() {
    let pose = Store::new(Pose::default()).binding();
    let slow = pose.animating(SLOW);
    let mapped = slow.map(|pose| -pose.x, |pose, x| pose.x = -x);
    let (read, write) = (slow.x(), slow.x());
    let custom = Binding::new(move || read.get(), move |x| write.set(x));
    let animations = seen(&pose, || {
        slow.x().set(1.0);
        mapped.set(2.0);
        custom.set(3.0);
        pose.x().set(4.0);
    });
    assert_eq!(animations, [Some(SLOW), Some(SLOW), Some(SLOW), None]);
}

#[test]
fn a_blocks_animation_applies_and_wins_over_a_bindings() {
    let pose = Store::new(Pose::default()).binding();
    let animations = seen(&pose, || {
        with_animation(SLOW, || {
            pose.x().set(1.0);
            pose.animating(Spring::bouncy()).x().set(2.0);
            with_animation(Animation::none(), || pose.x().set(3.0));
        });
    });
    assert_eq!(
        animations,
        [Some(SLOW), Some(SLOW), Some(Animation::none())]
    );
}

#[test]
fn the_state_changes_at_once_and_its_view_glides() {
    let (value, shown, clock) = view();
    let state_changes = Calls::of(|call| value.on_change(call));
    let view_changes = Calls::of(|call| shown.on_change(call));
    with_animation(Animation::ease_in(ms(1000)), || value.set(1.0));
    assert_eq!((value.get(), shown.get()), (1.0, 0.0));
    clock.advance(ms(500));
    assert_near(shown.get(), 0.315357);
    clock.advance(ms(500));
    assert_eq!((shown.get(), Frames::wanted()), (1.0, false));
    assert_eq!((state_changes.count(), view_changes.count()), (1, 2));
}

#[test]
fn a_spring_ends_exactly_on_the_value() {
    let (value, shown, clock) = view();
    value.animating(Spring::bouncy()).set(1.0);
    clock.advance(ms(500));
    assert_near(shown.get(), 1.014498);
    clock.advance(ms(1000));
    assert_eq!((shown.get(), Frames::wanted()), (1.0, false));
}

#[test]
fn a_new_target_keeps_value_and_velocity() {
    for animation in [SLOW, Animation::ease_in_out(ms(1000)), Animation::default()] {
        let (value, shown, clock) = view();
        with_animation(SLOW, || value.set(10.0));
        clock.advance(ms(500));
        with_animation(animation, || value.set(-20.0));
        assert_eq!(shown.get(), 5.0);
        assert_within(0.01, measure_velocity(&clock, || shown.get()), 10.0);
        clock.advance(ms(3000));
        assert_eq!(shown.get(), -20.0);
    }
}

#[test]
fn a_plain_write_jumps_unless_the_view_has_a_fallback() {
    let (value, shown, clock) = view();
    with_animation(SLOW, || value.set(10.0));
    clock.advance(ms(500));
    value.set(2.0);
    assert_eq!((shown.get(), Frames::wanted()), (2.0, false));

    let always = animated_with(&value, SLOW);
    value.set(4.0);
    clock.advance(ms(500));
    assert_eq!((shown.get(), always.get()), (4.0, 3.0));
    with_animation(Animation::none(), || value.set(0.0));
    assert_eq!(always.get(), 0.0);
}

#[test]
fn a_view_jumps_to_and_from_what_is_not_finite() {
    let (value, shown, _clock) = view();
    with_animation(SLOW, || value.set(f64::INFINITY));
    assert_eq!(shown.get(), f64::INFINITY);
    with_animation(SLOW, || value.set(3.0));
    assert_eq!(shown.get(), 3.0);
}

#[test]
fn a_view_jumps_under_reduced_motion() {
    let (value, shown, _clock) = view();
    Frames::set_reduce_motion(true);
    with_animation(Spring::bouncy(), || value.set(1.0));
    assert_eq!((shown.get(), Frames::wanted()), (1.0, false));
}

#[test]
fn dropping_a_view_stops_it_and_frees_its_source() {
    let (value, shown, clock) = view();
    with_animation(SLOW, || value.set(1.0));
    clock.advance(ms(16));
    let weak = value.downgrade();
    drop((value, shown));
    assert!(!Frames::wanted() && weak.upgrade().is_none());
}
