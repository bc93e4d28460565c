//! A list with inline editing, a form, a total and a worker. All the wiring is in `glue.rs`.

#![allow(missing_docs, reason = "Slint's generated code has none")]

mod glue;
mod state;
mod worker;

use keyway::prelude::*;
use slint::PlatformError;

slint::slint! { export { Editor } from "editor.slint"; }

fn main() -> Result<(), PlatformError> {
    let ui = Editor::new()?;
    glue::connect(&ui, &Store::new(state::Planner::sample()).binding());
    ui.run()
}

#[cfg(test)]
mod tests;
