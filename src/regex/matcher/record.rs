//! Matches a [`RecordRegex`] on a sequence of lines, with the result that a backtracking engine has on their text.

use std::cell::Cell;
use std::ops::Range;

use super::interpreter::{find_prefix_lengths, is_full_match};
use crate::error::Error;
use crate::limits::MAX_RECORD_LINES;
use crate::regex::expr::record::{Gap, Indentation, LineQuantifier, LineRun, RecordRegex, build_line_rest};
use crate::regex::expr::{Expr, ExprKind};
use crate::text::indentation::{get_indentation, is_blank};

/// A compiled [`RecordRegex`].
#[derive(Debug, Clone)]
pub(crate) struct RecordMatcher {
    regex: RecordRegex,
    lead: Option<LineTest>,
    start: LineTest,
    single_line: Option<LineTest>,
    /// One for each run of `regex.body`.
    body: Vec<LineTest>,
    excluded_next: Option<LineTest>,
}

/// The records in some lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RecordScan {
    /// The line ranges, ascending and disjoint.
    pub records: Vec<Range<usize>>,
    /// The number of leading lines for which the result is final. The others must be scanned again with more input.
    pub decided_line_count: usize,
}

/// Tests a whole line. A trailing `.*` is not run.
#[derive(Debug, Clone)]
struct LineTest {
    expr: Expr,
    is_prefix: bool,
    /// The trailing literal of `expr`. It is a prefilter that rejects most lines.
    last_literal: String,
}

/// The attempt to match one record.
struct MatchAttempt<'a> {
    matcher: &'a RecordMatcher,
    /// From the first line of the record.
    lines: &'a [&'a str],
    indentation: &'a str,
    /// Whether the result depends on a line after `lines`.
    has_hit_end: Cell<bool>,
}

impl RecordMatcher {
    pub fn new(regex: &RecordRegex) -> Self {
        let compile_start = |tail: &Expr| LineTest::new(&Expr::concat([regex.head.clone(), tail.clone()]));
        Self {
            regex: regex.clone(),
            lead: regex.lead.as_ref().map(|lead| LineTest::new(&lead.text)),
            start: compile_start(&regex.tail),
            single_line: regex.single_line_tail.as_ref().map(compile_start),
            body: regex.body.iter().map(|run| LineTest::new(&run.text)).collect(),
            excluded_next: regex.excluded_next.as_ref().map(|run| LineTest::new(&run.text)),
        }
    }

    /// Returns the line ranges of all records in `lines`, which are a whole text.
    ///
    /// # Errors
    /// If a record does not end within [`MAX_RECORD_LINES`].
    pub fn find_records(&self, lines: &[&str]) -> Result<Vec<Range<usize>>, Error> {
        Ok(self.scan_lines(lines, 0, true)?.records)
    }

    /// Scans `lines`, which follow `line_offset` lines of a stream and end it if `is_last`. The result is relative to
    /// `lines`. A caller streams in constant memory by prepending the undecided lines to the next block.
    ///
    /// # Errors
    /// If a record does not end within [`MAX_RECORD_LINES`].
    pub fn scan_lines(&self, lines: &[&str], line_offset: usize, is_last: bool) -> Result<RecordScan, Error> {
        let (mut records, mut index) = (Vec::new(), 0);
        while index < lines.len() {
            let window = &lines[index..lines.len().min(index + MAX_RECORD_LINES + 1)];
            let (line_count, has_hit_end) = self.match_first_lines(window);
            if window.len() > MAX_RECORD_LINES && (has_hit_end || line_count == Some(window.len())) {
                return Err(Error::RecordTooLong(line_offset + index + 1));
            }
            if has_hit_end && !is_last {
                break;
            }
            records.extend(line_count.map(|line_count| index..index + line_count));
            index += line_count.unwrap_or(1);
        }
        Ok(RecordScan { records, decided_line_count: index })
    }

    /// Returns the line count of the record that starts at the first of `lines`, if there is one.
    pub fn measure_record(&self, lines: &[&str]) -> Option<usize> {
        self.match_first_lines(lines).0
    }

    /// Whether `line` matches the start line of a record.
    pub fn is_start_line(&self, line: &str) -> bool {
        self.match_indentation(line).is_some_and(|indentation| self.start.is_match(&line[indentation.len()..]))
    }

    /// Returns the line count of the record at the start of `lines`, and whether more lines could change it.
    fn match_first_lines(&self, lines: &[&str]) -> (Option<usize>, bool) {
        let Some(indentation) = self.match_indentation(lines[0]) else { return (None, false) };
        let attempt = MatchAttempt { matcher: self, lines, indentation, has_hit_end: Cell::new(false) };
        (attempt.match_record(), attempt.has_hit_end.get())
    }

    fn match_indentation<'a>(&'a self, line: &'a str) -> Option<&'a str> {
        match &self.regex.indentation {
            Indentation::Fixed(indentation) => line.starts_with(indentation).then_some(indentation),
            Indentation::Variable { min_width } => {
                Some(get_indentation(line)).filter(|indentation| indentation.len() >= *min_width as usize)
            }
        }
    }
}

impl MatchAttempt<'_> {
    fn match_record(&self) -> Option<usize> {
        let max_lead_count =
            self.matcher.regex.lead.as_ref().map_or(0, |lead| if lead.is_repeated { usize::MAX } else { 1 });
        let is_lead = |&index: &usize| self.matcher.lead.as_ref().is_some_and(|test| self.test_indented(test, index));
        let lead_count = (0..max_lead_count).take_while(is_lead).count();
        (0..=lead_count).rev().find_map(|index| self.match_from_start_line(index))
    }

    fn match_from_start_line(&self, index: usize) -> Option<usize> {
        let is_excluded = |prefix| {
            let text = self.get_line(index).and_then(|line| line.strip_prefix(self.indentation));
            text.is_some_and(|text| has_prefix(prefix, text))
        };
        if self.matcher.regex.excluded_start.as_ref().is_some_and(is_excluded) {
            return None;
        }
        if self.matcher.single_line.as_ref().is_some_and(|test| self.test_indented(test, index)) {
            return Some(index + 1);
        }
        if !self.test_indented(&self.matcher.start, index) {
            return None;
        }
        self.match_runs(0, index + 1).or(self.matcher.regex.is_body_optional.then_some(index + 1))
    }

    /// Returns the end of the match of the runs from `run_index`, at the line `index`.
    fn match_runs(&self, run_index: usize, index: usize) -> Option<usize> {
        let Some(run) = self.matcher.regex.body.get(run_index) else {
            let excluded = self.matcher.regex.excluded_next.as_ref().zip(self.matcher.excluded_next.as_ref());
            return excluded.is_none_or(|(run, test)| self.match_line(run, test, index).is_none()).then_some(index);
        };
        let match_line = |index: usize| self.match_line(run, &self.matcher.body[run_index], index);
        let match_rest = |index: usize| self.match_runs(run_index + 1, index);
        let mut next_index = index;
        let later_ends = std::iter::from_fn(|| match_line(next_index).inspect(|&end| next_index = end));
        let mut ends = std::iter::once(index).chain(later_ends);
        match run.quantifier {
            LineQuantifier::One => match_rest(ends.nth(1)?),
            LineQuantifier::LazyZeroOrMore => ends.find_map(match_rest),
            LineQuantifier::ZeroOrMore => ends.collect::<Vec<_>>().into_iter().rev().find_map(match_rest),
            LineQuantifier::OneOrMore => ends.skip(1).collect::<Vec<_>>().into_iter().rev().find_map(match_rest),
        }
    }

    /// Returns the index after one line of `run` and its gap, which start at the line `index`.
    fn match_line(&self, run: &LineRun, test: &LineTest, mut index: usize) -> Option<usize> {
        let is_gap = |line: &str| match run.gap {
            Gap::None => false,
            Gap::EmptyLines => line.is_empty(),
            Gap::BlankLines => is_blank(line),
        };
        while is_gap(self.get_line(index)?) {
            index += 1;
        }
        let line = self.lines[index];
        let text = if run.is_indented { line.strip_prefix(self.indentation)? } else { line };
        let is_excluded = run.negative_lookahead.as_ref().is_some_and(|prefix| has_prefix(prefix, text));
        (!is_excluded && test.is_match(text)).then_some(index + 1)
    }

    fn test_indented(&self, test: &LineTest, index: usize) -> bool {
        self.get_line(index)
            .and_then(|line| line.strip_prefix(self.indentation))
            .is_some_and(|text| test.is_match(text))
    }

    fn get_line(&self, index: usize) -> Option<&str> {
        self.has_hit_end.set(self.has_hit_end.get() || index >= self.lines.len());
        self.lines.get(index).copied()
    }
}

impl LineTest {
    fn new(expr: &Expr) -> Self {
        let mut parts = expr.clone().into_sequence();
        let is_prefix = parts.pop_if(|last| *last == build_line_rest()).is_some();
        let last_literal = match parts.last().map(Expr::kind) {
            Some(ExprKind::Literal(text)) if parts.len() > 1 => text.clone(),
            _ => String::new(),
        };
        Self { expr: Expr::concat(parts), is_prefix, last_literal }
    }

    fn is_match(&self, text: &str) -> bool {
        match self.is_prefix {
            true => text.contains(&self.last_literal) && has_prefix(&self.expr, text),
            false => text.ends_with(&self.last_literal) && is_full_match(&self.expr, text),
        }
    }
}

fn has_prefix(prefix: &Expr, text: &str) -> bool {
    !find_prefix_lengths(prefix, text).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streaming_finds_the_same_records_for_every_block_size() {
        let nested = LineRun::new(Expr::concat([Expr::literal(' '), build_line_rest()]), LineQuantifier::OneOrMore);
        let start = RecordRegex::from_start(Indentation::Fixed(String::new()), Expr::literal("job"), build_line_rest());
        let matcher =
            RecordMatcher::new(&RecordRegex { body: vec![LineRun { gap: Gap::EmptyLines, ..nested }], ..start });
        let lines = ["job 1", " a", "", " b", "", "job 2", "job 3", " c", "other", "job 4", " d"];
        for block_size in 1..=lines.len() {
            let (mut records, mut offset) = (Vec::new(), 0);
            for end in (block_size..lines.len()).step_by(block_size).chain([lines.len()]) {
                let scan = matcher.scan_lines(&lines[offset..end], offset, end == lines.len()).unwrap();
                records.extend(scan.records.iter().map(|record| offset + record.start..offset + record.end));
                offset += scan.decided_line_count;
            }
            assert_eq!(records, [0..4, 6..8, 9..11], "block size {block_size}");
        }
    }
}
