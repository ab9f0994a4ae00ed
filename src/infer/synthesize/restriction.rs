//! Restrictions that narrow the language of one part of a regex.

use std::collections::BTreeSet;

use crate::regex::expr::Expr;

/// A property of all values of a part that the regex can enforce.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Restriction {
    /// The width that all values have.
    SameWidth,
    /// The observed widths, if there are two and they differ by one.
    AdjacentWidths,
    /// Only the observed character classes, signs and constants.
    ObservedClasses,
    /// The valid ranges of a pattern, such as months from 1 to 12, or a few words that recur.
    Validated,
    /// The character classes that the values start with.
    FirstClass,
    /// The character classes that the values end with.
    LastClass,
    /// A number has no leading zero, and is not zero unless zero was observed.
    NoLeadingZero,
    /// The common prefix of the values.
    Prefix,
    /// No longer than the longest value.
    MaxLength,
    /// No shorter than the shortest value.
    MinLength,
    /// A number is at most this constant.
    MaxValue(u32),
    /// One of the two or three observed widths.
    ObservedWidths,
    /// The few observed words, if one of them recurs. Case-insensitive if their case varies.
    Vocabulary,
    /// A number is at least the observed minimum, either exact or rounded down to one significant digit.
    LowerBound(Rounding),
    /// A number is at most the observed maximum, either exact or with all digits after the first replaced by 9.
    UpperBound(Rounding),
    /// The common suffix of the numbers, or an even last digit.
    Suffix,
    /// The character class at each position.
    PerPosition,
    /// The characters from the observed minimum to the observed maximum.
    ObservedRanges,
    /// Only the observed values.
    Enumerated,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rounding {
    Round,
    Exact,
}

use Restriction::{
    AdjacentWidths, Enumerated, FirstClass, LastClass, LowerBound, MaxLength, MaxValue, MinLength, NoLeadingZero,
    ObservedClasses, ObservedRanges, ObservedWidths, PerPosition, Prefix, SameWidth, Suffix, UpperBound, Validated,
    Vocabulary,
};
use Rounding::{Exact, Round};

/// All restrictions, from the most natural to the least. The maxima suit ports, bytes, percentages, dates and times.
#[rustfmt::skip]
pub(super) const RESTRICTIONS: [Restriction; 28] = [
    NoLeadingZero, SameWidth, ObservedClasses, Validated, AdjacentWidths, FirstClass, PerPosition, Prefix, MaxLength,
    MinLength, ObservedWidths, LastClass,
    MaxValue(65535), MaxValue(366), MaxValue(255), MaxValue(100), MaxValue(59), MaxValue(31), MaxValue(23),
    MaxValue(12), Vocabulary,
    LowerBound(Round), UpperBound(Round), LowerBound(Exact), UpperBound(Exact), Suffix,
    ObservedRanges, Enumerated,
];

/// The restrictions that apply to one field or list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct PartStyle {
    /// A bit for each of [`RESTRICTIONS`].
    restrictions: u32,
    /// Whether the part is generalized more than by default.
    pub(super) is_loose: bool,
}

impl PartStyle {
    pub(super) const LOOSE: Self = Self { restrictions: 0, is_loose: true };

    pub(super) fn has(self, restriction: Restriction) -> bool {
        self.restrictions & get_restriction_mask(restriction) != 0
    }

    #[must_use]
    pub(super) fn with(self, restriction: Restriction) -> Self {
        Self { restrictions: self.restrictions | get_restriction_mask(restriction), ..self }
    }

    #[must_use]
    pub(super) fn without(self, restriction: Restriction) -> Self {
        Self { restrictions: self.restrictions & !get_restriction_mask(restriction), ..self }
    }

    pub(super) fn with_all(self, restrictions: &[Restriction]) -> Self {
        restrictions.iter().fold(self, |style, &restriction| style.with(restriction))
    }

    /// Returns the smallest `MaxValue` of this style that is at least `max`.
    fn find_max_value(self, max: u64) -> Option<u64> {
        let bounds =
            RESTRICTIONS.into_iter().filter_map(|entry| if let MaxValue(bound) = entry { Some(bound) } else { None });
        bounds.filter(|&bound| self.has(MaxValue(bound))).map(u64::from).filter(|&bound| bound >= max).min()
    }

    /// Returns the lower and upper bound, if any, that this style imposes on numbers observed from `min` to `max`.
    pub(super) fn compute_bounds(self, min: u64, max: u64) -> (Option<u64>, Option<u64>) {
        let magnitude = |number: u64| 10_u64.pow(number.max(1).ilog10());
        let lower_bounds = [(Exact, min), (Round, min - min % magnitude(min))];
        let upper_bounds = [(Exact, max), (Round, max - max % magnitude(max) + magnitude(max) - 1)];
        let lower_bound = lower_bounds
            .into_iter()
            .find(|&(rounding, _)| self.has(LowerBound(rounding)))
            .map(|(_, lower_bound)| lower_bound);
        let upper_bound = upper_bounds
            .into_iter()
            .find(|&(rounding, _)| self.has(UpperBound(rounding)))
            .map(|(_, upper_bound)| upper_bound);
        (lower_bound, upper_bound.into_iter().chain(self.find_max_value(max)).min())
    }

    /// Returns an alternation of `class` repeated to each width of `values`, if [`ObservedWidths`] applies.
    pub(super) fn build_width_alternation(self, class: &Expr, values: &[&str]) -> Option<Expr> {
        let widths: BTreeSet<u32> = values.iter().map(|value| value.chars().count() as u32).collect();
        let is_few = self.has(ObservedWidths) && (2..=3).contains(&widths.len()) && widths.len() < values.len();
        is_few.then(|| Expr::alternation(widths.into_iter().map(|width| class.clone().repeat(width, Some(width)))))
    }

    /// Returns the quantifier bounds: `default_bounds`, narrowed to the observed counts where this style requires it.
    pub(super) fn choose_repeat_bounds(
        self,
        (min_observed, max_observed): (usize, usize),
        default_bounds: (usize, Option<usize>),
    ) -> (u32, Option<u32>) {
        /// Several regex engines reject larger counts.
        const MAX_REPEAT_COUNT: usize = 255;
        let is_exact = (min_observed == max_observed && self.has(SameWidth))
            || (min_observed + 1 == max_observed && self.has(AdjacentWidths));
        let min = if is_exact || self.has(MinLength) { min_observed } else { default_bounds.0 };
        let max = if is_exact || self.has(MaxLength) { Some(max_observed) } else { default_bounds.1 };
        (
            if min > MAX_REPEAT_COUNT { 1 } else { min as u32 },
            max.filter(|&max| max <= MAX_REPEAT_COUNT).map(|max| max as u32),
        )
    }
}

fn get_restriction_mask(restriction: Restriction) -> u32 {
    RESTRICTIONS.iter().position(|&entry| entry == restriction).map_or(0, |index| 1 << index)
}
