//! Selects the text of many files that a rule is learned on.

use super::Pair;
use crate::error::Error;
use crate::text::document::Document;

/// The approximate size of the sample from all files together.
const TARGET_SAMPLE_BYTES: usize = 512 << 10;
/// The maximum number of pairs whose `from` text is searched for.
const MAX_SAMPLED_PAIRS: usize = 16;

/// Collects the heads of files. Those that contain the input of a pair come first, and are never dropped.
pub(crate) struct FileSample<'a> {
    unseen_inputs: Vec<&'a str>,
    matching_text: String,
    other_text: String,
}

impl<'a> FileSample<'a> {
    pub fn new(pairs: &[Pair<'a>]) -> Self {
        let unseen_inputs = pairs.iter().take(MAX_SAMPLED_PAIRS).map(|pair| pair.from).collect();
        Self { unseen_inputs, matching_text: String::new(), other_text: String::new() }
    }

    /// Whether the sample has its target size and the input of every pair.
    pub fn is_complete(&self) -> bool {
        self.unseen_inputs.is_empty() && self.matching_text.len() + self.other_text.len() >= TARGET_SAMPLE_BYTES
    }

    /// Adds `head`, the first lines of a file.
    pub fn add_head(&mut self, head: &str) {
        let has_unseen_input = self.unseen_inputs.extract_if(.., |input| head.contains(*input)).count() > 0;
        let text = if has_unseen_input { &mut self.matching_text } else { &mut self.other_text };
        if has_unseen_input || text.len() < TARGET_SAMPLE_BYTES {
            text.extend([head.trim_start_matches('\u{feff}'), if head.ends_with('\n') { "" } else { "\n" }]);
        }
    }

    pub fn into_document(self) -> Result<Document, Error> {
        Document::new(self.matching_text + &self.other_text)
    }
}
