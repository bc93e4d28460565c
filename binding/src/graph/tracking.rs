//! Records which places the running effect or getter reads.
//!
//! Most runs read what the last one did, in the same order. Those only move a cursor.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use foldhash::HashMap;

use super::observer::{Dependency, State};
use super::runtime::runtime;
use super::{Observer, out_of_line};
use crate::place::{Anchor, At, NodeKey, Ops, Watch};

/// Up to this many dependencies are searched one by one.
const FEW: usize = 8;

type Identity = (*const Anchor, NodeKey);

thread_local! {
    /// Where each dependency is, for the running observers that have many and left their usual order.
    /// It holds no memory between runs, so it needs no destructor and works while the thread ends.
    static POSITIONS: ManuallyDrop<RefCell<Vec<HashMap<Identity, usize>>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

#[inline(always)]
pub(crate) fn is_tracking() -> bool {
    runtime!(reader.is_set())
}

/// Puts back the observer that was tracking before.
struct Restore(ManuallyDrop<Option<Rc<Observer>>>);

impl Restore {
    #[inline(always)]
    fn after(reader: Option<Rc<Observer>>) -> Self {
        Self(ManuallyDrop::new(runtime!(reader.replace(reader))))
    }
}

impl Drop for Restore {
    #[inline(always)]
    fn drop(&mut self) {
        runtime!(reader.replace(self.0.take()));
    }
}

/// Runs `body` without making the effect or derived value around it depend on what it reads.
#[inline]
pub fn untracked<Out>(body: impl FnOnce() -> Out) -> Out {
    let _restore = Restore::after(None);
    body()
}

/// Makes the running effect or getter, if any, depend on `at`.
#[inline(always)]
pub(crate) fn track(at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
    if is_tracking() && !is_expected(at.anchor(), NodeKey::new(at.position(), watch)) {
        out_of_line(move || {
            let reader = runtime!(reader.take());
            runtime!(reader.put(reader.clone()));
            reader
                .iter()
                .for_each(|reader| reader.read_out_of_order(at, watch, ops));
        });
    }
}

/// Moves the cursor on, if this is the read that the last run made at this point.
#[inline(always)]
fn is_expected(anchor: &Rc<Anchor>, key: NodeKey) -> bool {
    let reader = ManuallyDrop::new(runtime!(reader.take()));
    let is_expected = reader.as_ref().is_some_and(|reader| {
        let (cursor, known) = (reader.cursor.get(), reader.dependencies.try_borrow());
        let is_expected = known.is_ok_and(|known| {
            known.get(cursor as usize).map(Dependency::identity) == Some((Rc::as_ptr(anchor), key))
        });
        reader.cursor.set(cursor + u32::from(is_expected));
        is_expected
    });
    runtime!(reader.put(ManuallyDrop::into_inner(reader)));
    is_expected
}

impl Dependency {
    #[inline(always)]
    fn identity(&self) -> Identity {
        (Rc::as_ptr(&self.anchor), self.key)
    }
}

impl Observer {
    /// Runs `body`, and makes what it reads the observer's dependencies.
    #[inline(always)]
    pub(crate) fn tracked<Out>(self: &Rc<Self>, body: impl FnOnce() -> Out) -> Out {
        struct Finish<'a>(&'a Observer);

        impl Drop for Finish<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                let observer = self.0;
                if observer.has_positions.get()
                    || (observer.cursor.get() as usize) < observer.dependencies.borrow().len()
                {
                    observer.prune();
                }
            }
        }

        self.cursor.set(0);
        let _finish = Finish(self);
        let _restore = Restore::after(Some(Rc::clone(self)));
        body()
    }

    /// Brings the dependency on `at` to the cursor, unless this run has read it already.
    #[inline]
    fn read_out_of_order(self: &Rc<Self>, at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
        if self.state.get() == State::Disposed {
            return;
        }
        let identity = (Rc::as_ptr(at.anchor()), NodeKey::new(at.position(), watch));
        let (known, cursor) = (self.dependencies.borrow(), self.cursor.get() as usize);
        let count = known.len();
        let position = match count <= FEW {
            true => known.iter().position(|one| one.identity() == identity),
            false => self.with_positions(&known, |positions| positions.get(&identity).copied()),
        };
        drop(known);
        let position = position.unwrap_or_else(|| {
            self.depend_on(at, watch, ops);
            count
        });
        if position >= cursor {
            let mut known = self.dependencies.borrow_mut();
            known.swap(cursor, position);
            if self.has_positions.get() {
                let moved = [cursor, position].map(|index| (known[index].identity(), index));
                self.with_positions(&known, |positions| positions.extend(moved));
            }
            self.cursor.set(cursor as u32 + 1);
        }
    }

    fn with_positions<Out>(
        &self,
        known: &[Dependency],
        visit: impl FnOnce(&mut HashMap<Identity, usize>) -> Out,
    ) -> Out {
        POSITIONS.with(|running| {
            let running = &mut *running.borrow_mut();
            if !self.has_positions.replace(true) {
                running.push(known.iter().map(Dependency::identity).zip(0..).collect());
            }
            visit(running.last_mut().expect("the innermost run is this one"))
        })
    }

    /// Ends a run that left the usual order, and drops the dependencies that it did not read.
    #[cold]
    fn prune(&self) {
        if self.has_positions.take() {
            POSITIONS.with(|running| {
                let mut running = running.borrow_mut();
                running.pop();
                running.shrink_to_fit();
            });
        }
        let mut known = self.dependencies.borrow_mut();
        let read = known.len().min(self.cursor.get() as usize);
        let unread: Vec<_> = known.drain(read..).collect();
        if known.len() * 4 < known.capacity() {
            known.shrink_to_fit();
        }
        drop(known);
        for dependency in unread {
            dependency.anchor.unsubscribe(dependency.key, self.serial());
        }
    }
}
