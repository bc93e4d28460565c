//! Records which places the running effect or getter reads.
//!
//! Most runs read what the last one did, in the same order. Those only move a cursor.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use foldhash::HashMap;

use super::dependencies::{Dependency, Identity};
use super::observer::State;
use super::runtime::runtime;
use super::{Observer, out_of_line};
use crate::place::{Anchor, At, NodeKey, Ops, Watch};

/// Up to this many dependencies are searched one by one.
const FEW: usize = 8;

/// The serial number of an observer, and where each of its dependencies is.
struct Positions(u64, HashMap<Identity, usize>);

thread_local! {
    /// For each running observer that has many dependencies and left their usual order.
    /// It holds no memory between runs, so it needs no destructor and works while the thread ends.
    static POSITIONS: ManuallyDrop<RefCell<Vec<Positions>>> =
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
            if let Some(reader) = runtime!(reader.take()) {
                reader.read_out_of_order(at, watch, ops);
                runtime!(reader.put(Some(reader)));
            }
        });
    }
}

/// Moves the cursor on, if this is the read that the last run made at this point.
#[inline(always)]
fn is_expected(anchor: &Rc<Anchor>, key: NodeKey) -> bool {
    let reader = ManuallyDrop::new(runtime!(reader.take()));
    let cursor = runtime!(cursor.get());
    let is_expected = reader.as_ref().is_some_and(|reader| {
        reader
            .dependencies
            .has_at(cursor as usize, (Rc::as_ptr(anchor), key))
    });
    runtime!(cursor.set(cursor + u32::from(is_expected)));
    runtime!(reader.put(ManuallyDrop::into_inner(reader)));
    is_expected
}

impl Observer {
    /// Runs `body`, and makes what it reads the observer's dependencies.
    #[inline(always)]
    pub(crate) fn tracked<Out>(self: &Rc<Self>, body: impl FnOnce() -> Out) -> Out {
        self.tracked_after(0, body)
    }

    /// As [`tracked`](Self::tracked), but the first `kept` dependencies stay in any case.
    #[inline(always)]
    pub(super) fn tracked_after<Out>(
        self: &Rc<Self>,
        kept: usize,
        body: impl FnOnce() -> Out,
    ) -> Out {
        /// Holds the cursor of the run around this one.
        struct Finish<'a>(&'a Observer, u32);

        impl Drop for Finish<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                let read = runtime!(cursor.replace(self.1)) as usize;
                if read != self.0.dependencies.len() || read > FEW {
                    self.0.prune(read);
                }
            }
        }

        let _finish = Finish(self, runtime!(cursor.replace(kept as u32)));
        let _restore = Restore::after(Some(Rc::clone(self)));
        body()
    }

    #[inline(always)]
    fn read_out_of_order(self: &Rc<Self>, at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
        match self.dependencies.len() {
            _ if self.state.get() == State::Disposed => {}
            0 => {
                self.depend_on(at, watch, ops);
                runtime!(cursor.set(1));
            }
            _ => self.bring_to_cursor(at, watch, ops),
        }
    }

    /// Brings the dependency on `at` to the cursor, unless this run has read it already.
    #[inline(never)]
    fn bring_to_cursor(self: &Rc<Self>, at: At<'_>, watch: Watch, ops: Option<&'static Ops>) {
        let identity = (Rc::as_ptr(at.anchor()), NodeKey::new(at.position(), watch));
        let (count, cursor) = (self.dependencies.len(), runtime!(cursor.get()) as usize);
        let position = self.dependencies.with(|known| match count <= FEW {
            true => known.iter().position(|one| one.identity() == identity),
            false => self.with_positions(known, |positions| positions.get(&identity).copied()),
        });
        let position = position.unwrap_or_else(|| {
            self.depend_on(at, watch, ops);
            count
        });
        if position < cursor {
            return;
        }
        runtime!(cursor.set(cursor as u32 + 1));
        if position > cursor || count > FEW {
            self.dependencies.with(|known| {
                known.swap(cursor, position);
                if count > FEW {
                    let moved = [cursor, position].map(|index| (known[index].identity(), index));
                    self.with_positions(known, |positions| positions.extend(moved));
                }
            });
        }
    }

    /// Drops the dependencies that a run did not `read`, and its index of them.
    #[cold]
    fn prune(&self, read: usize) {
        POSITIONS.with(|running| {
            let mut running = running.borrow_mut();
            if running.pop_if(|last| last.0 == self.serial()).is_some() {
                running.shrink_to_fit();
            }
        });
        self.keep_dependencies(read);
    }

    #[cold]
    fn with_positions<Out>(
        &self,
        known: &[Dependency],
        visit: impl FnOnce(&mut HashMap<Identity, usize>) -> Out,
    ) -> Out {
        POSITIONS.with(|running| {
            let running = &mut *running.borrow_mut();
            if running.last().is_none_or(|last| last.0 != self.serial()) {
                let positions = known.iter().map(Dependency::identity).zip(0..).collect();
                running.push(Positions(self.serial(), positions));
            }
            visit(&mut running.last_mut().expect("it was just checked").1)
        })
    }
}
