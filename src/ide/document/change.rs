//! An edit, with snapshots of the buffer before and after it.

use std::ops::Range;

use super::buffer::Buffer;
use super::edit::{Edit, Extent};

#[derive(Debug, Clone)]
pub(crate) struct BufferChange {
    pub edit: Edit,
    pub before: Buffer,
    pub after: Buffer,
    /// Whether the new text is a single character.
    pub is_keystroke: bool,
}

impl BufferChange {
    /// Replaces `old` with `text` in `buffer`, and returns the change.
    pub fn apply(buffer: &mut Buffer, old: Extent, text: &str) -> Self {
        let (before, is_keystroke) = (buffer.clone(), text.chars().take(2).count() == 1);
        Self { edit: buffer.replace(old, text), before, after: buffer.clone(), is_keystroke }
    }

    /// Whether it only adds text at the end, so that every earlier position stays valid.
    pub fn is_append(&self) -> bool {
        self.edit.old.start == self.before.end_point()
    }

    /// Returns the added or modified lines, excluding an adjacent line whose boundary the edit only touches.
    pub fn new_lines(&self) -> Range<usize> {
        let Edit { old, new_end } = &self.edit;
        let ends_line = |buffer: &Buffer| buffer.line(old.start.line).len_bytes() == old.start.byte;
        let keeps_first = old.start.byte > 0 && ends_line(&self.before) && ends_line(&self.after);
        let keeps_last = old.end.byte == 0 && new_end.byte == 0;
        old.start.line + usize::from(keeps_first)..new_end.line + usize::from(!keeps_last)
    }
}
