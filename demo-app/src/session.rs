//! What each window has for itself.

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

    /// The scope of a pane. While it has the keyboard focus it offers the toolbar `trip`, and that
    /// trip's neighbours in `rows`.
    pub(crate) fn pane(
        &self,
        rows: &RowView<Trip, u64>,
        trip: impl Fn() -> Option<Binding<Trip>> + Clone + 'static,
    ) -> Environment {
        let neighbour = |offset| {
            let (rows, trip) = (rows.clone(), trip.clone());
            move || rows.id_at(rows.position_of(&trip()?)?.checked_add_signed(offset)?)
        };
        let scope = self.environment.child();
        scope.publish_with(keypath!(FocusedValues.above), neighbour(-1));
        scope.publish_with(keypath!(FocusedValues.below), neighbour(1));
        scope.publish_with(keypath!(FocusedValues.trip), trip);
        scope
    }

    /// The trip that the toolbar acts on.
    pub(crate) fn focused_trip(&self) -> Option<Binding<Trip>> {
        self.environment.focused(keypath!(FocusedValues.trip)).get()
    }
}

fn listed(trips: &ForEach<Trip, u64>, query: &ReadBinding<Query>) -> RowView<Trip, u64> {
    trips
        .searched(&query.search(), |trip| {
            format!("{} {}", trip.city, trip.country)
        })
        .sorted(query.order().map(|order| order.map(Order::comparator)))
}
