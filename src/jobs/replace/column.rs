//! Learns an edit of one column of a delimited file on the cells of that column alone.

use super::cell_syntax::CellSyntax;
use super::ranking::ScoredRule;
use super::steps::learn_steps;
use super::{MAX_STEPS, Pair, Rule};
use crate::infer::candidates::edits::EditInput;
use crate::infer::layout::{Cells, DELIMITERS, Dialect, Layout, LineRole};
use crate::regex::expr::{ReplacementPart, Substitution};
use crate::text::fraction::fraction_where;

/// The number of leading lines on which the layout is detected.
const LAYOUT_LINE_COUNT: usize = 100;
/// The fraction of those lines that must have the same number of cells.
const MIN_ROW_FRACTION: f32 = 0.6;

/// A delimited file.
struct Table<'a> {
    delimiter: u8,
    column_count: usize,
    header: Option<&'a str>,
    rows: Vec<&'a str>,
}

/// Returns the rules that edit one column, best first. Returns `None` unless all pairs edit only that column.
pub(super) fn learn_column_rules(input: &EditInput<'_, '_>) -> Option<Vec<ScoredRule>> {
    let table = Table::detect(input.lines)?;
    let edit = input.pairs.iter().find(|pair| pair.is_edit())?;
    let column_index =
        table.split_cells(edit.from).zip(table.split_cells(edit.to)).position(|(old, new)| old != new)?;
    let cell_pairs: Vec<Pair<'_>> =
        input.pairs.iter().map(|&pair| table.extract_cell_pair(pair, column_index)).collect::<Option<_>>()?;
    let raw_cells: Vec<&str> = table.rows.iter().filter_map(|row| table.split_cells(row).nth(column_index)).collect();
    let cells: Vec<&str> = raw_cells.iter().map(|cell| unquote(cell).unwrap_or(cell)).collect();
    let values: Vec<&str> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
    let cell_input = EditInput { pairs: &cell_pairs, lines: &values, allows_exceptions: false, ..*input };
    let syntax = CellSyntax {
        delimiter: table.delimiter.into(),
        column_index,
        column_count: table.column_count,
        has_quotes: table.rows.iter().any(|row| row.contains('"')),
    };
    let quotings = [false, true]
        .into_iter()
        .filter(|&is_quoted| raw_cells.iter().any(|cell| !cell.is_empty() && unquote(cell).is_some() == is_quoted));
    let quotings: Vec<bool> = quotings.collect();
    let embed_rule = |ScoredRule { rule: cell_rule, score }| {
        let is_faithful =
            |rule: &Rule| rule.is_consistent_with(input.pairs) && table.has_same_output(rule, &cell_rule, column_index);
        let anchored_rule = table.build_row_rule(cell_rule.steps(), &syntax, &quotings).filter(is_faithful);
        let rule =
            anchored_rule.or_else(|| table.build_guarded_rule(cell_rule.steps(), &syntax).filter(is_faithful))?;
        Some(ScoredRule { rule, score })
    };
    let rules: Vec<ScoredRule> = learn_steps(&cell_input).ok()?.into_iter().filter_map(embed_rule).collect();
    (!rules.is_empty()).then_some(rules)
}

/// If each of `pairs` reorders the words of a value that is a whole cell in one column of `lines`, returns the first row
/// with that cell before and after the edit.
pub(super) fn expand_cell_pairs(pairs: &[Pair<'_>], lines: &[&str]) -> Option<Vec<[String; 2]>> {
    let table = pairs.iter().all(Pair::only_rearranges_words).then(|| Table::detect(lines))??;
    pairs.iter().map(|&pair| table.expand_cell_pair(pair)).collect()
}

impl<'a> Table<'a> {
    fn detect(lines: &[&'a str]) -> Option<Self> {
        let sample = &lines[..lines.len().min(LAYOUT_LINE_COUNT)];
        let count_cells = |delimiter, line: &str| Dialect::Delimited { delimiter, has_quoting: true }.count_cells(line);
        let is_typical_count = |delimiter, column_count| {
            column_count > 1
                && fraction_where(sample, |line| count_cells(delimiter, line) == column_count) >= MIN_ROW_FRACTION
        };
        // Counting cells is much faster than detecting a layout, and rules out most documents.
        let middle_line = sample.get(sample.len() / 2)?;
        DELIMITERS.into_iter().find(|&delimiter| is_typical_count(delimiter, count_cells(delimiter, middle_line)))?;
        let layout = Layout::detect(sample).filter(|layout| !layout.has_keys())?;
        let column_count = layout.get_column_names().len();
        let delimiter = DELIMITERS.into_iter().find(|&delimiter| is_typical_count(delimiter, column_count))?;
        let mut cells = Cells::new();
        let header = sample.iter().copied().find(|line| layout.split_line(line, &mut cells) == LineRole::Header);
        let rows = lines.iter().copied().filter(|line| layout.split_line(line, &mut cells).is_row()).collect();
        Some(Self { delimiter, column_count, header, rows })
    }

    /// Returns the cells of `line`, with their quotes.
    fn split_cells<'t>(&self, line: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        Dialect::Delimited { delimiter: self.delimiter, has_quoting: true }.split_cell_texts(line)
    }

    fn expand_cell_pair(&self, pair: Pair<'_>) -> Option<[String; 2]> {
        let find_cell = |&row: &&'a str| Some((row, self.split_cells(row).position(|cell| cell == pair.from)?));
        let mut occurrences = self.rows.iter().filter_map(find_cell);
        let (row, column_index) = occurrences.next()?;
        let mut cells: Vec<&str> = self.split_cells(row).collect();
        cells[column_index] = pair.to;
        let new_row = cells.join(&char::from(self.delimiter).to_string());
        occurrences.all(|(_, other_index)| other_index == column_index).then(|| [row.to_owned(), new_row])
    }

    /// Returns the cell at `column_index` on each side of `pair`. Returns `None` if the pair is no row, changes another
    /// cell, or has an empty cell there.
    fn extract_cell_pair<'t>(&self, pair: Pair<'t>, column_index: usize) -> Option<Pair<'t>> {
        let [mut old_cells, mut new_cells] = [pair.from, pair.to].map(|row| self.split_cells(row).collect::<Vec<_>>());
        if old_cells.len() != self.column_count || new_cells.len() != self.column_count {
            return None;
        }
        let (from, to) = (old_cells.remove(column_index), new_cells.remove(column_index));
        let (from, to) = unquote(from).zip(unquote(to)).unwrap_or((from, to));
        (old_cells == new_cells && !from.is_empty()).then_some(Pair { from, to })
    }

    /// Returns the rule that applies `cell_steps` to the column in every row but the header. `quotings` says whether
    /// the column has unquoted cells, quoted cells or both.
    fn build_row_rule(&self, cell_steps: &[Substitution], syntax: &CellSyntax, quotings: &[bool]) -> Option<Rule> {
        let mut steps = Vec::new();
        for cell_step in cell_steps {
            for &is_quoted in quotings {
                // In a column with both quotings, typed text must not split a cell or close its quotes.
                let special_char = if is_quoted { '"' } else { syntax.delimiter };
                let is_special = |part: &_| matches!(part, ReplacementPart::Text(text) if text.contains(special_char));
                if quotings.len() > 1 && cell_step.output.iter().any(is_special) {
                    continue;
                }
                let step = syntax.embed_step(cell_step, is_quoted)?;
                let step_rule = Rule::new(vec![step.clone()])?;
                steps.push(match self.header.filter(|header| step_rule.rewriter().rewrite(header) != *header) {
                    Some(header) => syntax.exclude_header(step, header),
                    None => step,
                });
            }
        }
        (steps.len() <= MAX_STEPS).then(|| Rule::new(steps))?
    }

    /// Returns the rule that applies `cell_steps` to every match in the column, for steps that match several times in a
    /// cell.
    fn build_guarded_rule(&self, cell_steps: &[Substitution], syntax: &CellSyntax) -> Option<Rule> {
        let header = self.header.unwrap_or_default();
        let guard_step = |cell_step: &Substitution| {
            let step_rule = Rule::new(vec![syntax.guard_step(cell_step, &[])?])?;
            let header_changes = step_rule.rewriter().find_changes(header);
            let suffixes: Vec<&str> = header_changes.iter().map(|change| &header[change.bytes.start..]).collect();
            syntax.guard_step(cell_step, &suffixes)
        };
        Rule::new(cell_steps.iter().map(guard_step).collect::<Option<_>>()?)
    }

    /// Whether `row_rule` changes no cell of the column differently from `cell_rule`.
    fn has_same_output(&self, row_rule: &Rule, cell_rule: &Rule, column_index: usize) -> bool {
        self.rows.iter().all(|&row| {
            let new_row = row_rule.rewriter().rewrite(row);
            let cell_pair = self.extract_cell_pair(Pair { from: row, to: &new_row }, column_index);
            new_row == row || cell_pair.is_some_and(|cell| cell_rule.rewriter().rewrite(cell.from) == cell.to)
        })
    }
}

fn unquote(cell: &str) -> Option<&str> {
    cell.strip_prefix('"')?.strip_suffix('"')
}
