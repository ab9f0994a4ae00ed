//! Clusters batches of lines into kinds, and accumulates the per-kind data that the output needs.

use super::{KindOrder, KindSummary, LineKind, LineStore, LogClustering};
use crate::budget::Budget;
use crate::infer::layout::LogLevel;
use crate::io::batches::{Batch, InputLocation};
use crate::limits;
use crate::regex::render::RenderStyle;
use crate::text::document::Document;

/// Which kinds are selected, and what is collected for them.
pub(crate) struct CollectorOptions {
    /// The number of leading inputs whose kinds are excluded.
    pub baseline_count: usize,
    /// The number of other inputs.
    pub file_count: usize,
    pub max_entry_count: Option<usize>,
    pub min_level: Option<LogLevel>,
    pub order: KindOrder,
    /// Whether to keep the lines of the kinds within `max_entry_count`.
    pub keeps_lines: bool,
    pub keeps_line_numbers: bool,
    /// The style of the regexes, if any are generated.
    pub regex_style: Option<RenderStyle>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum CollectorError {
    #[error(
        "--json accepts at most {} MB and {} lines; without --json the input size is unlimited",
        limits::MAX_DOCUMENT_BYTES >> 20,
        limits::MAX_DOCUMENT_LINES
    )]
    TooManyLineNumbers,
    #[error("cannot store the input in {dir} to verify the regexes: {0}", dir = std::env::temp_dir().display())]
    Store(#[from] std::io::Error),
}

pub(crate) struct KindCollector {
    options: CollectorOptions,
    clustering: LogClustering,
    records: Vec<KindRecord>,
    /// Excludes the lines of the baseline.
    pub nonblank_line_count: usize,
    /// A copy of the input, kept only if regexes must be verified against it.
    store: LineStore,
    /// The input size so far, which is limited if line numbers are kept.
    byte_count: usize,
    line_count: usize,
    /// The line count of each input file.
    pub file_line_counts: Vec<usize>,
}

/// Per-kind data that the clustering does not store.
#[derive(Default, Clone)]
pub(crate) struct KindRecord {
    is_in_baseline: bool,
    entry_count: usize,
    /// Of the lines that are not in the baseline.
    pub summary: KindSummary,
    /// The kind's 1-based line numbers in the concatenated files. Empty without `keeps_line_numbers`.
    pub line_numbers: Vec<usize>,
    /// The original bytes of the kind's lines. Cleared when `entry_count` exceeds `max_entry_count`.
    pub rare_lines: Vec<(InputLocation, Vec<u8>)>,
}

impl KindCollector {
    pub fn new(options: CollectorOptions) -> Self {
        Self {
            clustering: LogClustering::default(),
            records: Vec::new(),
            nonblank_line_count: 0,
            store: LineStore::default(),
            byte_count: 0,
            line_count: 0,
            file_line_counts: vec![0; options.file_count],
            options,
        }
    }

    pub fn add_batch(&mut self, batch: Batch, budget: &Budget) -> Result<(), CollectorError> {
        self.check_size_limit(&batch.document)?;
        let lines: Vec<&str> = batch.document.lines().collect();
        let inputs: Vec<_> = batch.iter_inputs().map(|(indexes, _)| indexes).collect();
        let classes = self.clustering.add_inputs(&lines, &inputs, budget);
        self.records.resize(self.clustering.kinds().len(), KindRecord::default());
        let max_rare_count = self.options.max_entry_count.filter(|_| self.options.keeps_lines).unwrap_or(0);
        for (indexes, first) in batch.iter_inputs() {
            let classes = &classes[indexes.clone()];
            let Some(file_index) = first.file_index.checked_sub(self.options.baseline_count) else {
                classes.iter().flatten().for_each(|class| self.records[usize::from(class.kind)].is_in_baseline = true);
                continue;
            };
            let previous_line_count: usize = self.file_line_counts.iter().sum();
            self.file_line_counts[file_index] += indexes.len();
            let summaries = self.clustering.summarize_lines(&lines[indexes.clone()], classes, previous_line_count);
            self.records.iter_mut().zip(summaries).for_each(|(record, summary)| record.summary.merge(summary));
            for (offset, class) in classes.iter().enumerate().filter_map(|(offset, class)| Some((offset, (*class)?))) {
                let record = &mut self.records[usize::from(class.kind)];
                self.nonblank_line_count += 1;
                record.entry_count += usize::from(class.starts_entry());
                record.line_numbers.extend(self.options.keeps_line_numbers.then_some(previous_line_count + offset + 1));
                if record.entry_count <= max_rare_count && !record.is_in_baseline {
                    let location = InputLocation { line_number: first.line_number + offset, ..first };
                    record.rare_lines.push((location, batch.get_original_line(indexes.start + offset).to_vec()));
                } else if record.entry_count == max_rare_count + 1 {
                    record.rare_lines = Vec::new();
                }
            }
        }
        if self.options.regex_style.is_some() {
            self.store.append(&batch.document, &classes)?;
        }
        Ok(())
    }

    fn check_size_limit(&mut self, batch: &Document) -> Result<(), CollectorError> {
        self.byte_count += batch.text().len();
        self.line_count += batch.line_count();
        if self.options.keeps_line_numbers
            && (self.byte_count > limits::MAX_DOCUMENT_BYTES || self.line_count > limits::MAX_DOCUMENT_LINES)
        {
            return Err(CollectorError::TooManyLineNumbers);
        }
        Ok(())
    }

    /// Returns the kinds of the files in the selected order, the unclustered lines last.
    pub fn finish(&mut self) -> Result<Vec<LineKind>, CollectorError> {
        let (mut clustering, store) = (std::mem::take(&mut self.clustering), std::mem::take(&mut self.store));
        if let Some(style) = self.options.regex_style {
            clustering.generate_regexes(store, style, |kind| self.is_shown(kind))?;
        }
        let mut kinds: Vec<_> = clustering
            .into_kinds()
            .into_iter()
            .zip(&self.records)
            .filter(|(_, record)| record.entry_count > 0)
            .collect();
        self.options.order.sort(&mut kinds, |(_, record)| &record.summary);
        kinds.sort_by_key(|(kind, _)| kind.is_unclustered);
        Ok(kinds.into_iter().map(|(kind, _)| kind).collect())
    }

    pub fn get_record(&self, kind: &LineKind) -> &KindRecord {
        &self.records[usize::from(kind.id)]
    }

    /// Whether `kind` is absent from the baseline, and within the limits on its level and its entry count.
    pub fn is_shown(&self, kind: &LineKind) -> bool {
        let record = self.get_record(kind);
        !record.is_in_baseline
            && record.summary.level >= self.options.min_level
            && self.options.max_entry_count.is_none_or(|max_count| record.entry_count <= max_count)
    }
}
