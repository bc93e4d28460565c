//! Uses the planner as a person does, on Slint's testing backend: no display and no font is needed.

mod command_line;
mod editing;
mod manual;
mod pages;
mod storm;
mod user;
