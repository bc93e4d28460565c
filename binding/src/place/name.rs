//! Prints a place as the key path to it: `\App.trips[id=7].city`.

use std::fmt;

use keyway_lens::shape::{Layout, Type};
use keyway_lens::{Label, Labels, write_labels};

use super::{At, Link, Position, Relation};

impl fmt::Display for At<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let route = self.full_route();
        write!(f, "\\{}", route[0].anchor.ty)?;
        let mut labels = Labels::new();
        for (index, at) in route.iter().enumerate() {
            match &at.anchor.link {
                Link::Inside(inside) => inside.step.labels(&mut labels),
                Link::Row(row) => {
                    labels.retain(|label| *label != Label::Pointee);
                    write_labels(&std::mem::take(&mut labels), f)?;
                    if let Some(id) = row.table.keying().id(row.slot.get()) {
                        write!(f, "[id={id:?}]")?;
                    }
                }
                Link::Root | Link::Carrier(_) if index > 0 => {
                    match at.anchor.memo().and_then(|memo| memo.source.step()) {
                        Some(step) => step.labels(&mut labels),
                        None => labels.push(Label::Member("map()")),
                    }
                }
                Link::Root | Link::Carrier(_) => {}
            }
            name_fields(at.anchor.ty, at.position, &mut labels);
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
        !matches!(self.untyped(position).relation(other), Relation::Apart(_))
    }

    /// Has the wrong type, so it must never be used to reach a value.
    fn untyped(self: &std::rc::Rc<Self>, position: Position) -> At<'_> {
        At {
            anchor: self,
            position,
            ty: self.ty,
        }
    }
}

/// Finds the fields that lead from a value of type `ty` to `position`.
fn name_fields(mut ty: &'static Type, position: Position, labels: &mut Labels<'_>) {
    let mut offset = position.offset();
    for _ in 0..position.depth() {
        let fields = match ty.shape().map(|shape| shape.layout()) {
            Some(Layout::Struct(fields)) => *fields,
            _ => &[],
        };
        let Some(field) = fields.iter().find(|field| {
            let start = field.offset().bytes();
            (start..start + field.offset().value_type().size()).contains(&offset)
        }) else {
            return labels.push(Label::Member("_"));
        };
        labels.push(Label::Member(field.name()));
        offset -= field.offset().bytes();
        ty = field.offset().value_type();
    }
}
