//! A regex for records of several lines, as a sequence of line expressions.

use super::{CharSet, Expr};

/// A regex that matches consecutive whole lines: `indentation lead* head tail body`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RecordRegex {
    pub indentation: Indentation,
    /// The optional lines before the start line, such as decorators.
    pub lead: Option<LeadLines>,
    /// A prefix that must not match at the position of `head`.
    pub excluded_start: Option<Expr>,
    /// The prefix of the start line, after the indentation.
    pub head: Expr,
    /// The rest of the start line.
    pub tail: Expr,
    /// If the rest of the start line matches this, the record has no body. It takes precedence over `tail`.
    pub single_line_tail: Option<Expr>,
    /// The lines after the start line.
    pub body: Vec<LineRun>,
    /// Whether a start line is a record by itself if `body` does not match.
    pub is_body_optional: bool,
    /// A line that must not follow `body`.
    pub excluded_next: Option<LineRun>,
}

/// The indentation of the first line of a record.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Indentation {
    Fixed(String),
    /// Any run of at least `min_width` spaces and tabs. Other lines refer to it with a backreference.
    Variable {
        min_width: u32,
    },
}

/// The lines before the start line. They have the record's indentation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct LeadLines {
    pub text: Expr,
    /// Whether there can be more than one.
    pub is_repeated: bool,
}

/// Consecutive lines that match one expression.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct LineRun {
    /// The lines that are skipped before each line of the run. `text` must not match them.
    pub gap: Gap,
    /// Whether `text` follows the record's indentation, instead of the start of the line.
    pub is_indented: bool,
    /// A prefix that must not match at the position of `text`.
    pub negative_lookahead: Option<Expr>,
    pub text: Expr,
    pub quantifier: LineQuantifier,
}

/// The lines that may precede a line of a [`LineRun`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    None,
    EmptyLines,
    /// Lines of only spaces and tabs.
    BlankLines,
}

/// The number of lines in a [`LineRun`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineQuantifier {
    One,
    ZeroOrMore,
    OneOrMore,
    LazyZeroOrMore,
}

impl RecordRegex {
    /// Returns a regex for the start line alone.
    pub fn from_start(indentation: Indentation, head: Expr, tail: Expr) -> Self {
        let (lead, excluded_start, single_line_tail, body, excluded_next) = Default::default();
        let is_body_optional = false;
        Self { indentation, lead, excluded_start, head, tail, single_line_tail, body, is_body_optional, excluded_next }
    }

    /// Whether the body is a fixed number of lines with any text.
    pub fn has_arbitrary_body(&self) -> bool {
        self.body.iter().all(|run| run.quantifier == LineQuantifier::One && run.text == build_line_rest())
    }

    pub fn has_lookahead(&self) -> bool {
        self.excluded_start.is_some()
            || self.excluded_next.is_some()
            || self.body.iter().any(|run| run.negative_lookahead.is_some())
    }

    /// Whether a later line repeats the variable indentation of the first.
    pub fn has_backreference(&self) -> bool {
        matches!(self.indentation, Indentation::Variable { .. })
            && (self.lead.is_some() || self.body.iter().any(|run| run.is_indented))
    }

    /// Returns an expression with the match paths of this regex at `indentation`, and those that lookahead excludes.
    pub fn to_expr(&self, indentation: &str) -> Expr {
        let (indentation, line_break) = (Expr::literal(indentation), Expr::literal('\n'));
        let lead = self.lead.iter().map(|lead| {
            let line = Expr::concat([lead.text.clone(), line_break.clone(), indentation.clone()]);
            if lead.is_repeated { line.star() } else { line.optional() }
        });
        let body = Expr::concat(self.body.iter().map(|run| run.to_expr(&indentation, &line_break)));
        let multiline = Expr::concat([self.tail.clone(), if self.is_body_optional { body.optional() } else { body }]);
        let forms = Expr::alternation(self.single_line_tail.iter().cloned().chain([multiline]));
        Expr::concat([indentation.clone(), Expr::concat(lead), self.head.clone(), forms])
    }
}

impl LineRun {
    /// Returns a run with no gap, relative to the start of the line.
    pub fn new(text: Expr, quantifier: LineQuantifier) -> Self {
        Self { gap: Gap::None, is_indented: false, negative_lookahead: None, text, quantifier }
    }

    fn to_expr(&self, indentation: &Expr, line_break: &Expr) -> Expr {
        let indentation = if self.is_indented { indentation.clone() } else { Expr::empty() };
        let line = Expr::concat([self.gap.to_expr(line_break), indentation, self.text.clone()]);
        match self.quantifier {
            LineQuantifier::One => line,
            LineQuantifier::OneOrMore => line.plus(),
            LineQuantifier::ZeroOrMore | LineQuantifier::LazyZeroOrMore => line.star(),
        }
    }
}

impl Gap {
    /// Returns the expression from the end of one line to the start of the next that is not skipped.
    pub fn to_expr(self, line_break: &Expr) -> Expr {
        let blank_line = Expr::concat([Expr::class(CharSet::blanks()).star(), line_break.clone()]);
        match self {
            Self::None => line_break.clone(),
            Self::EmptyLines => line_break.clone().plus(),
            Self::BlankLines => Expr::concat([line_break.clone(), blank_line.star()]),
        }
    }
}

/// Returns `.*`.
pub(crate) fn build_line_rest() -> Expr {
    Expr::class(CharSet::any()).star()
}

/// Returns `\S`.
pub(crate) fn build_non_blank() -> Expr {
    Expr::class(CharSet::blanks().complement())
}
