//! The three components of a regex, and whether each of them accepts the positive examples.

use super::sample::CorrectionSample;
use crate::regex::expr::length::estimate_rendered_length;
use crate::regex::expr::{Regex, RegexSide};
use crate::regex::matcher::interpreter::is_full_match;
use crate::text::direction::StringEnd;

/// A field of a [`Regex`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    Side(StringEnd),
    Body,
}

impl Component {
    /// Returns the components that a correction may change.
    pub fn list(are_fragments: bool) -> &'static [Self] {
        if are_fragments {
            &[Self::Side(StringEnd::Start), Self::Body, Self::Side(StringEnd::End)]
        } else {
            &[Self::Body]
        }
    }

    /// Returns `regex` with this component of `donor`.
    pub fn replace(self, regex: &Regex, donor: &Regex) -> Regex {
        match self {
            Self::Side(end) => replace_side(regex, end, get_side(donor, end).clone()),
            Self::Body => Regex { body: donor.body.clone(), ..regex.clone() },
        }
    }

    /// Whether this component of `regex` matches at every positive example, regardless of the other components.
    pub fn accepts_positives(self, regex: &Regex, sample: &CorrectionSample) -> bool {
        let mut positives = sample.positives.iter();
        match self {
            Self::Side(end) => {
                let positions = sample.match_side(get_side(regex, end), end);
                positives.all(|range| positions[end.select((range.start, range.end))])
            }
            Self::Body => positives.all(|range| is_full_match(&regex.body, sample.get_text(range))),
        }
    }
}

pub(super) fn get_side(regex: &Regex, end: StringEnd) -> &RegexSide {
    end.select((&regex.before, &regex.after))
}

pub(super) fn replace_side(regex: &Regex, end: StringEnd, side: RegexSide) -> Regex {
    let mut regex = regex.clone();
    *end.select((&mut regex.before, &mut regex.after)) = side;
    regex
}

pub(super) fn estimate_length(regex: &Regex) -> usize {
    let lookahead = regex.negative_lookahead.iter().map(|side| &side.context);
    [&regex.before.context, &regex.body, &regex.after.context]
        .into_iter()
        .chain(lookahead)
        .map(estimate_rendered_length)
        .sum()
}
