//! The inspector, and its pane.

use i_slint_backend_testing::ElementHandle;
use keyway::extend::{Origin, with_origin};
use keyway::prelude::*;
use keyway::slint::Bridge;
use keyway::{Inspection, Inspector};

use crate::support::{User, open, settle};
use crate::ui::Inspected;

#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
struct Trip {
    #[keyway(id)]
    pub id: u32,
    pub city: String,
    pub price: f64,
}

#[derive(Clone, Debug, PartialEq, KeyPaths)]
struct App {
    pub trips: Vec<Trip>,
    pub nights: u32,
}

fn inspected() -> (Binding<App>, Binding<Inspection>, Inspector) {
    let trip = |id, city: &str| Trip {
        id,
        city: city.into(),
        price: 1.0,
    };
    let trips = vec![trip(7, "Oslo"), trip(9, "Bern")];
    let app = Store::new(App { trips, nights: 2 }).binding();
    let inspector = Inspector::new(&app);
    (app, inspector.binding(), inspector)
}

#[test]
fn the_pane_edits_a_typed_path_and_shows_who_was_told() {
    let (ui, (app, ..)) = (open(Inspected::new), inspected());
    let bridge = Bridge::new(&ui);
    bridge.inspect(Inspected::set_inspection, &app);
    bridge.bind(Inspected::set_nights, &app.nights());
    let labelled = |label| {
        settle();
        ElementHandle::find_by_accessible_label(&ui, label).next()
    };

    ui.enter(&labelled("Key path").unwrap());
    ui.write("nights");
    ui.enter(&labelled("Value at the path").unwrap());
    ui.write("5");
    assert_eq!((app.nights().get(), ui.get_nights()), (25, 25));
    assert!(labelled("2 → 25").is_some());
    assert!(labelled("told Inspected::set_nights on nights").is_some());
}

#[test]
fn a_step_lists_its_writes_and_only_those_told() {
    let (app, inspection, _inspector) = inspected();
    inspection.path().set("trips[1]".into());
    let trip = app.trips().rows().row(&7).unwrap();
    let _city = trip.city().on_change(|| ()).named("title");
    let _price = trip.price().on_change(|| ()).named("total");
    batch(|| {
        trip.city().set("Rome".into());
        app.nights().set(3);
    });

    let [step] = &inspection.log().get()[..] else {
        panic!("one step")
    };
    let writes: Vec<_> = step
        .writes
        .iter()
        .map(|write| [&write.path, &write.change])
        .collect();
    assert_eq!(
        writes,
        [
            ["trips[id=7].city", r#""Oslo" → "Rome""#],
            ["nights", "2 → 3"]
        ]
    );
    assert_eq!(step.told, ["title on trips[id=7].city"]);
}

#[test]
fn typed_text_stays_until_another_write_changes_the_value() {
    let (app, inspection, _inspector) = inspected();
    let price = app.at(keypath!(App.trips[0].price));
    inspection.path().set(" trips[0].price ".into());
    inspection.value().set("2.".into());
    assert_eq!((price.get(), inspection.value().get()), (2.0, "2.".into()));

    inspection.value().set("2.x".into());
    assert_eq!(price.get(), 2.0);
    assert!(inspection.problem().get().contains("`2.x`"));
    price.set(8.5);
    assert_eq!(
        [inspection.value().get(), inspection.problem().get()],
        ["8.5", ""]
    );
}

#[test]
fn a_path_that_is_wrong_absent_or_read_only_writes_nothing() {
    let (app, inspection, _inspector) = inspected();
    let before = app.get();
    for (path, has_problem) in [
        ("nihgts", true),
        ("trips[2].city", true),
        ("trips[0].id", false),
        ("trips", false),
    ] {
        inspection.path().set(path.into());
        inspection.value().set("4".into());
        assert!(!inspection.is_editable().get(), "{path}");
        assert_eq!(
            !inspection.problem().get().is_empty(),
            has_problem,
            "{path}"
        );
    }
    assert_eq!(app.get(), before);
}

#[test]
fn a_path_by_position_follows_the_list() {
    let (app, inspection, _inspector) = inspected();
    let rows = app.trips().rows();
    inspection.path().set("trips[1].city".into());
    let oslo = rows.remove(&7).unwrap();
    assert!(!inspection.is_editable().get());
    rows.push(oslo);
    assert_eq!(inspection.value().get(), "Oslo");
    assert_eq!(rows.row(&9).unwrap().city().get(), "Bern");
}

#[test]
fn the_log_is_bounded_and_joins_animation_frames() {
    let (app, inspection, _inspector) = inspected();
    (0..300).for_each(|nights| app.nights().set(nights));
    (0..5).for_each(|nights| with_origin(Origin::Animator, || app.nights().set(nights)));
    batch(|| (0..50).for_each(|nights| app.nights().set(nights)));

    let log = inspection.log().get();
    assert_eq!(log.len(), Inspector::LOG_LENGTH);
    assert_eq!((log[0].writes.len(), log[0].more_writes), (10, 40));
    assert_eq!((log[1].repeats, &log[1].writes[0].change[..]), (5, "3 → 4"));
}

#[test]
fn a_paused_inspector_logs_nothing_and_a_closed_one_does_not_watch() {
    let (app, inspection, _inspector) = inspected();
    inspection.path().set("nights".into());
    inspection.is_paused().set(true);
    app.nights().set(3);
    inspection.is_open().set(false);
    app.nights().set(4);
    assert_eq!(
        (inspection.value().get(), inspection.log().get()),
        ("3".into(), vec![])
    );
    inspection.is_open().set(true);
    assert_eq!(inspection.value().get(), "4");
}
