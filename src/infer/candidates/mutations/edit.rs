//! Text edits of a regex, and their composition.

use std::ops::Range;

/// The replacement of a byte range of a regex.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    /// The replaced bytes; empty for an insertion.
    pub range: Range<usize>,
    /// The new text; empty for a deletion.
    pub replacement: String,
}

impl TextEdit {
    pub(super) fn replace(range: Range<usize>, replacement: impl Into<String>) -> Self {
        Self { range, replacement: replacement.into() }
    }

    pub(super) fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(offset..offset, text)
    }
}

/// One step of the search.
pub(super) struct Mutation {
    /// Sorted and disjoint.
    pub edits: Vec<TextEdit>,
    pub cost: f64,
}

impl Mutation {
    pub fn new(cost: f64, edits: impl IntoIterator<Item = TextEdit>) -> Self {
        Self { edits: edits.into_iter().collect(), cost }
    }
}

/// A regex after any number of edits.
#[derive(Clone)]
pub(super) struct EditedRegex {
    pub text: String,
    /// For each byte of `text`, its offset in the original regex, unless an edit inserted it.
    pub origins: Vec<Option<usize>>,
}

impl EditedRegex {
    pub fn new(original: &str) -> Self {
        Self { text: original.to_owned(), origins: (0..original.len()).map(Some).collect() }
    }

    pub fn apply_edits(&self, edits: &[TextEdit]) -> Self {
        let mut result = self.clone();
        for TextEdit { range, replacement } in edits.iter().rev() {
            result.text.replace_range(range.clone(), replacement);
            result.origins.splice(range.clone(), std::iter::repeat_n(None, replacement.len()));
        }
        result
    }

    /// Returns the edits that turn the original regex, of `original_length` bytes, into this one.
    pub fn compute_edits(&self, original_length: usize) -> Vec<TextEdit> {
        let kept = self.origins.iter().enumerate().filter_map(|(offset, origin)| Some((offset, (*origin)?)));
        let (mut edits, mut next_offset, mut next_origin) = (Vec::new(), 0, 0);
        for (offset, origin) in kept.chain([(self.text.len(), original_length)]) {
            if offset > next_offset || origin > next_origin {
                edits.push(TextEdit::replace(next_origin..origin, &self.text[next_offset..offset]));
            }
            (next_offset, next_origin) = (offset + 1, origin + 1);
        }
        edits
    }
}
