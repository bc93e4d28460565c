//! Drives a window as a user does, finding each widget by its accessible label.

#![allow(dead_code, reason = "each example needs only some of these")]

use std::time::Duration;

use i_slint_backend_testing::{AccessibleRole, ElementHandle, ElementRoot, mock_elapsed_time};
use slint::platform::{Key, PointerEventButton, WindowEvent};
use slint::{ComponentHandle, LogicalPosition, PlatformError, SharedString};

pub(crate) struct User<Ui>(pub(crate) Ui);

impl<Ui: ComponentHandle + ElementRoot> User<Ui> {
    pub(crate) fn opens(open: impl FnOnce() -> Result<Ui, PlatformError>) -> Self {
        thread_local!(static BACKEND: () = i_slint_backend_testing::init_no_event_loop());
        BACKEND.with(|()| ());
        let ui = open().unwrap();
        ui.show().unwrap();
        Self(ui)
    }

    /// The widgets with this label, top to bottom. A caption beside a widget is not one of them.
    pub(crate) fn all(&self, label: &str) -> Vec<ElementHandle> {
        // Runs the `changed` handlers that an event loop would.
        mock_elapsed_time(Duration::from_millis(1));
        let mut found = Vec::from_iter(ElementHandle::find_by_accessible_label(&self.0, label));
        if !found.iter().all(is_text) {
            found.retain(|element| !is_text(element));
        }
        found.sort_by_key(|element| element.absolute_position().y as i32);
        found
    }

    pub(crate) fn find(&self, label: &str) -> ElementHandle {
        let first = self.all(label).into_iter().next();
        first.unwrap_or_else(|| panic!("nothing is labelled {label:?}"))
    }

    pub(crate) fn sees(&self, label: &str) -> bool {
        !self.all(label).is_empty()
    }

    pub(crate) fn can_use(&self, label: &str) -> bool {
        self.find(label).accessible_enabled().unwrap()
    }

    pub(crate) fn read(&self, label: &str) -> String {
        self.find(label).accessible_value().unwrap().into()
    }

    pub(crate) fn read_all(&self, label: &str) -> Vec<String> {
        let value = |element: &ElementHandle| element.accessible_value().unwrap().into();
        self.all(label).iter().map(value).collect()
    }

    /// Moves the pointer to a point of a widget, given as fractions of its width and height.
    pub(crate) fn point_at(&self, element: &ElementHandle, x: f32, y: f32) -> LogicalPosition {
        let (corner, size) = (element.absolute_position(), element.size());
        let position = LogicalPosition::new(corner.x + x * size.width, corner.y + y * size.height);
        self.send(WindowEvent::PointerMoved { position });
        position
    }

    pub(crate) fn click_with(&self, button: PointerEventButton, position: LogicalPosition) {
        self.send(WindowEvent::PointerPressed { position, button });
        self.send(WindowEvent::PointerReleased { position, button });
        // Long enough that the next click is not a double one.
        mock_elapsed_time(Duration::from_secs(1));
    }

    pub(crate) fn click_nth(&self, label: &str, index: usize) {
        let position = self.point_at(&self.all(label)[index], 0.3, 0.5);
        self.click_with(PointerEventButton::Left, position);
    }

    pub(crate) fn click(&self, label: &str) {
        self.click_nth(label, 0);
    }

    /// Presses at the first fraction of a slider's width, passes the others, and lets go.
    pub(crate) fn drag(&self, label: &str, stops: &[f32]) {
        let (slider, button) = (self.find(label), PointerEventButton::Left);
        let mut position = self.point_at(&slider, stops[0], 0.5);
        self.send(WindowEvent::PointerPressed { position, button });
        for &stop in &stops[1..] {
            position = self.point_at(&slider, stop, 0.5);
        }
        self.send(WindowEvent::PointerReleased { position, button });
    }

    pub(crate) fn press(&self, key: impl Into<SharedString>) {
        let text = key.into();
        self.send(WindowEvent::KeyPressed { text: text.clone() });
        self.send(WindowEvent::KeyReleased { text });
    }

    pub(crate) fn write(&self, text: &str) {
        text.chars().for_each(|letter| self.press(letter));
    }

    /// Selects all of a field, deletes it, and types `text` key by key.
    pub(crate) fn fill(&self, label: &str, text: &str) {
        self.click(label);
        let control = || Key::Control.into();
        self.send(WindowEvent::KeyPressed { text: control() });
        self.press('a');
        self.send(WindowEvent::KeyReleased { text: control() });
        self.press(Key::Backspace);
        self.write(text);
    }

    fn send(&self, event: WindowEvent) {
        self.0.window().dispatch_event(event);
    }
}

fn is_text(element: &ElementHandle) -> bool {
    element.accessible_role() == Some(AccessibleRole::Text)
}
