//! 7GUIs, Flight Booker: a form with parsed fields, their errors, and a rule across them.

#![allow(missing_docs, reason = "Slint's generated code has none")]

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};
use keyway::prelude::*;
use keyway::slint::Bridge;
use slint::PlatformError;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Date(NaiveDate);

const DATE_FORMAT: &str = "%d.%m.%Y";

impl FromStr for Date {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match NaiveDate::parse_from_str(text, DATE_FORMAT) {
            Ok(date) if date.year() >= 1000 => Ok(Self(date)),
            _ => Err("Enter a date as day.month.year"),
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.format(DATE_FORMAT).fmt(f)
    }
}

#[derive(Clone, PartialEq, KeyPaths)]
struct Flight {
    returns: bool,
    start: Date,
    end: Date,
}

#[members]
impl Flight {
    fn is_in_order(&self) -> bool {
        !self.returns || self.start <= self.end
    }

    fn confirmation(&self) -> String {
        let Self { start, end, .. } = self;
        match self.returns {
            false => format!("You have booked a one-way flight on {start}."),
            true => format!("You have booked a return flight on {start}, back on {end}."),
        }
    }
}

slint::slint! {
    import { Button, ComboBox, LineEdit, VerticalBox } from "std-widgets.slint";

    @rust-attr(keyway::slint::mirror(
        crate::Flight,
        kind = returns: in([false, true]),
        start: parsed, start_error = error(start),
        end: parsed, end_error = error(end),
    ))
    export struct FlightView {
        kind: int,
        start: string, start-error: string,
        end: string, end-error: string,
        is-in-order: bool,
        confirmation: string,
    }

    component DateEdit {
        in property <string> label;
        in property <string> error;
        in property <bool> enabled: true;
        in-out property <string> text <=> edit.text;
        out property <bool> is-wrong: enabled && error != "";

        edit := LineEdit {
            width: 100%;
            enabled: root.enabled;
            accessible-label: label;
            accessible-description: is-wrong ? error : "";
        }
        if is-wrong: Rectangle { border-radius: 4px; background: Colors.red.with-alpha(0.35); }
    }

    export component Booker inherits Window {
        in property <[FlightView]> form;
        property <string> message;
        title: "Book Flight";
        preferred-width: 260px;

        VerticalLayout {
            for flight in form: VerticalBox {
                ComboBox {
                    accessible-label: "Kind";
                    model: ["one-way flight", "return flight"];
                    current-index <=> flight.kind;
                }
                start := DateEdit {
                    label: "Start";
                    text <=> flight.start;
                    error: flight.start-error;
                }
                end := DateEdit {
                    label: "Return";
                    text <=> flight.end;
                    error: flight.end-error;
                    enabled: flight.kind == 1;
                }
                Button {
                    text: "Book";
                    enabled: !start.is-wrong && !end.is-wrong && flight.is-in-order;
                    clicked => { message = flight.confirmation; }
                }
                Text { text: message; wrap: word-wrap; min-height: 40px; }
            }
        }
    }
}

fn open(today: Date) -> Result<Booker, PlatformError> {
    let flight = Store::new(Flight {
        returns: false,
        start: today,
        end: today,
    });

    let ui = Booker::new()?;
    Bridge::new(&ui).model(Booker::set_form, &flight.binding());
    Ok(ui)
}

fn main() -> Result<(), PlatformError> {
    open(Date(chrono::Local::now().date_naive()))?.run()
}

#[cfg(test)]
mod tests;
