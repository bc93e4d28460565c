//! Scopes as struct properties, the palette, and focused values.

use keyway::prelude::*;
use keyway::slint::{Bridge, focus};
use slint::language::ColorScheme as Palette;
use slint::platform::Key;
use slint::{ComponentHandle, Model};

use crate::state::items;
use crate::support::{User, close, open, settle};
use crate::ui::Scoped;

entries! { pub(crate) trait Outline for EnvironmentValues { indent: u32 = 0 } }
entries! { trait Editing for FocusedValues { text: Option<Binding<String>> = None } }

/// A window of `root`, on a system whose scheme is `system`.
fn window(root: &Environment, system: Palette) -> Scoped {
    let ui = open(Scoped::new);
    ui.set_scheme(system);
    settle();
    let (get, set) = (Scoped::get_scheme, Scoped::set_scheme);
    Bridge::new(&ui).palette(get, set, Scoped::on_scheme_changed, root);
    ui
}

fn scheme(scope: &Environment) -> ColorScheme {
    settle();
    scope.values().color_scheme().get()
}

#[test]
fn a_scope_reaches_a_subtree_as_one_property() {
    let (ui, root) = (open(Scoped::new), Environment::new());
    let panel = root.child();
    panel.set(keypath!(EnvironmentValues.color_scheme), ColorScheme::Dark);
    Bridge::new(&ui).bind(Scoped::set_panel, &panel.values());
    root.set(keypath!(EnvironmentValues.indent), 8);
    let look = ui.get_panel();
    assert_eq!(
        (look.color_scheme, look.dark, look.indent),
        (Palette::Dark, true, 8.0)
    );
}

#[test]
fn the_root_follows_the_palette_until_the_app_sets_a_scheme() {
    let root = Environment::new();
    let ui = window(&root, Palette::Dark);
    assert_eq!(scheme(&root.child()), ColorScheme::Dark);
    ui.set_scheme(Palette::Light);
    assert_eq!(scheme(&root), ColorScheme::Light);

    let light = ui.get_background_now();
    root.set(keypath!(EnvironmentValues.color_scheme), ColorScheme::Dark);
    assert_eq!(
        (scheme(&root), ui.get_scheme()),
        (ColorScheme::Dark, Palette::Dark)
    );
    assert_ne!(ui.get_background_now(), light);
    root.unset(keypath!(EnvironmentValues.color_scheme));
    assert_eq!(
        (scheme(&root), ui.get_scheme()),
        (ColorScheme::Light, Palette::Light)
    );
}

/// A window that reports what its palette shows.
fn tied(scope: &Environment) -> Scoped {
    let ui = open(Scoped::new);
    Bridge::new(&ui).palette(
        Scoped::get_shows,
        Scoped::set_scheme,
        Scoped::on_shows_changed,
        scope,
    );
    ui
}

/// Does what a backend does when the system's scheme changes.
fn switch_system(ui: &Scoped, scheme: Palette) {
    use slint::private_unstable_api::re_exports::WindowInner;
    WindowInner::from_pub(ui.window())
        .context()
        .set_color_scheme(scheme);
    settle();
}

#[test]
fn a_window_follows_the_system_again_once_the_apps_scheme_is_unset() {
    let root = Environment::new();
    let ui = tied(&root);
    let path = keypath!(EnvironmentValues.color_scheme);
    let seen = || (scheme(&root), ui.get_background_now());
    let [dark, light] = [Palette::Dark, Palette::Light].map(|system| {
        switch_system(&ui, system);
        seen()
    });
    assert_eq!((dark.0, light.0), (ColorScheme::Dark, ColorScheme::Light));
    assert_ne!(dark.1, light.1);

    root.set(path, ColorScheme::Dark);
    root.unset(path);
    for (system, expected) in [(Palette::Dark, dark), (Palette::Light, light)] {
        switch_system(&ui, system);
        assert_eq!(seen(), expected);
    }

    root.set(path, ColorScheme::Light);
    switch_system(&ui, Palette::Dark);
    assert_eq!(seen(), light);
    root.unset(path);
    assert_eq!(seen(), dark);
}

#[test]
fn a_window_follows_the_system_after_the_one_that_heard_of_it_has_closed() {
    let (root, path) = (Environment::new(), keypath!(EnvironmentValues.color_scheme));
    let panel = root.child();
    let (first, second) = (tied(&root), tied(&panel));
    panel.set(path, ColorScheme::Dark);
    switch_system(&first, Palette::Dark);
    panel.unset(path);
    close(first);
    switch_system(&second, Palette::Light);
    assert_eq!(
        (scheme(&panel), second.get_shows()),
        (ColorScheme::Light, Palette::Light)
    );
}

#[test]
fn a_scheme_that_the_app_chose_wins_over_the_system() {
    let (root, setting) = (Environment::new(), Store::new(ColorScheme::Light).binding());
    root.follow(keypath!(EnvironmentValues.color_scheme), &setting);
    let ui = window(&root, Palette::Dark);
    assert_eq!(
        (scheme(&root), ui.get_scheme()),
        (ColorScheme::Light, Palette::Light)
    );
    ui.set_scheme(Palette::Dark);
    assert_eq!(
        (scheme(&root), ui.get_scheme()),
        (ColorScheme::Light, Palette::Light)
    );
    setting.set(ColorScheme::Dark);
    assert_eq!(
        (scheme(&root), ui.get_scheme()),
        (ColorScheme::Dark, Palette::Dark)
    );
}

#[test]
fn several_windows_share_one_scheme() {
    let root = Environment::new();
    let first = window(&root, Palette::Light);
    first.set_scheme(Palette::Dark);
    let second = window(&root, Palette::Light);
    assert_eq!(
        (scheme(&root), second.get_scheme()),
        (ColorScheme::Dark, Palette::Dark)
    );
    second.set_scheme(Palette::Light);
    assert_eq!(
        (scheme(&root), first.get_scheme()),
        (ColorScheme::Light, Palette::Light)
    );
}

#[test]
fn rows_have_scopes_and_focused_values_follow_the_keyboard() {
    let (ui, root, list) = (open(Scoped::new), Environment::new(), items(["a", "bb"]));
    let (search, query) = (root.child(), Store::new("query".to_string()).binding());
    search.publish(keypath!(FocusedValues.text), query);
    let (bridge, parent) = (Bridge::new(&ui), root.clone());
    bridge.focus(Scoped::on_search_focused, &search);
    bridge.model_extended(Scoped::set_items, &list.rows(), move |item, extras| {
        let (scope, id) = (parent.child(), item.id().get() as u32);
        scope.transform(keypath!(EnvironmentValues.indent), move |indent| {
            *indent += id
        });
        scope.publish(keypath!(FocusedValues.text), item.name());
        extras
            .bind(|row| &mut row.look, &scope.values())
            .bind(|row| &mut row.focused, &focus(&scope))
    });
    drop(bridge);

    root.set(keypath!(EnvironmentValues.indent), 10);
    let indents: Vec<_> = ui.get_items().iter().map(|row| row.look.indent).collect();
    assert_eq!(indents, [10.0, 11.0]);

    let target = root.focused(keypath!(FocusedValues.text));
    let focused = || {
        settle();
        target.get().map(|text| text.get())
    };
    assert_eq!(focused(), None);
    ui.enter(&ui.one("Scoped::search"));
    assert_eq!(focused().unwrap(), "query");
    for expected in ["a", "bb"] {
        ui.press(Key::Tab);
        assert_eq!(focused().unwrap(), expected);
    }
    target.get().unwrap().set("pasted".into());
    assert_eq!(ui.values("Scoped::row"), ["a", "pasted"]);
    list.rows().remove(&1);
    assert_eq!(focused(), None);

    ui.enter(&ui.one("Scoped::search"));
    assert!(focused().is_some());
    close(ui);
    assert_eq!(focused(), None);
}
