//! Expands wildcard segments that match several values into one expression per value.
//!
//! `.+` is often enough to select the right lines. Its cells are split from the left, one column at a time, for as
//! long as all rows agree on the next column. The layout's columns come first; other rules split what is left.

use super::column::{ColumnSynthesizer, build_negated_class};
use super::segments::{
    Cell, ExprSegment, collect_distinct_values, find_common_value, is_separator, split_into_segments,
};
use crate::patterns::recognize_pattern;
use crate::regex::expr::{CharSet, Expr, ExprKind};
use crate::text::fraction::fraction_where;
use crate::text::lexicon;
use crate::text::timestamp::has_time_of_day;

const MAX_COLUMNS: usize = 48;
const MAX_KEYS: usize = 12;
/// The share of a log's lines that must have a header, and that must have a source in it.
const MIN_HEADER_FRACTION: f32 = 0.3;
const MIN_SOURCE_FRACTION: f32 = 0.8;
const MAX_SOURCE_WORDS: usize = 3;

impl ColumnSynthesizer<'_> {
    pub fn refine_wildcards(&self, expr: &Expr, cells: &[Cell<'_>]) -> Expr {
        if let Some(log) = self.synthesize_optional_header(cells) {
            return log;
        }
        if let Some(columns) = self.columns.split_records(cells) {
            return Expr::concat(columns.iter().map(|column| self.synthesize_literal_or_value(column)));
        }
        let segments = split_into_segments(expr, cells);
        let (mut parts, mut end) = (Vec::new(), segments.len());
        while end > 0 {
            let start = find_wildcard_start(&segments[..end]);
            let segment = ExprSegment::join(&segments[start.unwrap_or(end - 1)..end]);
            parts.push(match (start, segment.to_optional_body()) {
                (Some(_), _) => self.expand_wildcard(&segment.cells).unwrap_or(segment.expr),
                (None, Some(inner)) => self.refine_wildcards(&inner.expr, &inner.cells).optional(),
                (None, None) => segment.expr,
            });
            end = start.unwrap_or(end - 1);
        }
        Expr::concat(parts.into_iter().rev())
    }

    /// For the lines of a log of which some, as in a stack trace, are all message.
    fn synthesize_optional_header(&self, cells: &[Cell<'_>]) -> Option<Expr> {
        let has_header = |cell: &Cell<'_>| self.columns.has_log_header(cell);
        if cells.iter().any(|cell| cell.text() != cell.line)
            || !(MIN_HEADER_FRACTION..1.0).contains(&fraction_where(cells, has_header))
        {
            return None;
        }
        let mut header = self.split_columns(cells.iter().copied().filter(has_header).collect());
        header.pop();
        (!header.is_empty()).then(|| Expr::concat([Expr::concat(header).optional(), build_negated_class(None).plus()]))
    }

    /// `None` if `cells` have no structure.
    fn expand_wildcard(&self, cells: &[Cell<'_>]) -> Option<Expr> {
        if cells.iter().all(Cell::is_whole_table_cell) {
            return None;
        }
        let mut parts = self.split_columns(cells.to_vec());
        parts.retain(|part| *part != Expr::empty());
        (parts.len() > 1).then(|| Expr::concat(parts))
    }

    fn split_columns(&self, mut cells: Vec<Cell<'_>>) -> Vec<Expr> {
        let mut parts = Vec::new();
        while parts.len() < 2 * MAX_COLUMNS && !cells.iter().all(Cell::is_empty) && self.budget.check().is_ok() {
            let prefixes = if let Some(column) = self.columns.find_leading_column(&cells) {
                parts.push(self.synthesize_literal_or_value(&column));
                column
            } else if let Some(separators) = find_leading_separators(&cells) {
                parts.push(self.synthesize_literal_or_value(&separators));
                separators
            } else if let Some(inner) = find_bracketed_prefixes(&cells) {
                let is_quoted = inner[0].before().ends_with('"');
                parts.extend(if is_quoted {
                    vec![self.synthesize_literal_or_value(&inner)]
                } else {
                    self.split_columns(inner.clone())
                });
                inner
            } else if let Some(keyed) = self.synthesize_optional_keys(&cells) {
                parts.extend(keyed);
                return parts;
            } else if let Some(words) =
                self.find_word_column(&cells).or_else(|| self.find_word_column_by_lookahead(&cells))
            {
                parts.push(self.synthesize_literal_or_value(&words));
                words
            } else if let Some(source) = self.synthesize_log_source(&cells) {
                parts.extend([source, build_negated_class(None).star()]);
                return parts;
            } else if let Some(phrases) = find_phrase_column(&cells) {
                parts.push(self.synthesize_literal_or_value(&phrases));
                phrases
            } else {
                break;
            };
            cells = strip_prefixes(&cells, &prefixes);
        }
        parts.push(self.synthesize_literal_or_value(&cells));
        parts
    }

    /// The first word of each cell, if those are plainly a column: of one pattern, closed by one mark, or data.
    fn find_word_column<'a>(&self, cells: &[Cell<'a>]) -> Option<Vec<Cell<'a>>> {
        let until = |is_terminator: fn(char) -> bool| -> Vec<_> {
            cells.iter().map(|cell| cell.take_until(is_terminator)).collect()
        };
        let closer = |words: &[Cell<'a>]| {
            find_common_value(&strip_prefixes(cells, words), |rest| Some(rest.text().chars().next()))
        };
        let with_colons: Vec<_> = until(|c| c != ':' && is_separator(c)).iter().map(trim_colons).collect();
        let is_whole = |words: &[Cell<'a>]| closer(words).is_some() && !words.iter().any(Cell::is_empty);
        if is_whole(&with_colons)
            && recognize_pattern(&collect_distinct_values(&with_colons), self.options.user_patterns).is_some()
        {
            return Some(with_colons);
        }
        let words = until(is_separator);
        if closer(&words).is_some_and(|separator| separator != Some(' ') || is_column(&words))
            && !collect_distinct_values(&words).is_empty()
        {
            return Some(words);
        }
        let spaced = until(|c| c == ' ');
        let bare: Vec<_> = spaced.iter().map(trim_colons).collect();
        let is_closed = bare.iter().all(|word| word.after().starts_with(':'));
        Some(if is_closed { bare } else { spaced }).filter(|words| is_whole(words) && (is_closed || is_column(words)))
    }

    /// The first word of each cell, if what follows shows that it is no start of a sentence.
    fn find_word_column_by_lookahead<'a>(&self, cells: &[Cell<'a>]) -> Option<Vec<Cell<'a>>> {
        let words: Vec<_> = cells.iter().map(|cell| cell.take_until(|c| c == ' ')).collect();
        let rest = strip_prefixes(cells, &words);
        let rest = strip_prefixes(&rest, &find_leading_separators(&rest)?);
        let next: Vec<_> = rest.iter().map(|cell| cell.take_until(|c| c == ' ')).collect();
        let is_key = find_common_value(&rest, |cell| parse_key(cell.text())).is_some();
        (is_key || (is_column(&next) && collect_distinct_values(&next).len() > 1)).then_some(words)
    }

    /// The `name: ` that closes the header of most lines of a log.
    fn synthesize_log_source(&self, cells: &[Cell<'_>]) -> Option<Expr> {
        let source = |cell: &Cell<'_>| {
            let (name, _) = cell.text().split_once(": ")?;
            (name.split(' ').count() <= MAX_SOURCE_WORDS && has_time_of_day(cell.before()))
                .then_some(name.contains(':'))
        };
        let is_first = !cells[0].before().trim_end().ends_with(':');
        if !is_first || fraction_where(cells, |cell| source(cell).is_some()) < MIN_SOURCE_FRACTION {
            return None;
        }
        let has_colons = fraction_where(cells, |cell| source(cell) == Some(true)) > 1.0 - MIN_SOURCE_FRACTION;
        let names =
            cells.iter().filter(|cell| source(cell).is_some()).filter_map(|cell| cell.text().split(": ").next());
        let bracketed: Vec<&str> = names.filter_map(|name| Some(name.split_once('[')?.1)).collect();
        let is_pid = |rest: &&str| rest.strip_suffix(']').is_some_and(|pid| pid.parse::<u32>().is_ok());
        let name = if !has_colons && !bracketed.is_empty() && bracketed.iter().all(is_pid) {
            let pid = Expr::concat([Expr::literal("["), Expr::class(CharSet::digits()).plus(), Expr::literal("]")]);
            Expr::concat([build_negated_class([':', '[']).plus(), pid.optional()])
        } else {
            build_negated_class([if has_colons { ' ' } else { ':' }]).plus()
        };
        let is_certain = !has_colons && cells.iter().all(|cell| source(cell) == Some(false));
        Some(Expr::concat([name, Expr::literal(": ")]).repeat(u32::from(is_certain), Some(1)))
    }

    /// A word, and then pairs such as ` user=root` that some of the cells lack.
    fn synthesize_optional_keys(&self, cells: &[Cell<'_>]) -> Option<Vec<Expr>> {
        let prefixes: Vec<_> = cells.iter().map(|cell| cell.take_until(|c| c == ' ')).collect();
        // For each key, the blanks before it and the values after it.
        let (mut keys, mut ends) = (Vec::<(&str, Vec<Cell<'_>>, Vec<Cell<'_>>)>::new(), Vec::new());
        for mut rest in strip_prefixes(cells, &prefixes) {
            let mut next = 0;
            while !rest.text().trim_start_matches(' ').is_empty() {
                let spaces = rest.take_until(|c| c != ' ');
                let pair = rest.skip_prefix(spaces.text().len());
                let key = parse_key(pair.text()).filter(|_| keys.len() < MAX_KEYS)?;
                let index = keys.iter().position(|known| known.0 == key).unwrap_or_else(|| {
                    keys.insert(next, (key, Vec::new(), Vec::new()));
                    next
                });
                let value = pair.skip_prefix(key.len()).take_until(|c| c == ' ');
                keys[index].1.push(spaces);
                keys[index].2.push(value);
                (rest, next) = (Cell { start: value.end, ..rest }, (index >= next).then_some(index + 1)?);
            }
            ends.push(rest);
        }
        let is_keyed = prefixes.iter().all(|prefix| !prefix.text().contains('='));
        let pairs = keys.iter().map(|(key, spaces, values)| {
            let pair =
                Expr::concat([self.synthesize_value(spaces), Expr::literal(*key), self.synthesize_value(values)]);
            if values.len() < cells.len() { pair.optional() } else { pair }
        });
        (is_keyed && keys.iter().any(|key| key.2.len() < cells.len())).then(|| {
            [self.synthesize_value(&prefixes)].into_iter().chain(pairs).chain([self.synthesize_value(&ends)]).collect()
        })
    }
}

/// Where the stretch starts that ends with the last of `pieces`, if that is a run which takes separators.
fn find_wildcard_start(segments: &[ExprSegment<'_>]) -> Option<usize> {
    let is_run = |segment: &ExprSegment<'_>| matches!(segment.expr.kind(), ExprKind::Repeat { body, max: None, .. } if body.as_set().is_some());
    let (last, mut start) = (segments.last()?, segments.len() - 1);
    if !is_run(last) || last.is_whitespace() || !last.cells.iter().any(|cell| cell.text().contains(is_separator)) {
        return None;
    }
    // Free text may have had its first character or its first words cut off.
    let is_text = |segment: &ExprSegment<'_>| segment.is_free_text() || (is_run(segment) && !is_column(&segment.cells));
    loop {
        start -= match &segments[..start] {
            [.., first] if matches!(first.expr.kind(), ExprKind::Class(set) if set.len() > 100) => 1,
            [.., space, word, gap]
                if last.is_free_text() && gap.is_whitespace() && is_text(word) && space.is_whitespace() =>
            {
                2
            }
            [.., word, gap] if last.is_free_text() && gap.is_whitespace() && word.is_free_text() => 2,
            _ => return Some(start),
        };
    }
}

/// Whether `words` are data, levels or one word throughout, as the words of sentences are not.
pub(super) fn is_column(words: &[Cell<'_>]) -> bool {
    let values = collect_distinct_values(words);
    let is_data = |word: &&str| word.contains(|c: char| c.is_ascii_digit()) || *word == "-";
    let is_label = |word: &&str| {
        lexicon::is_severity(word) || lexicon::is_month_or_weekday(word) || !word.contains(char::is_lowercase)
    };
    !words.iter().any(Cell::is_empty)
        && (values.len() == 1 || values.iter().all(is_data) || values.iter().all(is_label))
}

/// What is left of `cells` after their `heads`.
fn strip_prefixes<'a>(cells: &[Cell<'a>], prefixes: &[Cell<'a>]) -> Vec<Cell<'a>> {
    cells.iter().zip(prefixes).map(|(cell, prefix)| Cell { start: prefix.end, ..*cell }).collect()
}

fn trim_colons<'a>(word: &Cell<'a>) -> Cell<'a> {
    word.take_prefix(word.text().trim_end_matches(':').len())
}

/// The `key=` that `text` starts with.
fn parse_key(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))?;
    (text.starts_with(char::is_alphabetic) && text[end..].starts_with('=')).then(|| &text[..=end])
}

/// The separator, or the blanks, that all of `cells` start with.
fn find_leading_separators<'a>(cells: &[Cell<'a>]) -> Option<Vec<Cell<'a>>> {
    let separator =
        find_common_value(cells, |cell| cell.text().chars().next()).filter(|&separator| is_separator(separator))?;
    Some(
        cells
            .iter()
            .map(|cell| if separator == ' ' { cell.take_until(|c| c != ' ') } else { cell.take_prefix(1) })
            .collect(),
    )
}

/// The start of each cell, up to the bracket or quote that closes the one before it.
fn find_bracketed_prefixes<'a>(cells: &[Cell<'a>]) -> Option<Vec<Cell<'a>>> {
    let opener = find_common_value(cells, |cell| cell.before().chars().next_back())?;
    let (_, closer) = [('[', ']'), ('(', ')'), ('<', '>'), ('"', '"')].into_iter().find(|pair| pair.0 == opener)?;
    let inner = |cell: &Cell<'a>| {
        let inner = cell.take_prefix(cell.text().find(closer)?);
        let is_opened = opener != closer || cell.before().matches(opener).count() % 2 == 1;
        (is_opened && !inner.text().contains(opener)).then_some(inner)
    };
    cells.iter().map(inner).collect::<Option<Vec<_>>>().filter(|inner| !inner.iter().all(Cell::is_empty))
}

/// The start of each cell, up to the first mark that all of them hold.
fn find_phrase_column<'a>(cells: &[Cell<'a>]) -> Option<Vec<Cell<'a>>> {
    let separators = cells[0].text().chars().filter(|&separator| "\t,;|\"([<:".contains(separator)).take(MAX_KEYS);
    let until = |separator: char| -> Option<Vec<_>> {
        let prefix =
            |cell: &Cell<'a>| Some(cell.take_prefix(cell.text().split_once(separator)?.0.trim_end_matches(' ').len()));
        let prefixes: Vec<_> = cells.iter().map(prefix).collect::<Option<_>>()?;
        find_common_value(&prefixes, |prefix| prefix.after().chars().next()).and(Some(prefixes))
    };
    separators.filter_map(until).find(|prefixes| collect_distinct_values(prefixes).len() > 1)
}
