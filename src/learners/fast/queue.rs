//! The queue of cyclic best-first search.

use std::collections::BTreeMap;

/// Items in *contours*. Popping takes the best item of each contour in turn, so that no depth waits for another.
#[derive(Debug)]
pub(crate) struct CyclicQueue<T> {
    /// By contour, priority and order of arrival.
    items: BTreeMap<(u32, u64, u64), T>,
    arrivals: u64,
    next_contour: u32,
}

impl<T> CyclicQueue<T> {
    pub(crate) fn new() -> Self {
        Self { items: BTreeMap::new(), arrivals: 0, next_contour: 0 }
    }

    /// Adds an item. Its `priority` is not negative, and less is better.
    pub(crate) fn push(&mut self, contour: u32, priority: f64, item: T) {
        self.arrivals += 1;
        self.items.insert((contour, priority.to_bits(), self.arrivals), item);
    }

    pub(crate) fn pop(&mut self) -> Option<T> {
        let (&key, _) = self.items.range((self.next_contour, 0, 0)..).next().or(self.items.first_key_value())?;
        self.next_contour = key.0 + 1;
        self.items.remove(&key)
    }
}
