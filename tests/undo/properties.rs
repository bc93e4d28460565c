//! Random edits, undone and redone.

use keyway::prelude::*;
use proptest::prelude::*;

use crate::support::*;

/// What to do, and two numbers to do it with.
type Edit = (u8, usize, usize);

const KINDS: u8 = 27;

fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0..KINDS, 0..64usize, 0..64usize), 1..most)
}

/// Makes an edit. New rows get their ids from `fresh`.
fn make(app: &Binding<App>, (kind, a, b): Edit, fresh: &mut dyn FnMut() -> u64) {
    let (trips, rows) = (app.trips(), app.trips().rows());
    let (len, name) = (rows.len(), (b % 4).to_string());
    let (i, j) = (a % len.max(1), b % len.max(1));
    let row = rows.row_at(i).unwrap_or_else(|| app.trip());
    let shuffle = |trip: &Trip| (trip.id as usize * (a + 1)) % (b + 2);
    match kind {
        0 => rows.insert(a % (len + 1), trip(fresh(), "Riga")),
        1 => rows.extend((0..a % 40).map(|_| trip(fresh(), ""))),
        2 => drop(rows.remove_at(i)),
        3 if len > 0 => rows.swap(i, j),
        4 if len > 0 => rows.move_to(&row.id().get(), j),
        5 => rows.sort_by_key(shuffle),
        6 => rows.retain(|trip| shuffle(trip) % 3 > 0),
        7 => trips.update(|trips| {
            trips.retain(|trip| shuffle(trip) != 1);
            trips.sort_by_key(shuffle);
            trips
                .iter_mut()
                .step_by(3)
                .for_each(|trip| trip.nights += 1);
            trips.insert(b % (trips.len() + 1), trip(fresh(), "Graz"));
        }),
        8 => trips.update_in_place(|trips| trips.rotate_left(i)),
        9 => row.set(trip(fresh(), "Chur")),
        10 | 11 => type_in(&row.city(), &name),
        12 => row.city().update(|city| _ = city.pop()),
        13 if len > 0 => trips.item(i).nights().set(b as u32 % 3),
        14 => row.note().set((a % 3 > 0).then_some(name)),
        15 => row
            .stops()
            .update(|stops| stops.insert(a % (stops.len() + 1), name)),
        16 => app
            .trip()
            .stops()
            .update(|stops| stops.extend((0..a % 30).map(|n| (n % 5).to_string()))),
        17 => app
            .trip()
            .stops()
            .update(|stops| stops.retain(|stop| *stop != name)),
        18 => {
            ForEach::by_slot(&app.trip().stops()).sort_by_key(|stop| (*stop == name, stop.clone()))
        }
        19 => ForEach::by_slot(&app.trip().stops())
            .row_at(a % 4)
            .into_iter()
            .for_each(|stop| type_in(&stop, &name)),
        20 => app.tags().entry(name).set((a % 3 > 0).then_some(a as u32)),
        21 => app
            .tags()
            .update(|tags| *tags = [(name, 1), ((a % 4).to_string(), 2)].into()),
        22 => app.route().set(match a % 3 {
            0 => Route::Home,
            1 => Route::Editor(trip(b as u64 % 2, &name)),
            _ => Route::Map { x: 1, y: b as u32 },
        }),
        23 => app.route().editor().into_iter().for_each(|editor| {
            editor.update(|trip| (trip.id, trip.nights) = (a as u64 % 2, b as u32))
        }),
        24 => app
            .route()
            .map_y()
            .into_iter()
            .for_each(|y| y.set(a as u32)),
        25 => app.update(|app| {
            app.trips.reverse();
            (app.trip.id, app.zoom) = (a as u64, b as f64);
        }),
        3 | 4 | 13 => {}
        _ => batch(|| (1..4).for_each(|n| make(app, (((a + n * b) % 26) as u8, b, a), fresh))),
    }
}

/// Gives the list a lasting index, and each row an observer.
fn watch_rows(app: &Binding<App>) -> Subscription {
    app.trips()
        .rows()
        .each(|_, row: Binding<Trip>| row.city().on_change(|| ()))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn undo_passes_through_every_state_and_redo_comes_back(
        edits in edits(30),
        ids_below in prop_oneof![Just(u64::MAX), Just(5)],
        is_watched: bool,
        is_disturbed: bool,
    ) {
        let ((app, history), mut last) = (app(), 3);
        let _watching = is_watched.then(|| watch_rows(&app));
        let mut fresh = || {
            last += 1;
            last % ids_below
        };
        let mut states = vec![app.get()];
        for edit in edits {
            make(&app, edit, &mut fresh);
            states.push(app.get());
        }
        // A worker's write makes the history look for each row again.
        let disturb = || if is_disturbed {
            as_worker(|| app.zoom().update(|_| ()));
        };
        let mut seen = vec![app.get()];
        let mut earlier = states.iter().rev();
        while { disturb(); history.undo() } {
            let now = app.get();
            prop_assert!(earlier.any(|state| *state == now), "{now:?} never was");
            prop_assert_eq!(ids(&app), Vec::from_iter(now.trips.iter().map(|trip| trip.id)));
            seen.push(now);
        }
        prop_assert_eq!(&app.get(), &states[0]);
        for state in seen.iter().rev().skip(1) {
            disturb();
            prop_assert!(history.redo());
            prop_assert_eq!(&app.get(), state);
        }
    }

    #[test]
    fn undo_keeps_every_row_that_a_worker_added(edits in edits(20), places in prop::collection::vec(0..64usize, 20)) {
        let ((app, history), mut last) = (app(), 3);
        let (first, rows) = (app.trips().get(), app.trips().rows());
        for &edit in &edits {
            make(&app, edit, &mut || {
                last += 1;
                last
            });
        }
        let mut added = Vec::new();
        for (id, place) in (1_000_000..).zip(places) {
            added.push(trip(id, "Kiel"));
            as_worker(|| rows.insert(place % (rows.len() + 1), trip(id, "Kiel")));
            history.undo();
        }
        undo_all(&history);
        let (mut theirs, own): (Vec<_>, Vec<_>) = app.trips().get().into_iter().partition(|trip| trip.id >= 1_000_000);
        theirs.sort_by_key(|trip| trip.id);
        prop_assert_eq!((own, theirs), (first, added));
    }

    #[test]
    fn a_commit_gives_the_source_the_drafts_value_in_one_step(edits in edits(15)) {
        let ((app, history), mut last) = (app(), 3);
        let (first, draft) = (app.get(), Draft::new(&app));
        for edit in edits {
            make(&draft, edit, &mut || {
                last += 1;
                last
            });
        }
        let edited = draft.get();
        prop_assert_eq!(draft.is_dirty().get(), edited != first);
        draft.commit().unwrap();
        prop_assert_eq!(&app.get(), &edited);
        prop_assert_eq!(undo_all(&history), usize::from(edited != first));
        prop_assert_eq!(app.get(), first);
    }
}
