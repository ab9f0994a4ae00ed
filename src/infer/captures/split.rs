//! Splits a segment in two where a field starts or ends inside it.
//!
//! The field examples give the split offset in a few rows. Each rule that reproduces those offsets is applied to all
//! rows, and the rule that most often finds a similar offset is chosen.

use super::column::{ColumnSynthesizer, build_negated_class, build_tight_class_run};
use super::named_fields::FieldExample;
use super::segments::{Cell, ExprSegment, find_common_value, is_separator, split_into_segments};
use crate::regex::expr::Expr;
use crate::text::direction::StringEnd;
use crate::text::lexer::get_class_symbol;

/// A condition that identifies candidate split offsets in a text.
#[derive(Debug, Clone, Copy)]
enum SplitCondition<'a> {
    /// This text is adjacent to the offset, outside the field.
    AdjacentText(&'a str),
    /// The offset is between characters of these two classes.
    ClassTransition([char; 2]),
    AnyOffset,
}

/// Selects the offset that meets `condition` after skipping `skip_count` such offsets, starting at `count_from`.
#[derive(Debug, Clone, Copy)]
struct SplitRule<'a> {
    condition: SplitCondition<'a>,
    count_from: StringEnd,
    skip_count: usize,
    /// The end of the field that the rule locates.
    field_end: StringEnd,
}

impl ColumnSynthesizer<'_> {
    /// Returns the segments that replace `segment`, one of which starts at `field_end` of the field in `examples`.
    pub fn split_segment<'a>(
        &self,
        segment: &ExprSegment<'a>,
        examples: &[FieldExample<'_>],
        field_end: StringEnd,
    ) -> Option<Vec<ExprSegment<'a>>> {
        let locate = |example: &FieldExample<'_>| {
            let cell = example.find_cell(&segment.cells)?;
            (cell.start..=cell.end)
                .contains(&example.get_boundary(field_end))
                .then(|| (cell.text(), example.get_boundary(field_end) - cell.start))
        };
        let example_offsets: Vec<_> = examples.iter().filter_map(locate).collect();
        let (text, offset) = *example_offsets.first().filter(|_| segment.expr == segment.expr.without_captures())?;
        let split_cells = |find: &dyn Fn(&str) -> Option<usize>| -> (Vec<Cell<'a>>, Vec<Cell<'a>>) {
            segment
                .cells
                .iter()
                .filter_map(|cell| find(cell.text()).map(|offset| (cell.take_prefix(offset), cell.skip_prefix(offset))))
                .unzip()
        };
        let (exprs, (left, right)) = if segment.as_literal().is_some() {
            ([Expr::literal(&text[..offset]), Expr::literal(&text[offset..])], split_cells(&|_| Some(offset)))
        } else {
            let rules = generate_rules(text, offset, field_end)
                .filter(|rule| example_offsets.iter().all(|&(text, offset)| rule.find_offset(text) == Some(offset)));
            let rule = rules.min_by_key(|rule| {
                std::cmp::Reverse(rule.score_support(&segment.cells, classify_adjacent_chars(text, offset)))
            })?;
            let (left, right) = split_cells(&|text| rule.find_offset(text));
            (self.synthesize_halves(rule, &left, &right), (left, right))
        };
        let segments = [split_into_segments(&exprs[0], &left), split_into_segments(&exprs[1], &right)].concat();
        segments.iter().all(|segment| segment.cells.len() == left.len()).then_some(segments)
    }

    /// Synthesizes expressions for the `left` and `right` cells that, concatenated, split a row where `rule` does.
    fn synthesize_halves(&self, rule: SplitRule<'_>, left: &[Cell<'_>], right: &[Cell<'_>]) -> [Expr; 2] {
        let delimiter = match rule.condition {
            SplitCondition::AdjacentText(delimiter) => delimiter,
            SplitCondition::ClassTransition(_) => return [build_tight_class_run(left), build_tight_class_run(right)],
            SplitCondition::AnyOffset => {
                let fixed_width_expr =
                    |cells| match find_common_value(cells, |cell| Some(cell.text().chars().count() as u32)) {
                        Some(width) => build_tight_class_run(cells).children()[0].clone().repeat(width, Some(width)),
                        None => build_tight_class_run(cells),
                    };
                return [fixed_width_expr(left), fixed_width_expr(right)];
            }
        };
        // The expression for the side on which the rule counts delimiters must match the same number of them.
        let side = |cells: &[Cell<'_>], end: StringEnd| match delimiter.parse::<char>() {
            Ok(only) if end == rule.count_from && rule.skip_count > 0 => {
                let part = || build_negated_class([only]).repeat(u32::from(only == ' '), None);
                let gap = if only == ' ' { Expr::literal(" ").plus() } else { Expr::literal(only) };
                let repeat_count = rule.skip_count as u32;
                let indent = cells
                    .iter()
                    .any(|cell| only == ' ' && cell.text().starts_with(' '))
                    .then(|| gap.clone().optional());
                Expr::concat([
                    indent.unwrap_or_default(),
                    part(),
                    Expr::concat([gap, part()]).repeat(repeat_count, Some(repeat_count)),
                ])
            }
            Ok(only) if end == rule.count_from && cells.iter().any(|cell| cell.text().contains(' ')) && only != ' ' => {
                build_negated_class([only]).star()
            }
            _ => self.synthesize_literal_or_value(cells),
        };
        if rule.field_end == StringEnd::Start {
            let left: Vec<_> = left.iter().map(|cell| cell.take_prefix(cell.text().len() - delimiter.len())).collect();
            return [
                Expr::concat([side(&left, StringEnd::Start), Expr::literal(delimiter)]),
                side(right, StringEnd::End),
            ];
        }
        let tails: Vec<_> =
            right.iter().filter(|cell| !cell.is_empty()).map(|cell| cell.skip_prefix(delimiter.len())).collect();
        let tail = Expr::concat([Expr::literal(delimiter), side(&tails, StringEnd::End)]);
        [side(left, StringEnd::Start), if tails.len() < right.len() { tail.optional() } else { tail }]
    }
}

/// Returns the rules that select `offset` in `text`, most specific first.
fn generate_rules(text: &str, offset: usize, field_end: StringEnd) -> impl Iterator<Item = SplitRule<'_>> {
    let outside = field_end.select((&text[..offset], &text[offset..]));
    let near =
        |length: usize| &text[field_end.select((offset.saturating_sub(length)..offset, offset..offset + length))];
    let chars = || field_end.select((StringEnd::End, StringEnd::Start)).iter_inward(outside.chars());
    let separator_count = chars().take_while(|&c| is_separator(c)).count();
    let word_length: usize =
        chars().skip(separator_count).take_while(|&c| c.is_alphabetic() || c == '_').map(char::len_utf8).sum();
    let key = (word_length > 1).then(|| near(separator_count + word_length));
    let delimiter = chars().next().filter(|c| !c.is_alphanumeric()).map(|delimiter| near(delimiter.len_utf8()));
    let conditions = key
        .into_iter()
        .chain(delimiter)
        .map(SplitCondition::AdjacentText)
        .chain([SplitCondition::ClassTransition(classify_adjacent_chars(text, offset)), SplitCondition::AnyOffset]);
    conditions.flat_map(move |condition| {
        [StringEnd::Start, StringEnd::End].into_iter().filter_map(move |count_from| {
            let rule = SplitRule { condition, count_from, skip_count: 0, field_end };
            Some(SplitRule { skip_count: rule.iter_offsets(text).position(|position| position == offset)?, ..rule })
        })
    })
}

impl SplitRule<'_> {
    fn iter_offsets(&self, text: &str) -> impl Iterator<Item = usize> {
        let meets_condition = move |&offset: &usize| match self.condition {
            // A run of spaces counts as one delimiter.
            SplitCondition::AdjacentText(" ")
                if self.field_end.select((text[offset..].starts_with(' '), text[..offset].ends_with(' '))) =>
            {
                false
            }
            SplitCondition::AdjacentText(delimiter) => {
                self.field_end.select((text[..offset].ends_with(delimiter), text[offset..].starts_with(delimiter)))
            }
            SplitCondition::ClassTransition(classes) => classify_adjacent_chars(text, offset) == classes,
            SplitCondition::AnyOffset => true,
        };
        self.count_from
            .iter_inward((0..=text.len()).filter(|&offset| text.is_char_boundary(offset)).filter(meets_condition))
    }

    /// Returns the split offset in `text`. A field without a closing delimiter extends to the end of `text`.
    fn find_offset(&self, text: &str) -> Option<usize> {
        let is_open = self.field_end == StringEnd::End && self.skip_count == 0;
        self.iter_offsets(text).nth(self.skip_count).or(is_open.then_some(text.len()))
    }

    /// Scores the rule on `cells`. `example_classes` are the character classes on either side of the example's offset.
    fn score_support(&self, cells: &[Cell<'_>], example_classes: [char; 2]) -> usize {
        let inner = self.field_end.select((1, 0));
        let score = |cell: &Cell<'_>| match (self.condition, self.iter_offsets(cell.text()).nth(self.skip_count)) {
            // A row without the key lacks the field, so it is not evidence against this rule.
            (SplitCondition::AdjacentText(key), _)
                if key.len() > 2 && key.ends_with('=') && self.field_end == StringEnd::Start =>
            {
                8
            }
            (_, None) => 0,
            (SplitCondition::AdjacentText(delimiter), Some(offset)) => {
                6 + usize::from(
                    delimiter.len() > 2
                        || classify_adjacent_chars(cell.text(), offset)[inner] == example_classes[inner],
                )
            }
            (SplitCondition::ClassTransition([left, right]), Some(_)) => 4 * usize::from(left != right),
            (SplitCondition::AnyOffset, Some(_)) => 1,
        };
        cells.iter().map(score).sum()
    }
}

/// Returns a representative of the class of the character before `offset` and of the one after it.
fn classify_adjacent_chars(text: &str, offset: usize) -> [char; 2] {
    [text[..offset].chars().next_back(), text[offset..].chars().next()].map(|c| c.map_or('\n', get_class_symbol))
}
