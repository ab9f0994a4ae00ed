//! What can keep a flavor from spelling a reading.

use super::dialect::Capacity;
use super::{Flavor, RenderOptions};
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex};

/// Why a regex, once printed, would not do what its tree means. It reads as the end of a sentence about the regex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum UnsupportedFeature {
    /// It has a veto, and the flavor has no lookahead.
    #[error("needs a negative lookahead")]
    Veto,
    /// Without lookaround, a match consumes what the next one needs.
    #[error("needs lookaround where its matches touch")]
    Overlap,
    /// The engine takes the longest match.
    #[error("needs the first match, not the longest")]
    Longest,
    /// The engine takes a combining mark together with its base.
    #[error("needs to tell a combining mark from its base")]
    Marks,
    /// The engine would not compile it.
    #[error("is too large to compile")]
    Size,
    /// Its replacement changes the case of a group.
    #[error("changes the case of letters")]
    Case,
    /// Its replacement refers to more groups than the flavor can.
    #[error("needs more than nine groups")]
    Groups,
    /// It is for records, and the flavor's tools read one line at a time.
    #[error("matches across lines")]
    Multiline,
}

impl UnsupportedFeature {
    /// The flavors that can spell `regex`, which met this obstacle in another.
    pub(crate) fn find_supporting_flavors(self, regex: &Regex, alphabet: &CharSet) -> impl Iterator<Item = Flavor> {
        Flavor::ALL.into_iter().filter(move |&flavor| {
            let dialect = flavor.dialect();
            let overcomes = match self {
                Self::Veto | Self::Overlap => flavor.has_lookahead(),
                Self::Longest => !flavor.is_posix(),
                Self::Marks => !dialect.joins_marks,
                Self::Multiline => flavor.supports_multiline(),
                Self::Size | Self::Case | Self::Groups => true,
            };
            let spelling = RenderOptions::new(regex.clone(), flavor.into(), alphabet.clone());
            overcomes && spelling.find_unsupported_syntax().is_none()
        })
    }
}

impl RenderOptions {
    /// What keeps its engine from compiling it, given its text.
    pub fn find_unsupported_feature(&self, text: &str) -> Option<UnsupportedFeature> {
        if self.regex.negative_lookahead.is_some() && !self.style.flavor.has_lookahead() {
            return Some(UnsupportedFeature::Veto);
        }
        (!self.style.flavor.dialect().capacity.holds(&self.regex, text.len())).then_some(UnsupportedFeature::Size)
    }

    /// The same with no text given. Printing takes time, and only a large tree can be too large.
    pub fn find_unsupported_syntax(&self) -> Option<UnsupportedFeature> {
        self.find_unsupported_feature(&if self.regex.body.unrolled_size() > 1000 {
            self.print().rendered.text
        } else {
            String::new()
        })
    }
}

impl Capacity {
    pub(super) fn holds(self, regex: &Regex, printed_bytes: usize) -> bool {
        let sides = || [&regex.before, &regex.after].into_iter().chain(&regex.negative_lookahead);
        let mut parts = sides().map(|side| &side.context).chain([&regex.body]);
        match self {
            Self::Unlimited => true,
            Self::Bytes(most) => printed_bytes <= most,
            Self::Literal(most) => printed_bytes <= most || parts.all(|part| longest_literal(part) <= most),
            Self::PcreUnits(most) => {
                let boundaries = sides().filter(|side| side.boundary != Boundary::Open).count() * CLASS_UNITS;
                parts.map(|part| pcre_units(part, printed_bytes)).fold(boundaries, usize::saturating_add) <= most
            }
        }
    }
}

/// A bitmap, and room for what is beyond ASCII.
const CLASS_UNITS: usize = 40;
const GROUP_UNITS: usize = 8;

/// No less than PCRE2 compiles it to. That library writes out the rounds of a counted group.
fn pcre_units(expr: &Expr, printed_bytes: usize) -> usize {
    let children =
        || expr.children().iter().map(|child| pcre_units(child, printed_bytes)).fold(0, usize::saturating_add);
    match expr.kind() {
        // A long run is printed as a count.
        ExprKind::Literal(text) => (text.len() + text.chars().count()).min(2 * printed_bytes),
        ExprKind::Class(set) => {
            CLASS_UNITS + 9 * set.ranges().iter().filter(|range| !range.1.is_ascii()).take(64).count()
        }
        ExprKind::Alternation(branches) => children().saturating_add(GROUP_UNITS + 3 * branches.len()),
        ExprKind::Repeat { body, min, max } if body.as_set().is_none() => {
            children().saturating_add(2 * GROUP_UNITS).saturating_mul(max.unwrap_or(*min).max(1) as usize)
        }
        ExprKind::Repeat { .. } | ExprKind::Capture { .. } => children().saturating_add(GROUP_UNITS),
        ExprKind::Empty | ExprKind::Concat(_) => children(),
    }
}

fn longest_literal(expr: &Expr) -> usize {
    match expr.kind() {
        ExprKind::Literal(text) => text.encode_utf16().count(),
        _ => expr.children().iter().map(longest_literal).max().unwrap_or(0),
    }
}
