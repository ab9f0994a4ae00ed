//! Checks that an editor's own search would highlight as many matches as the server counts.

use crate::budget::Budget;
use crate::ide::document::state::DocumentState;
use crate::ide::inference::candidate::CandidateHandle;
use crate::jobs::preview::Finder;
use crate::text::document::Span;

/// Whether the short form of `choice` matches the same lines of the current text as the full regex, each of them once.
pub(crate) fn is_short_form_equivalent(file: &DocumentState, choice: &CandidateHandle, budget: &Budget) -> bool {
    let [Some(short), Some(full)] = [choice.get_short_form(), choice.get_line_regex()].map(|it| Finder::new(it?))
    else {
        return false;
    };
    let masked_text = file.to_masked_text();
    let matches_inserted_regex = |span: &Span| short.is_match(&String::from(file.buffer.line(span.line))) == Some(true);
    let list_match_lines = |finder| {
        let mut lines = Vec::new();
        masked_text.scan(finder, masked_text.line_range(), budget, |span| {
            lines.push(span.line);
            Ok(())
        });
        lines
    };
    !masked_text.masked_spans.iter().any(matches_inserted_regex) && list_match_lines(&short) == list_match_lines(&full)
}
