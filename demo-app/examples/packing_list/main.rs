//! The program of `docs/tutorial.md`. A test keeps the two the same.

#![allow(missing_docs, reason = "Slint's generated code has none")]

use keyway::prelude::*;
use keyway::slint::Bridge;

#[derive(Clone, Default, PartialEq, KeyPaths)]
struct Item {
    #[keyway(id)]
    id: u64,
    name: String,
    packed: bool,
}

#[derive(Clone, Default, PartialEq, KeyPaths)]
struct Bag {
    items: Vec<Item>,
    last_id: u64,
}

fn add(bag: &Binding<Bag>) {
    bag.last_id().update(|id| *id += 1);
    bag.items().rows().push(Item {
        id: bag.last_id().get(),
        ..Item::default()
    });
}

fn remove(bag: &Binding<Bag>, item: Binding<Item>) {
    bag.items().rows().remove(&item.id().get());
}

fn left_to_pack(items: &Binding<Vec<Item>>) -> usize {
    items.with(|items| items.iter().filter(|item| !item.packed).count())
}

slint::slint! {
    import { Button, CheckBox, HorizontalBox, LineEdit, ListView, VerticalBox } from "std-widgets.slint";

    @rust-attr(keyway::slint::mirror(crate::Item))
    export struct ItemView { key: int, name: string, packed: bool }

    export component App inherits Window {
        in property <[ItemView]> items;
        in property <int> left;
        in property <bool> can-undo;
        in property <bool> can-redo;
        callback add();
        callback remove(ItemView);
        callback undo();
        callback redo();
        title: "Packing list";
        preferred-width: 420px;
        preferred-height: 360px;

        VerticalBox {
            HorizontalBox {
                Button { text: "Add"; clicked => { add(); } }
                Button { text: "Undo"; enabled: can-undo; clicked => { undo(); } }
                Button { text: "Redo"; enabled: can-redo; clicked => { redo(); } }
            }
            ListView {
                for item in items: HorizontalBox {
                    CheckBox { accessible-label: "Packed"; checked <=> item.packed; }
                    LineEdit { accessible-label: "Name"; text <=> item.name; }
                    Button { text: "Remove"; clicked => { remove(item); } }
                }
            }
            Text { text: left + " left to pack"; }
        }
    }
}

fn open() -> Result<App, slint::PlatformError> {
    let bag = Store::new(Bag::default()).binding();
    let history = History::new(&bag);

    let ui = App::new()?;
    let bridge = Bridge::new(&ui);
    bridge.model(App::set_items, &bag.items().rows());
    bridge.derive(App::set_left, &bag.items(), left_to_pack);
    bridge.bind(App::set_can_undo, &history.can_undo());
    bridge.bind(App::set_can_redo, &history.can_redo());
    bridge.on(App::on_add, &bag, add);
    bridge.on_row(App::on_remove, &bag, remove);
    bridge.on(App::on_undo, &history, History::undo);
    bridge.on(App::on_redo, &history, History::redo);
    Ok(ui)
}

fn main() -> Result<(), slint::PlatformError> {
    open()?.run()
}

#[cfg(test)]
mod tests;
