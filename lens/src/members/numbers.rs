//! Numbers have shapes but no members.
//!
//! They must not implement `KeyPaths`. A host dereferences to its value's members, so for a literal
//! such as `Store::new(0)`, whose type is still open, no method of the host could be looked up.

use crate::shape::probe::{Probe, ProbeFallback as _};
use crate::shape::registry::Registration;

macro_rules! numbers {
    ($($number:ty)+) => {
        inventory::submit!(Registration(|shapes| {
            shapes.extend([$(Probe::<$number>::value(None, Probe::<$number>::KEY)),+]);
            shapes.extend([$(Probe::<Vec<$number>>::complete()),+]);
        }));
    };
}

numbers!(f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
