//! A pointer has the members and subscripts of its pointee, and `pointee` for the whole of it.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

use arc_swap::ArcSwap;

use super::{Identifiable, Project, ProjectCase, StdMembers, Via, wrap};
use crate::shape::{Layout, Shape};
use crate::step::{Fixed, InPlace, Pointee, Referent, Subscript, Then};
use crate::{KeyPath, KeyPaths, Literal};

impl<Host: Project<Through, Output: Project<S>>, Through: Fixed, S> Project<S>
    for Via<Host, Through>
{
    type Output = <Host::Output as Project<S>>::Output;

    #[inline]
    fn project(&self, step: S) -> Self::Output {
        self.0.project(Through::NEW).project(step)
    }
}

impl<Host, Through: Fixed, S> ProjectCase<S> for Via<Host, Through>
where
    Host: Project<Through, Output: ProjectCase<S>>,
{
    type Output = <Host::Output as ProjectCase<S>>::Output;

    #[inline]
    fn project_case(&self, step: S) -> Self::Output {
        self.0.project(Through::NEW).project_case(step)
    }
}

macro_rules! pointer {
    ([$($bounds:tt)*] $pointer:ty, $step:ty, $layout:expr) => {
        impl<T: $($bounds)*> KeyPaths for $pointer {
            type Members<Host> = StdMembers<Host, Self>;

            fn describe(shape: &mut Shape)
            where
                Self: 'static,
            {
                shape.set_layout($layout);
            }
        }

        impl<Host, T: $($bounds)*> StdMembers<Host, $pointer> {
            /// The whole value behind the pointer.
            pub fn pointee(&self) -> Host::Output
            where
                Host: Project<$step>,
            {
                self.project(Fixed::NEW)
            }
        }

        impl<Host, T: KeyPaths + $($bounds)*> Deref for StdMembers<Host, $pointer> {
            type Target = T::Members<Via<Host, $step>>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                wrap(wrap::<Host, Via<Host, $step>>(&self.0))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<Argument, T: Subscript<Argument> + $($bounds)*> Subscript<Argument> for $pointer {
            type Step = Then<$step, T::Step>;

            fn subscript(argument: Argument) -> Self::Step {
                Then(Fixed::NEW, T::subscript(argument))
            }
        }
    };
}

macro_rules! owned {
    ($bounds:tt $pointer:ty) => {
        pointer!($bounds $pointer, InPlace<Pointee<$pointer>>, Layout::Pointer(Layout::inside::<Pointee<Self>>()));
        owned!(@id $bounds $pointer);
    };
    (@id [$($bounds:tt)*] $pointer:ty) => {
        impl<Id, T: Identifiable<Id> + $($bounds)*> Identifiable<Id> for $pointer {
            fn id_path() -> KeyPath<Self, Id>
            where
                Self: 'static,
                Id: 'static,
            {
                KeyPath::from(Literal::new(InPlace::<Pointee<Self>>::NEW)).appending(T::id_path())
            }
        }
    };
}

macro_rules! reference {
    ($pointer:ty) => {
        pointer!([Clone] $pointer, Referent<$pointer>, Layout::Reference(Layout::referent::<Self>()));
    };
}

// The bound on `KeyPaths` keeps `Rc<T>` apart from `Rc<RefCell<T>>`, and `Arc` likewise.
owned!([Sized] Box<T>);
owned!([Clone + KeyPaths] Rc<T>);
owned!([Clone + KeyPaths] Arc<T>);
reference!(Rc<RefCell<T>>);
reference!(Arc<Mutex<T>>);
reference!(Arc<RwLock<T>>);
reference!(Arc<ArcSwap<T>>);
