//! The workloads, one module for each topic.

mod environment;
mod growth;
mod key_paths;
mod lists;
mod motion;
mod reactive;
mod workers;

use crate::report::Report;

pub fn run(report: &mut Report) {
    reactive::run(report);
    key_paths::run(report);
    report.table(&["baseline"]);
    lists::run(report);
    environment::run(report);
    motion::run(report);
    workers::run(report);
    growth::run(report);
}
