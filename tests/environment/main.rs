//! Environment, focused and container values.

mod containers;
mod cost;
mod focus;
mod inheritance;
mod support;
