//! Clusters the lines of a text into kinds without examples. Each kind has a line count, a template and a regex.
//!
//! An entry is a line with its stack trace, if it has one. All lines of an entry have its kind.
//!
//! The text is processed in batches, and only a few samples of each kind are kept between them. A template is built
//! from the samples and tested on every line; lines that do not match it become samples too. Regexes are generated
//! after the last batch, and verified on a [`LineStore`].

pub(crate) mod clustering;
#[cfg(feature = "cli")]
pub(crate) mod collector;
#[cfg(feature = "cli")]
pub(crate) mod entries;
mod kind;
mod literal_regex;
mod regex_search;
mod store;
mod summary;
pub(crate) mod template;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::slice;

use rayon::prelude::*;

pub(crate) use self::clustering::{KindId, LineClass};
use self::clustering::{LineClusterer, truncate_line};
pub(crate) use self::kind::LineKind;
pub(crate) use self::regex_search::KindRegex;
use self::regex_search::RegexSearch;
pub(crate) use self::store::LineStore;
use self::summary::Occurrence;
pub(crate) use self::summary::{KindOrder, KindSummary};
use crate::budget::Budget;
use crate::infer::layout::{TracedEntry, find_traced_entries};
use crate::regex::render::RenderStyle;
use crate::text::ansi::strip_formatting;

/// The maximum line count and approximate size of a batch. They bound memory use.
pub(crate) const MAX_BATCH_LINES: usize = 100_000;
pub(crate) const TARGET_BATCH_BYTES: usize = 8 << 20;
/// Up to this many lines are processed faster sequentially than threads start.
const MAX_SEQUENTIAL_LINES: usize = 8192;

#[derive(Default)]
pub(crate) struct LogClustering {
    clusterer: LineClusterer,
    kinds: Vec<LineKind>,
}

impl LogClustering {
    /// Clusters the next `lines`, and returns the class of each non-blank one. Once `budget` has run out, lines of a new
    /// group stay unclustered.
    pub fn add_lines(&mut self, lines: &[&str], budget: &Budget) -> Vec<Option<LineClass>> {
        self.add_inputs(lines, slice::from_ref(&(0..lines.len())), budget)
    }

    /// Like [`Self::add_lines`], for the concatenation of several inputs with the line indexes `inputs`. No entry
    /// continues in the next input.
    pub fn add_inputs(&mut self, lines: &[&str], inputs: &[Range<usize>], budget: &Budget) -> Vec<Option<LineClass>> {
        let plain_lines: Vec<_> = lines.iter().map(|line| strip_formatting(truncate_line(line))).collect();
        let mut first_lines: Vec<&str> = plain_lines.iter().map(AsRef::as_ref).collect();
        let mut entries = Vec::new();
        for input in inputs {
            entries.extend(find_traced_entries(&first_lines[input.clone()]).into_iter().map(|entry| TracedEntry {
                lines: input.start + entry.lines.start..input.start + entry.lines.end,
                ..entry
            }));
        }
        entries.iter().for_each(|entry| first_lines[entry.lines.start + 1..entry.lines.end].fill(""));
        let mut classes = Vec::with_capacity(lines.len());
        for batch in first_lines.chunks(MAX_BATCH_LINES) {
            classes.extend(self.clusterer.classify_lines(batch, budget));
        }
        for TracedEntry { lines: indexes, exception_names } in entries {
            let Some(first) = &mut classes[indexes.start] else { continue };
            first.kind = self.clusterer.assign_trace_kind(first.kind, &exception_names);
            let class = LineClass { message_kind: None, ..*first };
            indexes.skip(1).for_each(|index| classes[index] = (!plain_lines[index].trim().is_empty()).then_some(class));
        }
        self.update_templates(lines, &classes);
        classes
    }

    /// Returns the summary of each kind in `lines`, which have `classes` and start at `first_index` in the input. The
    /// lines must be in chronological order.
    pub fn summarize_lines(
        &self,
        lines: &[&str],
        classes: &[Option<LineClass>],
        first_index: usize,
    ) -> Vec<KindSummary> {
        let mut summaries = vec![KindSummary::default(); self.kinds.len()];
        for (index, class) in classes.iter().enumerate().filter_map(|(index, class)| Some((index, (*class)?))) {
            let summary = &mut summaries[usize::from(class.kind)];
            if summary.line_count == 0 {
                summary.first.line_index = index;
            }
            summary.line_count += 1;
            if class.starts_entry() {
                (summary.entry_count, summary.level) = (summary.entry_count + 1, summary.level.max(class.level));
                summary.last.line_index = index;
            }
        }
        let find_occurrence = |index: usize| {
            let line = strip_formatting(lines[index]);
            let time = self.clusterer.split_line(&line).and_then(|parts| Some(line[parts.time?].to_owned()));
            Occurrence::new(first_index + index, time)
        };
        for summary in summaries.iter_mut().filter(|summary| summary.line_count > 0) {
            summary.first = find_occurrence(summary.first.line_index);
            summary.last =
                if summary.entry_count == 1 { summary.first.clone() } else { find_occurrence(summary.last.line_index) };
        }
        summaries
    }

    /// The kinds found so far, indexed by [`KindId`].
    pub fn kinds(&self) -> &[LineKind] {
        &self.kinds
    }

    /// Generates a regex in `style` for each kind that `is_selected`, and verifies it on every line of `store`. A kind
    /// with stack traces gets the regex of its message.
    pub fn generate_regexes(
        &mut self,
        store: LineStore,
        style: RenderStyle,
        is_selected: impl Fn(&LineKind) -> bool,
    ) -> io::Result<()> {
        let mut segments = store.into_segments()?;
        let selected: Vec<KindId> = self.kinds.iter().filter(|kind| is_selected(kind)).map(|kind| kind.id).collect();
        let message_kinds: BTreeSet<KindId> = selected.iter().map(|&id| self.clusterer.get_message_kind(id)).collect();
        let create_search = |&id: &KindId| RegexSearch::new(&self.kinds[usize::from(id)], &self.clusterer);
        let mut searches: Vec<_> = message_kinds.iter().map(create_search).collect();
        // A regex that changes on one segment is verified again on all others.
        while searches.iter().any(RegexSearch::is_pending) {
            let segment = segments.load_next()?;
            searches
                .par_iter_mut()
                .filter(|search| search.is_pending())
                .for_each(|search| search.refine(&segment, style));
        }
        let regexes: BTreeMap<KindId, _> = searches.into_iter().map(RegexSearch::into_result).collect();
        for id in selected {
            self.kinds[usize::from(id)].regex.clone_from(&regexes[&self.clusterer.get_message_kind(id)]);
        }
        Ok(())
    }

    /// Passes the first line of each entry to its kind, and to the kind of its message.
    fn update_templates(&mut self, lines: &[&str], classes: &[Option<LineClass>]) {
        self.kinds.extend((self.kinds.len()..self.clusterer.kind_count()).map(|id| LineKind::new(id as KindId)));
        let mut members = vec![Vec::new(); self.kinds.len()];
        for (&line, class) in lines.iter().zip(classes) {
            let Some(LineClass { kind, message_kind: Some(message_kind), .. }) = *class else { continue };
            members[usize::from(message_kind)].push(line);
            if kind != message_kind {
                members[usize::from(kind)].push(line);
            }
        }
        let update = |(kind, lines): (&mut LineKind, Vec<&str>)| {
            if !lines.is_empty() {
                kind.add_lines(lines, &self.clusterer);
            }
        };
        match lines.len() > MAX_SEQUENTIAL_LINES {
            true => self.kinds.par_iter_mut().zip(members).for_each(update),
            false => self.kinds.iter_mut().zip(members).for_each(update),
        }
    }

    /// Returns the kinds, indexed by [`KindId`].
    pub fn into_kinds(mut self) -> Vec<LineKind> {
        self.kinds.iter_mut().for_each(|kind| kind.is_unclustered = self.clusterer.is_unclustered(kind.id));
        self.kinds
    }
}

/// Renders `count / total` as a bar of up to `width` terminal cells, and at least one eighth of a cell.
pub(crate) fn render_bar(count: usize, total: usize, width: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((count * width * 8 + total / 2) / total.max(1)).max(1);
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
