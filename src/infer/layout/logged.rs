//! The hypothesis that the document is a log: the columns are the header fields and the message.

use std::cell::RefCell;
use std::ops::Range;

use super::document::{Hypothesis, RowSyntax};
use super::{LineRole, LogLayout};

/// Less than that of a table with a header, and more than that of aligned columns without one.
const SPECIFICITY: f32 = 0.8;
/// Less than both: a listing of files also has a time, but after other columns.
const LATE_TIME_SPECIFICITY: f32 = 0.55;
/// The maximum index of the time among the fields of a typical log.
const MAX_TIME_INDEX: usize = 2;
const TIME_FIELD: &str = "time";
const MESSAGE_FIELD: &str = "message";

struct LogSyntax {
    layout: LogLayout,
    /// Whether the last column is a message, which takes the lines that have no header.
    has_message: bool,
}

pub(super) fn propose_layouts(lines: &[&str]) -> Vec<Hypothesis> {
    let create_hypothesis = |layout: LogLayout| {
        let column_names = layout.field_names().to_vec();
        let is_time_late = column_names.iter().position(|name| name == TIME_FIELD) > Some(MAX_TIME_INDEX);
        let specificity = if is_time_late { LATE_TIME_SPECIFICITY } else { SPECIFICITY };
        let has_message = column_names.last().is_some_and(|name| name == MESSAGE_FIELD);
        Hypothesis { syntax: Box::new(LogSyntax { layout, has_message }), column_names, specificity }
    };
    LogLayout::detect(lines).map(create_hypothesis).into_iter().collect()
}

impl RowSyntax for LogSyntax {
    fn describe(&self) -> String {
        "a log".to_owned()
    }

    fn is_log(&self) -> bool {
        true
    }

    fn split_line(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> LineRole {
        thread_local! {
            static FIELDS: RefCell<Vec<Range<usize>>> = RefCell::default();
        }
        FIELDS.with_borrow_mut(|fields| {
            if self.layout.split_fields(line, fields) {
                cells
                    .iter_mut()
                    .zip(fields.drain(..))
                    .for_each(|(cell, field)| *cell = (!field.is_empty()).then_some(field));
                return LineRole::Row;
            }
            let Some(message) = cells.last_mut().filter(|_| self.has_message) else { return LineRole::Other };
            *message = Some(0..line.len());
            LineRole::Continuation
        })
    }
}
