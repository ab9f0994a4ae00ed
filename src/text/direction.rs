//! The two ends of a string, for code that treats them symmetrically.

/// One end of a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StringEnd {
    Start,
    End,
}

impl StringEnd {
    /// Returns `start` for [`Self::Start`], and `end` for [`Self::End`].
    pub(crate) fn select<T>(self, (start, end): (T, T)) -> T {
        if self == Self::Start { start } else { end }
    }

    /// Iterates over `items` forward for [`Self::Start`], and backward for [`Self::End`].
    pub(crate) fn iter_inward<T>(self, mut items: impl DoubleEndedIterator<Item = T>) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || if self == Self::Start { items.next() } else { items.next_back() })
    }
}
