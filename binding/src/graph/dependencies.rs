//! The places that one observer depends on.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use thin_vec::{ThinVec, thin_vec};

use crate::place::{Anchor, NodeKey};

#[derive(Clone)]
pub(super) struct Dependency {
    pub(super) anchor: Rc<Anchor>,
    pub(super) key: NodeKey,
}

/// Tells one dependency from the others, without holding its anchor.
pub(super) type Identity = (*const Anchor, NodeKey);

impl Dependency {
    #[inline(always)]
    pub(super) fn identity(&self) -> Identity {
        (Rc::as_ptr(&self.anchor), self.key)
    }
}

/// As large as one dependency, which is what most observers have.
#[derive(Default)]
pub(super) struct Dependencies(Cell<List>);

enum List {
    One(Dependency),
    Many(ThinVec<Dependency>),
}

impl Default for List {
    #[inline(always)]
    fn default() -> Self {
        Self::Many(ThinVec::new())
    }
}

impl Dependencies {
    /// The list is out of its cell meanwhile, so `edit` must not reach any observer.
    #[inline(always)]
    fn edit<Out>(&self, edit: impl FnOnce(&mut List) -> Out) -> Out {
        let mut list = ManuallyDrop::new(self.0.take());
        let out = edit(&mut list);
        std::mem::forget(self.0.replace(ManuallyDrop::into_inner(list)));
        out
    }

    /// Lends the dependencies to `visit`, which must not reach any observer.
    #[inline(always)]
    pub(super) fn with<Out>(&self, visit: impl FnOnce(&mut [Dependency]) -> Out) -> Out {
        self.edit(
            #[inline(always)]
            |list| match list {
                List::One(only) => visit(std::slice::from_mut(only)),
                List::Many(all) => visit(all),
            },
        )
    }

    /// What `read` makes of the dependency at `index`. It must not reach any observer.
    #[inline(always)]
    pub(super) fn get<Out>(&self, index: usize, read: impl Fn(&Dependency) -> Out) -> Option<Out> {
        self.with(|all| all.get(index).map(read))
    }

    /// Tells the dependency, if there is just one. Unlike [`with`](Self::with), this compiles to a
    /// plain read.
    #[inline(always)]
    fn only(&self) -> Option<Identity> {
        self.edit(
            #[inline(always)]
            |list| match list {
                List::One(only) => Some(only.identity()),
                List::Many(_) => None,
            },
        )
    }

    /// Whether the dependency at `index` is `wanted`.
    #[inline(always)]
    pub(super) fn has_at(&self, index: usize, wanted: Identity) -> bool {
        match self.only() {
            Some(only) => index == 0 && only == wanted,
            None => self.get(index, Dependency::identity) == Some(wanted),
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        match self.only() {
            Some(_) => 1,
            None => self.with(|all| all.len()),
        }
    }

    /// Copies each dependency in turn, so that the list may change meanwhile.
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = Dependency> {
        (0..).map_while(|index| self.get(index, Dependency::clone))
    }

    #[inline(always)]
    pub(super) fn push(&self, new: Dependency) {
        let list = match self.0.take() {
            List::Many(all) if all.capacity() == 0 => List::One(new),
            List::Many(mut all) => {
                all.push(new);
                List::Many(all)
            }
            List::One(first) => List::Many(thin_vec![first, new]),
        };
        std::mem::forget(self.0.replace(list));
    }

    /// Hands all but the first `kept` dependencies to `release`, once they are out of the list.
    #[inline(always)]
    pub(super) fn truncate(&self, kept: usize, mut release: impl FnMut(Dependency)) {
        match self.0.take() {
            List::One(only) if kept == 0 => release(only),
            List::Many(mut all) if kept < all.len() => {
                let rest = all.split_off(kept);
                if all.len() * 4 < all.capacity() {
                    all.shrink_to_fit();
                }
                self.0.set(List::Many(all));
                rest.into_iter().for_each(release);
            }
            list => self.0.set(list),
        }
    }
}
