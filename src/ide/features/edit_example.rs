//! The examples of a repeated edit, and the text around them.

use std::borrow::Cow;

use crate::budget::Budget;
use crate::error::Error;
use crate::ide::document::state::DocumentState;
use crate::jobs::replace::{Pair, share_edit_template};
use crate::text::document::Document;

/// The limits of the context, on each side of the edit, that a rule is learned on.
const MAX_CONTEXT_LINES: usize = 2000;
const MAX_CONTEXT_BYTES: usize = 128 << 10;
/// The number of other edited lines that can be used as additional examples.
const MAX_OTHER_EXAMPLES: usize = 3;

/// The text of a line before and after an edit.
#[derive(Debug, Clone)]
pub(super) struct EditExample {
    pub line: usize,
    pub from: String,
    pub to: String,
}

impl EditExample {
    /// Returns one example per recorded previous text of `line`, starting with the latest.
    pub fn list_for_line(file: &DocumentState, line: usize) -> impl Iterator<Item = Self> {
        let texts = file.history.get_line(line).map_or(&[][..], |edited| {
            &edited.previous_texts[..if edited.previous_texts[0] == edited.previous_texts[1] { 1 } else { 2 }]
        });
        let edits = texts.iter().filter(move |from| !from.trim().is_empty() && file.buffer.line(line) != ***from);
        edits.map(move |from| Self { line, from: from.to_string(), to: Cow::from(file.buffer.line(line)).into_owned() })
    }

    /// Returns this example and those of recently edited lines that show the same edit, in document order.
    pub fn with_similar_edits(self, file: &DocumentState, budget: &Budget) -> Vec<Self> {
        let (line, mut examples) = (self.line, vec![self]);
        let others = file.history.iter().filter(|other| other.line != line).take(MAX_OTHER_EXAMPLES);
        for other in others.filter_map(|other| Self::list_for_line(file, other.line).next()) {
            examples.push(other);
            if !share_edit_template(&to_pairs(&examples), budget) {
                examples.pop();
            }
        }
        examples.sort_by_key(|example| example.line);
        examples
    }
}

pub(super) fn to_pairs(examples: &[EditExample]) -> Vec<Pair<'_>> {
    examples.iter().map(|EditExample { from, to, .. }| Pair { from, to }).collect()
}

/// Returns the example that the user made by editing `line`, if any.
pub(super) fn find_manual_edit<'e>(
    file: &DocumentState,
    examples: &'e [EditExample],
    line: usize,
) -> Option<&'e EditExample> {
    examples.iter().find(|example| example.line == line && file.buffer.line(line) != example.from)
}

/// Returns the lines around the first of `examples`, as they were before the edits.
pub(super) fn build_context(file: &DocumentState, examples: &[EditExample]) -> Result<Document, Error> {
    let (buffer, line) = (&file.buffer, examples[0].line);
    let first_line = line.saturating_sub(MAX_CONTEXT_LINES);
    let first_line = first_line
        + Vec::from_iter(first_line..line)
            .partition_point(|&index| buffer.find_line_after_bytes(index, MAX_CONTEXT_BYTES) <= line);
    let end_line = buffer.find_line_after_bytes(line, MAX_CONTEXT_BYTES).min(line + MAX_CONTEXT_LINES);
    let nearby = Document::new(buffer.lines(first_line..end_line).into())?;
    let original_text = (first_line..)
        .zip(nearby.lines())
        .flat_map(|(line, text)| [find_manual_edit(file, examples, line).map_or(text, |example| &example.from), "\n"]);
    Document::new(original_text.collect())
}
