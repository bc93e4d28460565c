//! Remotes, snapshots and tasks: the ways into a store from other threads and from async code.

mod endings;
mod floods;
mod remotes;
mod snapshots;
mod support;
mod tasks;
