//! An expression together with what must stand around it.

use super::measure::edge;
use super::{CharSet, Expr};
use crate::text::direction::StringEnd;

/// A complete regex, applied to one line at a time: `boundary context BODY context boundary`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Regex {
    /// What stands to the left of the body.
    pub before: RegexSide,
    /// The line, or the fragment, that is found.
    pub body: Expr,
    /// What stands to the right of the body.
    pub after: RegexSide,
    /// What must not start where the body starts: "not containing", or an exception.
    pub negative_lookahead: Option<RegexSide>,
}

/// One side of a [`Regex`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct RegexSide {
    /// Text next to the body that must be there but is not part of what is found. Usually empty.
    pub context: Expr,
    /// What holds beyond the context.
    pub boundary: Boundary,
}

/// A condition on the place where a match starts or ends.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub enum Boundary {
    /// Anywhere.
    #[default]
    Open,
    /// The edge of the line.
    Line,
    /// The edge of the line, or a neighbour that is not in this set. With [`CharSet::word`] it is a word's edge.
    NotNextTo(CharSet),
}

impl Regex {
    /// Matches the lines that `body` matches whole.
    pub fn line(body: Expr) -> Self {
        Self::bounded(body, Boundary::Line)
    }

    /// Finds `body` with this boundary, and no context, on both sides.
    pub fn bounded(body: Expr, boundary: Boundary) -> Self {
        let side = RegexSide { context: Expr::empty(), boundary };
        Self { before: side.clone(), body, after: side, negative_lookahead: None }
    }

    /// The same regex with each class and each set of neighbours changed.
    pub(crate) fn map_sets(&self, change: impl Fn(&CharSet) -> CharSet) -> Self {
        let side = |side: &RegexSide| RegexSide {
            context: side.context.map_sets(&change),
            boundary: match &side.boundary {
                Boundary::NotNextTo(set) => Boundary::NotNextTo(change(set)),
                boundary => boundary.clone(),
            },
        };
        let (body, negative_lookahead) = (self.body.map_sets(&change), self.negative_lookahead.as_ref().map(side));
        Self { before: side(&self.before), body, after: side(&self.after), negative_lookahead }
    }

    /// Whether the body stands between two of the same quotation mark. Both then belong to the match, so that the one
    /// that closes a fragment cannot open the next.
    pub fn is_paired(&self) -> bool {
        self.before.pairs_with(&self.after)
    }

    /// Whether what it finds is always a whole line.
    pub fn is_whole_line(&self) -> bool {
        let is_edge = |side: &RegexSide| side.boundary == Boundary::Line && side.context == Expr::empty();
        is_edge(&self.before) && is_edge(&self.after)
    }
}

impl RegexSide {
    /// Whether this is a lone quotation mark, and `after` starts with the same.
    pub(crate) fn pairs_with(&self, after: &Self) -> bool {
        let opener = self.context.as_set().and_then(|set| set.single()).filter(|&c| "\"'`$%*~".contains(c));
        opener.is_some() && edge(&after.context, StringEnd::Start).single() == opener
    }
}
