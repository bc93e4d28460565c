//! Finds slots by id. The ids stay in the slots, and several slots may share one.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Default)]
pub(super) struct IdIndex {
    hasher: RandomState,
    /// One slot for each id.
    leaders: HashTable<u32>,
    /// The other slots with a leader's id.
    followers: HashMap<u32, BTreeSet<u32>>,
}

impl IdIndex {
    pub(super) fn reserve<'a, Id: Hash + 'a>(&mut self, more: usize, ids: impl Fn(u32) -> &'a Id) {
        self.leaders
            .reserve(more, |&slot| self.hasher.hash_one(ids(slot)));
    }

    pub(super) fn has_shared_ids(&self) -> bool {
        !self.followers.is_empty()
    }

    /// One of the slots that have `id`; always the same one until the index changes.
    #[inline]
    pub(super) fn leader<'a, Id: Eq + Hash + 'a>(
        &self,
        id: &Id,
        ids: impl Fn(u32) -> &'a Id,
    ) -> Option<u32> {
        if self.leaders.is_empty() {
            return None;
        }
        self.leaders
            .find(self.hasher.hash_one(id), |&slot| ids(slot) == id)
            .copied()
    }

    /// The other slots that have the id of `leader`.
    #[inline]
    pub(super) fn followers(&self, leader: u32) -> Option<impl Iterator<Item = u32>> {
        self.has_shared_ids()
            .then(|| self.followers.get(&leader))?
            .map(|slots| slots.iter().copied())
    }

    /// Adds `slot`, and says whether it is the second with its id.
    #[inline]
    pub(super) fn insert<'a, Id: Eq + Hash + 'a>(
        &mut self,
        slot: u32,
        ids: impl Fn(u32) -> &'a Id,
    ) -> bool {
        let (id, hash) = (ids(slot), |&slot: &u32| self.hasher.hash_one(ids(slot)));
        let leader = *self
            .leaders
            .entry(hash(&slot), |&other| ids(other) == id, hash)
            .or_insert(slot)
            .get();
        leader != slot && {
            let followers = self.followers.entry(leader).or_default();
            followers.insert(slot);
            followers.len() == 1
        }
    }

    pub(super) fn remove<'a, Id: Eq + Hash + 'a>(
        &mut self,
        slot: u32,
        ids: impl Fn(u32) -> &'a Id,
    ) {
        let id = ids(slot);
        let is_leader = |&other: &u32| other == slot || ids(other) == id;
        let Ok(mut entry) = self.leaders.find_entry(self.hasher.hash_one(id), is_leader) else {
            return;
        };
        let leader = *entry.get();
        let followers = (!self.followers.is_empty()).then(|| self.followers.remove(&leader));
        let Some(mut followers) = followers.flatten() else {
            entry.remove();
            return;
        };
        if leader == slot {
            *entry.get_mut() = followers
                .pop_first()
                .expect("a leader with followers has one");
        } else {
            followers.remove(&slot);
        }
        if !followers.is_empty() {
            self.followers.insert(*entry.get(), followers);
        }
    }
}
