//! Groups lines by a hash that masks their numbers, and counts each group. No other clustering step runs per line.

use std::num::NonZeroU64;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::number_mask::add_numbers_to_hash;
use crate::infer::layout;
use crate::text::sample::sample_items;

/// The maximum length of the prefix that determines a line's kind.
const MAX_PREFIX_BYTES: usize = 1024;
/// The number of lines per parallel task. Smaller inputs are hashed on the calling thread.
const LINES_PER_THREAD: usize = 8192;

/// Returns the prefix of `line` that is used for clustering.
pub(crate) fn truncate_line(line: &str) -> &str {
    truncate_at_separator(line, MAX_PREFIX_BYTES)
}

/// Returns a prefix of `text` of up to `max_bytes`. It ends at a word separator, if its second half has one.
#[inline]
pub(crate) fn truncate_at_separator(text: &str, max_bytes: usize) -> &str {
    if text.len() <= max_bytes {
        return text;
    }
    let prefix = &text[..text.floor_char_boundary(max_bytes)];
    prefix.rfind([' ', ',', '\t']).filter(|&end| end > max_bytes / 2).map_or(prefix, |end| &prefix[..end])
}

/// Whether `prefix` is long enough to be the result of truncating a longer line.
pub(crate) fn may_be_truncated(prefix: &str) -> bool {
    prefix.len() > MAX_PREFIX_BYTES / 2
}

/// Returns the result of `hash_prefix` for each non-blank line.
pub(crate) fn hash_lines(lines: &[&str], hash_prefix: fn(&str) -> u64) -> Vec<Option<NonZeroU64>> {
    let mut hashes = vec![None; lines.len()];
    for_each_chunk(lines, &mut hashes, |(lines, hashes)| {
        for (line, hash) in lines.iter().zip(hashes).filter(|(line, _)| !line.trim_start().is_empty()) {
            *hash = Some(NonZeroU64::MIN | hash_prefix(truncate_line(line)));
        }
    });
    hashes
}

/// Mixes into the hash of each of `lines` the numbers whose indexes `event_numbers` has for that hash.
pub(crate) fn add_events_to_hashes(
    lines: &[&str],
    hashes: &mut [Option<NonZeroU64>],
    event_numbers: &FxHashMap<u64, Range<usize>>,
) {
    for_each_chunk(lines, hashes, |(lines, hashes)| {
        for (line, hash) in lines.iter().zip(hashes).filter_map(|(line, hash)| Some((line, hash.as_mut()?))) {
            if let Some(indexes) = event_numbers.get(&hash.get()).filter(|indexes| !indexes.is_empty()) {
                *hash = NonZeroU64::MIN | add_numbers_to_hash(hash.get(), truncate_line(line), indexes.clone());
            }
        }
    });
}

fn for_each_chunk<T: Send>(lines: &[&str], outputs: &mut [T], process: impl Fn((&[&str], &mut [T])) + Sync + Send) {
    match lines.len() <= LINES_PER_THREAD {
        true => process((lines, outputs)),
        false => lines.par_chunks(LINES_PER_THREAD).zip(outputs.par_chunks_mut(LINES_PER_THREAD)).for_each(process),
    }
}

/// A subset of the line groups of a batch, ordered by their first lines.
pub(crate) struct LineGroupCounts<'t, 'a> {
    pub lines: &'t [&'a str],
    pub groups: Vec<CountedGroup>,
}

pub(crate) struct CountedGroup {
    pub hash: u64,
    pub first_line: usize,
    pub count: usize,
}

impl<'t, 'a> LineGroupCounts<'t, 'a> {
    pub fn new(lines: &'t [&'a str], hashes: &[Option<NonZeroU64>], is_included: impl Fn(u64) -> bool) -> Self {
        let (mut groups, mut indexes) = (Vec::<CountedGroup>::new(), FxHashMap::default());
        let numbered = hashes.iter().enumerate().filter_map(|(line, hash)| Some((line, (*hash)?.get())));
        for (first_line, hash) in numbered.filter(|&(_, hash)| is_included(hash)) {
            let index = *indexes.entry(hash).or_insert(groups.len());
            if index == groups.len() {
                groups.push(CountedGroup { hash, first_line, count: 0 });
            }
            groups[index].count += 1;
        }
        Self { lines, groups }
    }

    /// Returns the truncated lines for layout detection: one per group, plus a sample of all lines if there are too few
    /// groups to detect columns.
    pub fn collect_layout_lines(&self) -> Vec<&'a str> {
        let extra_lines = sample_items(self.lines, if self.groups.len() < 4 { layout::MAX_SAMPLE_LINES } else { 0 });
        let extra_lines = extra_lines.into_iter().filter(|line| !line.is_empty());
        self.iter_prefixes().chain(extra_lines.map(truncate_line)).collect()
    }

    /// Returns the truncated first line of each group.
    pub fn iter_prefixes(&self) -> impl Iterator<Item = &'a str> {
        self.groups.iter().map(|group| truncate_line(self.lines[group.first_line]))
    }
}
