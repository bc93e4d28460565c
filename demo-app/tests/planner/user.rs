//! Finds widgets by their accessible labels, and sends real key and pointer events.

use std::time::Duration;

use demo_app::state::{Planner, Trip};
use demo_app::ui::PlannerWindow;
use demo_app::{App, Session, open_window};
use i_slint_backend_testing::{AccessibleRole, ElementHandle, ElementQuery, mock_elapsed_time};
use keyway::prelude::*;
use slint::platform::{Key, PointerEventButton, WindowEvent};
use slint::{ComponentHandle, LogicalPosition, LogicalSize, SharedString};

pub(crate) struct User {
    pub(crate) ui: PlannerWindow,
    pub(crate) session: Session,
    clock: ManualClock,
}

impl User {
    pub(crate) fn with_trips(count: u32) -> Self {
        i_slint_backend_testing::init_no_event_loop();
        Self::open(&App::new(Planner::sample(count)), ManualClock::install())
    }

    pub(crate) fn second_window(&self) -> Self {
        Self::open(&self.session.app, self.clock.clone())
    }

    fn open(app: &App, clock: ManualClock) -> Self {
        let session = Session::new(app);
        let ui = open_window(&session).unwrap();
        ui.window().set_size(LogicalSize::new(1180.0, 780.0));
        let user = Self { ui, session, clock };
        user.wait(1);
        user
    }

    pub(crate) fn planner(&self) -> &Binding<Planner> {
        &self.session.app.planner
    }

    pub(crate) fn trip(&self, id: u64) -> Trip {
        self.session.app.trips.row(&id).unwrap().get()
    }

    /// Does what the event loop and the renderer would in that time.
    pub(crate) fn wait(&self, milliseconds: u64) {
        self.clock.advance(Duration::from_millis(milliseconds));
        mock_elapsed_time(Duration::from_millis(milliseconds));
        for _ in 0..3 {
            // Any event makes the elements that `if` and `for` now call for.
            self.send(WindowEvent::KeyReleased {
                text: Key::F24.into(),
            });
            mock_elapsed_time(Duration::from_millis(1));
        }
    }

    pub(crate) fn with_role(&self, role: AccessibleRole) -> Vec<ElementHandle> {
        ElementQuery::from_root(&self.ui)
            .match_accessible_role(role)
            .find_all()
    }

    /// The topmost element with that label.
    pub(crate) fn find(&self, label: &str) -> Option<ElementHandle> {
        let all = ElementHandle::find_by_accessible_label(&self.ui, label);
        all.filter(|element| {
            !matches!(
                element.accessible_role(),
                Some(AccessibleRole::Text | AccessibleRole::None) | None
            )
        })
        .last()
    }

    fn get(&self, label: &str) -> ElementHandle {
        self.find(label)
            .unwrap_or_else(|| panic!("nothing is labelled {label:?}"))
    }

    pub(crate) fn sees(&self, text: &str) -> bool {
        ElementHandle::find_by_accessible_label(&self.ui, text)
            .next()
            .is_some()
    }

    pub(crate) fn value(&self, label: &str) -> String {
        self.get(label).accessible_value().unwrap().into()
    }

    pub(crate) fn can(&self, label: &str) -> bool {
        self.get(label).accessible_enabled().unwrap()
    }

    /// The titles of the list's rows that are in sight.
    pub(crate) fn rows(&self) -> Vec<String> {
        let rows = self.with_role(AccessibleRole::ListItem);
        rows.iter()
            .map(|row| row.accessible_label().unwrap().into())
            .collect()
    }

    pub(crate) fn send(&self, event: WindowEvent) {
        self.ui.window().dispatch_event(event);
    }

    pub(crate) fn click(&self, label: &str) {
        self.click_on(&self.get(label));
    }

    pub(crate) fn click_on(&self, element: &ElementHandle) {
        let (corner, size) = (element.absolute_position(), element.size());
        self.click_at(LogicalPosition::new(
            corner.x + size.width / 2.0,
            corner.y + size.height / 2.0,
        ));
    }

    pub(crate) fn click_at(&self, position: LogicalPosition) {
        let button = PointerEventButton::Left;
        self.send(WindowEvent::PointerMoved { position });
        self.send(WindowEvent::PointerPressed { position, button });
        self.send(WindowEvent::PointerReleased { position, button });
        // Slint's time alone, so that the next click is not a double one.
        mock_elapsed_time(Duration::from_secs(1));
        self.wait(0);
    }

    pub(crate) fn press(&self, key: impl Into<SharedString>) {
        let text = key.into();
        self.send(WindowEvent::KeyPressed { text: text.clone() });
        self.send(WindowEvent::KeyReleased { text });
        self.wait(0);
    }

    pub(crate) fn chord(&self, modifier: Key, key: impl Into<SharedString>) {
        self.send(WindowEvent::KeyPressed {
            text: modifier.into(),
        });
        self.press(key);
        self.send(WindowEvent::KeyReleased {
            text: modifier.into(),
        });
    }

    pub(crate) fn write(&self, text: &str) {
        text.chars().for_each(|letter| self.press(letter));
    }

    /// Types over what a field holds.
    pub(crate) fn fill(&self, label: &str, text: &str) {
        self.click(label);
        self.chord(Key::Control, "a");
        self.press(Key::Backspace);
        self.write(text);
    }
}
