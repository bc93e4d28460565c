//! What each window has for itself.

use deunicode::deunicode;
use keyway::prelude::*;

use crate::App;
use crate::booking::{self, Pose};
use crate::look::{self, Focus, Look};
use crate::state::{Currency, Trip};

/// A page of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Page {
    /// The list and the form
    #[default]
    Trips,
    /// All trips in columns
    Table,
    /// The tracks of the booking animation
    Motion,
    /// Colours, text size and currency
    Settings,
}

/// The state of one window.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct View {
    /// The page that is shown.
    pub page: Page,
    /// Which trips the list shows.
    pub query: Query,
    /// The id of the selected trip.
    pub selected: Option<u64>,
    /// The ticket of a booked trip.
    pub pose: Pose,
    /// Whether the inspector is open.
    pub inspecting: bool,
}

/// Which trips the list shows, and in what order.
#[derive(Clone, Debug, Default, PartialEq, KeyPaths)]
pub struct Query {
    /// What was typed in the search box.
    pub search: String,
    /// The order, or `None` for the user's own.
    pub order: Option<Order>,
}

/// What the list can be sorted by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// From A to Z.
    City,
    /// The shortest first.
    Nights,
    /// The cheapest first.
    Price,
}

impl Order {
    pub(crate) const ALL: [Option<Self>; 4] = [
        None,
        Some(Self::City),
        Some(Self::Nights),
        Some(Self::Price),
    ];

    fn comparator(self) -> KeyPathComparator<Trip> {
        match self {
            Self::City => KeyPathComparator::ascending(keypath!(Trip.city)),
            Self::Nights => KeyPathComparator::ascending(keypath!(Trip.nights)),
            Self::Price => KeyPathComparator::ascending(keypath!(Trip.total)),
        }
    }
}

/// One window's view of the [`App`]. A clone is another handle to it.
#[derive(Clone)]
pub struct Session {
    /// What the window shares with the others.
    pub app: App,
    /// The window's own state.
    pub view: Binding<View>,
    /// The trips that the list shows.
    pub listed: RowView<Trip, u64>,
    /// It is among all trips, so that a trip stays open when an edit hides it from the search.
    pub selection: Selection<ForEach<Trip, u64>>,
    pub(crate) environment: Environment,
    pub(crate) currency: ReadBinding<Currency>,
    pub(crate) booking: KeyframeAnimator<Pose>,
}

impl Session {
    /// A session with the first trip selected.
    pub fn new(app: &App) -> Self {
        let view = View {
            selected: app.trips.id_at(0),
            pose: Pose::BOOKED,
            ..View::default()
        };
        let view = Store::new(view).binding();
        let environment = look::window_scope(&app.planner.settings());
        let reduce_motion = environment.read(keypath!(EnvironmentValues.reduce_motion));
        let timeline = booking::timeline(&app.planner.lab());
        Self {
            app: app.clone(),
            listed: listed(&app.trips, &view.query().to_read_only()),
            selection: Selection::stored_in(&app.trips, &view.selected()),
            currency: environment.read(keypath!(EnvironmentValues.currency)),
            booking: KeyframeAnimator::new(&view.pose(), timeline).reducing_motion(&reduce_motion),
            environment,
            view,
        }
    }

    /// Offers the selected trip to the toolbar, while `page` is shown and so has the focus.
    pub(crate) fn offer_selection_on(&self, page: Page) -> Subscription {
        let (scope, selection, shown) = (
            self.environment.child(),
            self.selection.clone(),
            self.view.page(),
        );
        scope.publish_with(keypath!(FocusedValues.trip), move || selection.current());
        effect(move || scope.set_focused(shown.get() == page))
    }

    /// The trip that the toolbar acts on.
    pub(crate) fn focused_trip(&self) -> Option<Binding<Trip>> {
        self.environment.focused(keypath!(FocusedValues.trip)).get()
    }
}

fn listed(trips: &ForEach<Trip, u64>, query: &ReadBinding<Query>) -> RowView<Trip, u64> {
    let words = query
        .search()
        .map(|search| Vec::from_iter(plain(search).split_whitespace().map(String::from)));
    let is_found = move |trip: &Trip| {
        words.with(|words| {
            let is_in_trip = |word: &String| {
                plain(&trip.city).contains(word) || plain(&trip.country).contains(word)
            };
            words.iter().all(is_in_trip)
        })
    };
    trips
        .filtered(is_found)
        .sorted(query.order().map(|order| order.map(Order::comparator)))
}

/// Lets "zurich" find "Zürich".
fn plain(text: &str) -> String {
    deunicode(text).to_lowercase()
}
