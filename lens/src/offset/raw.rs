//! The few operations on erased values that shapes are made of.
//!
//! Each type that derives `KeyPaths` compiles the generic ones, used or not. So they call no other
//! generic code: with `downcast_ref` and `?` they would take three times as long to build.

use std::any::{Any, TypeId};
use std::fmt;
use std::mem::MaybeUninit;

use crate::PathError;
use crate::shape::Type;

#[inline]
#[track_caller]
fn check(value: &dyn Any, expected: TypeId) {
    let fits = value.type_id() == expected;
    assert!(fits, "the value has the type that its shape describes");
}

/// `value` as its own type. Panics if that is not `T`.
#[inline]
fn exactly<T: 'static>(value: &dyn Any) -> &T {
    check(value, const { TypeId::of::<T>() });
    // SAFETY: the type was just checked.
    unsafe { &*(&raw const *value as *const T) }
}

pub(crate) fn cast<T: 'static>(address: *mut u8) -> *mut dyn Any {
    address as *mut T
}

pub(crate) fn clone<T: Clone + 'static>(value: &dyn Any) -> Box<dyn Any> {
    Box::new(T::clone(exactly(value)))
}

pub(crate) fn eq<T: PartialEq + 'static>(first: &dyn Any, second: &dyn Any) -> bool {
    T::eq(exactly(first), exactly(second))
}

pub(crate) fn debug<T: fmt::Debug + 'static>(
    value: &dyn Any,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    T::fmt(exactly(value), f)
}

/// A copy of `payload` in an `Option<T>`.
#[allow(clippy::manual_map, reason = "see the module's note")]
pub(crate) fn wrap<T: Clone + 'static>(payload: Option<&dyn Any>) -> Box<dyn Any> {
    Box::new(match payload {
        Some(payload) => Some(T::clone(exactly(payload))),
        None => None,
    })
}

/// How to reach the payload of an `Option` of one type.
#[derive(Clone, Copy)]
pub(crate) struct Opener {
    option: TypeId,
    cast: fn(*mut u8) -> *mut dyn Any,
    /// Takes an `Option` of the type, and nothing else.
    open: unsafe fn(&dyn Any) -> Option<&dyn Any>,
}

impl Opener {
    pub(crate) const fn of<T: 'static>() -> Self {
        #[allow(clippy::manual_map, reason = "see the module's note")]
        unsafe fn open<T: 'static>(option: &dyn Any) -> Option<&dyn Any> {
            // SAFETY: the caller passes an `Option<T>`.
            match unsafe { &*(&raw const *option as *const Option<T>) } {
                Some(payload) => Some(payload),
                None => None,
            }
        }
        Self {
            option: TypeId::of::<Option<T>>(),
            cast: cast::<T>,
            open: open::<T>,
        }
    }

    /// The payload, or `None` if there is none or `option` has another type.
    pub(crate) fn open<'a>(&self, option: &'a dyn Any) -> Option<&'a dyn Any> {
        // SAFETY: the type is checked first.
        (option.type_id() == self.option).then(|| unsafe { (self.open)(option) })?
    }

    /// The same, for writing.
    pub(crate) fn open_mut<'a>(&self, option: &'a mut dyn Any) -> Option<&'a mut dyn Any> {
        let address = std::ptr::from_ref(self.open(option)?).addr();
        let payload = std::ptr::from_mut(option).cast::<u8>().with_addr(address);
        // SAFETY: the payload lies at that address inside `option`, which is borrowed uniquely.
        Some(unsafe { &mut *(self.cast)(payload) })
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
