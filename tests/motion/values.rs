use keyway::prelude::*;

use crate::support::*;

fn whole<Value: Animatable>() -> KeyframeTrack<(Value,), Value> {
    KeyframeTrack::new(keypath!((Value,).0))
}

fn halfway<Value: Animatable>(from: Value, to: Value) -> Value {
    KeyframeTimeline::new((from,))
        .track(whole().linear(to, ms(2)))
        .value(ms(1))
        .0
}

#[derive(Clone, Debug, PartialEq, Animatable)]
struct Point<T> {
    x: T,
    y: T,
}

#[derive(Clone, Debug, PartialEq, Animatable)]
struct Marker(Point<f32>, u8);

#[test]
fn tuples_arrays_and_derived_structs_move_number_by_number() {
    assert_eq!(halfway((0.0, 10_i32), (1.0, -20)), (0.5, -5));
    assert_eq!(
        halfway([[0.0, 2.0], [4.0, 6.0]], [[2.0; 2]; 2]),
        [[1.0, 2.0], [3.0, 4.0]]
    );
    let marker = |x, y, size| Marker(Point { x, y }, size);
    assert_eq!(
        halfway(marker(0.0, 8.0, 10), marker(2.0, 0.0, 20)),
        marker(1.0, 4.0, 15)
    );
}

#[test]
fn integers_round_saturate_and_end_exactly() {
    assert_eq!(halfway(10_u8, 5), 8);

    let overshoot = KeyframeTimeline::new((200_u8,)).track(whole().spring(0, Spring::bouncy()));
    assert_eq!(overshoot.value(ms(350)).0, 0);
    let falling = overshoot.velocity(keypath!((u8,).0), ms(100)).unwrap();
    assert_within(1e-3, falling.components()[0], -200.0 * 5.707558);

    let large = KeyframeTimeline::new((0,)).track(whole().linear(u64::MAX - 1, ms(1)));
    assert_eq!(large.value(ms(1)).0, u64::MAX - 1);
}

#[test]
fn an_overshoot_does_not_make_a_float_infinite() {
    let timeline = KeyframeTimeline::new((0.0,)).track(whole().spring(f32::MAX, Spring::bouncy()));
    assert_eq!(timeline.value(ms(350)).0, f32::MAX);
}

#[test]
fn a_colour_fades_in_without_darkening_and_stays_in_range() {
    let red = Rgba::from_bytes([255, 0, 0, 255]);
    assert_eq!(halfway(Rgba::CLEAR, red).to_bytes(), [255, 0, 0, 128]);

    let blue = Rgba::new(0.0, 0.0, 1.0, 1.0);
    assert_eq!(halfway(blue, red), Rgba::new(0.5, 0.0, 0.5, 1.0));
    let overshoot = KeyframeTimeline::new((blue,)).track(whole().spring(red, Spring::bouncy()));
    assert_eq!(overshoot.value(ms(350)).0, red);
}

#[test]
fn a_vector_settles_by_its_euclidean_length() {
    for spring in [Spring::smooth(), Spring::bouncy()] {
        let pair = timeline(KeyframeTrack::new(keypath!(Pose.offset)).spring((60.0, 80.0), spring));
        let single = timeline(x().spring(100.0, spring));
        assert_near(
            pair.duration().as_secs_f64(),
            single.duration().as_secs_f64(),
        );
    }
}
