//! A regex that the user wrote: compiles it, and converts it for an editor's own search.

use regex_syntax::hir::{Hir, Look, LookSet};

use crate::ide::document::text_matcher::TextMatcher;
use crate::ide::error::RequestError;
use crate::jobs::preview::Finder;
use crate::patterns::parse_pattern;
use crate::regex::expr::{Boundary, CharSet, Regex, RegexSide};
use crate::regex::matcher::multiline::{MultilineMatcher, has_line_feed};
use crate::regex::render::{Flavor, render};
use crate::regex::syntax::translate;
use crate::text::document::Document;

/// The flags that change the matches in one line.
const SIGNIFICANT_FLAGS: [char; 7] = ['i', 'x', 'U', '^', '$', 'w', '!'];

#[derive(Debug, Clone)]
pub(crate) struct TypedRegex {
    pub text: String,
    pub flavor: Flavor,
    /// The flags of [`translate`].
    pub flags: String,
}

impl TypedRegex {
    pub fn is_multiline(&self) -> bool {
        self.flavor.supports_multiline() && has_line_feed(&self.text, self.flavor, &self.flags)
    }

    pub fn build_matcher(&self) -> Result<TextMatcher, RequestError> {
        let Self { text, flavor, flags } = self;
        if self.is_multiline() {
            MultilineMatcher::parse(text, *flavor, flags).map(TextMatcher::Multiline).map_err(to_request_error)
        } else {
            Finder::parse_with_flags(text, *flavor, flags).map(TextMatcher::Lines).map_err(to_request_error)
        }
    }

    /// Returns a regex in `flavor`, with no flags, that has the same matches in `document`.
    pub fn convert_to(&self, flavor: Flavor, document: &Document) -> Result<String, RequestError> {
        let find_matches = |regex: &Self| regex.build_matcher()?.find_in_document(document, 0..usize::MAX);
        let expected = find_matches(self)?;
        let engine_flavor = if Flavor::OF_EDITORS.contains(&flavor) { Flavor::JavaScript } else { flavor };
        let is_equivalent = |text: &String| {
            let converted = Self { text: text.clone(), flavor: engine_flavor, flags: String::new() };
            find_matches(&converted).is_ok_and(|matches| matches == expected) && !self.flags.contains('!')
        };
        let has_same_syntax = flavor == self.flavor || has_perl_syntax(flavor) && has_perl_syntax(self.flavor);
        let unchanged = (has_same_syntax && !self.flags.contains(SIGNIFICANT_FLAGS)).then(|| self.text.clone());
        let printed = || Some(render(&self.parse_tree()?, flavor.into(), document.alphabet()).text);
        let translated = || translate(&self.text, self.flavor, &self.flags).ok().map(|translation| translation.text);
        (unchanged.filter(is_equivalent))
            .or_else(|| translated().filter(|_| flavor == Flavor::Rust).filter(is_equivalent))
            .or_else(|| printed().filter(is_equivalent))
            .ok_or(RequestError::UnconvertibleRegex)
    }

    /// Returns the tree of a regex without lookaround or backreferences. Lazy quantifiers become greedy.
    fn parse_tree(&self) -> Option<Regex> {
        let text = translate(&self.text, self.flavor, &self.flags).ok()?.text;
        let hir: Hir = regex_syntax::parse(&text).ok()?;
        let (prefix, suffix) = (hir.properties().look_set_prefix(), hir.properties().look_set_suffix());
        let body = parse_pattern(&text).ok()?;
        Some(Regex { before: build_side(prefix), after: build_side(suffix), ..Regex::line(body) })
    }
}

fn build_side(assertions: LookSet) -> RegexSide {
    let boundary = match assertions.iter().next() {
        None => Boundary::Open,
        Some(Look::Start | Look::End | Look::StartLF | Look::EndLF | Look::StartCRLF | Look::EndCRLF) => Boundary::Line,
        Some(_) => Boundary::NotNextTo(CharSet::word()),
    };
    RegexSide { boundary, ..RegexSide::default() }
}

fn has_perl_syntax(flavor: Flavor) -> bool {
    !flavor.is_posix() && flavor != Flavor::Vim
}

pub(super) fn to_request_error(error: impl std::error::Error) -> RequestError {
    RequestError::InvalidRegex(error.to_string())
}
