//! Renders a record regex, and checks that its text finds the same records in the whole document.

use std::ops::Range;

use crate::error::Error;
use crate::infer::candidates::records::RecordLabels;
use crate::regex::expr::record::RecordRegex;
use crate::regex::matcher::multiline::MultilineMatcher;
use crate::regex::matcher::record::RecordMatcher;
use crate::regex::render::{Flavor, RecordText, UnsupportedFeature, render_record};
use crate::text::document::Document;
use crate::text::indentation::get_indentation;
use crate::text::sample::sort_distinct;

/// A rendered regex, and the line ranges that the engine of its flavor matches.
pub(crate) struct VerifiedRecords {
    pub text: String,
    pub records: Vec<Range<usize>>,
}

/// Renders `regex` in `flavor`, and runs the result on `document` with the semantics of that flavor.
///
/// # Errors
/// If `flavor` cannot express `regex`, a record is too long, or a match violates `labels`.
pub(crate) fn verify_records(
    regex: &RecordRegex,
    document: &Document,
    labels: RecordLabels<'_>,
    flavor: Flavor,
) -> Result<VerifiedRecords, Error> {
    let lines: Vec<&str> = document.lines().collect();
    let records = RecordMatcher::new(regex).find_records(&lines)?;
    let indentations = &sort_distinct(records.iter().map(|record| get_indentation(lines[record.start])));
    let properties = RecordText { alphabet: document.alphabet(), has_crlf: document.has_crlf(), indentations };
    let text = render_record(regex, flavor, properties).map_err(|feature| build_unsupported_error(feature, flavor))?;
    let reason = if !labels.examples.iter().all(|example| records.contains(example)) {
        "does not match every example record in the whole document"
    } else if labels.negative_lines.iter().any(|line| records.iter().any(|record| record.contains(line))) {
        "matches a counter-example in the whole document"
    } else if find_line_ranges(&text, flavor, document).as_ref() != Some(&records) {
        "does not match the same records in its engine, which may split the lines differently"
    } else {
        return Ok(VerifiedRecords { text, records });
    };
    Err(Error::VerificationFailed { regex: text, reason: reason.to_owned() })
}

/// Returns the line ranges that `regex` matches, or `None` if it cannot be run.
fn find_line_ranges(regex: &str, flavor: Flavor, document: &Document) -> Option<Vec<Range<usize>>> {
    // An editor searches the text with its line endings normalized.
    if document.has_crlf() && Flavor::OF_EDITORS.contains(&flavor) {
        return find_line_ranges(regex, flavor, &Document::new(document.text().replace("\r\n", "\n")).ok()?);
    }
    let matcher = MultilineMatcher::parse(regex, flavor, "").ok()?;
    let find_lines =
        |bytes: Range<usize>| document.find_line_index(bytes.start)..document.find_line_index(bytes.end - 1) + 1;
    matcher.find_iter(document.text(), 0).map(|bytes| bytes.map(find_lines)).collect()
}

fn build_unsupported_error(feature: UnsupportedFeature, flavor: Flavor) -> Error {
    let is_capable = |other: &Flavor| other.supports_multiline() && feature == UnsupportedFeature::Multiline;
    let capable_flavors = Flavor::ALL.into_iter().filter(is_capable).map(Flavor::name).collect();
    Error::UnsupportedByFlavor { flavor: flavor.name(), reason: feature.to_string(), capable_flavors }
}
