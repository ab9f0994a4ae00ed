//! Runs the text of a regex on a whole text, with `^` and `$` at line boundaries and the semantics of its flavor.

use std::ops::Range;

use fancy_regex::{Expr, RegexBuilder};

use crate::regex::render::Flavor;
use crate::regex::syntax::{MULTILINE_FLAG, SyntaxError, translate};

/// The backtracking limit of the search for one match. Each position that the search skips counts as a step.
const MAX_BACKTRACKS: usize = 50_000_000;

/// A compiled regex whose matches may contain line breaks.
#[derive(Debug, Clone)]
pub(crate) struct MultilineMatcher {
    engine: fancy_regex::Regex,
}

/// Why a [`MultilineMatcher`] cannot be built.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MultilineError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Compile(#[from] Box<fancy_regex::Error>),
    #[error("the tools of {0} cannot match across lines")]
    Unsupported(&'static str),
}

impl MultilineMatcher {
    /// Compiles `regex`, written in `flavor`, with the `flags` of [`translate`].
    pub fn parse(regex: &str, flavor: Flavor, flags: &str) -> Result<Self, MultilineError> {
        if !flavor.supports_multiline() {
            return Err(MultilineError::Unsupported(flavor.name()));
        }
        let text = translate(regex, flavor, &format!("{flags}{MULTILINE_FLAG}"))?.text;
        let engine = RegexBuilder::new(&text).backtrack_limit(MAX_BACKTRACKS).seek(true).build().map_err(Box::new)?;
        Ok(Self { engine })
    }

    /// Returns the translation that the engine runs.
    pub fn as_str(&self) -> &str {
        self.engine.as_str()
    }

    /// Iterates over the byte ranges of the matches in `text` from the offset `start`. The last item is `None` if a
    /// backtracking limit is exceeded.
    pub fn find_iter(&self, text: &str, start: usize) -> impl Iterator<Item = Option<Range<usize>>> {
        let mut next_start = Some(start);
        std::iter::from_fn(move || {
            let span = self.engine.find_from_pos(text, next_start.take()?).transpose()?.ok().map(|found| found.range());
            let resume = |span: &Range<usize>| text.ceil_char_boundary(span.end.max(span.start + 1));
            next_start = span.as_ref().filter(|span| span.start < text.len()).map(resume);
            Some(span)
        })
    }
}

/// Whether `regex`, written in `flavor` with `flags`, has a line feed outside a class.
pub(crate) fn has_line_feed(regex: &str, flavor: Flavor, flags: &str) -> bool {
    fn visit(expr: &Expr) -> bool {
        matches!(expr, Expr::Literal { val, .. } if val.contains('\n')) || expr.children_iter().any(visit)
    }
    let tree = translate(regex, flavor, flags).ok().and_then(|translation| Expr::parse_tree(&translation.text).ok());
    tree.is_some_and(|tree| visit(&tree.expr))
}
