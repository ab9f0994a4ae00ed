//! Computes the fraction of a sample that has a property.

/// Returns `part / whole`, treating a `whole` of 0 as 1.
pub(crate) fn fraction(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// Returns the fraction of `items` that satisfy `predicate`, or 0 if there are none.
pub(crate) fn fraction_where<T>(items: &[T], predicate: impl Fn(&T) -> bool) -> f32 {
    fraction(items.iter().filter(|item| predicate(item)).count(), items.len())
}
