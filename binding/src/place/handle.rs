//! What a binding holds.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use keyway_lens::Offset;
use keyway_lens::shape::Type;

use super::{Anchor, At, Position};
use crate::Transaction;

/// A counted hold on an anchor. When a store's last one goes, its state is freed.
///
/// The handles of an anchor together own one count of its `Rc`, and count themselves in the anchor.
/// So each step of `app.trip().city()` changes one number, and not two.
pub(crate) struct Handle(ManuallyDrop<Rc<Anchor>>);

impl Handle {
    #[inline]
    fn new(anchor: &Rc<Anchor>) -> Self {
        if anchor.handles.get() == 0 {
            let held = &anchor.store().origin().held_anchors;
            held.set(held.get() + 1);
            std::mem::forget(Rc::clone(anchor));
        }
        Self::another(anchor)
    }

    #[inline(always)]
    #[allow(unsafe_code, reason = "shares one count among handles")]
    fn another(anchor: &Rc<Anchor>) -> Self {
        let handles = anchor.handles.get().wrapping_add(1);
        if handles == 0 {
            std::process::abort();
        }
        anchor.handles.set(handles);
        // SAFETY: the copy owns no count. The handles' shared one lasts until the last is dropped.
        Self(ManuallyDrop::new(unsafe { std::ptr::read(anchor) }))
    }

    /// A hold on `anchor`, whose writes carry `transaction`.
    #[inline]
    pub(crate) fn carrying(anchor: &Rc<Anchor>, transaction: Option<&Transaction>) -> Self {
        match transaction {
            Some(transaction) => Self::new(&Anchor::carrier(anchor, transaction.clone())),
            None => Self::new(anchor),
        }
    }

    #[inline(always)]
    pub(crate) fn anchor(&self) -> &Rc<Anchor> {
        self.0.carried().map_or(&self.0, |(real, _)| real)
    }

    #[inline(always)]
    pub(crate) fn carried(&self) -> Option<&Transaction> {
        Some(self.0.carried()?.1)
    }
}

impl Clone for Handle {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::another(&self.0)
    }
}

impl Drop for Handle {
    #[inline(always)]
    #[allow(unsafe_code, reason = "shares one count among handles")]
    fn drop(&mut self) {
        #[cold]
        fn release(anchor: Rc<Anchor>) {
            let origin = anchor.store().origin();
            origin.held_anchors.set(origin.held_anchors.get() - 1);
            origin.close_if_idle();
        }

        if self.0.handles.replace(self.0.handles.get() - 1) == 1 {
            // SAFETY: this was the last handle, so the shared count is its own.
            release(unsafe { ManuallyDrop::take(&mut self.0) });
        }
    }
}

/// A held place of type `T`.
pub struct Place<T> {
    handle: Handle,
    position: Position,
    value: PhantomData<fn(T) -> T>,
}

impl<T: 'static> Place<T> {
    /// Holds `at`. Writes carry `transaction`.
    ///
    /// # Panics
    ///
    /// If `at` has another type.
    #[inline]
    pub(crate) fn new(at: At<'_>, transaction: Option<&Transaction>) -> Self {
        assert!(at.ty.is::<T>(), "a binding has the type of its place");
        Self {
            handle: Handle::carrying(at.anchor, transaction),
            position: at.position,
            value: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self) -> At<'_> {
        At {
            anchor: self.handle.anchor(),
            position: self.position,
            ty: Type::of::<T>(),
        }
    }

    #[inline(always)]
    pub(crate) fn carried(&self) -> Option<&Transaction> {
        self.handle.carried()
    }

    /// The place, if it lies at a fixed offset in a store that no getter makes, and its writes carry
    /// nothing.
    #[inline(always)]
    pub(crate) fn in_plain_root(&self) -> Option<At<'_>> {
        let anchor = &*self.handle.0;
        (anchor.is_root() && !anchor.is_cached()).then_some(At {
            anchor,
            position: self.position,
            ty: Type::of::<T>(),
        })
    }

    /// The place that `offset` leads to, unless that has no size.
    #[inline(always)]
    pub(crate) fn field<Value>(&self, offset: Offset<T, Value>) -> Option<Place<Value>> {
        (size_of::<Value>() > 0).then(|| Place {
            handle: self.handle.clone(),
            position: self.position.beneath(offset.bytes(), offset.fields()),
            value: PhantomData,
        })
    }
}

impl<T> Clone for Place<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self {
            handle: self.handle.clone(),
            position: self.position,
            value: PhantomData,
        }
    }
}

impl<T> PartialEq for Place<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(self.handle.anchor(), other.handle.anchor())
            && self.position == other.position
            && self.handle.carried() == other.handle.carried()
    }
}
