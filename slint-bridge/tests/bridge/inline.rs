//! A mirror's options inside `slint!`, which drops their spaces.

use std::net::Ipv4Addr;

use keyway::prelude::*;
use keyway::slint::{Mirror, model};

use crate::environment::Outline;
use crate::support::edit;

#[derive(Clone, PartialEq, KeyPaths)]
struct Host {
    address: Ipv4Addr,
    mask: u8,
    is_up: bool,
}

#[allow(unreachable_pub, reason = "generated")]
mod ui {
    slint::slint! {
        @rust-attr(keyway::slint::mirror(
            crate::inline::Host,
            address: parsed,
            dotted = address: with(crate::state::dotted),
            mask: parsed: with(crate::state::hex),
            state = is_up: in([true, false]),
        ))
        export struct HostView { address: string, dotted: string, mask: string, state: int }

        @rust-attr(keyway::slint::mirror(keyway::EnvironmentValues, use(crate::environment::Outline)))
        export struct IndentView { indent: int }

        export component Empty inherits Window {}
    }
}

#[test]
fn each_keyword_has_a_spelling_with_no_space() {
    let host = Store::new(Host {
        address: Ipv4Addr::new(192, 0, 2, 1),
        mask: 0xf0,
        is_up: true,
    });
    let shown: ui::HostView = edit(&model(&host.binding()), 0, |view: &mut ui::HostView| {
        assert_eq!((view.mask.as_str(), view.state), ("f0", 0));
        (view.address, view.mask, view.state) = ("192.0.2.7".into(), "1f".into(), 1);
    });
    let host = host.binding().get();
    assert_eq!(shown.dotted, "192.0.2.7");
    assert_eq!((host.mask, host.is_up), (0x1f, false));

    let scope = Environment::new();
    scope.set(keypath!(EnvironmentValues.indent), 8);
    assert_eq!(ui::IndentView::show(&scope.values().get()).indent, 8);
}
