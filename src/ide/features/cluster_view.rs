//! Clusters the lines of an open document into kinds, and tracks which kinds the user has hidden.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use serde::Deserialize;

use crate::budget::Budget;
use crate::ide::error::RequestError;
use crate::ide::presentation::display::format_number;
use crate::jobs::kinds::{KindId, KindOrder, KindSummary, LineClass, LogClustering};
use crate::text::document::Document;
use crate::text::sample::sample_indexes;

/// The number of lines of a kind that are used as the initial examples of a session.
const EXAMPLES_PER_KIND: usize = 4;

/// Persists across edits, so that a kind keeps its ID and new lines of a hidden kind are hidden too.
#[derive(Default)]
pub(crate) struct ClusterView {
    clustering: LogClustering,
    /// The kind of each line, as of `revision`.
    line_kinds: Vec<Option<KindId>>,
    /// The lines that start an entry, which are all but those of stack traces.
    entry_starts: FixedBitSet,
    /// The summary of each kind, as of `revision`.
    summaries: Vec<KindSummary>,
    revision: Option<u64>,
    /// The filter after each change, latest last.
    filter_stack: Vec<KindFilter>,
}

#[derive(Clone, Default)]
struct KindFilter {
    /// If true, every kind that is not in `kinds` is hidden, including kinds that appear later.
    is_inverted: bool,
    kinds: FixedBitSet,
}

impl KindFilter {
    /// A blank line has no kind, and is hidden only by an inverted filter.
    fn is_hidden(&self, kind: Option<KindId>) -> bool {
        kind.is_some_and(|kind| self.kinds.contains(kind.into())) != self.is_inverted
    }

    fn with_kind_hidden(mut self, kind: KindId, is_hidden: bool) -> Self {
        self.kinds.grow(usize::from(kind) + 1);
        self.kinds.set(kind.into(), is_hidden != self.is_inverted);
        self
    }
}

/// A change to the set of hidden kinds.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", tag = "action")]
pub(crate) enum FilterChange {
    Hide { kind: KindId },
    Show { kind: KindId },
    Only { kind: KindId },
    ShowAll,
    Undo,
}

/// One row of the list of kinds.
pub(crate) struct ClusterRow<'o> {
    pub id: KindId,
    pub template: &'o str,
    pub summary: &'o KindSummary,
    pub is_hidden: bool,
    /// The indexes of a sample of its lines, starting with the first.
    pub examples: Vec<usize>,
}

impl ClusterView {
    /// Clusters the lines of `document`, unless `revision` is already clustered.
    pub fn update(&mut self, document: &Document, revision: u64, budget: &Budget) {
        if self.revision != Some(revision) {
            let lines: Vec<&str> = document.lines().collect();
            let classes = self.clustering.add_lines(&lines, budget);
            self.summaries = self.clustering.summarize_lines(&lines, &classes, 0);
            self.entry_starts =
                (0..classes.len()).filter(|&line| classes[line].is_some_and(LineClass::starts_entry)).collect();
            self.line_kinds = classes.into_iter().map(|class| class.map(|class| class.kind)).collect();
            self.revision = budget.check().is_ok().then_some(revision);
        }
    }

    /// Like [`Self::update`], but discards the clusters of earlier revisions if `filter_stack` is empty.
    pub fn rebuild(&mut self, document: &Document, revision: u64, budget: &Budget) {
        if self.revision != Some(revision) && self.filter_stack.is_empty() {
            *self = Self::default();
        }
        self.update(document, revision, budget);
    }

    /// Returns the non-empty kinds in `order`.
    pub fn list_rows(&self, order: KindOrder) -> Vec<ClusterRow<'_>> {
        let mut lines = vec![Vec::new(); self.clustering.kinds().len()];
        for (line, kind) in self.line_kinds.iter().enumerate().filter(|(line, _)| self.entry_starts.contains(*line)) {
            kind.inspect(|&kind| lines[usize::from(kind)].push(line));
        }
        let filter = self.get_filter();
        let non_empty = self.clustering.kinds().iter().zip(lines).filter(|(_, lines)| !lines.is_empty());
        let rows = non_empty.map(|(kind, lines)| {
            let later = sample_indexes(lines.len() - 1, EXAMPLES_PER_KIND - 1).map(|index| lines[index + 1]);
            let (examples, is_hidden) =
                ([lines[0]].into_iter().chain(later).collect(), filter.is_hidden(Some(kind.id)));
            ClusterRow {
                id: kind.id,
                template: kind.template(),
                summary: &self.summaries[usize::from(kind.id)],
                is_hidden,
                examples,
            }
        });
        let mut rows: Vec<ClusterRow<'_>> = rows.collect();
        order.sort(&mut rows, |row| row.summary);
        rows
    }

    /// Returns the indexes in `lines` of the lines of `kind`.
    pub fn find_kind_lines(&self, kind: KindId, lines: Range<usize>) -> impl Iterator<Item = usize> {
        (lines.start..lines.end.min(self.line_kinds.len())).filter(move |&line| self.line_kinds[line] == Some(kind))
    }

    pub fn check_kind(&self, kind: KindId) -> Result<(), RequestError> {
        let error = RequestError::InvalidArgument { parameter: "kind", requirement: "must be the ID of a listed kind" };
        (usize::from(kind) < self.clustering.kinds().len()).ok_or(error)
    }

    pub fn change_filter(&mut self, change: FilterChange) -> Result<(), RequestError> {
        if let FilterChange::Hide { kind } | FilterChange::Show { kind } | FilterChange::Only { kind } = change {
            self.check_kind(kind)?;
        }
        let next = match change {
            FilterChange::Hide { kind } => self.get_filter().with_kind_hidden(kind, true),
            FilterChange::Show { kind } => self.get_filter().with_kind_hidden(kind, false),
            FilterChange::Only { kind } => {
                KindFilter { is_inverted: true, ..KindFilter::default() }.with_kind_hidden(kind, false)
            }
            FilterChange::ShowAll => KindFilter::default(),
            FilterChange::Undo => return self.filter_stack.pop().map(drop).ok_or(RequestError::NothingHidden),
        };
        let current = self.get_filter();
        if self.line_kinds.iter().any(|&kind| current.is_hidden(kind) != next.is_hidden(kind)) {
            self.filter_stack.push(next);
        }
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.filter_stack.is_empty()
    }

    /// Returns the ranges of hidden lines, in document order.
    pub fn find_hidden_ranges(&self) -> Vec<Range<usize>> {
        let (filter, mut ranges) = (self.get_filter(), Vec::<Range<usize>>::new());
        for line in (0..self.line_kinds.len()).filter(|&line| filter.is_hidden(self.line_kinds[line])) {
            match ranges.last_mut() {
                Some(last) if last.end == line => last.end += 1,
                _ => ranges.push(line..line + 1),
            }
        }
        ranges
    }

    /// Returns a text such as "1,200 of 2,000 lines hidden".
    pub fn format_summary(&self, hidden: &[Range<usize>]) -> String {
        let (count, line_count) = (hidden.iter().map(Range::len).sum(), self.line_kinds.len());
        format!(
            "{} of {} {} hidden",
            format_number(count),
            format_number(line_count),
            if line_count == 1 { "line" } else { "lines" }
        )
    }

    fn get_filter(&self) -> KindFilter {
        self.filter_stack.last().cloned().unwrap_or_default()
    }
}

impl std::fmt::Debug for ClusterView {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("ClusterView").field("revision", &self.revision).finish_non_exhaustive()
    }
}
