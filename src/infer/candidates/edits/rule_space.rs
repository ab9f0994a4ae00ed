//! A sketch that has been fitted to the pairs, and the choices that make a rule of it.

use super::FittedTemplate;
use super::edit_template::EditTemplate;
use super::segment_patterns::SegmentValues;
use super::text::{ShapeHash, has_alphanumeric, has_letter, shares_word};
use super::unlabeled_lines::UnlabeledLines;
use crate::infer::candidates::spans::ContextSource;
use crate::infer::input::InferenceInput;
use crate::patterns::recognize_pattern;
use crate::regex::expr::{Boundary, Casing, Expr, ExprKind, ReplacementPart};
use crate::text::direction::StringEnd;
use crate::text::sample::sort_distinct;

/// The cost of a rule that names no word, although all pairs extend the same identifier.
const UNNAMED_IDENTIFIER_COST: f32 = 16.0;

/// One way to write a slot: what stands before, a segment, or what stands after.
#[derive(Debug, Clone)]
pub(super) struct SlotChoice {
    pub expr: Expr,
    /// What holds beyond it, if it is a side.
    pub boundary: Boundary,
    pub cost: f32,
    /// Whether it spells out a word, which gives a rule something to go by.
    pub names_word: bool,
}

/// The rules that share a sketch.
pub(super) struct RuleSpace {
    /// What stands before, each segment, and what stands after. The choices for each are sorted by cost.
    pub slots: Vec<Vec<SlotChoice>>,
    /// Its groups are indexes of slots. The sides are among them.
    pub output: Vec<ReplacementPart>,
    /// What a rule costs that spells out no word.
    pub vagueness: f32,
    /// The looks of what the pairs put in.
    pub usual: Vec<u64>,
    /// Whether the matches are values of a built-in pattern with a fixed format, which may occur in every line.
    pub has_typed_values: bool,
}

/// One application of a sketch: its line, and the cuts in it.
pub(super) type TemplateApplication<'f, 'a> = (&'a str, &'f [usize]);

pub(super) struct RuleSpaceBuilder<'c, 'a> {
    pub scene: &'c ContextSource<'c, 'a>,
    pub evidence: &'c UnlabeledLines<'a>,
    /// Its counter-examples are the texts that must stay.
    pub selection: InferenceInput<'c, 'a>,
    /// The new text of each pair.
    pub results: Vec<&'a str>,
    /// Whether all pairs type letters into the same identifier.
    pub extends_identifier: bool,
}

impl<'a> RuleSpaceBuilder<'_, 'a> {
    /// `None` if the pairs need a group in different casings.
    pub fn family(&self, fitted: &FittedTemplate<'_, 'a>) -> Option<RuleSpace> {
        let (sketch, applications) = (&fitted.template, fitted.list_applications().collect::<Vec<_>>());
        let last = sketch.segments.len() + 1;
        let mut output = vec![ReplacementPart::Group(0, Casing::Same)];
        output.extend(fitted.resolve_output()?.into_iter().map(|part| match part {
            ReplacementPart::Group(segment, casing) => ReplacementPart::Group(segment + 1, casing),
            ReplacementPart::Text(_) => part,
        }));
        let put_in = |&(line, cuts): &TemplateApplication<'_, 'a>| {
            let mut text = String::new();
            ReplacementPart::write(&output[1..], |slot| &line[cuts[slot - 1]..cuts[slot]], &mut text);
            ShapeHash::from_text(&text).coarse
        };
        let usual = applications.iter().map(put_in).collect();
        output.push(ReplacementPart::Group(last, Casing::Same));
        let mut slots = vec![self.list_context_choices(sketch, &applications, StringEnd::Start)];
        slots.extend((0..sketch.segments.len()).map(|index| self.segment(sketch, &applications, index)));
        slots.push(self.list_context_choices(sketch, &applications, StringEnd::End));
        for choices in &mut slots {
            choices.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            let mut seen = rustc_hash::FxHashSet::default();
            choices.retain(|choice| seen.insert((choice.expr.clone(), choice.boundary.clone())));
        }
        let words = applications
            .iter()
            .flat_map(|(line, cuts)| cuts.windows(2).map(|cut| &line[cut[0]..cut[1]]))
            .filter(|own| has_alphanumeric(own));
        let is_data =
            2 * words.clone().filter(|own| own.contains(|c: char| c.is_ascii_digit())).count() > words.count();
        let matched_texts: Vec<&str> =
            applications.iter().map(|(line, offsets)| &line[offsets[0]..offsets[offsets.len() - 1]]).collect();
        let has_typed_values =
            is_data && recognize_pattern(&matched_texts, &[]).is_some_and(|pattern| !pattern.is_free_form());
        let vagueness = match sketch.deleted_texts().next() {
            _ if self.extends_identifier => UNNAMED_IDENTIFIER_COST,
            _ if self.evidence.is_column || is_data => 0.0,
            // Commas and dots stand between all kinds of things.
            Some(_) if sketch.deleted_texts().all(|text| text.trim_matches([' ', ',', '.']).is_empty()) => 2.5,
            Some(_) if sketch.deleted_texts().all(|text| !has_alphanumeric(text)) => 0.5,
            _ => 3.0,
        };
        slots.iter().all(|choices| !choices.is_empty()).then_some(RuleSpace {
            slots,
            output,
            vagueness,
            usual,
            has_typed_values,
        })
    }

    fn segment(
        &self,
        sketch: &EditTemplate<'a>,
        applications: &[TemplateApplication<'_, 'a>],
        index: usize,
    ) -> Vec<SlotChoice> {
        let values = sort_distinct(applications.iter().map(|(line, cuts)| &line[cuts[index]..cuts[index + 1]]));
        let (is_kept, (line, cuts)) = (sketch.segments[index].is_kept, applications[0]);
        let gap = SegmentValues {
            values: &values,
            is_kept,
            neighbours: (line[..cuts[index]].chars().next_back(), line[cuts[index + 1]..].chars().next()),
            cuts_token: (sketch.splits_token[index], sketch.splits_token[index + 1]),
            is_enclosed: self.evidence.is_column
                || (index > 0 || cuts[0] == 0) && (index + 1 < sketch.segments.len() || cuts[index + 1] == line.len()),
            word: self.scene.word_chars,
        };
        let is_wordy = values.iter().any(|value| has_alphanumeric(value));
        let listed = match values.len() {
            1 if is_kept && applications.len() > 1 => 0.3,
            1 if is_kept => 1.2,
            1 => 0.0,
            count if is_wordy => 1.0 + count as f32,
            count => 0.3 * count as f32,
        };
        let mut longest_first = values.clone();
        longest_first.sort_by_key(|value| std::cmp::Reverse(value.len()));
        let names_word = values.iter().all(|value| has_letter(value));
        let own = SlotChoice { expr: Expr::one_of(&longest_first), boundary: Boundary::Open, cost: listed, names_word };
        let Some(reluctance) = self.reluctance(sketch, index, &values, applications[0]) else { return vec![own] };
        let fillings = gap.fillings().into_iter().map(|(expr, cost)| SlotChoice {
            names_word: literals(&expr).into_iter().any(has_letter),
            expr,
            boundary: Boundary::Open,
            cost: cost + reluctance,
        });
        fillings.chain([own]).collect()
    }

    /// What it costs to take a segment for a variable; `None` if nothing could make it one.
    fn reluctance(
        &self,
        sketch: &EditTemplate<'a>,
        index: usize,
        values: &[&str],
        first: TemplateApplication<'_, 'a>,
    ) -> Option<f32> {
        let (is_kept, is_column) = (sketch.segments[index].is_kept, self.evidence.is_column);
        let is_replaced = !is_kept && sketch.inserted_texts().any(has_alphanumeric);
        // A word that is given a new ending is the very thing to find.
        let last_word = |value: &str| value[value.trim_end_matches(char::is_alphabetic).len()..].to_owned();
        let ending = Some(last_word(values[0])).filter(|own| values.iter().all(|value| last_word(value) == *own));
        let is_glued = |next: char| {
            ending.as_ref().is_some_and(|word| word.ends_with(|c: char| c.is_lowercase() == next.is_lowercase()))
        };
        let gets_ending = sketch.output.windows(2).any(|pair| match pair {
            [ReplacementPart::Group(own, _), ReplacementPart::Text(text)] => {
                *own == index && text.starts_with(|c: char| c.is_alphabetic() && is_glued(c))
            }
            _ => false,
        });
        if is_kept {
            return (!gets_ending).then_some(0.0);
        }
        let [value] = values else {
            return Some(if is_replaced && values.iter().any(|own| has_letter(own)) { 1.5 } else { 0.0 });
        };
        let is_data = value.contains(|c: char| c.is_ascii_digit());
        let (line, cuts) = first;
        let is_most_of_line = 2 * (cuts[cuts.len() - 1] - cuts[0]) >= line.len() || line.len() < 32;
        match () {
            () if !has_alphanumeric(value) => Some(if is_column { 0.0 } else { 2.0 }),
            // Typed text that repeats a word of the value is specific to that value.
            () if has_letter(value) && sketch.inserted_texts().any(|text| shares_word(text, value)) => None,
            () if is_replaced && (!is_data || self.evidence.recurs(value)) => None,
            () if sketch.splits_token[index] && is_column => Some(0.0),
            () if is_column && is_most_of_line => Some(1.5),
            () if self.evidence.recurs(value) => Some(9.0),
            () => Some(if is_data || is_column { 2.0 } else { 6.0 }),
        }
    }
}

pub(super) fn literals(expr: &Expr) -> Vec<&str> {
    match expr.kind() {
        ExprKind::Literal(text) => vec![text],
        _ => expr.children().iter().flat_map(literals).collect(),
    }
}
