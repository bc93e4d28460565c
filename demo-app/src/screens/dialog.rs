//! The edit dialog, which works on a draft and closes through the environment's `dismiss`.

use keyway::prelude::*;

use super::Window;
use crate::Session;
use crate::state::Trip;
use crate::ui::{Commands, Editor};

/// An open dialog.
#[derive(Clone, PartialEq)]
struct Sheet {
    source: Binding<Trip>,
    draft: Draft<Trip>,
    scope: Environment,
}

type Open = Binding<Option<Sheet>>;

pub(super) fn bind(window: &Window, session: &Session) {
    let (editor, open) = (window.global::<Editor>(), Store::new(None).binding());
    let input = (session.clone(), open.clone());
    window
        .global::<Commands>()
        .on(Commands::on_edit, &input, present);

    editor.bind(Editor::set_draft, &draft_of(&open));
    editor.derive(Editor::set_dirty, &open, |open| {
        open.get().is_some_and(|sheet| sheet.draft.is_dirty().get())
    });
    editor.derive(Editor::set_deleted, &open, |open| {
        open.get()
            .is_some_and(|sheet| sheet.source.try_get().is_none())
    });
    editor.on(Editor::on_save, &open, |open| open.get().map(Sheet::save));
    editor.on(Editor::on_revert, &open, |open| {
        open.get().map(|sheet| sheet.draft.revert())
    });
    editor.on(Editor::on_dismiss, &open, |open| {
        open.get().map(Sheet::dismiss)
    });

    // The window beneath takes no input, which also keeps the Tab key inside the dialog.
    let beneath = session.environment.clone();
    editor.keep(
        open.observe(move |open| {
            beneath.set(keypath!(EnvironmentValues.is_enabled), open.is_none())
        }),
    );
}

fn present((session, open): &(Session, Open)) {
    let closer = open.downgrade();
    let close = move || _ = closer.upgrade().map(|open| open.set(None));
    open.set(session.focused_trip().map(|source| Sheet {
        draft: Draft::new(&source),
        scope: session.environment.present(close),
        source,
    }));
}

/// The draft of whichever dialog is open.
fn draft_of(open: &Open) -> Binding<Option<Trip>> {
    let (reader, writer) = (open.clone(), open.clone());
    Binding::new(
        move || reader.get().map(|sheet| sheet.draft.get()),
        move |trip| {
            _ = writer
                .get()
                .zip(trip)
                .map(|(sheet, trip)| sheet.draft.set(trip))
        },
    )
}

impl Sheet {
    fn save(self) {
        if self.draft.commit().is_ok() {
            self.dismiss();
        }
    }

    fn dismiss(self) {
        self.scope
            .read(keypath!(EnvironmentValues.dismiss))
            .get()
            .call(());
    }
}
