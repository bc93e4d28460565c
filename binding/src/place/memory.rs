//! A store's root value, and who may read and write it when.
//!
//! Proof: the root's type is checked when it is installed. A reader has a [`Loan`] for as long as it
//! has a reference, and cannot start while the memory is locked. A writer locks. If it could make a
//! `&mut` that covers a loan's place, it first moves to a copy of the root, and the loans keep the
//! old one alive. Rows are told apart by their present positions, so a table that moves its rows
//! outside a write must first lock its list.
#![allow(unsafe_code, reason = "access by offset, proven above")]

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::NonNull;
use std::rc::Rc;

use super::{At, CloneFn};
use crate::graph::out_of_line;

#[derive(Default)]
pub(super) struct Memory {
    /// Where the root is, unless it is locked or there is none.
    address: Cell<Option<NonNull<u8>>>,
    /// The innermost loan. Each is taken out again before it ends.
    loans: Cell<Option<NonNull<Loan<'static>>>>,
    /// The place that is being written. It is taken out again before its real lifetime ends.
    writer: Cell<Option<At<'static>>>,
    has_trash: Cell<bool>,
    trash: RefCell<Vec<Rc<dyn Any>>>,
    root: RefCell<Option<Rc<dyn Any>>>,
    /// Copies the root. A store that is only ever replaced whole has no need to.
    copy: Cell<Option<CloneFn>>,
}

/// A place that is lent out. It lives on its reader's stack.
struct Loan<'a> {
    at: At<'a>,
    outer: Option<NonNull<Loan<'static>>>,
    /// The root that the place is in, once the store has moved on from it.
    left_behind: OnceCell<Rc<dyn Any>>,
}

impl Memory {
    /// The loans of places in the current root.
    fn loans(&self) -> impl Iterator<Item = &Loan<'_>> {
        // SAFETY: see the field. The callers let no loan end while they iterate.
        let follow =
            |loan: Option<NonNull<Loan<'static>>>| loan.map(|loan| unsafe { loan.as_ref() });
        std::iter::successors(follow(self.loans.get()), move |loan| follow(loan.outer))
            .take_while(|loan| loan.left_behind.get().is_none())
    }

    fn replace(&self, root: Option<Rc<dyn Any>>) -> Option<Rc<dyn Any>> {
        let address = root.as_ref().map(|root| Rc::as_ptr(root).cast_mut().cast());
        self.address.set(address.and_then(NonNull::new));
        let old = self.root.replace(root)?;
        for loan in self.loans() {
            loan.left_behind.get_or_init(|| Rc::clone(&old));
        }
        Some(old)
    }

    pub(super) fn clear(&self) {
        if self.writer.get().is_none() {
            self.replace(None);
        }
    }

    pub(super) fn drop_later(&self, value: Rc<dyn Any>) {
        self.trash.borrow_mut().push(value);
        self.has_trash.set(true);
    }

    #[cold]
    fn empty_trash(&self) {
        self.has_trash.set(false);
        self.trash.take();
    }
}

impl<'a> At<'a> {
    #[inline(always)]
    fn memory(self) -> &'a Memory {
        &self.anchor.store().memory
    }

    /// Gives the root of this store its value, and hands back the old one. No one else may hold
    /// `value`, since it is written in place.
    pub(crate) fn install(self, value: Rc<dyn Any>, copy: Option<CloneFn>) -> Option<Rc<dyn Any>> {
        assert!(self.anchor.is_root() && (*value).type_id() == self.anchor.ty().id());
        self.check_unlocked();
        self.memory().copy.set(copy);
        self.memory().replace(Some(value))
    }

    /// Whether the store has a value that no one is reading or writing.
    #[inline(always)]
    pub(crate) fn is_unshared(self) -> bool {
        self.memory().address.get().is_some() && self.memory().loans.get().is_none()
    }

    pub(crate) fn has_value(self) -> bool {
        self.memory().root.borrow().is_some()
    }

    /// Identifies the root's allocation, which changes when a write has to copy it.
    pub(crate) fn allocation(self) -> Option<NonNull<u8>> {
        self.memory().address.get()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_unlocked(self) {
        if self.memory().writer.get().is_some() {
            self.refuse();
        }
    }

    #[inline(always)]
    #[track_caller]
    fn refuse(self) -> ! {
        // Takes the place in registers, so that its callers need not keep it in memory.
        #[cold]
        #[track_caller]
        fn refuse(anchor: &Rc<super::Anchor>, position: super::Position) -> ! {
            let wanted = anchor.name(position);
            match anchor.store().memory.writer.get() {
                Some(writer) => panic!(
                    "{wanted} was touched while {writer} was being edited in place; inside \
                     `update_in_place` the store is out of reach, so read before it or use `update`"
                ),
                None => panic!("{wanted} was used after its store was dropped"),
            }
        }

        refuse(self.anchor, self.position)
    }

    /// Lends the value, or its last value if it has vanished. Gives `None` if there is neither.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn lend<Out>(self, reader: impl FnOnce(&dyn Any) -> Out) -> Option<Out> {
        struct Return<'a>(&'a Memory, Option<NonNull<Loan<'static>>>);

        impl Drop for Return<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.loans.set(self.1);
            }
        }

        let memory = self.memory();
        let Some(root) = memory.address.get() else {
            self.refuse()
        };
        if !self.anchor.is_root() && self.anchor.gone.get() {
            return out_of_line(move || self.last(&OnceCell::new()).map(reader));
        }
        let is_root = self.anchor.is_root();
        let loan = Loan {
            at: self,
            outer: memory.loans.get(),
            left_behind: OnceCell::new(),
        };
        memory.loans.set(Some(NonNull::from(&loan).cast()));
        let _return = Return(memory, loan.outer);
        // SAFETY: the memory is not locked, and the loan keeps writers off this place.
        Some(reader(unsafe {
            let place = if is_root {
                root.add(self.position.offset())
            } else {
                self.find::<false>(root)?
            };
            &*self.ty.cast(place.as_ptr())
        }))
    }

    /// A copy of the value, if it is a number or a `bool` at a fixed offset in an unlocked root.
    /// Copying one runs no code of the user's, so it needs no loan.
    #[inline(always)]
    pub(crate) fn copy_number<T: 'static>(self) -> Option<T> {
        macro_rules! is_one_of {
            ($($number:ty)+) => { $(self.ty.is::<$number>())||+ };
        }

        let is_number = is_one_of!(bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
        let root = self.memory().address.get()?;
        // SAFETY: the memory is not locked, the place holds a `T`, and `T` is `Copy`.
        (is_number && self.ty.is::<T>() && self.anchor.is_root())
            .then(|| unsafe { root.add(self.position.offset()).cast::<T>().read() })
    }

    /// Locks the store to write this place.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn lock(self) -> Locked<'a> {
        let memory = self.memory();
        if memory.loans.get().is_some() {
            self.make_room();
        }
        let Some(root) = memory.address.take() else {
            self.refuse()
        };
        // SAFETY: only the lifetime changes; see the field.
        memory.writer.set(Some(unsafe {
            std::mem::transmute::<At<'a>, At<'static>>(self)
        }));
        Locked {
            at: self,
            memory,
            root,
        }
    }

    /// Moves to a copy of the root, if a write here could disturb a reader.
    #[cold]
    fn make_room(self) {
        let memory = self.memory();
        if memory.address.get().is_some() && !memory.loans().all(|loan| self.spares(loan.at)) {
            let copy = memory
                .copy
                .get()
                .expect("a store that is written in place can be copied");
            let root = At::whole(self.route()[0].anchor);
            root.install(
                root.lend(copy).expect("a root is always there").into(),
                Some(copy),
            );
        }
    }
}

/// The right to write one place. While it lasts, nothing else can reach the store.
pub(crate) struct Locked<'a> {
    at: At<'a>,
    memory: &'a Memory,
    root: NonNull<u8>,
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
        assert!(std::ptr::eq(at.memory(), self.memory));
        // SAFETY: `at` is in this store, and the only writer is borrowed.
        unsafe { Some(&*at.ty.cast(at.find::<false>(self.root)?.as_ptr())) }
    }
}

impl Drop for Locked<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.memory.address.set(Some(self.root));
        self.memory.writer.set(None);
        if self.memory.has_trash.get() {
            self.memory.empty_trash();
        }
    }
}
