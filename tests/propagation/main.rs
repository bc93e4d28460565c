//! Who is told of a write, when, and what a binding does when its target is gone.

mod adapters;
mod lists;
mod support;
mod told;
mod vanishing;
