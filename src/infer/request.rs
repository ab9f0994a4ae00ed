//! The request and options types of inference.

use super::captures::Field;
use super::input::Example;
use crate::patterns::UserPattern;
use crate::regex::expr::Regex;
use crate::regex::render::RenderStyle;
use crate::text::document::Document;

/// The examples, document and options from which to infer a regex.
#[derive(Debug, Clone, Default)]
pub struct Request<'a> {
    /// Strings that must match. Order, duplicates and empty strings are ignored.
    pub examples: Vec<Example<'a>>,
    /// Strings that must not match.
    pub counter_examples: Vec<Example<'a>>,
    /// Substrings of the examples to capture in named groups. If there are any, no other groups are created.
    pub fields: Vec<Field<'a>>,
    /// The text that the examples come from: unlabeled data, and the source of match counts.
    pub document: Option<&'a Document>,
    /// The [`Candidate::regex`](super::Candidate::regex) that the user saw before adding the latest labels. Its other
    /// matches in `document` count as probably right. Only [`Algorithm::Patterns`] uses it.
    pub previous: Option<&'a Regex>,
    /// Whether the examples are substrings of lines, to be matched inside a line.
    pub fragments: bool,
    /// The output style. Candidates are verified, and matches counted, with the semantics of its flavor.
    pub style: RenderStyle,
    /// The search options.
    pub options: Options,
}

/// The options of a search.
#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// The learner.
    pub algorithm: Algorithm,
    /// From 0 (strict) to 1 (concise).
    pub alpha: f64,
    /// The maximum number of candidates to return.
    pub top: usize,
    /// User-defined patterns, in addition to the built-in ones.
    pub patterns: Vec<UserPattern>,
}

impl Default for Options {
    fn default() -> Self {
        Self { algorithm: Algorithm::default(), alpha: 0.5, top: 3, patterns: Vec::new() }
    }
}

/// The learning algorithm of a search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Algorithm {
    /// fAST over patterns such as numbers, dates and paths, guided by the document.
    #[default]
    Patterns,
    /// fAST over built-in and user-defined patterns, as in section 6 of the paper, with no other stage.
    Fast,
    /// fAST as published, over single characters.
    Chars,
    /// Evidence-driven state merging.
    Edsm,
    /// Exact search for a smallest automaton.
    Exbar,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 5] = [Self::Patterns, Self::Fast, Self::Chars, Self::Edsm, Self::Exbar];

    /// The name in options and output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Patterns => "patterns",
            Self::Fast => "fast",
            Self::Chars => "chars",
            Self::Edsm => "edsm",
            Self::Exbar => "exbar",
        }
    }
}
