use slab::Slab;

use super::{Order, Token};

/// One value for each row of a list, which the list's changes can be made to in O(log n) each.
pub(crate) struct Mirror<T> {
    values: Slab<T>,
    order: Order,
}

impl<T> Mirror<T> {
    pub(crate) fn new(values: impl IntoIterator<Item = T>) -> Self {
        let values: Slab<T> = values.into_iter().enumerate().collect();
        let order = Order::new(&Vec::from_iter(0..values.len() as Token));
        Self { values, order }
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// Gives what [`index_of`](Self::index_of) knows the value by.
    pub(crate) fn insert(&mut self, index: usize, value: T) -> Token {
        let token = self.values.insert(value) as Token;
        self.order.insert(index, token);
        token
    }

    pub(crate) fn remove(&mut self, index: usize) -> T {
        self.values.remove(self.order.remove(index) as usize)
    }

    pub(crate) fn shift(&mut self, from: usize, to: usize) {
        self.order.shift(from, to);
    }

    pub(crate) fn index_of(&self, token: Token) -> Option<usize> {
        self.order.index_of(token)
    }

    pub(crate) fn token_at(&self, index: usize) -> Option<Token> {
        self.order.at(index)
    }

    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        self.values.get(self.order.at(index)? as usize)
    }

    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.values.get_mut(self.order.at(index)? as usize)
    }
}
