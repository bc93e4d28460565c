//! 7GUIs, CRUD: a filtered view of a list, and a selection that follows its row.

#![allow(missing_docs, reason = "Slint's generated code has none")]

use keyway::prelude::*;
use keyway::slint::{Bridge, Mirror};
use slint::{PlatformError, StandardListViewItem};

#[derive(Clone, Default, PartialEq, KeyPaths)]
struct Person {
    name: String,
    surname: String,
}

impl Mirror<Person> for StandardListViewItem {
    fn show(person: &Person) -> Self {
        slint::format!("{}, {}", person.surname, person.name).into()
    }

    fn parse(&self) -> Option<Person> {
        None
    }
}

#[derive(Clone, Default, PartialEq, KeyPaths)]
struct Form {
    prefix: String,
    person: Person,
}

slint::slint! {
    import { Button, HorizontalBox, LineEdit, StandardListView, VerticalBox } from "std-widgets.slint";

    @rust-attr(keyway::slint::mirror(crate::Form, name = person.name, surname = person.surname))
    export struct FormView { prefix: string, name: string, surname: string }

    export component Crud inherits Window {
        in property <[FormView]> forms;
        in property <[StandardListViewItem]> people;
        in-out property <int> current: -1;
        callback selected(int);
        callback create();
        callback update();
        callback delete();
        title: "CRUD";
        preferred-height: 300px;

        VerticalLayout {
            for form in forms: VerticalBox {
                GridLayout {
                    spacing: 8px;
                    Text { text: "Filter prefix:"; vertical-alignment: center; }
                    LineEdit { accessible-label: "Prefix"; text <=> form.prefix; }
                    StandardListView {
                        row: 1; col: 0; rowspan: 3; colspan: 2;
                        model: people;
                        current-item <=> current;
                        current-item-changed(index) => { selected(index); }
                    }
                    Text { row: 1; col: 2; text: "Name:"; vertical-alignment: center; }
                    LineEdit { accessible-label: "Name"; text <=> form.name; }
                    Text { row: 2; col: 2; text: "Surname:"; vertical-alignment: center; }
                    LineEdit { accessible-label: "Surname"; text <=> form.surname; }
                    Rectangle { row: 3; col: 2; horizontal-stretch: 0; vertical-stretch: 1; }
                }
                HorizontalBox {
                    padding: 0;
                    alignment: start;
                    Button { text: "Create"; clicked => { create(); } }
                    Button { text: "Update"; enabled: current >= 0; clicked => { update(); } }
                    Button { text: "Delete"; enabled: current >= 0; clicked => { delete(); } }
                }
            }
        }
    }
}

fn open() -> Result<Crud, PlatformError> {
    let people = [("Hans", "Emil"), ("Max", "Mustermann"), ("Roman", "Tisch")];
    let people = people.map(|(name, surname)| Person {
        name: name.into(),
        surname: surname.into(),
    });
    // A person has no id, so the list gives each row one.
    let people = ForEach::by_slot(&Store::new(people.to_vec()).binding());
    let form = Store::new(Form::default()).binding();
    let (prefix, typed) = (form.prefix(), form.person());
    let plain = |text: &str| text.trim().to_lowercase();
    let shown = people.filtered(move |p| plain(&p.surname).starts_with(&plain(&prefix.get())));
    let selection = Selection::new(&shown);

    let ui = Crud::new()?;
    let bridge = Bridge::new(&ui);
    bridge.model(Crud::set_forms, &form);
    bridge.model(Crud::set_people, &shown);
    bridge.two_way(Crud::set_current, Crud::on_selected, &selection.index());
    let input = (people, selection.clone(), typed.clone());
    bridge.on(Crud::on_create, &input, |(people, _, typed)| {
        people.push(typed.get())
    });
    bridge.on(Crud::on_update, &input, |(_, selection, typed)| {
        selection.current().map(|person| person.set(typed.get()))
    });
    bridge.on(Crud::on_delete, &input, |(people, selection, _)| {
        people.remove(&selection.id().get()?)
    });
    bridge.keep(selection.each(move |_, person| typed.set(person.get())));
    Ok(ui)
}

fn main() -> Result<(), PlatformError> {
    open()?.run()
}

#[cfg(test)]
mod tests;
