//! Explains a regex: describes its parts, generates matches and near misses, and finds the part at which a line fails.

mod class_description;
mod failure;
mod format;
mod generator;
mod near_misses;
mod parts;
mod recognition;

pub(crate) use self::format::{format_failed_line, format_part_rows};
use self::generator::{CharChoice, TextGenerator};
pub use self::parts::RegexPart;
use crate::budget::Budget;
use crate::jobs::preview::{Finder, InvalidRegex};
use crate::regex::render::Flavor;
use crate::regex::syntax::SyntaxError;
use crate::regex::syntax::source_tree::{Assertion, SourceKind, SourceNode, parse_source_tree};

/// The number of strings that are generated and tested for each [`CharChoice`].
const MAX_GENERATION_ATTEMPTS: usize = 100;

/// A parsed regex.
///
/// ```
/// use rexample::explain::{Explainer, LineResult};
/// use rexample::render::Flavor;
///
/// let regex = r"^took \d+ms$";
/// let explainer = Explainer::parse(regex, Flavor::Pcre, "")?;
/// assert_eq!(explainer.list_parts()[2].description, "a digit, 1 or more times");
/// let LineResult::Failure(failure) = explainer.test_line("took 5s")? else { panic!("expected a failure") };
/// assert_eq!((&regex[failure.part.range], failure.offset), ("ms", Some(6)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Explainer<'a> {
    regex: &'a str,
    flavor: Flavor,
    flags: String,
    tree: SourceNode,
    finder: Result<Finder, InvalidRegex>,
}

/// The result of running a regex on one line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineResult {
    /// The line contains a match.
    Match,
    /// The line contains no match.
    Failure(MatchFailure),
    /// The backtracking limit was exceeded.
    Undecided,
}

/// The part of a regex at which the longest partial match in a line ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MatchFailure {
    /// The part that fails.
    pub part: RegexPart,
    /// The byte offset in the line at which the part fails. It is unknown for lookaround and backreferences.
    pub offset: Option<usize>,
}

impl<'a> Explainer<'a> {
    /// Parses `regex` in `flavor`. `flags` are those of [`translate`](crate::syntax::translate).
    pub fn parse(regex: &'a str, flavor: Flavor, flags: &str) -> Result<Self, SyntaxError> {
        let flags = flags.replace('!', "");
        let tree = add_implied_anchors(parse_source_tree(regex, flavor, &flags)?, &flags);
        Ok(Self { regex, flavor, tree, finder: Finder::parse_with_flags(regex, flavor, &flags), flags })
    }

    /// Returns the source text of the regex.
    pub fn regex(&self) -> &'a str {
        self.regex
    }

    /// Returns the compiled regex. It is an error if the regex has a construct that can be described but not run.
    pub fn get_finder(&self) -> Result<&Finder, InvalidRegex> {
        self.finder.as_ref().map_err(InvalidRegex::clone)
    }

    /// Returns the top-level parts, in source order.
    pub fn list_parts(&self) -> Vec<RegexPart> {
        parts::list_parts(&self.tree)
    }

    /// Returns up to `count` distinct strings, each verified to contain a match. The result is deterministic.
    pub fn generate_matches(&self, count: usize, budget: &Budget) -> Vec<String> {
        let (mut matches, Ok(finder)) = (Vec::new(), &self.finder) else { return Vec::new() };
        for char_choice in [CharChoice::Readable, CharChoice::Printable] {
            let mut generator = TextGenerator::new(char_choice);
            for _ in 0..MAX_GENERATION_ATTEMPTS {
                if matches.len() == count || budget.check().is_err() {
                    return matches;
                }
                let text = generator.generate_text(&self.tree).filter(|text| !matches.contains(text));
                matches.extend(text.filter(|text| finder.is_match(text) == Some(true)));
            }
        }
        matches
    }

    /// Runs the regex on `line`.
    pub fn test_line(&self, line: &str) -> Result<LineResult, InvalidRegex> {
        Ok(match self.get_finder()?.is_match(line) {
            Some(true) => LineResult::Match,
            Some(false) => LineResult::Failure(self.locate_failure(line)),
            None => LineResult::Undecided,
        })
    }
}

/// Adds the assertions that `flags` imply around `tree`, with empty source ranges.
fn add_implied_anchors(tree: SourceNode, flags: &str) -> SourceNode {
    let create_anchor = |flag, assertion, offset| {
        let kind = SourceKind::Assertion(assertion);
        flags.contains(flag).then_some(SourceNode { range: offset..offset, kind, ignores_case: false })
    };
    let (start, end) = (create_anchor('^', Assertion::Start, 0), create_anchor('$', Assertion::End, tree.range.end));
    if start.is_none() && end.is_none() {
        return tree;
    }
    let (range, ignores_case) = (tree.range.clone(), tree.ignores_case);
    let items = if let SourceKind::Concat(items) = tree.kind { items } else { vec![tree] };
    SourceNode { range, kind: SourceKind::Concat(start.into_iter().chain(items).chain(end).collect()), ignores_case }
}
