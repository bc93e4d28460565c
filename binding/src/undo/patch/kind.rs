//! What is known about a type: from its shape, and from the `ForEach`es that were met.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use foldhash::HashMap;
use keyway_lens::Key;
use keyway_lens::collections::AnyList;
use keyway_lens::shape::{Layout, Shape, Type, ValueOps};

use super::path::{Hop, Path};
use super::shadow::Tag;
use crate::list::{IdReader, Table};
use crate::place::At;

/// A type and the fields in it, looked up once for all the values that are compared.
pub(super) struct Kind {
    pub(super) ty: &'static Type,
    pub(super) ops: Option<ValueOps>,
    pub(super) layout: Option<&'static Layout>,
    pub(super) list: Option<Rc<ListKind>>,
    pub(super) fields: Vec<Kind>,
}

/// A type of list, and how its rows are told apart.
pub(super) struct ListKind {
    pub(super) ty: &'static Type,
    pub(super) verbs: &'static dyn AnyList,
    pub(super) ops: Option<ValueOps>,
    pub(super) row_ops: Option<ValueOps>,
    row_shape: Option<&'static Shape>,
    /// The id that a `ForEach` goes by, for rows with no `#[keyway(id)]`. Rows may well share it, so
    /// it only helps to carry their tags.
    chosen_id: Option<IdReader>,
}

/// The id of a row.
pub(super) enum Id<'a> {
    /// Its `#[keyway(id)]`, which no other row should have.
    Declared(&'a dyn Key),
    Chosen(Box<dyn Key>),
    Tag(Tag),
}

/// The types of list that were met.
#[derive(Default)]
pub(crate) struct Lists(RefCell<HashMap<TypeId, Rc<ListKind>>>);

impl Kind {
    pub(super) fn of(ty: &'static Type, ops: Option<ValueOps>, lists: &Lists) -> Self {
        let (shape, list) = (ty.shape(), lists.find(ty));
        let layout = shape.map(Shape::layout);
        let fields = match layout {
            Some(Layout::Struct(fields)) => *fields,
            _ => &[],
        };
        let of_field = |field: &keyway_lens::step::AnyField| {
            Self::of(field.offset().value_type(), None, lists)
        };
        Self {
            ty,
            ops: ops.or_else(|| shape?.ops()).or_else(|| list.as_ref()?.ops),
            layout,
            list,
            fields: fields.iter().map(of_field).collect(),
        }
    }
}

impl Lists {
    pub(super) fn find(&self, ty: &'static Type) -> Option<Rc<ListKind>> {
        if let Some(known) = self.0.borrow().get(&ty.id()) {
            return Some(Rc::clone(known));
        }
        let shape = ty.shape()?;
        let &Layout::List(verbs) = shape.layout() else {
            return None;
        };
        let row_shape = verbs.item_type().shape();
        Some(self.add(ListKind {
            ty,
            verbs,
            ops: shape.ops(),
            row_ops: row_shape.and_then(Shape::ops),
            row_shape,
            chosen_id: None,
        }))
    }

    /// The kind of `value`, if that is a list.
    pub(super) fn of_value(&self, value: &dyn Any) -> Option<Rc<ListKind>> {
        let known = self.0.borrow().get(&value.type_id()).cloned();
        known.or_else(|| self.find(Shape::of_value(value)?.of()))
    }

    /// Learns how to copy and compare the rows of a list, from a write to the one at `path`.
    pub(crate) fn learn_row(&self, path: &Path, ops: Option<ValueOps>) {
        if let Some((kind, _)) = path.0.last().and_then(Hop::as_row)
            && kind.row_ops.is_none()
        {
            self.add(ListKind {
                row_ops: ops,
                chosen_id: None,
                ..*kind
            });
        }
    }

    /// The kind of the list of `table`. It is added if `table` knows more than was known.
    pub(super) fn learn(&self, table: &Table) -> Rc<ListKind> {
        let (ty, verbs) = (table.branch().at().ty(), table.list());
        let known = self.0.borrow().get(&ty.id()).cloned();
        if let Some(known) = known.as_ref().filter(|known| known.chosen_id.is_some()) {
            return Rc::clone(known);
        }
        let (row_ops, chosen_id) = table.keying().describe_rows();
        match known {
            Some(known) if known.row_ops.is_some() && chosen_id.is_none() => known,
            _ => self.add(ListKind {
                ty,
                verbs,
                ops: Some(table.list_ops()),
                row_ops: Some(row_ops),
                row_shape: verbs.item_type().shape(),
                chosen_id,
            }),
        }
    }

    /// Learns from the `ForEach`es over `at`, and over the fields beneath it.
    pub(crate) fn learn_beneath(&self, at: At<'_>) {
        for branch in at.anchor().branches() {
            if at.span().contains(branch.at().span()) {
                branch.tables().for_each(|table| drop(self.learn(&table)));
            }
        }
    }

    fn add(&self, kind: ListKind) -> Rc<ListKind> {
        let kind = Rc::new(kind);
        self.0.borrow_mut().insert(kind.ty.id(), Rc::clone(&kind));
        kind
    }
}

impl ListKind {
    pub(super) fn id<'a>(&self, row: &'a dyn Any) -> Option<Id<'a>> {
        match self.declared_id(row) {
            Some(id) => Some(Id::Declared(id)),
            None => Some(Id::Chosen(self.chosen_id.as_ref()?(row))),
        }
    }

    pub(super) fn declared_id<'a>(&self, row: &'a dyn Any) -> Option<&'a dyn Key> {
        self.row_shape?.id(row)
    }

    /// What an edit knows `row` by, unless that is its tag.
    pub(super) fn name(&self, row: &dyn Any) -> Option<Box<dyn Key>> {
        self.declared_id(row).map(Key::boxed)
    }
}

impl Id<'_> {
    pub(super) fn into_owned(self) -> Box<dyn Key> {
        match self {
            Self::Chosen(id) => id,
            id => (*id).boxed(),
        }
    }
}

impl Deref for Id<'_> {
    type Target = dyn Key;

    fn deref(&self) -> &dyn Key {
        match self {
            Self::Declared(id) => *id,
            Self::Chosen(id) => &**id,
            Self::Tag(tag) => tag,
        }
    }
}

pub(super) fn ops_of(value: &dyn Any) -> Option<ValueOps> {
    Shape::of_value(value)?.ops()
}

/// What `value` holds, if it is an `Option` or a pointer, and otherwise `value`.
pub(super) fn unwrapped(value: &dyn Any) -> Option<&dyn Any> {
    match Shape::of_value(value).map(Shape::layout) {
        Some(Layout::Option(step) | Layout::Pointer(step)) => unwrapped(step.find(value).ok()?),
        _ => Some(value),
    }
}

/// Whether two values cannot be told apart. One with a NaN in it differs even from itself.
pub(super) fn alike(ops: ValueOps, first: &dyn Any, second: &dyn Any) -> bool {
    let eq = ops.eq;
    eq(first, second) || (!eq(first, first) && !eq(second, second))
}
