//! A `changed` handler, which Slint offers only to `.slint` code.
//!
//! A tray icon is the one component that needs no window, and with no image it never appears.

#[allow(
    missing_docs,
    unreachable_pub,
    clippy::allow_attributes_without_reason,
    reason = "generated"
)]
mod generated {
    slint::slint! {
        export component Bell inherits SystemTrayIcon {
            in property <bool> pulled;
            callback rang();
            changed pulled => { rang(); }
            visible: false;
        }
    }
}

pub(super) use generated::Bell;

/// Calls `ring` in Slint's next round of `changed` handlers.
///
/// `ring` must drop the bell, or else an older handler of that round logs that it has no image.
pub(super) fn pull(ring: fn()) -> Option<Bell> {
    let bell = Bell::new().ok()?;
    bell.on_rang(ring);
    bell.set_pulled(true);
    Some(bell)
}
