//! An edit of one variable value, which is overwritten, wrapped or converted to another case.

use std::ops::Range;

use super::FittedTemplate;
use super::unicode_classes::widen_to_unicode;
use crate::patterns::{self, Pattern, UserPattern};
use crate::regex::backtracking;
use crate::regex::expr::measure::edge;
use crate::regex::expr::{Boundary, Casing, CharSet, Expr, ExprKind, Regex, RegexSide, ReplacementPart, Substitution};
use crate::text::direction::StringEnd;
use crate::text::sample::sort_distinct;

/// The built-in patterns whose values identify a person or a machine. Masking one value masks all of its type.
const IDENTIFIER_PATTERNS: [&str; 5] = ["ipv4", "ipv6", "mac", "uuid", "email"];

pub(super) struct ValueEdit<'a> {
    /// For each application: the input of its pair, and the range of the value with its `delimiters`.
    pub applications: Vec<(&'a str, Range<usize>)>,
    /// The distinct values, without `delimiters`.
    values: Vec<&'a str>,
    /// The deleted quotes before and after each value, if any.
    delimiters: [&'a str; 2],
    /// Every group is the value.
    output: Vec<ReplacementPart>,
}

impl<'a> ValueEdit<'a> {
    /// Returns `None` unless `fitted` edits one value at both of its ends.
    pub fn new(fitted: &FittedTemplate<'_, 'a>) -> Option<Self> {
        let is_quote = |text: &str| text.chars().all(|c| "\"'`".contains(c));
        let delimiters = match fitted.template.segments[..] {
            [_] => ["", ""],
            [opener, value, closer] if value.is_kept && is_quote(opener.text) && is_quote(closer.text) => {
                [opener.text, closer.text]
            }
            _ => return None,
        };
        let output = fitted.resolve_output()?;
        let is_copy = |part: Option<&ReplacementPart>| matches!(part, Some(ReplacementPart::Group(_, Casing::Same)));
        if delimiters[0].is_empty() && (is_copy(output.first()) || is_copy(output.last())) {
            return None;
        }
        let applications: Vec<_> =
            fitted.list_applications().map(|(line, offsets)| (line, offsets[0]..offsets[offsets.len() - 1])).collect();
        let get_value = |(line, range): &(&'a str, Range<usize>)| {
            line[range.clone()].strip_prefix(delimiters[0])?.strip_suffix(delimiters[1]).filter(|text| !text.is_empty())
        };
        let values = sort_distinct(applications.iter().map(get_value).collect::<Option<Vec<_>>>()?);
        Some(Self { applications, values, delimiters, output })
    }

    pub fn count_values(&self) -> usize {
        self.values.len()
    }

    /// Whether each pair is one value with no text around it.
    pub fn has_bare_values(&self) -> bool {
        self.applications.iter().all(|(line, range)| range.len() == line.len())
    }

    /// Returns the rule that edits every value of the type of the examples in any context, if they have a user-defined
    /// or an identifying type. A value that is replaced by another of its type is a literal edit.
    pub fn build_pattern_rule(&self, user_patterns: &[UserPattern]) -> Option<Substitution> {
        let pattern = patterns::recognize_pattern(&self.values, user_patterns)?;
        let mut replacement = String::new();
        ReplacementPart::write(&self.output, |_| self.values[0], &mut replacement);
        let replacement_pattern = patterns::recognize_pattern(&[&replacement], user_patterns);
        let keeps_type = replacement_pattern.is_some_and(|other| other.name() == pattern.name());
        let is_identifier = matches!(pattern, Pattern::User(_)) || IDENTIFIER_PATTERNS.contains(&pattern.name());
        if !is_identifier || (keeps_type && self.values.len() == 1) {
            return None;
        }
        let [opener, closer] = self.delimiters.map(Expr::literal);
        let body = Expr::concat([opener, pattern.get_widest_recognizer(&self.values).clone(), closer]);
        let alphanumerics = CharSet::unicode_word().difference(&CharSet::from_iter(['_']));
        self.build_substitution(&Regex::bounded(body, Boundary::NotNextTo(alphanumerics)))
    }

    /// Returns the substitution that edits the matches of `regex` and copies their contexts. Returns `None` if the body
    /// lacks the delimiters, or if the result can backtrack excessively.
    pub fn build_substitution(&self, regex: &Regex) -> Option<Substitution> {
        let Regex { before, body, after, negative_lookahead } = widen_to_unicode(regex);
        let after = if before.pairs_with(&after) { after } else { release_shared_separator(&before, after) };
        let (mut builder, value) = (BodyBuilder::default(), strip_delimiters(&body, self.delimiters)?);
        builder.push_context(&before.context);
        builder.parts.push(Expr::literal(self.delimiters[0]));
        builder.push_value(value, &self.output);
        builder.parts.push(Expr::literal(self.delimiters[1]));
        builder.push_context(&after.context);
        let prepend_context = |lookahead: RegexSide| RegexSide {
            context: Expr::concat([before.context.without_captures(), lookahead.context]),
            ..lookahead
        };
        let regex = Regex {
            negative_lookahead: negative_lookahead.map(prepend_context),
            before: RegexSide { context: Expr::empty(), boundary: before.boundary },
            body: Expr::concat(builder.parts),
            after: RegexSide { context: Expr::empty(), boundary: after.boundary },
        };
        backtracking::check(&regex).ok().map(|()| Substitution { regex, output: builder.output })
    }
}

/// Builds the body and the output of a substitution from left to right.
#[derive(Default)]
struct BodyBuilder {
    parts: Vec<Expr>,
    output: Vec<ReplacementPart>,
    group_count: usize,
}

impl BodyBuilder {
    fn push_group(&mut self, expr: Expr) -> usize {
        self.parts.push(expr.capture("part"));
        self.group_count += 1;
        self.group_count - 1
    }

    fn push_context(&mut self, context: &Expr) {
        let context = context.without_captures();
        match context.kind() {
            ExprKind::Empty => {}
            ExprKind::Literal(text) => {
                ReplacementPart::Text(text.clone()).join(&mut self.output);
                self.parts.push(context);
            }
            _ => {
                let group = self.push_group(context);
                self.output.push(ReplacementPart::Group(group, Casing::Same));
            }
        }
    }

    fn push_value(&mut self, value: Expr, output: &[ReplacementPart]) {
        let group = self.group_count;
        if output.iter().any(|part| matches!(part, ReplacementPart::Group(..))) {
            self.push_group(value);
        } else {
            self.parts.push(value);
        }
        for part in output {
            match *part {
                ReplacementPart::Group(_, casing) => self.output.push(ReplacementPart::Group(group, casing)),
                ReplacementPart::Text(_) => part.clone().join(&mut self.output),
            }
        }
    }
}

/// A substitution consumes its contexts. If `after` is one character that can also start the left context of the next
/// match, returns it as a boundary, which consumes nothing.
fn release_shared_separator(before: &RegexSide, after: RegexSide) -> RegexSide {
    match after.context.as_set() {
        Some(separators)
            if before.boundary != Boundary::Line && edge(&before.context, StringEnd::Start).intersects(&separators) =>
        {
            RegexSide { context: Expr::empty(), boundary: Boundary::NotNextTo(separators.complement()) }
        }
        _ => after,
    }
}

/// Returns `body` without its captures, and without `opener` and `closer`, which must be literal at its ends.
fn strip_delimiters(body: &Expr, [opener, closer]: [&str; 2]) -> Option<Expr> {
    let mut parts = body.without_captures().into_sequence();
    if !opener.is_empty() {
        let ExprKind::Literal(first) = parts.first()?.kind() else { return None };
        parts[0] = Expr::literal(first.strip_prefix(opener)?);
        let ExprKind::Literal(last) = parts.last()?.kind() else { return None };
        *parts.last_mut()? = Expr::literal(last.strip_suffix(closer)?);
    }
    Some(Expr::concat(parts))
}
