//! The few operations on erased values that shapes are made of.
//!
//! Each type that derives `KeyPaths` compiles the generic ones, used or not. So they call no other
//! generic code, and follow no raw pointer, for which a debug build would add checks to each.
#![allow(clippy::transmute_ptr_to_ref, reason = "see above")]

use std::any::{Any, TypeId};
use std::fmt;
use std::mem::{MaybeUninit, transmute};

use crate::PathError;
use crate::shape::{OTHER_TYPE, Type, Typed};

/// Where `value` lies. Panics if its type is not `expected`.
#[inline]
#[track_caller]
fn address(value: &dyn Any, expected: &Type) -> *const () {
    assert!(value.type_id() == expected.id(), "{OTHER_TYPE}");
    std::ptr::from_ref(value).cast()
}

pub(crate) fn clone<T: Clone + 'static>(value: &dyn Any) -> Box<dyn Any> {
    // SAFETY: `address` checks the type.
    let value = unsafe { transmute::<*const (), &T>(address(value, T::TYPE)) };
    Box::new(T::clone(value))
}

pub(crate) fn eq<T: PartialEq + 'static>(first: &dyn Any, second: &dyn Any) -> bool {
    let (first, second) = (address(first, T::TYPE), address(second, T::TYPE));
    // SAFETY: `address` checks the types.
    unsafe {
        T::eq(
            transmute::<*const (), &T>(first),
            transmute::<*const (), &T>(second),
        )
    }
}

/// A copy of `payload` in an `Option<T>`.
#[allow(clippy::manual_map, reason = "see the module's note")]
pub(crate) fn wrap<T: Clone + 'static>(payload: Option<&dyn Any>) -> Box<dyn Any> {
    Box::new(match payload {
        // SAFETY: `address` checks the type.
        Some(payload) => Some(T::clone(unsafe {
            transmute::<*const (), &T>(address(payload, T::TYPE))
        })),
        None => None,
    })
}

/// The `Debug` of one type. It panics on a value of another.
pub(crate) type Printer = fn(&dyn Any, &mut fmt::Formatter<'_>) -> fmt::Result;

pub(crate) fn print<T: fmt::Debug + 'static>(
    value: &dyn Any,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    // SAFETY: `address` checks the type.
    let value = unsafe { transmute::<*const (), &T>(address(value, T::TYPE)) };
    T::fmt(value, f)
}

/// What makes an address a `dyn Any` of one type: the second word of such a pointer.
///
/// The language does not promise that layout, so the build checks the size and the order. A function
/// for each type would do without, but adds a call to each step whose type is known only at run time.
#[derive(Clone, Copy)]
pub(crate) struct Vtable(*mut u8);

// SAFETY: it points to a constant.
unsafe impl Send for Vtable {}
// SAFETY: as above.
unsafe impl Sync for Vtable {}

impl Vtable {
    pub(crate) const fn of<T: 'static>() -> Self {
        let null: *const dyn Any = std::ptr::null::<T>();
        // SAFETY: the sizes are equal, and a raw pointer may hold any word of another.
        Self(unsafe { transmute::<*const dyn Any, [*mut u8; 2]>(null) }[1])
    }

    #[inline(always)]
    pub(crate) fn cast(self, address: *mut u8) -> *mut dyn Any {
        const { assert!(!Self::of::<()>().0.is_null()) };
        // SAFETY: the words are put back in that order.
        unsafe { transmute([address, self.0]) }
    }
}

/// How to reach the payload of an `Option` of one type.
#[derive(Clone, Copy)]
pub(crate) struct Opener {
    option: TypeId,
    payload: Vtable,
    locate: unsafe fn(*const ()) -> Option<*const u8>,
}

/// Where the payload lies, if there is one.
///
/// # Safety
///
/// `option` points to an `Option<T>` that may be read.
#[allow(clippy::manual_map, reason = "see the module's note")]
unsafe fn locate<T>(option: *const ()) -> Option<*const u8> {
    // SAFETY: the caller's promise.
    match unsafe { transmute::<*const (), &Option<T>>(option) } {
        Some(payload) => Some(payload as *const T as *const u8),
        None => None,
    }
}

impl Opener {
    pub(crate) const fn of<T: 'static>() -> Self {
        Self {
            option: TypeId::of::<Option<T>>(),
            payload: Vtable::of::<T>(),
            locate: locate::<T>,
        }
    }

    fn find(&self, option: &dyn Any) -> Option<*const u8> {
        let whole = std::ptr::from_ref(option).cast();
        // SAFETY: the type is checked first.
        (option.type_id() == self.option).then(|| unsafe { (self.locate)(whole) })?
    }

    /// The payload, or `None` if there is none or `option` has another type.
    pub(crate) fn open<'a>(&self, option: &'a dyn Any) -> Option<&'a dyn Any> {
        // SAFETY: the payload lies at that address, and is borrowed with `option`.
        Some(unsafe { &*self.payload.cast(self.find(option)?.cast_mut()) })
    }

    /// The same, for writing.
    pub(crate) fn open_mut<'a>(&self, option: &'a mut dyn Any) -> Option<&'a mut dyn Any> {
        let address = self.find(option)?.addr();
        let payload = std::ptr::from_mut(option).cast::<u8>().with_addr(address);
        // SAFETY: the payload lies at that address inside `option`, which is borrowed uniquely.
        Some(unsafe { &mut *self.payload.cast(payload) })
    }
}

/// Exchanges two values of the type `of`.
#[inline]
pub(crate) fn swap(of: &Type, first: &mut dyn Any, second: &mut dyn Any) -> Result<(), PathError> {
    if (*first).type_id() != of.id() || (*second).type_id() != of.id() {
        return Err(PathError::WrongType);
    }
    let bytes = |value: &mut dyn Any| std::ptr::from_mut(value).cast::<MaybeUninit<u8>>();
    // SAFETY: both are unique borrows of one type of this size, and any value can be moved.
    unsafe { std::ptr::swap_nonoverlapping(bytes(first), bytes(second), of.size()) };
    Ok(())
}
