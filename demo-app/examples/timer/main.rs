//! 7GUIs, Timer: an animator moves the elapsed time, and nothing runs once that has arrived.

#![allow(missing_docs, reason = "Slint's generated code has none")]

use std::time::Duration;

use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::PlatformError;

/// In seconds.
#[derive(Clone, PartialEq, KeyPaths)]
struct Times {
    elapsed: f32,
    duration: f32,
}

slint::slint! {
    import { Button, ProgressIndicator, Slider, VerticalBox } from "std-widgets.slint";

    @rust-attr(keyway::slint::mirror(crate::Times))
    export struct TimesView { elapsed: float, duration: float }

    export component Stopwatch inherits Window {
        in property <[TimesView]> form;
        callback reset();
        title: "Timer";
        min-width: 300px;

        VerticalLayout {
            for times in form: VerticalBox {
                Text { text: "Elapsed time: " + times.elapsed.to-fixed(1) + " s"; }
                ProgressIndicator {
                    accessible-label: "Elapsed";
                    height: 10px;
                    progress: times.elapsed < times.duration ? times.elapsed / times.duration : 1;
                }
                Text { text: "Duration: " + times.duration.to-fixed(1) + " s"; }
                Slider { accessible-label: "Duration"; maximum: 30; value <=> times.duration; }
                Button { text: "Reset"; clicked => { reset(); } }
            }
        }
    }
}

/// The way from the elapsed time to the duration, at one second a second.
fn remainder(times: Times) -> KeyframeTimeline<Times> {
    let end = times.duration.max(times.elapsed);
    let left = Duration::from_secs_f32(end - times.elapsed);
    KeyframeTimeline::new(times)
        .track(KeyframeTrack::new(keypath!(Times.elapsed)).linear(end, left))
}

fn open() -> Result<Stopwatch, PlatformError> {
    let times = Store::new(Times {
        elapsed: 0.0,
        duration: 15.0,
    });
    let times = times.binding();
    let animator = KeyframeAnimator::new(&times, remainder(times.get()));
    let current = times.clone();
    let run = move || {
        // Counts the time since the last frame, which a drag would otherwise lose at each move.
        Frames::tick();
        animator.set_timeline(remainder(current.get()));
        animator.restart();
    };
    run();

    let ui = Stopwatch::new()?;
    let bridge = Bridge::new(&ui);
    bridge.model(Stopwatch::set_form, &times);
    bridge.keep(times.duration().on_change(run.clone()));
    bridge.on(Stopwatch::on_reset, &times, move |times| {
        times.elapsed().set(0.0);
        run();
    });
    Ok(ui)
}

fn main() -> Result<(), PlatformError> {
    open()?.run()
}

#[cfg(test)]
mod tests;
