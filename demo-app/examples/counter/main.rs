//! 7GUIs, Counter: a binding, a property and a callback.

#![allow(missing_docs, reason = "Slint's generated code has none")]

use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::PlatformError;

slint::slint! {
    import { Button, HorizontalBox, LineEdit } from "std-widgets.slint";

    export component Counter inherits Window {
        in property <int> count;
        callback increment();
        title: "Counter";

        HorizontalBox {
            LineEdit { accessible-label: "Clicks"; text: count; read-only: true; }
            Button { text: "Count"; clicked => { increment(); } }
        }
    }
}

fn open() -> Result<Counter, PlatformError> {
    let count = Store::new(0).binding();

    let ui = Counter::new()?;
    let bridge = Bridge::new(&ui);
    bridge.bind(Counter::set_count, &count);
    bridge.on(Counter::on_increment, &count, |n| n.set(n.get() + 1));
    Ok(ui)
}

fn main() -> Result<(), PlatformError> {
    open()?.run()
}

#[cfg(test)]
mod tests;
