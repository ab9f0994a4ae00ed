//! The deterministic samplers, and deduplication.
//!
//! - [`sample_indexes`] and [`sample_items`] draw a stratified sample of lines, whose count is known.
//!   [`sample_groups`] takes given groups as the strata, and [`sample_matches`] draws from the results of a search.
//! - [`sample_values`] draws dissimilar values from a sorted list, within [`SampleLimits`]. [`sample_distinct`] draws
//!   one value of each class.
//! - [`StreamSampler`] draws evenly spaced items from a stream of unknown length.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The bounds on the size of a sample.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SampleLimits {
    /// The number of items that are sampled even if they exceed `max_bytes`.
    pub min_count: usize,
    pub max_count: usize,
    /// The approximate maximum total size of the sampled items.
    pub max_bytes: usize,
}

impl SampleLimits {
    /// Returns limits that bound only the number of items.
    pub const fn from_count(max_count: usize) -> Self {
        Self { min_count: 0, max_count, max_bytes: usize::MAX }
    }

    /// Returns the number of items of average size that fit, where `item_count` items have `total_bytes`.
    pub fn compute_count(self, item_count: usize, total_bytes: usize) -> usize {
        (self.max_bytes.saturating_mul(item_count) / total_bytes.max(1)).clamp(self.min_count, self.max_count)
    }
}

/// Returns a stratified sample of at most `limit` indexes in `0..count`, in ascending order.
///
/// The index within each stratum is pseudorandom, which avoids aliasing on a periodic log.
pub(crate) fn sample_indexes(count: usize, limit: usize) -> impl Iterator<Item = usize> {
    let sample_size = count.min(limit);
    let mut random = fastrand::Rng::with_seed(0);
    let step = count as f64 / sample_size as f64;
    (0..sample_size).map(move |index| {
        let stratum_start = |index: usize| (index as f64 * step) as u32;
        if sample_size == count {
            index
        } else {
            random.u32(stratum_start(index)..stratum_start(index + 1).max(stratum_start(index) + 1)) as usize
        }
    })
}

/// Returns a stratified sample of at most `limit` of `items`.
pub(crate) fn sample_items<T: Clone>(items: &[T], limit: usize) -> Vec<T> {
    sample_indexes(items.len(), limit).map(|index| items[index].clone()).collect()
}

/// Samples at most `limit` evenly spaced items of each group, and returns them in order, each with the number of items
/// that it represents. `get_group` returns an index in `group_sizes`.
pub(crate) fn sample_groups<'a, T>(
    items: &'a [T],
    group_sizes: &[usize],
    limit: usize,
    get_group: impl Fn(&T) -> usize,
) -> Vec<(&'a T, f32)> {
    let mut seen_counts = vec![0_usize; group_sizes.len()];
    let sample_item = |item: &'a T| {
        let (size, seen_count) = (group_sizes[get_group(item)], &mut seen_counts[get_group(item)]);
        let stride = size.div_ceil(limit);
        *seen_count += 1;
        (*seen_count - 1).is_multiple_of(stride).then(|| (item, size as f32 / size.div_ceil(stride) as f32))
    };
    items.iter().filter_map(sample_item).collect()
}

/// Divides `0..count` into strata of `stratum_size`, searches them in parallel, and returns the first `limit` results
/// of `find_matches` in each. A frequent match therefore costs no complete scan.
pub(crate) fn sample_matches<I: Iterator<Item = usize>>(
    count: usize,
    stratum_size: usize,
    limit: usize,
    find_matches: impl Fn(Range<usize>) -> I + Sync,
) -> Vec<usize> {
    let starts = (0..count).into_par_iter().step_by(stratum_size);
    starts.flat_map_iter(|start| find_matches(start..count.min(start + stratum_size)).take(limit)).collect()
}

/// Iterates over the first of the `values` of each class.
pub(crate) fn sample_distinct<'a, Class: Hash + Eq>(
    values: &[&'a str],
    get_class: impl Fn(&str) -> Class,
) -> impl Iterator<Item = &'a str> {
    let mut seen_classes = FxHashSet::default();
    values.iter().copied().filter(move |value| seen_classes.insert(get_class(value)))
}

/// Returns a sample, within `limits`, of the `values` that satisfy `is_eligible`, which is called only until the sample
/// is full. Sorted neighbors are similar, so the values are drawn as far apart as possible.
pub(crate) fn sample_values<'a>(
    values: &[&'a str],
    limits: SampleLimits,
    mut is_eligible: impl FnMut(&str) -> bool,
) -> Vec<&'a str> {
    let mut eligible = permute_indexes(values.len()).map(|index| values[index]).filter(|value| is_eligible(value));
    let (mut sample, mut byte_count) = (Vec::new(), 0);
    while sample.len() < limits.max_count
        && (byte_count < limits.max_bytes || sample.len() < limits.min_count)
        && let Some(value) = eligible.next()
    {
        byte_count += value.len();
        sample.push(value);
    }
    sample
}

/// Yields `0..count` in bit-reversal order, so that any prefix is a stratified sample.
fn permute_indexes(count: usize) -> impl Iterator<Item = usize> {
    let bits = count.next_power_of_two().ilog2();
    (0..1usize << bits)
        .map(move |index| index.reverse_bits().checked_shr(usize::BITS - bits).unwrap_or(0))
        // Hashing the low three bits prevents aliasing with a period of two, four or eight in the data.
        .map(move |index| index ^ (FxBuildHasher.hash_one(index >> 3) as usize >> 20 & 7 & ((1 << bits) - 1)))
        .filter(move |&index| index < count)
}

/// An evenly spaced sample of a stream of unknown length. It keeps every item until it exceeds its capacity, and from
/// then on at least half of its capacity.
#[derive(Debug)]
pub(crate) struct StreamSampler<T> {
    /// The items whose index in the stream is a multiple of `stride`.
    items: Vec<T>,
    capacity: usize,
    stride: usize,
    seen_count: usize,
}

impl<T> StreamSampler<T> {
    /// Creates a sampler that keeps at most `capacity` items, which must be positive.
    pub fn new(capacity: usize) -> Self {
        Self { items: Vec::new(), capacity, stride: 1, seen_count: 0 }
    }

    /// Offers the next item of the stream.
    pub fn push(&mut self, item: T) {
        self.items.extend(self.seen_count.is_multiple_of(self.stride).then_some(item));
        self.seen_count += 1;
        if self.items.len() > self.capacity {
            self.items = std::mem::take(&mut self.items).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// Returns the sample, in stream order.
    pub fn into_items(self) -> Vec<T> {
        self.items
    }
}

impl<T> Extend<T> for StreamSampler<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.push(item));
    }
}

/// Returns `texts` sorted and without duplicates.
pub(crate) fn sort_distinct<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut seen, mut last) = (FxHashSet::default(), None);
    let mut texts: Vec<&str> =
        texts.into_iter().filter(|&text| last.replace(text) != Some(text) && seen.insert(text)).collect();
    texts.sort_unstable();
    texts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stream_sample_is_bounded_and_evenly_spaced() {
        for (item_count, stride) in [(0, 1), (10, 1), (11, 2), (1000, 128)] {
            let mut sampler = StreamSampler::new(10);
            sampler.extend(0..item_count);
            assert_eq!(sampler.into_items(), (0..item_count).step_by(stride).collect::<Vec<_>>());
        }
    }

    #[test]
    fn group_sample_represents_every_item() {
        let items: Vec<usize> = (0..10).map(|index| usize::from(index == 4)).collect();
        assert_eq!(sample_groups(&items, &[9, 1], 3, |&group| group), [(&0, 3.0), (&0, 3.0), (&1, 1.0), (&0, 3.0)]);
    }

    #[test]
    fn match_sample_has_the_first_matches_of_each_stratum() {
        assert_eq!(sample_matches(25, 10, 2, |range| range.filter(|index| index % 3 == 0)), [0, 3, 12, 15, 21, 24]);
    }

    #[test]
    fn value_sample_is_eligible_and_within_limits() {
        let texts: Vec<String> = (100..400).map(|number| number.to_string()).collect();
        let values: Vec<&str> = texts.iter().map(String::as_str).collect();
        let count_sampled = |min_count, max_count, max_bytes| {
            sample_values(&values, SampleLimits { min_count, max_count, max_bytes }, |_| true).len()
        };
        assert_eq!([count_sampled(0, 5, 99), count_sampled(0, 50, 12), count_sampled(7, 50, 12)], [5, 4, 7]);
        let eligible = sample_values(&values, SampleLimits::from_count(50), |value| value.ends_with("99"));
        assert_eq!(sort_distinct(eligible), ["199", "299", "399"]);
    }
}
