//! Chooses the range at which a regex is inserted, and builds the edit.

use super::insertion::Insertion;
use crate::ide::document::document_type::DocumentType;
use crate::ide::document::edit::{Extent, Point};
use crate::ide::document::inserted_regexes::InsertedRegex;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::settings::EditorSettings;

const DELIMITER_PAIRS: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('`', '`'), ('/', '/'), ('(', ')'), ('[', ']')];

/// An edit that replaces `old` with `text` to insert a regex.
#[derive(Debug)]
pub(crate) struct InsertionEdit {
    pub old: Extent,
    pub text: String,
    pub inserted_regex: InsertedRegex,
}

impl InsertionEdit {
    /// Inserts below `line`, or replaces the unmodified inserted regex that `line` or the next consists of.
    pub fn for_accepted_candidate(
        file: &DocumentState,
        line: usize,
        choice: &CandidateHandle,
        settings: &EditorSettings,
    ) -> Result<Self, RequestError> {
        let Some(line) = [line, line + 1].into_iter().find(|&line| is_inserted_regex(file, line)) else {
            return Self::below_line(file, line, choice, settings);
        };
        let below = Self::below_line(file, line, choice, settings)?;
        Ok(Self {
            old: Point { line, byte: 0 }..below.old.end,
            text: below.inserted_regex.source_text.clone(),
            ..below
        })
    }

    /// Inserts on a new line below `line`. Fails in source code, where a new line could break the syntax.
    fn below_line(
        file: &DocumentState,
        line: usize,
        choice: &CandidateHandle,
        settings: &EditorSettings,
    ) -> Result<Self, RequestError> {
        if file.document_type == DocumentType::Code {
            return Err(RequestError::NoInsertionPoint);
        }
        let insertion = Insertion::below_line(file, line, choice, settings)?;
        Ok(Self::new(insertion.position..insertion.position, insertion))
    }

    /// Inserts below the last positive example of the session of `file`, or replaces the regex below an example.
    pub fn below_examples(
        file: &DocumentState,
        choice: &CandidateHandle,
        settings: &EditorSettings,
    ) -> Result<Self, RequestError> {
        let marks = &file.session.as_ref().ok_or(RequestError::NoSession)?.marks;
        let last_lines = marks.positives.iter().filter_map(|mark| Some(marks.get_lines(mark)?.end - 1));
        let above_regex = last_lines.clone().rfind(|line| is_inserted_regex(file, line + 1));
        let line = above_regex.or(last_lines.max()).ok_or(RequestError::ExamplesDeleted)?;
        Self::for_accepted_candidate(file, line, choice, settings)
    }

    /// Replaces `selection`, which is empty for a cursor.
    pub fn at_selection(
        file: &DocumentState,
        selection: &Extent,
        choice: &CandidateHandle,
        settings: &EditorSettings,
    ) -> Result<Self, RequestError> {
        let old = get_replaced_extent(file, selection);
        let mut cleared = file.clone();
        cleared.buffer.replace(old.clone(), "");
        Ok(Self::new(old.clone(), Insertion::at_cursor(&cleared, old.start, choice, settings)?))
    }

    fn new(old: Extent, insertion: Insertion) -> Self {
        let Insertion { text, source_text, regex, choice, is_local, .. } = insertion;
        Self { old, text, inserted_regex: InsertedRegex { source_text, regex, choice, is_local } }
    }
}

/// Whether `line` consists of an unmodified inserted regex.
fn is_inserted_regex(file: &DocumentState, line: usize) -> bool {
    !file.inserted_regexes.spans.on_line(line).is_empty()
        && file.inserted_regexes.iter().any(|inserted| file.buffer.line(line) == inserted.source_text)
}

/// Returns `selection`, in source code without its enclosing quotes or brackets. Emacs selects those when the cursor is
/// between them.
fn get_replaced_extent(file: &DocumentState, selection: &Extent) -> Extent {
    let Extent { start, end } = *selection;
    let line = file.buffer.line(start.line);
    let text = line.get_byte_slice(start.byte..end.byte.max(start.byte)).map(String::from).unwrap_or_default();
    let is_delimited_by = |&(open, close): &(char, char)| {
        text.strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close))
            .is_some_and(|inside| !inside.starts_with(open))
    };
    if file.document_type == DocumentType::Code && start.line == end.line && DELIMITER_PAIRS.iter().any(is_delimited_by)
    {
        return Point { byte: start.byte + 1, ..start }..Point { byte: end.byte - 1, ..end };
    }
    selection.clone()
}
