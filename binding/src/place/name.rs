//! Prints a place as the key path to it: `\App.trips[id=7].city`.

use std::fmt;

use keyway_lens::shape::Layout;
use keyway_lens::step::AnyField;
use keyway_lens::{Label, Labels, write_labels};

use super::{At, Link, Position};

impl fmt::Display for At<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let route = self.full_route();
        write!(f, "\\{}", route[0].anchor.ty())?;
        let mut labels = Labels::new();
        for (index, at) in route.iter().enumerate() {
            match at.anchor.link() {
                Link::Inside(inside) => inside.step.labels(&mut labels),
                Link::Row(table) => {
                    labels.retain(|label| *label != Label::Pointee);
                    write_labels(&std::mem::take(&mut labels), f)?;
                    if let Some(id) = at
                        .anchor
                        .seat()
                        .and_then(|seat| table.keying().id(seat.slot()))
                    {
                        write!(f, "[id={id:?}]")?;
                    }
                }
                Link::Root | Link::Carrier(..) if index > 0 => {
                    match at.anchor.memo().and_then(|memo| memo.source.step()) {
                        Some(step) => step.labels(&mut labels),
                        None => labels.push(Label::Member("map()")),
                    }
                }
                Link::Root | Link::Carrier(..) => {}
            }
            let names = at.fields().map(|field| field.map_or("_", AnyField::name));
            labels.extend(names.map(Label::Member));
        }
        write_labels(&labels, f)
    }
}

impl super::Anchor {
    /// Prints the place at `position`, whose type may be unknown.
    pub(crate) fn name(self: &std::rc::Rc<Self>, position: Position) -> String {
        self.untyped(position).to_string()
    }

    /// Whether a write to the place at `position` can change `other`, or the other way round.
    pub(crate) fn overlaps(self: &std::rc::Rc<Self>, position: Position, other: At<'_>) -> bool {
        self.untyped(position).overlaps(other)
    }

    /// Has the wrong type, so it must never be used to reach a value.
    fn untyped(self: &std::rc::Rc<Self>, position: Position) -> At<'_> {
        At {
            anchor: self,
            position,
            ty: self.ty(),
        }
    }
}

impl At<'_> {
    /// The fields that lead here from the anchor's value. It ends on `None` if a shape is unknown.
    pub(crate) fn fields(self) -> impl Iterator<Item = Option<&'static AnyField>> {
        let (mut ty, mut offset) = (Some(self.anchor.ty()), self.position.offset());
        (0..self.position.depth()).map_while(move |_| {
            let fields = match ty?.shape().map(|shape| shape.layout()) {
                Some(Layout::Struct(fields)) => *fields,
                _ => &[],
            };
            let field = fields.iter().find(|field| {
                let start = field.offset().bytes();
                (start..start + field.offset().value_type().size()).contains(&offset)
            });
            offset -= field.map_or(0, |field| field.offset().bytes());
            ty = field.map(|field| field.offset().value_type());
            Some(field)
        })
    }
}
