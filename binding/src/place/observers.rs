use std::rc::Rc;

use foldhash::HashMap;

use crate::graph::Observer;

/// Up to this many observers are searched one by one.
const FEW: usize = 16;

/// Several observers of one node, in no order.
pub(crate) struct Observers {
    all: Vec<Rc<Observer>>,
    /// Where each is, by its serial number, once one has had to be found among many.
    positions: HashMap<u64, usize>,
}

impl Observers {
    pub(super) fn of(first: Rc<Observer>, second: Rc<Observer>) -> Self {
        Self {
            all: vec![first, second],
            positions: HashMap::default(),
        }
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[Rc<Observer>] {
        &self.all
    }

    pub(super) fn insert(&mut self, observer: Rc<Observer>) {
        if !self.positions.is_empty() {
            self.positions.insert(observer.serial(), self.all.len());
        }
        self.all.push(observer);
    }

    /// Takes out an observer, and says whether none is left.
    pub(super) fn remove(&mut self, serial: u64) -> bool {
        if self.positions.is_empty() && self.all.len() > FEW {
            self.positions
                .extend(self.all.iter().map(|one| one.serial()).zip(0..));
        }
        let known = self.positions.remove(&serial);
        if let Some(position) =
            known.or_else(|| self.all.iter().position(|one| one.serial() == serial))
        {
            self.all.swap_remove(position);
            if let Some(moved) = self.all.get(position).filter(|_| known.is_some()) {
                self.positions.insert(moved.serial(), position);
            }
        }
        if self.all.len() * 8 < self.all.capacity() {
            self.all.shrink_to_fit();
            self.positions.shrink_to_fit();
        }
        self.all.is_empty()
    }
}
