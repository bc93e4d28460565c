//! Prints a place as the key path to it: `\App.trips[id=7].city`.

use std::fmt;

use keyway_lens::shape::{Layout, Type};
use keyway_lens::{Label, Labels, write_labels};

use super::{At, Link, Span};

impl fmt::Display for At<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let route = self.full_route();
        write!(f, "\\{}", route[0].anchor.ty)?;
        let mut labels = Labels::new();
        for (position, at) in route.iter().enumerate() {
            match &at.anchor.link {
                Link::Inside(inside) => inside.step.labels(&mut labels),
                Link::Row(row) => {
                    labels.retain(|label| *label != Label::Pointee);
                    write_labels(&std::mem::take(&mut labels), f)?;
                    if let Some(id) = row.table.keying().id(row.slot.get()) {
                        write!(f, "[id={id:?}]")?;
                    }
                }
                Link::Root | Link::Carrier(_) if position > 0 => {
                    match at.anchor.memo().and_then(|memo| memo.source.step()) {
                        Some(step) => step.labels(&mut labels),
                        None => labels.push(Label::Member("map()")),
                    }
                }
                Link::Root | Link::Carrier(_) => {}
            }
            name_fields(at.anchor.ty, at.span, &mut labels);
        }
        write_labels(&labels, f)
    }
}

impl super::Anchor {
    /// Prints the place at `span`, whose type may be unknown.
    pub(crate) fn name(self: &std::rc::Rc<Self>, span: Span) -> String {
        // Printing reads no value, so the type is of no account.
        At {
            anchor: self,
            span,
            ty: self.ty,
        }
        .to_string()
    }
}

/// Finds the fields that lead from a value of type `ty` to `span`.
fn name_fields(mut ty: &'static Type, span: Span, labels: &mut Labels<'_>) {
    let mut offset = span.offset as usize;
    for _ in 0..span.depth {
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
