//! An environment read at two depths, and one root write among few and many scopes.

use std::hint::black_box;

use keyway::prelude::*;

use crate::meter::Meter;
use crate::report::{Report, Row, Target};
use crate::tally::Watcher;

entries! { trait Benched for EnvironmentValues { indent: i64 = 0 } }

fn read(meter: &mut Meter, depth: usize) {
    let root = Environment::new();
    root.set(keypath!(EnvironmentValues.indent), 3);
    let scope = (0..depth).fold(root.clone(), |scope, _| scope.child());
    let _reader = scope.read(keypath!(EnvironmentValues.indent));
    meter.repeat(|_| {
        assert_eq!(
            black_box(&scope)
                .read(keypath!(EnvironmentValues.indent))
                .get(),
            3
        )
    });
}

/// Ten scopes read the entry that is written, and the rest read another.
fn write(meter: &mut Meter, scopes: usize) {
    let root = Environment::new();
    let observe = |index| {
        let scope = root.child();
        let (indent, scale) = (
            keypath!(EnvironmentValues.indent),
            keypath!(EnvironmentValues.text_scale),
        );
        let observer = match index < 10 {
            true => scope
                .read(indent)
                .observe(|indent| Watcher::Leaf.saw(*indent)),
            false => scope
                .read(scale)
                .on_change(|| unreachable!("the scale stays")),
        };
        (scope, observer)
    };
    let _scopes: Vec<_> = (0..scopes).map(observe).collect();
    Watcher::Leaf.take();
    let writes = meter.repeat(|turn| root.set(keypath!(EnvironmentValues.indent), turn as i64));
    assert_eq!(Watcher::Leaf.take(), (10 * writes, writes as i64));
}

pub fn run(report: &mut Report) {
    let flat = Target::FloorTimes(1.5);
    report.row(&Row::beside(
        "X5 environment read at depth 50; baseline: depth 1",
        flat,
        &|meter| read(meter, 50),
        &|meter| read(meter, 1),
    ));
    report.row(&Row::beside(
        "X5 root write, 10 readers in 10k scopes; baseline: in 10",
        flat,
        &|meter| write(meter, 10_000),
        &|meter| write(meter, 10),
    ));
}
