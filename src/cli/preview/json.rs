//! Prints a preview as one JSON object, streamed as the matches are found.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{FileLocation, PreviewPrinter};
use crate::io::input::LossyText;
use crate::jobs::preview::{CaptureGroups, Finder, NearMiss, ScanSummary};

const JSON_PREFIX: &str = r#"{"matches":["#;

pub(super) struct JsonPrinter<'a> {
    finder: &'a Finder,
    groups: Option<CaptureGroups>,
    has_written_prefix: bool,
}

#[derive(Serialize)]
struct JsonLine<'a> {
    file: String,
    line: usize,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    spans: Option<Vec<(usize, usize)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<JsonGroups<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stops_at: Option<usize>,
}

/// The capture groups of one match, serialized as an object in group order.
pub(super) struct JsonGroups<'a>(pub Vec<(&'a str, Option<&'a str>)>);

impl Serialize for JsonGroups<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl<'a> JsonLine<'a> {
    fn new(location: FileLocation<'_>, text: &'a str) -> Self {
        Self {
            file: location.file.to_string(),
            line: location.line_number,
            text,
            spans: None,
            groups: None,
            stops_at: None,
        }
    }
}

impl<'a> JsonPrinter<'a> {
    pub(super) fn new(finder: &'a Finder, groups: Option<CaptureGroups>) -> Self {
        Self { finder, groups, has_written_prefix: false }
    }
}

impl PreviewPrinter for JsonPrinter<'_> {
    fn print_matching_line(
        &mut self,
        out: &mut dyn Write,
        location: FileLocation<'_>,
        text: &str,
        _: &LossyText<'_>,
    ) -> io::Result<()> {
        let spans: Vec<_> = self.finder.find_in_selected_line(text).collect();
        let groups =
            self.groups.as_ref().map(|groups| groups.find_texts(text, &spans).into_iter().map(JsonGroups).collect());
        let spans = spans.into_iter().map(|span| (span.start, span.end)).collect();
        let separator = if std::mem::replace(&mut self.has_written_prefix, true) { "," } else { JSON_PREFIX };
        out.write_all(separator.as_bytes())?;
        out.write_all(&serde_json::to_vec(&JsonLine { spans: Some(spans), groups, ..JsonLine::new(location, text) })?)
    }

    fn print_summary(
        &mut self,
        out: &mut dyn Write,
        summary: &ScanSummary,
        misses: &[(FileLocation<'_>, &NearMiss)],
    ) -> io::Result<()> {
        let serialize_miss = |&(location, miss): &(FileLocation<'_>, &'_ NearMiss)| -> io::Result<_> {
            Ok(serde_json::to_string(&JsonLine {
                stops_at: Some(miss.stops_at),
                ..JsonLine::new(location, &miss.text)
            })?)
        };
        let misses = misses.iter().map(serialize_miss).collect::<io::Result<Vec<_>>>()?.join(",");
        let prefix = if self.has_written_prefix { "" } else { JSON_PREFIX };
        let ScanSummary { lines, matching_lines, undecided_lines, .. } = summary;
        write!(out, r#"{prefix}],"misses":[{misses}],"lines":{lines},"#)?;
        writeln!(out, r#""matching_lines":{matching_lines},"undecided_lines":{undecided_lines}}}"#)
    }
}
