//! One cluster of lines, with the samples from which its template and regex are built.

use std::borrow::Cow;

use memchr::memmem::Finder;

use super::KindRegex;
use super::clustering::{KindId, LineClusterer, LogTemplate, truncate_line};
use crate::infer::verify::refinement::{RefinementLoop, Verdict};
use crate::text::ansi::strip_formatting;
use crate::text::sample::sample_items;

/// The number of lines sampled initially, and per round from the lines that do not match the template.
const INITIAL_SAMPLE_COUNT: usize = 8;
const SAMPLES_PER_ROUND: usize = 6;
/// With this many samples, the template is no longer refined for lines that do not match it.
const MAX_SAMPLES: usize = 160;

pub(crate) struct LineKind {
    pub id: KindId,
    /// Whether this is the catch-all for lines read after the kind limit was reached or the budget ran out.
    pub is_unclustered: bool,
    samples: Vec<String>,
    /// The distinct messages of `samples`.
    messages: Vec<String>,
    template: LogTemplate,
    /// The regex, if [`super::LogClustering::generate_regexes`] selected this kind.
    pub regex: Option<KindRegex>,
}

impl LineKind {
    pub(super) fn new(id: KindId) -> Self {
        Self {
            id,
            is_unclustered: false,
            samples: Vec::new(),
            messages: Vec::new(),
            template: LogTemplate::default(),
            regex: None,
        }
    }

    /// The human-readable template of the lines.
    pub fn template(&self) -> &str {
        &self.template.text
    }

    /// Adds the first lines of entries, and generalizes the template until all of `lines` match it.
    pub(super) fn add_lines(&mut self, mut lines: Vec<&str>, clusterer: &LineClusterer) {
        if self.samples.is_empty() {
            let initial_lines = [&lines[..1], &sample_items(&lines, INITIAL_SAMPLE_COUNT)].concat();
            self.add_samples(&initial_lines, clusterer);
            if lines.len() <= INITIAL_SAMPLE_COUNT {
                return;
            }
        }
        // Each round adds a sample, so `MAX_SAMPLES` also bounds the rounds.
        _ = RefinementLoop::new(MAX_SAMPLES).run(|_| {
            let constants: Vec<Finder<'_>> = self.template.constants().iter().map(Finder::new).collect();
            lines.retain(|line| !contains_in_order(truncate_line(line), &constants));
            match self.add_samples(&sample_items(&lines, SAMPLES_PER_ROUND), clusterer) {
                true => Verdict::Refuted(()),
                false => Verdict::Final(()),
            }
        });
    }

    /// The constant parts of the template.
    pub(super) fn constants(&self) -> &[String] {
        self.template.constants()
    }

    pub(super) fn samples(&self) -> Vec<&str> {
        self.samples.iter().map(String::as_str).collect()
    }

    /// Adds `lines` to the samples, and rebuilds the template if one has a new message. Returns whether any was new.
    fn add_samples(&mut self, lines: &[&str], clusterer: &LineClusterer) -> bool {
        let (sample_count, message_count) = (self.samples.len(), self.messages.len());
        for line in lines.iter().take(MAX_SAMPLES - sample_count).map(|line| truncate_line(line)) {
            if self.samples.iter().any(|sample| sample == line) {
                continue;
            }
            self.samples.push(line.to_owned());
            let plain_line = strip_formatting(line);
            let message = clusterer.extract_message(&plain_line);
            if self.messages.iter().all(|known| known != message) {
                self.messages.push(message.to_owned());
            }
        }
        if self.messages.len() > message_count {
            let messages: Vec<&str> = self.messages.iter().map(String::as_str).collect();
            self.template = clusterer.build_template(self.id, &messages);
        }
        self.samples.len() > sample_count
    }
}

/// Whether `line` contains `constants` in this order, if necessary without its ANSI escape sequences.
fn contains_in_order(line: &str, constants: &[Finder<'_>]) -> bool {
    let skip_constant = |rest: &[u8], constant: &Finder<'_>| Some(constant.find(rest)? + constant.needle().len());
    let is_match = |text: &str| {
        let skip = |offset: usize, constant| Some(offset + skip_constant(&text.as_bytes()[offset..], constant)?);
        constants.iter().try_fold(0, skip).is_some()
    };
    is_match(line) || matches!(strip_formatting(line), Cow::Owned(plain_line) if is_match(&plain_line))
}
