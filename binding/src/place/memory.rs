//! A store's root value, and every access to a place by its offset.
//!
//! The proof has two parts.
//!
//! *Addresses.* An [`At`] has a span that holds a value of its type inside its anchor's value (see
//! the parent module). The root's type is checked when it is installed, a list's when its table is
//! made, and an inside step's result each time. So adding spans to anchors' addresses stays typed.
//!
//! *Borrows.* A reader clones the root's `Rc` for as long as it has a reference, and cannot start
//! while the memory is locked. A writer locks, and first moves to a copy of the root if a reader is
//! left, unless there is just one and the write provably makes no `&mut` that covers its place.
#![allow(unsafe_code, reason = "access by offset, proven above")]

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell, UnsafeCell};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use keyway_lens::collections::List;
use keyway_lens::shape::Type;

use super::{Anchor, At, CloneFn, Kept, Link, Span};
use crate::State;
use crate::graph::deep;

#[derive(Default)]
pub(super) struct Memory {
    /// Never borrowed across a call, so each access is the only one.
    root: UnsafeCell<Option<Rc<dyn Any>>>,
    /// Where the root is, unless it is locked or there is none.
    address: Cell<Option<NonNull<u8>>>,
    /// Copies the root. A store that is only ever replaced whole has no need to.
    copy: Cell<Option<CloneFn>>,
    /// The place of the innermost reader of this root, or of the writer.
    user: Cell<Option<User>>,
    trash: RefCell<Vec<Rc<dyn Any>>>,
}

/// An [`At`] without its lifetime. Whoever sets it in `Memory` takes it out again before that ends.
#[derive(Clone, Copy)]
struct User(NonNull<Rc<Anchor>>, Span, &'static Type);

impl Memory {
    #[inline(always)]
    fn root(&self) -> Option<Rc<dyn Any>> {
        // SAFETY: see the field.
        unsafe { (*self.root.get()).clone() }
    }

    /// How many readers the root has, if there is a root.
    #[inline(always)]
    fn readers(&self) -> Option<usize> {
        // SAFETY: see the field.
        unsafe {
            (*self.root.get())
                .as_ref()
                .map(|root| Rc::strong_count(root) - 1)
        }
    }

    fn replace(&self, root: Option<Rc<dyn Any>>) -> Option<Rc<dyn Any>> {
        self.address.set(
            root.as_ref()
                .and_then(|root| NonNull::new(Rc::as_ptr(root).cast_mut().cast())),
        );
        self.user.set(None);
        // SAFETY: see the field.
        unsafe { ptr::replace(self.root.get(), root) }
    }

    fn is_locked(&self) -> bool {
        self.address.get().is_none() && self.readers().is_some()
    }

    fn with_user<Out>(&self, visit: impl FnOnce(At<'_>) -> Out) -> Option<Out> {
        let User(anchor, span, ty) = self.user.get()?;
        // SAFETY: see `User`.
        let anchor = unsafe { anchor.as_ref() };
        Some(visit(At { anchor, span, ty }))
    }

    pub(super) fn clear(&self) {
        if !self.is_locked() {
            self.replace(None);
        }
    }

    pub(super) fn drop_later(&self, value: Rc<dyn Any>) {
        self.trash.borrow_mut().push(value);
    }

    #[cold]
    #[track_caller]
    fn refuse(&self, wanted: At<'_>) -> ! {
        match self.with_user(|writer| writer.to_string()) {
            Some(writer) => panic!(
                "{wanted} was touched while {writer} was being edited in place; inside \
                 `update_in_place` the store is out of reach, so read before it or use `update`"
            ),
            None => panic!("{wanted} was used after its store was dropped"),
        }
    }
}

/// Puts back the reader or writer that was there before.
struct Turn<'a>(&'a Memory, Option<User>);

impl<'a> Turn<'a> {
    #[inline(always)]
    fn take(at: At<'a>) -> Self {
        let memory = &at.anchor.store.memory;
        Self(
            memory,
            memory
                .user
                .replace(Some(User(at.anchor.into(), at.span, at.ty))),
        )
    }
}

impl Drop for Turn<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.user.set(self.1);
    }
}

impl<'a> At<'a> {
    /// Gives the root of this store its value, and hands back the old one.
    pub(crate) fn install(self, value: Rc<dyn Any>, copy: Option<CloneFn>) -> Option<Rc<dyn Any>> {
        let memory = &self.anchor.store.memory;
        assert!(self.anchor.is_root() && (*value).type_id() == self.anchor.ty.id());
        self.check_unlocked();
        memory.copy.set(copy);
        memory.replace(Some(value))
    }

    /// Whether the store has a value that no one is reading.
    #[inline]
    pub(crate) fn is_unshared(self) -> bool {
        self.anchor.store.memory.readers() == Some(0)
    }

    pub(crate) fn has_value(self) -> bool {
        self.anchor.store.memory.readers().is_some()
    }

    /// Identifies the root's allocation, which changes when a write has to copy it.
    pub(crate) fn allocation(self) -> Option<NonNull<u8>> {
        self.anchor.store.memory.address.get()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_unlocked(self) {
        if self.anchor.store.memory.is_locked() {
            self.anchor.store.memory.refuse(self);
        }
    }

    /// Lends the value, or its last value if it has vanished. Gives `None` if there is neither.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn lend<Out>(self, reader: impl FnOnce(&dyn Any) -> Out) -> Option<Out> {
        let memory = &self.anchor.store.memory;
        let Some(root) = memory.address.get() else {
            memory.refuse(self)
        };
        if !self.anchor.is_root() && self.anchor.gone.get() {
            return self.last(&OnceCell::new()).map(reader);
        }
        let _root = memory.root();
        let _turn = Turn::take(self);
        // SAFETY: the memory is not locked, and `_root` keeps writers off this place.
        Some(reader(unsafe {
            &*self.ty.cast(self.find::<false>(root)?.as_ptr())
        }))
    }

    /// The place in the copy that the nearest vanished anchor kept.
    #[cold]
    fn last<'kept>(self, kept: &'kept OnceCell<Rc<Kept>>) -> Option<&'kept dyn Any>
    where
        'a: 'kept,
    {
        if let Some(own) = self.anchor.kept().filter(|own| own.view(self).is_some()) {
            return Some(kept.get_or_init(|| own).view(self)?.get());
        }
        let parent = self.anchor.parent().filter(|_| !self.anchor.absent.get())?;
        let parent = deep(self.anchor.level.into(), || parent.last(kept))?;
        let whole = match &self.anchor.link {
            Link::Row(row) => row.table.list().item(parent, row.index()?)?,
            Link::Inside(inside) => inside.step.find(parent).ok()?,
            Link::Root | Link::Carrier(_) => return None,
        };
        Some(View::new(At::whole(self.anchor), whole).narrow(self)?.get())
    }

    /// Locks the store to write this place.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn lock(self) -> Locked<'a> {
        let memory = &self.anchor.store.memory;
        if memory.readers() != Some(0) {
            self.make_room();
        }
        let Some(root) = memory.address.take() else {
            memory.refuse(self)
        };
        Locked {
            at: self,
            root,
            turn: Turn::take(self),
        }
    }

    /// Moves to a copy of the root, if a write here could disturb a reader.
    #[cold]
    fn make_room(self) {
        let memory = &self.anchor.store.memory;
        let alone = memory.readers() == Some(1);
        if memory.address.get().is_none()
            || (alone && memory.with_user(|reader| self.spares(reader)) == Some(true))
        {
            return;
        }
        let copy = memory
            .copy
            .get()
            .expect("a store that is written in place can be copied");
        let root = std::iter::successors(Some(self), |at| at.anchor.parent())
            .last()
            .unwrap_or(self);
        let root = At::whole(root.anchor);
        let value = root.lend(copy).expect("a root is always there");
        root.install(value.into(), Some(copy));
    }

    /// This place in `root`, which is a value for the store's root but not the store's own.
    pub(crate) fn within(self, root: &mut dyn Any) -> Option<&mut dyn Any> {
        assert!(
            self.anchor
                .store
                .root()
                .is_some_and(|own| own.ty.id() == (*root).type_id())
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
    unsafe fn find<const WRITE: bool>(self, root: NonNull<u8>) -> Option<NonNull<u8>> {
        // SAFETY: the caller's promise, and the module's proof for addresses.
        unsafe {
            let anchor = if self.anchor.is_root() {
                root
            } else {
                self.anchor.find::<WRITE>(root)?
            };
            Some(anchor.add(self.span.offset as usize))
        }
    }
}

impl Anchor {
    /// # Safety
    ///
    /// As for [`At::find`].
    unsafe fn find<const WRITE: bool>(&self, root: NonNull<u8>) -> Option<NonNull<u8>> {
        let parent = self.parent()?;
        // SAFETY: the caller's promise, and the module's proof for addresses.
        unsafe {
            let address = deep(self.level.into(), || parent.find::<WRITE>(root))?;
            match &self.link {
                Link::Row(row) if WRITE => (row.table.access().item_mut)(address, row.index()?),
                Link::Row(row) => (row.table.access().item)(address, row.index()?),
                Link::Inside(inside) => {
                    let parent = parent.ty.cast(address.as_ptr());
                    let value = match WRITE {
                        true => NonNull::from(inside.step.find_mut(&mut *parent).ok()?),
                        false => NonNull::from(inside.step.find(&*parent).ok()?),
                    };
                    (value.as_ref().type_id() == self.ty.id()).then(|| value.cast())
                }
                Link::Root | Link::Carrier(_) => None,
            }
        }
    }
}

/// The right to write one place. While it lasts, nothing else can reach the store.
pub(crate) struct Locked<'a> {
    at: At<'a>,
    root: NonNull<u8>,
    turn: Turn<'a>,
}

impl Locked<'_> {
    #[inline(always)]
    pub(crate) fn get_mut(&mut self) -> Option<&mut dyn Any> {
        // SAFETY: `lock` made room for a write to this place, and `self` is borrowed uniquely.
        unsafe { Some(&mut *self.at.ty.cast(self.at.find::<true>(self.root)?.as_ptr())) }
    }

    /// Any place of the locked store that has not vanished.
    #[inline(always)]
    pub(crate) fn get(&self, at: At<'_>) -> Option<&dyn Any> {
        assert!(Rc::ptr_eq(&at.anchor.store, &self.at.anchor.store));
        // SAFETY: `at` is in this store, and the only writer is borrowed.
        unsafe { Some(&*at.ty.cast(at.find::<false>(self.root)?.as_ptr())) }
    }
}

impl Drop for Locked<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let memory = self.turn.0;
        memory.address.set(Some(self.root));
        if !memory.trash.borrow().is_empty() {
            memory.user.set(self.turn.1);
            drop(memory.trash.take());
        }
    }
}

/// A value for a place, in the store or outside it, from which the places beneath can be read.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    at: At<'a>,
    address: NonNull<u8>,
    value: PhantomData<&'a dyn Any>,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn new(at: At<'a>, value: &'a dyn Any) -> Self {
        assert!(
            value.type_id() == at.ty.id(),
            "a place is viewed in a value of its type"
        );
        Self {
            at,
            address: NonNull::from(value).cast(),
            value: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn at(self) -> At<'a> {
        self.at
    }

    /// The view of `inner`, if that is this place or lies beneath it in the same anchor.
    #[inline]
    pub(crate) fn narrow(self, inner: At<'a>) -> Option<Self> {
        (Rc::ptr_eq(self.at.anchor, inner.anchor) && self.at.span.contains(inner.span)).then(|| {
            // SAFETY: in one anchor, a span inside another is a field of it.
            let address = unsafe {
                self.address
                    .add((inner.span.offset - self.at.span.offset) as usize)
            };
            Self {
                at: inner,
                address,
                value: PhantomData,
            }
        })
    }

    #[inline]
    pub(crate) fn get(self) -> &'a dyn Any {
        // SAFETY: the address holds a value of the place's type, borrowed for `'a`.
        unsafe { &*self.at.ty.cast(self.address.as_ptr()) }
    }

    /// Whether both views hold the same value, by `ops`.
    #[inline]
    pub(crate) fn same_as(self, other: Self, ops: &Ops) -> bool {
        let fits = |ty: &Type| ptr::eq(ty, ops.ty) || ty == ops.ty;
        // SAFETY: both addresses hold borrowed values of the type that `ops` is for.
        fits(self.at.ty) && fits(other.at.ty) && unsafe { (ops.same)(self.address, other.address) }
    }
}

impl Kept {
    pub(crate) fn add(&mut self, view: View<'_>, clone: CloneFn) {
        self.0.push((view.at.span, clone(view.get())));
    }

    /// The copy of `at`, which is a place in the anchor that kept these.
    pub(crate) fn view<'a>(&'a self, at: At<'a>) -> Option<View<'a>> {
        let after = self
            .0
            .partition_point(|(span, _)| span.offset <= at.span.offset);
        let (span, copy) = self.0[..after]
            .last()
            .filter(|(span, _)| span.contains(at.span))?;
        // SAFETY: the copy is of a place that contains `at`, and no `CloneFn` changes a type.
        let address = unsafe {
            NonNull::from(&**copy)
                .cast::<u8>()
                .add((at.span.offset - span.offset) as usize)
        };
        Some(View {
            at,
            address,
            value: PhantomData,
        })
    }
}

/// How to compare and copy the values of one type.
pub(crate) struct Ops {
    ty: &'static Type,
    same: unsafe fn(NonNull<u8>, NonNull<u8>) -> bool,
    pub(crate) clone: CloneFn,
}

impl Ops {
    #[inline]
    pub(crate) const fn of<T: State>() -> &'static Self {
        const {
            &Self {
                ty: Type::of::<T>(),
                // SAFETY: `View::same_as` passes two values of `T`.
                same: |a, b| unsafe {
                    crate::state::same(a.cast::<T>().as_ref(), b.cast().as_ref())
                },
                clone: crate::state::clone_any::<T>,
            }
        }
    }

    #[inline]
    pub(crate) fn ty(&self) -> &'static Type {
        self.ty
    }
}

/// How to reach a row from its list's address.
pub(crate) struct RowAccess {
    list_type: &'static Type,
    item_type: &'static Type,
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
            list_type: list.ty,
            item_type: Type::of::<Items::Item>(),
            // SAFETY: `Anchor::find` passes a list that may be read.
            item: |list, index| unsafe {
                Some(NonNull::from(list.cast::<Items>().as_ref().item(index)?).cast())
            },
            item_mut: if is_vec {
                // SAFETY: `Anchor::find` passes a list that may be written, and it is a `Vec`.
                |list, index| unsafe {
                    let list = list.cast::<Vec<Items::Item>>().as_mut();
                    NonNull::new(
                        (index < list.len())
                            .then(|| list.as_mut_ptr().add(index))?
                            .cast(),
                    )
                }
            } else {
                // SAFETY: `Anchor::find` passes a list that may be written.
                |list, index| unsafe {
                    Some(NonNull::from(list.cast::<Items>().as_mut().item_mut(index)?).cast())
                }
            },
            is_vec,
        }
    }

    pub(super) fn list_type(&self) -> &'static Type {
        self.list_type
    }

    pub(super) fn item_type(&self) -> &'static Type {
        self.item_type
    }
}
