//! Finds a place's address from its root's.
//!
//! Proof: an [`At`] has a span that holds a value of its type inside its anchor's value (see the
//! parent module). A list's type is checked when its table is made, and an inside step's result each
//! time. So adding offsets to anchors' addresses stays typed.
#![allow(unsafe_code, reason = "access by offset, proven above")]

use std::any::Any;
use std::ptr::NonNull;

use keyway_lens::collections::List;

use super::{Anchor, At, Link};
use crate::graph::deep;

impl At<'_> {
    /// This place in `root`, which is a value for the store's root but not the store's own.
    pub(crate) fn within(self, root: &mut dyn Any) -> Option<&mut dyn Any> {
        assert!(
            self.anchor
                .store()
                .root()
                .is_some_and(|own| own.ty().id() == (*root).type_id())
        );
        // SAFETY: `root` has the root's type and is borrowed uniquely.
        unsafe {
            Some(
                &mut *self
                    .ty
                    .cast(self.find::<true>(NonNull::from(root).cast())?.as_ptr()),
            )
        }
    }

    /// # Safety
    ///
    /// `root` points to a value for the store's root. The way to this place may be read, and
    /// written too if `WRITE` is set.
    #[inline(always)]
    pub(super) unsafe fn find<const WRITE: bool>(self, root: NonNull<u8>) -> Option<NonNull<u8>> {
        // SAFETY: the caller's promise, and the module's proof.
        unsafe {
            let anchor = if self.anchor.is_root() {
                root
            } else {
                self.anchor.find::<WRITE>(root)?
            };
            Some(anchor.add(self.position.offset()))
        }
    }
}

impl Anchor {
    /// # Safety
    ///
    /// As for [`At::find`].
    #[inline]
    unsafe fn find<const WRITE: bool>(&self, root: NonNull<u8>) -> Option<NonNull<u8>> {
        // SAFETY: the caller's promise, and the module's proof.
        unsafe {
            match self.link() {
                Link::Row(table) if let Some(offset) = table.access().offset_in_root => {
                    let index = self.seat()?.index(table)?;
                    table.access().row::<WRITE>(root.add(offset), index)
                }
                _ => self.find_nested::<WRITE>(root),
            }
        }
    }

    /// # Safety
    ///
    /// As for [`At::find`].
    #[inline(never)]
    unsafe fn find_nested<const WRITE: bool>(&self, root: NonNull<u8>) -> Option<NonNull<u8>> {
        let parent = self.parent()?;
        // SAFETY: the caller's promise, and the module's proof.
        unsafe {
            let address = deep(self.level(), || parent.find::<WRITE>(root))?;
            match self.link() {
                Link::Row(table) => table.access().row::<WRITE>(address, self.index()?),
                Link::Inside(inside) => {
                    let parent = parent.ty.cast(address.as_ptr());
                    let value = match WRITE {
                        true => NonNull::from(inside.step.find_mut(&mut *parent).ok()?),
                        false => NonNull::from(inside.step.find(&*parent).ok()?),
                    };
                    (value.as_ref().type_id() == self.ty().id()).then(|| value.cast())
                }
                Link::Root | Link::Carrier(..) => None,
            }
        }
    }
}

/// How to reach a row from its list's address.
pub(crate) struct RowAccess {
    /// Where the list is, if it is a field of the root.
    offset_in_root: Option<usize>,
    item: unsafe fn(NonNull<u8>, usize) -> Option<NonNull<u8>>,
    item_mut: unsafe fn(NonNull<u8>, usize) -> Option<NonNull<u8>>,
    /// Whether `item_mut` borrows no other row, so that one can be written while another is read.
    pub(super) is_vec: bool,
}

impl RowAccess {
    /// # Panics
    ///
    /// If `list` is not a place of type `Items`.
    pub(crate) fn of<Items: List + 'static>(list: At<'_>) -> Self {
        assert!(list.ty.is::<Items>());
        let is_vec = list.ty.is::<Vec<Items::Item>>();
        Self {
            offset_in_root: list.anchor.is_root().then(|| list.position.offset()),
            // SAFETY: `row` passes a list that may be read.
            item: |list, index| unsafe {
                Some(NonNull::from(list.cast::<Items>().as_ref().item(index)?).cast())
            },
            item_mut: if is_vec {
                // SAFETY: `row` passes a list that may be written, and it is a `Vec`.
                |list, index| unsafe {
                    let list = list.cast::<Vec<Items::Item>>().as_mut();
                    NonNull::new(
                        (index < list.len())
                            .then(|| list.as_mut_ptr().add(index))?
                            .cast(),
                    )
                }
            } else {
                // SAFETY: `row` passes a list that may be written.
                |list, index| unsafe {
                    Some(NonNull::from(list.cast::<Items>().as_mut().item_mut(index)?).cast())
                }
            },
            is_vec,
        }
    }

    /// # Safety
    ///
    /// `list` points to a list of this type, which may be read, and written too if `WRITE` is set.
    #[inline(always)]
    unsafe fn row<const WRITE: bool>(
        &self,
        list: NonNull<u8>,
        index: usize,
    ) -> Option<NonNull<u8>> {
        // SAFETY: the caller's promise.
        unsafe { (if WRITE { self.item_mut } else { self.item })(list, index) }
    }
}
