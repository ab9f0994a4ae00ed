//! Converts a substitution on the text of a cell to a substitution on the rows of a delimited file.

use crate::infer::layout::Dialect;
use crate::regex::backtracking;
use crate::regex::expr::{Boundary, Casing, CharSet, Expr, ExprKind, Regex, RegexSide, ReplacementPart, Substitution};

const QUOTE: char = '"';

/// The position of a column, and the syntax of the cells up to it.
pub(super) struct CellSyntax {
    pub delimiter: char,
    pub column_index: usize,
    pub column_count: usize,
    /// Whether the file has any quoted cell.
    pub has_quotes: bool,
}

impl CellSyntax {
    /// Returns the substitution that applies `step` once to the column's quoted cells, or to its unquoted cells.
    /// Returns `None` if it can backtrack excessively.
    pub fn embed_step(&self, step: &Substitution, is_quoted: bool) -> Option<Substitution> {
        let quote = if is_quoted { QUOTE.to_string() } else { String::new() };
        let confine = |expr: Expr| self.confine_to_cell(&expr, is_quoted);
        let any_text = Expr::class(CharSet::any()).star();
        let skipped_text = match &step.regex.before.boundary {
            Boundary::Line => Expr::empty(),
            Boundary::Open => any_text,
            Boundary::NotNextTo(set) => Expr::concat([any_text, Expr::class(set.complement())]).optional(),
        };
        let prefix = Expr::concat([self.build_preceding_cells(), Expr::literal(&*quote), confine(skipped_text)]);
        let has_prefix = prefix != Expr::empty();
        let mut output = Vec::from_iter(has_prefix.then_some(ReplacementPart::Group(0, Casing::Same)));
        output.extend(step.output.iter().map(|part| match *part {
            ReplacementPart::Group(index, casing) => ReplacementPart::Group(index + usize::from(has_prefix), casing),
            ReplacementPart::Text(_) => part.clone(),
        }));
        let mut parts =
            vec![if has_prefix { prefix.capture("part") } else { prefix }, confine(step.regex.body.clone())];
        let mut after = step.regex.after.clone();
        if after.boundary == Boundary::Line {
            after.boundary = Boundary::NotNextTo(CharSet::from_iter([self.delimiter]).complement());
            parts.push(Expr::literal(&*quote));
            ReplacementPart::Text(quote).join(&mut output);
        }
        let regex = Regex { after, ..Regex::line(Expr::concat(parts)) };
        backtracking::check(&regex).ok().map(|()| Substitution { regex, output })
    }

    /// Returns the substitution that applies `step` to every match in the column. Its negative lookahead counts the
    /// cells after a match, and excludes the matches at which the rest of the line is one of `header_suffixes`.
    /// Returns `None` if `step` is anchored or can backtrack excessively.
    pub fn guard_step(&self, step: &Substitution, header_suffixes: &[&str]) -> Option<Substitution> {
        if step.regex.before.boundary == Boundary::Line || step.regex.after.boundary == Boundary::Line {
            return None;
        }
        let suffixes = header_suffixes.iter().copied().map(Expr::literal);
        let context = Expr::alternation([self.build_other_columns_suffix()].into_iter().chain(suffixes));
        let regex = Regex {
            body: self.confine_to_cell(&step.regex.body, false),
            negative_lookahead: Some(RegexSide { context, boundary: Boundary::Line }),
            ..step.regex.clone()
        };
        backtracking::check(&regex).ok().map(|()| Substitution { regex, output: step.output.clone() })
    }

    /// Returns an expression for the rest of a row from an offset in any other column.
    fn build_other_columns_suffix(&self) -> Expr {
        let (mut cell, mut open_quote_suffix) = (exclude_chars(&[self.delimiter]).star(), Expr::empty());
        if self.has_quotes {
            let closed_text = Expr::concat([exclude_chars(&[QUOTE]).star(), Expr::literal(QUOTE)]);
            let quoted = Expr::concat([Expr::literal(QUOTE), closed_text.clone()]);
            cell = Expr::alternation([exclude_chars(&[self.delimiter, QUOTE]), quoted]).star();
            open_quote_suffix = closed_text.optional();
        }
        let next_cell = Expr::concat([Expr::literal(self.delimiter), cell.clone()]);
        let following_count = (self.column_count - self.column_index - 1) as u32;
        let fewer_cells = following_count.checked_sub(1).map(|count| next_cell.clone().repeat(0, Some(count)));
        let more_cells = next_cell.repeat(following_count + 1, None);
        Expr::concat([open_quote_suffix, cell, Expr::alternation(fewer_cells.into_iter().chain([more_cells]))])
    }

    /// Returns `step` with a negative lookahead for the cells of `header` up to the column.
    pub fn exclude_header(&self, mut step: Substitution, header: &str) -> Substitution {
        let dialect = Dialect::Delimited { delimiter: self.delimiter as u8, has_quoting: true };
        let end = dialect.split_cells(header).nth(self.column_index).map_or(header.len(), |cell| cell.end);
        let (context, boundary) = match header[end..].starts_with(self.delimiter) {
            true => (&header[..=end], Boundary::Open),
            false => (header, Boundary::Line),
        };
        step.regex.negative_lookahead = Some(RegexSide { context: Expr::literal(context), boundary });
        step
    }

    fn build_preceding_cells(&self) -> Expr {
        let mut cell = exclude_chars(&[self.delimiter]).star();
        if self.has_quotes {
            let quoted = Expr::concat([Expr::literal(QUOTE), exclude_chars(&[QUOTE]).star(), Expr::literal(QUOTE)]);
            let unquoted = Expr::concat([exclude_chars(&[self.delimiter, QUOTE]), cell]);
            cell = Expr::alternation([quoted.plus(), unquoted]).optional();
        }
        let count = self.column_index as u32;
        Expr::concat([cell, Expr::literal(self.delimiter)]).repeat(count, Some(count))
    }

    /// Returns `expr` with classes that cannot match past the end of a cell.
    fn confine_to_cell(&self, expr: &Expr, is_quoted: bool) -> Expr {
        let ExprKind::Class(set) = expr.kind() else {
            return expr.map_children(|child| self.confine_to_cell(child, is_quoted));
        };
        let without_quote = set.difference(&CharSet::from_iter(self.has_quotes.then_some(QUOTE)));
        match is_quoted {
            true if set.contains(QUOTE) => Expr::alternation([Expr::class(without_quote), Expr::literal("\"\"")]),
            true => expr.clone(),
            false => Expr::class(without_quote.difference(&CharSet::from_iter([self.delimiter]))),
        }
    }
}

fn exclude_chars(chars: &[char]) -> Expr {
    Expr::class(chars.iter().copied().collect::<CharSet>().complement())
}
