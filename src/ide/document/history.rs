//! Records the previous text of recently edited lines.

use std::sync::Arc;

use super::change::BufferChange;
use super::edit::Edit;

/// The limits of the history. Longer lines are not recorded.
const MAX_EDITED_LINES: usize = 16;
const MAX_LINE_BYTES: usize = 4096;

#[derive(Debug, Clone, Default)]
pub(crate) struct EditHistory {
    /// Oldest first.
    edited_lines: Vec<EditedLine>,
}

#[derive(Debug, Clone)]
pub(crate) struct EditedLine {
    pub line: usize,
    /// The text before the latest run of consecutive edits to this line, and the text before all its recorded edits.
    pub previous_texts: [Arc<str>; 2],
}

impl EditHistory {
    /// Records `change`. While the user types in one line, this only compares the line index.
    pub fn apply_change(&mut self, change: &BufferChange) {
        let Edit { old, new_end } = &change.edit;
        if old.end.line == new_end.line && new_end.line - old.start.line < MAX_EDITED_LINES {
            let is_edited =
                |line: &usize| old.start.line == new_end.line || change.before.line(*line) != change.after.line(*line);
            return (old.start.line..=new_end.line).filter(is_edited).for_each(|line| self.record_edit(line, change));
        }
        self.edited_lines.retain_mut(|edited| {
            let moved = (edited.line >= old.end.line).then(|| edited.line - old.end.line + new_end.line);
            let mut candidates = [(edited.line <= old.start.line).then_some(edited.line), moved].into_iter().flatten();
            let new_line = candidates.find(|&line| change.after.line(line) == change.before.line(edited.line));
            new_line.inspect(|&line| edited.line = line).is_some()
        });
    }

    fn record_edit(&mut self, line: usize, change: &BufferChange) {
        if self.edited_lines.last().is_none_or(|last| last.line != line)
            && change.before.line(line).len_bytes() <= MAX_LINE_BYTES
        {
            self.record_previous_text(line, String::from(change.before.line(line)).into());
        }
    }

    /// Records `text` as the text of `line` before the latest edit.
    pub fn record_previous_text(&mut self, line: usize, text: Arc<str>) {
        let entry = self
            .edited_lines
            .iter()
            .position(|edited| edited.line == line)
            .map(|index| self.edited_lines.remove(index));
        let first = entry.map_or_else(|| text.clone(), |entry| entry.previous_texts[1].clone());
        self.edited_lines.drain(..self.edited_lines.len().saturating_sub(MAX_EDITED_LINES - 1));
        self.edited_lines.push(EditedLine { line, previous_texts: [text, first] });
    }

    pub fn get_line(&self, line: usize) -> Option<&EditedLine> {
        self.edited_lines.iter().find(|edited| edited.line == line)
    }

    /// Iterates over the edited lines, latest first.
    pub fn iter(&self) -> impl Iterator<Item = &EditedLine> {
        self.edited_lines.iter().rev()
    }
}
