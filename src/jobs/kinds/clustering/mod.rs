//! Clusters the lines of a text into kinds, one batch at a time.
//!
//! `line_counts` groups lines by a hash that masks their numbers, and only new groups are clustered. In a `log`,
//! `events` assigns the lines that have an event identifier, and `messages` clusters the others by their `skeleton`.
//! In a column of values, `value_formats` clusters them by format.

mod difference;
mod events;
mod evidence;
mod inverted_index;
pub(crate) mod line_counts;
mod log;
mod merging;
mod messages;
mod number_mask;
mod skeleton;
mod union;
mod value_formats;
mod variants;

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use self::line_counts::LineGroupCounts;
pub(crate) use self::line_counts::truncate_line;
use self::log::LogClusterer;
use self::value_formats::FormatClusterer;
pub(crate) use super::template::LogTemplate;
use crate::budget::Budget;
use crate::infer::candidates::lines::similar;
use crate::infer::captures::{CaptureInput, CaptureStrategy, Cell};
use crate::infer::layout::{LineParts, LogLevel};
use crate::infer::synthesize;
use crate::infer::synthesize::{SynthesisOptions, SynthesizedRegex};
use crate::limits;
use crate::regex::backtracking;
use crate::regex::expr::{CharSet, Expr, Regex};
use crate::text::sample::sort_distinct;

/// The index of a kind, in order of creation.
pub(crate) type KindId = u16;

/// The kind and the level of a line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LineClass {
    /// The kind of the line's entry. An entry is one line, with its stack trace if it has one.
    pub kind: KindId,
    /// The kind that the line has without a stack trace, or `None` unless it is the first line of its entry.
    pub message_kind: Option<KindId>,
    pub level: Option<LogLevel>,
}

impl LineClass {
    fn new(kind: KindId, level: Option<LogLevel>) -> Self {
        Self { kind, message_kind: Some(kind), level }
    }

    pub fn starts_entry(self) -> bool {
        self.message_kind.is_some()
    }
}

/// The maximum size of `kinds_by_hash`. A larger cache is cleared, and its groups are clustered again.
const MAX_CACHED_GROUPS: usize = 400_000;

#[derive(Default)]
pub(crate) struct LineClusterer {
    clusters: ClusterList,
    kinds_by_hash: FxHashMap<u64, LineClass>,
    /// The kind of the entries with a message kind and the names of exceptions.
    trace_kinds: FxHashMap<(KindId, String), KindId>,
    /// Detected from the first batch that is not blank.
    document_type: Option<InputFormat>,
}

enum InputFormat {
    Log(LogClusterer),
    Column(FormatClusterer),
}

/// The membership criterion of a kind.
#[derive(Debug, Clone, PartialEq)]
enum Cluster {
    /// Log lines whose messages differ only in variables.
    Message,
    /// Log lines with this event identifier.
    Event(String),
    /// Values with this format.
    Format(String),
    /// Entries whose first line has `message_kind`, and whose stack trace names `exceptions`.
    Trace { message_kind: KindId, exceptions: String },
    /// Lines that were read after the kind limit was reached or the budget ran out.
    Unclustered,
}

#[derive(Default)]
struct ClusterList {
    items: Vec<Cluster>,
    unclustered_kind: Option<KindId>,
}

impl ClusterList {
    fn is_full(&self) -> bool {
        self.items.len() >= limits::MAX_KINDS
    }

    fn add(&mut self, cluster: Cluster) -> KindId {
        self.items.push(cluster);
        (self.items.len() - 1) as KindId
    }

    fn get(&self, kind: KindId) -> &Cluster {
        &self.items[usize::from(kind)]
    }

    /// Returns the kind of [`Cluster::Unclustered`], adding it if there is none.
    fn get_unclustered(&mut self) -> KindId {
        let kind = self.unclustered_kind.unwrap_or_else(|| self.add(Cluster::Unclustered));
        *self.unclustered_kind.insert(kind)
    }
}

impl LineClusterer {
    /// Returns the class of each of `lines`, which have no ANSI escape sequences, or `None` for a blank line.
    pub fn classify_lines(&mut self, lines: &[&str], budget: &Budget) -> Vec<Option<LineClass>> {
        if lines.iter().all(|line| line.trim().is_empty()) {
            return vec![None; lines.len()];
        }
        let document_type = self.document_type.get_or_insert_with(|| match value_formats::is_value_column(lines) {
            true => InputFormat::Column(FormatClusterer::default()),
            false => InputFormat::Log(LogClusterer::default()),
        });
        if self.kinds_by_hash.len() > MAX_CACHED_GROUPS {
            self.kinds_by_hash.clear();
            if let InputFormat::Log(log) = document_type {
                log.clear_caches();
            }
        }
        let hashes = match document_type {
            InputFormat::Log(log) => log.hash_lines(lines),
            InputFormat::Column(_) => line_counts::hash_lines(lines, value_formats::hash_value_shape),
        };
        let new_groups = LineGroupCounts::new(lines, &hashes, |hash| !self.kinds_by_hash.contains_key(&hash));
        let classes: Vec<LineClass> = match document_type {
            InputFormat::Log(log) => log.classify_groups(&new_groups, &mut self.clusters, budget),
            InputFormat::Column(formats) => {
                let kinds = formats.assign_kinds(&new_groups, &mut self.clusters);
                kinds.into_iter().map(|kind| LineClass::new(kind, None)).collect()
            }
        };
        self.kinds_by_hash.extend(new_groups.groups.iter().map(|group| group.hash).zip(classes));
        let line_classes = hashes.iter().map(|hash| Some(self.kinds_by_hash[&(*hash)?.get()])).collect();
        if budget.check().is_err() {
            self.kinds_by_hash.retain(|_, class| Some(class.kind) != self.clusters.unclustered_kind);
        }
        line_classes
    }

    /// Returns the kind of an entry whose first line has `message_kind`, and whose stack trace has `exception_names`.
    pub fn assign_trace_kind(&mut self, message_kind: KindId, exception_names: &[&str]) -> KindId {
        let key = (message_kind, exception_names.join(", "));
        match self.trace_kinds.get(&key) {
            Some(&kind) => kind,
            None if self.clusters.is_full() || self.is_unclustered(message_kind) => message_kind,
            None => {
                let kind = self.clusters.add(Cluster::Trace { message_kind, exceptions: key.1.clone() });
                *self.trace_kinds.entry(key).or_insert(kind)
            }
        }
    }

    /// Returns the kind that the first lines of the entries of `kind` have without their stack traces.
    pub fn get_message_kind(&self, kind: KindId) -> KindId {
        if let Cluster::Trace { message_kind, .. } = self.clusters.get(kind) { *message_kind } else { kind }
    }

    pub fn kind_count(&self) -> usize {
        self.clusters.items.len()
    }

    /// Whether `kind` is the catch-all for lines that were not clustered.
    pub fn is_unclustered(&self, kind: KindId) -> bool {
        self.clusters.unclustered_kind == Some(kind)
    }

    /// Builds the template of `kind` from `messages`, which are distinct results of [`Self::extract_message`].
    pub fn build_template(&self, kind: KindId, messages: &[&str]) -> LogTemplate {
        match self.clusters.get(kind) {
            Cluster::Message => LogTemplate::from_messages(messages),
            Cluster::Event(event) => LogTemplate::from_messages(messages).with_event(event),
            Cluster::Format(format) => value_formats::build_format_template(format, messages),
            Cluster::Trace { message_kind, exceptions } => {
                self.build_template(*message_kind, messages).with_stack_trace(exceptions)
            }
            Cluster::Unclustered => LogTemplate::from_label("<unsorted lines>"),
        }
    }

    /// Returns the event identifier that defines `kind`, if any.
    pub fn get_event(&self, kind: KindId) -> Option<&str> {
        match self.clusters.get(kind) {
            Cluster::Event(event) => Some(event),
            _ => None,
        }
    }

    /// Generates an unverified regex for `samples` of `kind`, which excludes `negatives` where their words allow it.
    pub fn generate_regex(&self, kind: KindId, samples: &[&str], negatives: &[&str]) -> Option<Regex> {
        let budget = &Budget::default();
        match self.clusters.get(kind) {
            Cluster::Message | Cluster::Event(_) => similar::build_regex(samples, negatives, budget),
            Cluster::Format(_) => {
                let options = SynthesisOptions { max_candidates: 1, ..SynthesisOptions::default() };
                let [samples, negatives] = [samples, negatives].map(|lines| sort_distinct(lines.iter().copied()));
                let regexes = synthesize::synthesize_regexes(&samples, &negatives, options, budget).0;
                regexes.iter().find(|regex| regex.generality == Ordering::Equal).map(SynthesizedRegex::to_line_regex)
            }
            Cluster::Trace { .. } | Cluster::Unclustered => None,
        }
    }

    /// Returns `line` without its header.
    pub fn extract_message<'a>(&self, line: &'a str) -> &'a str {
        self.split_line(line).map_or(line, |parts| &line[parts.message])
    }

    /// Returns the parts of `line`, if the input is a log.
    pub fn split_line(&self, line: &str) -> Option<LineParts> {
        match &self.document_type {
            Some(InputFormat::Log(log)) => Some(log.locator.split_line(line)),
            _ => None,
        }
    }
}

/// Appends `.*` to `regex`, for lines that were truncated. Returns `None` if the result is unsafe.
pub(crate) fn append_wildcard(regex: Regex) -> Option<Regex> {
    let body = Expr::concat([regex.body, Expr::class(CharSet::any()).star()]);
    backtracking::make_safe(Regex { body, ..regex })
}

/// Adds a capture group around each variable part of `regex`, which must match `samples`.
pub(crate) fn add_value_groups(regex: Regex, samples: &[&str]) -> Regex {
    let cells: Vec<Cell<'_>> =
        samples.iter().enumerate().map(|(row, &line)| Cell { row, line, start: 0, end: line.len() }).collect();
    let group_input = CaptureInput {
        cells: &cells,
        field_examples: &[],
        header_lines: &[],
        user_patterns: &[],
        budget: &Budget::default(),
    };
    let matches_samples = |grouped: &Regex| {
        samples.iter().all(|line| crate::regex::matcher::interpreter::is_full_match(&grouped.body, line))
    };
    CaptureStrategy::ALL
        .into_iter()
        .filter_map(|strategy| strategy.add_capture_groups(&regex, &group_input))
        .find(matches_samples)
        .unwrap_or(regex)
}
