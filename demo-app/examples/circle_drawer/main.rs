//! 7GUIs, Circle Drawer: undo and redo, with all that one dialog does as one step.

#![allow(missing_docs, reason = "Slint's generated code has none")]

use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::{LogicalPosition, PlatformError};

slint::slint! { export { Drawer } from "drawer.slint"; }

#[derive(Clone, PartialEq, KeyPaths)]
struct Circle {
    #[keyway(id)]
    id: i32,
    x: f32,
    y: f32,
    diameter: f32,
}

/// Of the circles that hold `point`, the one whose centre is nearest.
fn circle_at(circles: &[Circle], point: LogicalPosition) -> Option<i32> {
    let distance = |circle: &Circle| (circle.x - point.x).hypot(circle.y - point.y);
    let around = circles.iter().filter(|c| distance(c) < c.diameter / 2.0);
    let nearest = around.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.map(|circle| circle.id)
}

fn draw(circles: &ForEach<Circle, i32>, centre: LogicalPosition) {
    circles.push(Circle {
        id: circles.len() as i32 + 1,
        x: centre.x,
        y: centre.y,
        diameter: 40.0,
    });
}

fn open() -> Result<Drawer, PlatformError> {
    let drawing = Store::new(Vec::new()).binding();
    let (circles, history) = (drawing.rows(), History::new(&drawing));
    // These two are not in the drawing, so undo leaves them alone.
    let pointer = Store::new(LogicalPosition::default()).binding();
    let adjusted = Selection::new(&circles);

    let ui = Drawer::new()?;
    let bridge = Bridge::new(&ui);
    bridge.model(Drawer::set_circles, &circles);
    bridge.model(Drawer::set_adjusted, &adjusted);
    bridge.bind(Drawer::set_can_undo, &history.can_undo());
    bridge.bind(Drawer::set_can_redo, &history.can_redo());
    bridge.derive(Drawer::set_hovered, &pointer, move |pointer| {
        drawing.with(|circles| circle_at(circles, pointer.get()))
    });
    bridge.on_value(Drawer::on_point, &pointer, Binding::set);
    bridge.on_value(Drawer::on_draw, &circles, draw);
    bridge.on_value(Drawer::on_adjust, &adjusted, Selection::select);
    bridge.on(Drawer::on_done, &adjusted, Selection::clear);
    bridge.on(Drawer::on_undo, &history, History::undo);
    bridge.on(Drawer::on_redo, &history, History::redo);
    // `each` keeps the group for as long as the dialog has a circle.
    bridge.keep(adjusted.each(move |_, _| history.begin_group("Adjust diameter")));
    Ok(ui)
}

fn main() -> Result<(), PlatformError> {
    open()?.run()
}

#[cfg(test)]
mod tests;
