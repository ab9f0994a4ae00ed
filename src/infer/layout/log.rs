//! The layout of a log: the named fields of each line's header, and its message.

use std::ops::Range;

use super::access_log::AccessLog;
use super::diagnostic::Diagnostics;
use super::log_cells::may_have_header;
use super::log_columns::HeaderColumns;
use super::{DELIMITERS, MAX_SAMPLE_LINES, fraction_where};
use crate::text::sample::sample_items;

/// The fraction of the lines with a header whose message must contain a letter. Otherwise the document is a table.
const MIN_TEXT_FRACTION: f32 = 0.5;

pub(crate) struct LogLayout {
    format: LogFormat,
    field_names: Vec<String>,
}

enum LogFormat {
    Access(AccessLog),
    Diagnostics(Diagnostics),
    Header(HeaderColumns),
}

impl LogLayout {
    /// Returns the first format that fits a sample of `lines`: an access log, a header with a time, or diagnostics.
    pub fn detect(lines: &[&str]) -> Option<Self> {
        let lines = sample_items(lines, MAX_SAMPLE_LINES);
        let detect_header = || {
            // Continuation lines, such as stack frames, do not take part in detection.
            let has_header = |line: &&str| may_have_header(line);
            let headed_lines: Vec<&str> = lines.iter().copied().filter(has_header).collect();
            let lines = if headed_lines.len() * 3 >= lines.len() { &headed_lines } else { &lines };
            let delimiters = DELIMITERS.into_iter().map(Some).chain([None]);
            let headers = delimiters.filter_map(|delimiter| HeaderColumns::detect(lines, delimiter));
            headers.map(|header| Self::new(LogFormat::Header(header))).find(|layout| layout.has_messages(lines))
        };
        (AccessLog::detect(&lines).map(|format| Self::new(LogFormat::Access(format))))
            .or_else(detect_header)
            .or_else(|| Some(Self::new(LogFormat::Diagnostics(Diagnostics::detect(&lines)?))))
    }

    fn new(format: LogFormat) -> Self {
        let field_names = match &format {
            LogFormat::Access(format) => format.list_field_names(),
            LogFormat::Diagnostics(format) => format.list_field_names(),
            LogFormat::Header(format) => format.list_field_names(),
        };
        Self { format, field_names }
    }

    fn has_messages(&self, lines: &[&str]) -> bool {
        let has_message = |line: &&str| {
            let mut fields = Vec::new();
            self.split_fields(line, &mut fields)
                && fields.pop().is_some_and(|message| line[message].contains(char::is_alphabetic))
        };
        fraction_where(lines, has_message) >= MIN_TEXT_FRACTION
    }

    /// The unique name of each field, such as `time`, `level`, `host`, `source`, `pid`, `thread` or `call_site`. The
    /// last is `message`, except in an access log.
    pub fn field_names(&self) -> &[String] {
        &self.field_names
    }

    /// Replaces `fields` with the byte range in `line` of each of [`Self::field_names`]. A missing field is empty, and
    /// only the message can contain ANSI escape sequences. Returns false if `line` does not have this layout.
    pub fn split_fields(&self, line: &str, fields: &mut Vec<Range<usize>>) -> bool {
        fields.clear();
        match &self.format {
            LogFormat::Access(format) => format.split_fields(line, fields),
            LogFormat::Diagnostics(format) => format.split_fields(line, fields),
            LogFormat::Header(format) => format.split_fields(line, fields),
        }
        .is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the `name=value` pairs of the first of `lines`, joined by `|`.
    fn format_fields(lines: &[&str]) -> String {
        let (layout, mut fields) = (LogLayout::detect(lines).expect(lines[0]), Vec::new());
        assert!(layout.split_fields(lines[0], &mut fields), "{}", lines[0]);
        let pairs = layout.field_names().iter().zip(fields).map(|(name, field)| format!("{name}={}", &lines[0][field]));
        pairs.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn header_fields_are_named() {
        let cases = [
            ("Mar  9 07:00:01 oak cron[41]: ", "time=Mar  9 07:00:01|host=oak|source=cron|pid=41"),
            (
                "2031-05-06 07:08:09,123 WARN [pool 2] a.b.Shop - ",
                "time=2031-05-06 07:08:09,123|level=WARN|thread=pool 2|source=a.b.Shop",
            ),
            ("E0506 07:08:09.000123  77 pool.cc:41] ", "level=E|time=0506 07:08:09.000123|pid=77|call_site=pool.cc:41"),
            ("[Tue May 06 07:08:09 2031] [error] ", "time=Tue May 06 07:08:09 2031|level=error"),
            ("07:08:09\u{a0}\x1b[1;31mERROR\x1b[0m ", "time=07:08:09|level=ERROR"),
            ("2031-05-06T07:08:09Z | info | mail | ", "time=2031-05-06T07:08:09Z|level=info|source=mail"),
            ("lib/pool.c:7:14: warning: ", "file=lib/pool.c|line=7|column=14|level=warning"),
        ];
        for (header, expected) in cases {
            let lines = ["oak 3 links are idle", "elm 4 links were closed"].map(|message| format!("{header}{message}"));
            assert_eq!(format_fields(&[&lines[0], &lines[1]]), format!("{expected}|message=oak 3 links are idle"));
        }
    }

    #[test]
    fn access_log_has_request_fields() {
        let line = r#"192.0.2.1 - ann [06/May/2031:07:08:09 +0200] "GET /a\"b HTTP/2" 404 - "-" "Bot (x; y)""#;
        let expected = r#"client=192.0.2.1|ident=-|user=ann|time=06/May/2031:07:08:09 +0200|request=GET /a\"b HTTP/2|status=404|size=-|referrer=-|agent=Bot (x; y)"#;
        assert_eq!(format_fields(&[line]), expected);
    }

    #[test]
    fn prose_and_numeric_tables_are_not_logs() {
        assert!(LogLayout::detect(&["the pool is idle", "it has 3 links"]).is_none());
        assert!(LogLayout::detect(&["07:08:09 1 2.5", "07:08:10 3 4.5"]).is_none());
    }
}
