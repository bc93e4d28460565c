//! Focused values.

use keyway::prelude::*;

use crate::support::Heard;

entries! {
    trait Editing for FocusedValues {
        title: Option<&'static str> = None,
        text: Option<Binding<String>> = None,
    }
}

#[test]
fn the_publisher_nearest_to_the_focus_wins() {
    let (root, title, heard) = (
        Environment::new(),
        keypath!(FocusedValues.title),
        Heard::default(),
    );
    let (window, elsewhere) = (root.child(), root.child());
    let (editor, sidebar) = (window.child(), window.child());
    let field = editor.child();
    window.publish(title, "window");
    editor.publish(title, "editor");
    heard.watch("title", &elsewhere.focused(title));
    assert_eq!(root.focused(title).get(), None);
    field.set_focused(true);
    assert_eq!(heard.take(), r#"title=Some("editor")"#);
    editor.set_focused(true);
    sidebar.publish(title, "sidebar");
    assert_eq!(heard.take(), "");
    editor.withdraw(title);
    assert_eq!(heard.take(), r#"title=Some("window")"#);
    elsewhere.set_focused(true);
    assert_eq!(heard.take(), "title=None");
}

#[test]
fn a_late_loss_of_focus_is_ignored() {
    let (root, heard) = (Environment::new(), Heard::default());
    let (first, second) = (root.child(), root.child());
    for (name, scope) in [("root", &root), ("first", &first), ("second", &second)] {
        heard.watch(name, &scope.is_focused());
    }
    first.set_focused(true);
    assert_eq!(heard.take(), "first=true");
    second.set_focused(true);
    first.set_focused(false);
    assert_eq!(heard.take(), "first=false second=true");
}

#[test]
fn a_published_binding_is_writable_until_its_scope_is_dropped() {
    let (root, text) = (Environment::new(), Store::new(String::new()).binding());
    let (field, focused) = (root.child(), root.focused(keypath!(FocusedValues.text)));
    field.publish(keypath!(FocusedValues.text), text.clone());
    field.set_focused(true);
    focused.get().unwrap().set("pasted".into());
    assert_eq!(text.get(), "pasted");
    drop(field);
    assert_eq!(focused.get(), None);
}

#[test]
fn a_publisher_with_nothing_to_offer_lets_an_outer_one_through() {
    let (root, title) = (Environment::new(), keypath!(FocusedValues.title));
    let (list, offer) = (root.child(), Store::new(None).binding());
    let source = offer.clone();
    root.publish(title, "app");
    list.publish_with(title, move || source.get());
    list.set_focused(true);
    let focused = root.focused(title);
    assert_eq!(focused.get(), Some("app"));
    offer.set(Some("row"));
    assert_eq!(focused.get(), Some("row"));
}
