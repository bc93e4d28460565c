//! The everyday names, used together with nothing but the prelude imported.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use keyway::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct Trip {
    #[keyway(id)]
    id: u64,
    #[keyway(readonly)]
    bookings: u32,
    city: String,
    nights: u32,
    stops: Vec<String>,
    note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
enum Route {
    #[default]
    Home,
    Editor(Trip),
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct App {
    trip: Trip,
    trips: Vec<Trip>,
    route: Route,
    tags: HashMap<String, u32>,
}

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct Pose {
    scale: f32,
}

entries! { pub trait Planner for EnvironmentValues { indent: u32 = 0 } }

fn trip(id: u64, city: &str) -> Trip {
    Trip {
        id,
        city: city.into(),
        ..Trip::default()
    }
}

#[test]
fn key_paths_and_refs() {
    let (mut trip, city, i) = (trip(7, "Oslo"), keypath!(Trip.city), 0);
    city.set(&mut trip, "Victoria".into());
    city.update(&mut trip, |city| city.push('!'));
    assert_eq!(
        (
            city.get(&trip).as_str(),
            city.with(&trip, |city| city.len())
        ),
        ("Victoria!", 9)
    );
    assert_eq!(
        (size_of_val(&city), size_of_val(&keypath!(Trip.stops[i]))),
        (0, size_of::<usize>())
    );
    assert_eq!(
        (
            keypath!(Trip).get(&trip).id,
            keypath!(Trip.note?.len).get(&trip)
        ),
        (7, None)
    );
    assert!(keypath!(Trip.note!).try_get(&trip).is_err());
    assert_eq!(keypath!(App.trip).appending(city), keypath!(App.trip.city));

    let erased: WritableKeyPath<Trip, String> = city.into();
    let (partial, any): (PartialKeyPath<Trip>, AnyKeyPath) = (city.into(), city.into());
    erased.set(&mut trip, "Bern".into());
    assert_eq!(
        (any.to_string().as_str(), partial == erased),
        (r"\Trip.city", true)
    );

    let cell = RefCell::new(trip);
    let reference = Ref::new(|| cell.borrow().clone(), |trip| *cell.borrow_mut() = trip);
    reference.city().set("Riga".into());
    let id: u64 = reference.id();
    assert_eq!((id, cell.borrow().city.as_str()), (7, "Riga"));
}

#[test]
fn bindings_and_rows() {
    let store = Store::new(App::default());
    let app: Binding<App> = store.binding();
    let (city, id): (Binding<String>, ReadBinding<u64>) = (app.trip().city(), app.trip().id());
    let note: Option<Binding<String>> = app.trip().note().some();
    let editor: Option<Binding<Trip>> = app.route().editor();
    let tag: Binding<Option<u32>> = app.tags().entry("sea".to_string());
    assert_eq!((id.get(), note, editor, tag.get()), (0, None, None, None));
    assert_eq!(
        (app.at(keypath!(App.trip.city)), Binding::constant(5).get()),
        (city.clone(), 5)
    );

    let watched = city.clone();
    let letters: ReadBinding<usize> = derived(move || watched.with(|city| city.len()));
    batch(|| {
        city.set("Bern".into());
        city.update(|city| city.push('!'));
        city.update_in_place(|city| city.push('!'));
    });
    assert_eq!(
        (letters.get(), city.try_get().as_deref()),
        (6, Some("Bern!!"))
    );

    let rows: ForEach<Trip, u64> = app.trips().rows();
    let by_city = ForEach::new(&app.trips(), keypath!(Trip.city));
    let _each: Subscription =
        rows.each(|_: &u64, row: Binding<Trip>| row.city().observe(|_: &String| unreachable!()));
    rows.extend([trip(1, "a"), trip(2, "b"), trip(3, "c")]);
    rows.push(trip(7, "g"));
    rows.insert(0, trip(4, "d"));
    rows.remove(&2);
    rows.swap(0, 1);
    rows.move_to(&7, 0);
    assert_eq!(
        (rows.ids(), by_city.ids().concat().as_str()),
        (vec![7, 1, 4, 3], "gadc")
    );
    rows.retain(|trip| trip.id != 4);
    rows.sort_by(|a, b| a.id.cmp(&b.id));
    assert_eq!(rows.ids(), [1, 3, 7]);
    rows.clear();
    assert_eq!((rows.len(), rows.row(&7)), (0, None));
}

#[test]
fn the_environment() {
    let (scheme, indent) = (
        keypath!(EnvironmentValues.color_scheme),
        keypath!(EnvironmentValues.indent),
    );
    let mut values = EnvironmentValues::default();
    assert_eq!(scheme.get(&values), ColorScheme::Light);
    scheme.set(&mut values, ColorScheme::Dark);
    assert_eq!(scheme.get(&values), ColorScheme::Dark);

    let root = Environment::new();
    let panel = root.child();
    panel.set(scheme, ColorScheme::Dark);
    panel.transform(indent, |n| *n += 10);
    let shown: ReadBinding<u32> = panel.read(indent);
    assert_eq!(
        (shown.get(), root.read(scheme).get()),
        (10, ColorScheme::Light)
    );
    panel.unset(indent);
    assert_eq!(shown.get(), 0);
}

#[test]
fn an_undo_leaves_what_a_worker_and_an_animator_wrote() {
    let (ms, clock) = (Duration::from_millis, ManualClock::install());
    let scale = KeyframeTrack::new(keypath!(Pose.scale))
        .linear(1.2, ms(200))
        .cubic(0.9, ms(300))
        .spring_for(1.1, Spring::new(ms(400), 0.3), ms(400))
        .spring(1.0, Spring::bouncy())
        .move_to(1.0);
    let timeline = KeyframeTimeline::new(Pose::default()).track(scale);
    assert!(timeline.duration() > ms(900) && timeline.value(ms(200)).scale == 1.2);
    assert_eq!(timeline.value(timeline.duration()).scale, 1.0);

    let state = Store::new((
        App {
            trips: vec![trip(1, "Oslo")],
            ..App::default()
        },
        Pose::default(),
    ))
    .binding();
    let (app, history) = (state._0(), History::new(&state));
    let (reader, trace) = (Snapshots::new(&app), Trace::record(&app));
    let remote: Remote<Vec<Trip>> = Remote::new(&app.trips());
    let animator = KeyframeAnimator::new(&state._1(), timeline);

    app.trips().rows().remove(&1);
    std::thread::spawn(move || remote.update(|trips| trips.push(trip(2, "Bern"))))
        .join()
        .unwrap()
        .unwrap();
    drain_remotes();
    animator.trigger();
    clock.advance(ms(200));
    history.undo();
    drain_remotes();

    let now: Arc<App> = reader.load();
    assert_eq!(
        (&now.trips, state._1().scale().get()),
        (&vec![trip(1, "Oslo"), trip(2, "Bern")], 1.2)
    );
    history.redo();
    assert_eq!(app.trips().rows().ids(), [2]);
    assert!(trace.to_string().contains("Bern"));
}
