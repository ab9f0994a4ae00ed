//! Locates fields by their values in the examples, and validates the fields of a request.

use std::ops::Range;

use super::captures::Field;
use super::input::Example;
use crate::error::{Error, FieldError};
use crate::regex::render::Flavor;

impl<'a> Field<'a> {
    /// Locates `value` in the first of `examples` that contains it. Whole-word occurrences take precedence over those
    /// inside longer words. If the example has several, `occurrence` selects one, counted from 1.
    ///
    /// # Errors
    /// If no example contains `value`, or `occurrence` is out of range, or is `None` with several occurrences.
    pub fn find(
        name: &'a str,
        value: &str,
        occurrence: Option<usize>,
        examples: &[Example<'a>],
    ) -> Result<Self, Error> {
        let error = |cause| Error::Field { name: name.to_owned(), cause };
        let found = [true, false].into_iter().find_map(|whole_word| {
            let mut occurrences =
                examples.iter().map(|example| (example.text, find_occurrences(example.text, value, whole_word)));
            occurrences.find(|(_, occurrences)| !occurrences.is_empty())
        });
        let (example, occurrences) = found.ok_or_else(|| error(FieldError::ValueNotFound(value.to_owned())))?;
        let bytes = occurrence
            .or((occurrences.len() == 1).then_some(1))
            .and_then(|occurrence| occurrences.get(occurrence.checked_sub(1)?));
        let ambiguity_error =
            || error(FieldError::AmbiguousValue { value: value.to_owned(), occurrence_count: occurrences.len() });
        Ok(Self { name, example, bytes: bytes.ok_or_else(ambiguity_error)?.clone() })
    }
}

/// Whether `text` contains `value` other than inside a longer word.
pub(crate) fn has_whole_value(text: &str, value: &str) -> bool {
    text.contains(value) && !find_occurrences(text, value, true).is_empty()
}

fn find_occurrences(text: &str, value: &str, whole_word: bool) -> Vec<Range<usize>> {
    let is_joined =
        |left: &str, right: &str| left.ends_with(char::is_alphanumeric) && right.starts_with(char::is_alphanumeric);
    let starts = text
        .char_indices()
        .map(|(offset, _)| offset)
        .filter(|&offset| !value.is_empty() && text[offset..].starts_with(value));
    let occurrences = starts.map(|offset| offset..offset + value.len());
    occurrences
        .filter(|span| !whole_word || !(is_joined(&text[..span.start], value) || is_joined(value, &text[span.end..])))
        .collect()
}

/// Rejects a field whose name is invalid in `flavor`, that is not a substring of one of `examples`, or that has the
/// same name as another field of its example or overlaps one.
pub(super) fn validate_fields(fields: &[Field<'_>], examples: &[Example<'_>], flavor: Flavor) -> Result<(), Error> {
    for (index, field) in fields.iter().enumerate() {
        let Field { name, example, bytes } = field;
        let conflicts = |other: &&Field<'_>| {
            other.example == *example
                && (other.name == *name || (other.bytes.start < bytes.end && bytes.start < other.bytes.end))
        };
        let value = example.get(bytes.clone()).unwrap_or_default();
        let legal = flavor.group_name(name);
        let cause = match fields[..index].iter().find(conflicts) {
            _ if legal != *name => FieldError::InvalidName { flavor: flavor.name(), suggestion: legal },
            _ if value.is_empty() || examples.iter().all(|positive| positive.text != *example) => {
                FieldError::ValueNotFound(value.to_owned())
            }
            Some(other) if other.name == *name => FieldError::DuplicateName,
            Some(other) => FieldError::Overlaps(other.name.to_owned()),
            None => continue,
        };
        return Err(Error::Field { name: (*name).to_owned(), cause });
    }
    Ok(())
}
