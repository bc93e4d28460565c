//! The workloads, one module for each table.

pub mod key_paths;
pub mod reactive;
