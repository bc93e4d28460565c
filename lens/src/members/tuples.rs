//! The members of tuples: `_0()`, `_1()` and so on, which `keypath!` spells `.0` and `.1`.

use super::{Project, StdMembers};
use crate::KeyPaths;
use crate::kind::Writable;
use crate::shape::{Layout, Shape};
use crate::step::{Field, Fixed};

macro_rules! tuple {
    ($tuple:ty: $($index:tt $name:ident $element:ident),+) => {
        impl<$($element),+> KeyPaths for $tuple {
            type Members<Host> = StdMembers<Host, Self>;

            fn describe(shape: &mut Shape)
            where
                Self: 'static,
            {
                let fields = const { &[$(Field::<Self, $element, $index>::ERASED),+] };
                shape.set_layout(Layout::Struct(fields));
            }
        }

        impl<Host, $($element),+> StdMembers<Host, $tuple> {$(
            #[doc = concat!("Element ", stringify!($index), ".")]
            #[inline(always)]
            pub fn $name(&self) -> <Host as Project<Field<$tuple, $element, $index, Writable>>>::Output
            where
                Host: Project<Field<$tuple, $element, $index, Writable>>,
            {
                self.project(Fixed::NEW)
            }
        )+}
    };
}

tuple!((A,): 0 _0 A);
tuple!((A, B): 0 _0 A, 1 _1 B);
tuple!((A, B, C): 0 _0 A, 1 _1 B, 2 _2 C);
tuple!((A, B, C, D): 0 _0 A, 1 _1 B, 2 _2 C, 3 _3 D);
tuple!((A, B, C, D, E): 0 _0 A, 1 _1 B, 2 _2 C, 3 _3 D, 4 _4 E);
tuple!((A, B, C, D, E, F): 0 _0 A, 1 _1 B, 2 _2 C, 3 _3 D, 4 _4 E, 5 _5 F);
tuple!((A, B, C, D, E, F, G): 0 _0 A, 1 _1 B, 2 _2 C, 3 _3 D, 4 _4 E, 5 _5 F, 6 _6 G);
tuple!((A, B, C, D, E, F, G, H): 0 _0 A, 1 _1 B, 2 _2 C, 3 _3 D, 4 _4 E, 5 _5 F, 6 _6 G, 7 _7 H);
