//! Lists the context choices for one side of an edit. It reuses the contexts of span inference, with costs for edits.

use super::edit_template::EditTemplate;
use super::rule_space::{RuleSpaceBuilder, SlotChoice, TemplateApplication, literals};
use super::text::{has_alphanumeric, has_letter};
use crate::infer::input::{Example, InferenceInput};
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, RegexSide};
use crate::text::direction::StringEnd;
use crate::text::lexer::{is_word_char, tokenize};

/// Properties of the pairs at the start or the end of their edits.
struct EditBoundary<'e> {
    end: StringEnd,
    word_chars: &'e CharSet,
    is_column: bool,
    /// Whether the edit has a word character at this end.
    starts_word: bool,
    /// Whether `starts_word` holds and the adjacent character outside the edit is always a word character too.
    splits_word: bool,
    /// Whether the outermost segment is kept, so that only this context determines its extent.
    is_open: bool,
    /// Whether this end of the edit is always at the line boundary.
    is_at_line_boundary: bool,
    /// Whether this end of the edit is always adjacent to an enclosing bracket.
    is_at_bracket: bool,
    /// Whether the edit deletes nothing and has more than one application.
    is_repeated_insertion: bool,
}

impl<'a> RuleSpaceBuilder<'_, 'a> {
    pub(super) fn list_context_choices(
        &self,
        template: &EditTemplate<'a>,
        applications: &[TemplateApplication<'_, 'a>],
        end: StringEnd,
    ) -> Vec<SlotChoice> {
        let get_matched_text =
            |&(line, offsets): &TemplateApplication<'_, 'a>| &line[offsets[0]..offsets[offsets.len() - 1]];
        let get_context = |&(line, offsets): &TemplateApplication<'_, 'a>| {
            end.select((&line[..offsets[0]], &line[offsets[offsets.len() - 1]..]))
        };
        let positives: Vec<Example<'a>> =
            applications.iter().map(|application| get_matched_text(application).into()).collect();
        let (matched_text, contexts) =
            (get_matched_text(&applications[0]), applications.iter().map(get_context).collect::<Vec<_>>());
        // The rule must match neither in the negative examples nor in its own output.
        let negative_contexts =
            self.selection.negatives.iter().map(|negative| negative.text).chain(self.results.iter().copied());
        let negative_contexts = negative_contexts.filter(|_| !matched_text.is_empty()).flat_map(|text| {
            text.match_indices(matched_text)
                .map(move |(offset, _)| end.select((&text[..offset], &text[offset + matched_text.len()..])))
        });
        let input = InferenceInput { positives: &positives, ..self.selection };
        let mut sides = self.scene.generate_sides(&input, end, contexts.clone(), negative_contexts.collect());
        // A context that completes an identifier may also be part of a longer identifier.
        let without_boundary = |(side, _): &(RegexSide, bool)| {
            let is_name = matches!(side.context.kind(), ExprKind::Literal(text) if text.chars().all(is_word_char));
            is_name.then(|| (RegexSide { boundary: Boundary::Open, ..side.clone() }, false))
        };
        sides.extend(sides.iter().filter_map(without_boundary).collect::<Vec<_>>());
        // If a pair is a substring of a line, its boundaries are not line boundaries.
        sides.retain(|(side, _)| match &side.boundary {
            Boundary::Line => !self.evidence.has_pieces,
            Boundary::NotNextTo(set) => !(self.evidence.has_pieces && CharSet::any().is_subset(set)),
            Boundary::Open => true,
        });

        let ((line, offsets), outer) = (applications[0], end.select((StringEnd::End, StringEnd::Start)));
        let starts_word = has_word_char_at(end.select((&line[offsets[0]..], &line[..offsets[offsets.len() - 1]])), end);
        let is_bracket =
            |text: &&str| outer.iter_inward(text.chars()).next().is_some_and(|c| end.select(("([", ")]")).contains(c));
        let edit_boundary = EditBoundary {
            end,
            word_chars: self.scene.word_chars,
            is_column: self.evidence.is_column,
            starts_word,
            splits_word: starts_word && contexts.iter().all(|text| has_word_char_at(text, outer)),
            is_open: end
                .iter_inward(template.segments.iter())
                .next()
                .is_some_and(|segment| segment.is_kept && has_alphanumeric(segment.text)),
            is_at_line_boundary: contexts.iter().all(|text| text.is_empty()),
            is_at_bracket: contexts.iter().all(is_bracket),
            is_repeated_insertion: applications.len() > 1 && template.deleted_texts().next().is_none(),
        };
        let build_choice = |(side, is_positional): (RegexSide, bool)| SlotChoice {
            cost: edit_boundary.compute_boundary_cost(&side)
                + edit_boundary.compute_context_cost(&side.context, is_positional),
            names_word: literals(&side.context).into_iter().any(has_letter),
            expr: side.context,
            boundary: side.boundary,
        };
        sides.into_iter().map(build_choice).collect()
    }
}

impl EditBoundary<'_> {
    fn compute_boundary_cost(&self, RegexSide { context, boundary }: &RegexSide) -> f32 {
        let has_no_context = *context == Expr::empty();
        let is_name = matches!(context.kind(), ExprKind::Literal(text) if text.chars().all(is_word_char));
        let cost = match boundary {
            Boundary::Line if has_no_context && self.is_column => return -0.5,
            // In a column, an edit that reaches the boundary of its values applies to whole values.
            _ if self.is_at_line_boundary && self.is_column => return 4.0,
            Boundary::Line if has_no_context && self.is_open => return 0.0,
            Boundary::Line => 0.4,
            Boundary::Open if has_no_context && self.starts_word => 1.2,
            Boundary::Open if is_name => 0.9,
            Boundary::Open => 0.0,
            Boundary::NotNextTo(set) if set == self.word_chars && (self.starts_word || !has_no_context) => 0.0,
            Boundary::NotNextTo(set) if set == self.word_chars => 0.7,
            Boundary::NotNextTo(_) => 1.3,
        };
        // Moved or wrapped text most likely extends to the same delimiter as in the pairs.
        let is_delimited = self.is_at_bracket || (self.is_at_line_boundary && self.end == StringEnd::End);
        cost + if self.is_open && is_delimited && has_no_context { 0.8 } else { 0.0 }
    }

    fn compute_context_cost(&self, context: &Expr, is_positional: bool) -> f32 {
        let texts = literals(context);
        let word_count =
            texts.iter().flat_map(|text| text.split(|c| !is_word_char(c))).filter(|word| !word.is_empty()).count();
        let punctuation_count =
            texts.iter().flat_map(|text| tokenize(text)).filter(|token| !token.class.is_alphanumeric()).count();
        let is_cell = self.is_column && texts.iter().any(|text| text.contains([',', ';', '\t', '|']));
        let base_cost = match is_positional && count_classes(context) > 0 {
            true if is_cell => -0.6,
            true => 1.2,
            false => 0.9 * word_count as f32 + 0.25 * punctuation_count as f32 + 0.5 * count_classes(context) as f32,
        };
        // An insertion is located only by its context.
        let has_punctuation = texts.iter().any(|text| text.contains(|c: char| c.is_ascii_punctuation() && c != '_'));
        let insertion_bonus = if self.is_repeated_insertion && has_punctuation { 0.45 } else { 0.0 };
        let word_completion_bonus = if self.splits_word && word_count > 0 { 0.7 } else { 0.0 };
        base_cost - insertion_bonus - word_completion_bonus + 0.01 * estimate_rendered_length(context) as f32
    }
}

/// Whether `text` has a word character at `end`.
fn has_word_char_at(text: &str, end: StringEnd) -> bool {
    end.iter_inward(text.chars()).next().is_some_and(is_word_char)
}

fn count_classes(expr: &Expr) -> usize {
    usize::from(matches!(expr.kind(), ExprKind::Class(_))) + expr.children().iter().map(count_classes).sum::<usize>()
}
