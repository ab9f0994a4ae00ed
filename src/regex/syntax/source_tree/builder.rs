//! Builds the source tree from the tokens that the translator records, for every flavor but Rust.

use std::ops::Range;

use super::{Assertion, Greediness, GroupKind, SourceKind, SourceNode, parse_char_set};
use crate::regex::render::Flavor;
use crate::regex::syntax::translate::{SyntaxError, Translator};

/// The meaning of one piece of a regex. The strings are in the translator's output syntax.
pub(in crate::regex::syntax) enum Token {
    Atom(String),
    Assertion(String),
    WordEdge(char),
    MatchEnd,
    Repeat {
        min: u32,
        max: Option<u32>,
        suffix: Option<char>,
    },
    Open(String),
    /// Vim's lookaround, which follows its atom.
    PostfixGroup(String),
    Close,
    Or,
    Backreference(usize),
    Opaque,
}

/// The end of the translator's error message for syntax that it has no translation for.
const UNTRANSLATABLE_SUFFIX: &str = "cannot be previewed";

pub(super) fn parse_tokens(regex: &str, flavor: Flavor, flags: &str) -> Result<SourceNode, SyntaxError> {
    let create_error = |reason, offset: usize| SyntaxError { reason, column: regex[..offset].chars().count() + 1 };
    let mut translator = Translator::new(regex, flavor, flags, false);
    // Vim's `\c` applies to the whole regex, wherever it is.
    let has_global_flag = flavor == Flavor::Vim && regex.replace(r"\\", "").contains(r"\c");
    let ignores_case = flags.contains('i') || has_global_flag;
    let mut builder = TreeBuilder { regex, current: Frame::new(0, ignores_case), parents: Vec::new() };
    while let (piece, Some(c)) = (translator.cursor.rest, translator.cursor.next()) {
        let start = regex.len() - piece.len();
        match translator.read_piece(c) {
            Ok(()) => {}
            Err(reason) if reason.ends_with(UNTRANSLATABLE_SUFFIX) && !is_unknown_escape(piece, flavor) => {
                let length = measure_opaque(piece).ok_or_else(|| create_error(reason, start))?;
                translator.cursor.rest = &piece[length..];
                translator.write_atom(".", Token::Opaque);
            }
            Err(reason) => return Err(create_error(reason, start)),
        }
        let range = start..regex.len() - translator.cursor.rest.len();
        match std::mem::take(&mut translator.tokens).pop() {
            Some(_) if piece.starts_with(r"\Q") => builder.push_node(range, SourceKind::Opaque),
            Some(token) => builder.push_token(token, range, &translator.captures),
            None if c.is_ascii_whitespace() => {}
            None => builder.push_node(range, SourceKind::Directive),
        }
    }
    if !builder.parents.is_empty() {
        return Err(create_error("unclosed group".to_owned(), regex.len()));
    }
    Ok(builder.current.finish(regex.len()))
}

/// Returns whether `piece` starts with an escape, or a class with an escape, that `flavor` does not define.
fn is_unknown_escape(piece: &str, flavor: Flavor) -> bool {
    let defined_letters = match flavor {
        Flavor::Vim => return false,
        Flavor::Pcre => "CGNXgko",
        Flavor::Java => "GNX",
        Flavor::Ruby => "CGMXgk",
        Flavor::DotNet => "Gk",
        Flavor::Python => "N",
        _ => "",
    };
    let escape = piece.strip_prefix('\\');
    escape.map_or(piece.starts_with('['), |escape| !escape.starts_with(|c| defined_letters.contains(c)))
}

/// Returns the length in bytes of the group, escape or character at the start of `piece`; `None` if it is unclosed.
fn measure_opaque(piece: &str) -> Option<usize> {
    let (mut depth, mut chars) = (0_usize, piece.chars());
    loop {
        match chars.next()? {
            '\\' => _ = chars.next(),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            return Some(piece.len() - chars.as_str().len());
        }
    }
}

/// The content so far of the root or of an open group.
struct Frame {
    branches: Vec<SourceNode>,
    branch_start: usize,
    items: Vec<SourceNode>,
    ignores_case: bool,
}

impl Frame {
    fn new(branch_start: usize, ignores_case: bool) -> Self {
        Self { branches: Vec::new(), branch_start, items: Vec::new(), ignores_case }
    }

    fn end_branch(&mut self, end: usize) {
        let kind = SourceKind::Concat(std::mem::take(&mut self.items));
        self.branches.push(SourceNode { range: self.branch_start..end, kind, ignores_case: self.ignores_case });
    }

    fn finish(mut self, end: usize) -> SourceNode {
        self.end_branch(end);
        if self.branches.len() == 1 {
            return self.branches.remove(0);
        }
        let range = self.branches[0].range.start..end;
        SourceNode { range, kind: SourceKind::Alternation(self.branches), ignores_case: self.ignores_case }
    }
}

struct TreeBuilder<'a> {
    regex: &'a str,
    current: Frame,
    /// For each open group: the enclosing frame, the group's start offset and its kind.
    parents: Vec<(Frame, usize, GroupKind)>,
}

impl TreeBuilder<'_> {
    fn push_node(&mut self, range: Range<usize>, kind: SourceKind) {
        self.current.items.push(SourceNode { range, kind, ignores_case: self.current.ignores_case });
    }

    /// Adds `token`, which the translator has validated. `captures` has the name of each capture group so far.
    fn push_token(&mut self, token: Token, range: Range<usize>, captures: &[&str]) {
        match token {
            Token::Atom(text) => self.push_node(range.clone(), self.parse_atom(&text, range)),
            Token::Assertion(text) => {
                let kind = match text.as_str() {
                    "^" => SourceKind::Assertion(Assertion::Start),
                    "$" => SourceKind::Assertion(Assertion::End),
                    r"\K" => SourceKind::Assertion(Assertion::MatchStart),
                    _ => SourceKind::Directive,
                };
                self.current.ignores_case = apply_case_flag(&text, self.current.ignores_case);
                self.push_node(range, kind);
            }
            Token::WordEdge(edge) => self.push_node(range, SourceKind::Assertion(parse_word_edge(edge))),
            Token::MatchEnd => self.push_node(range, SourceKind::Assertion(Assertion::MatchEnd)),
            Token::Repeat { min, max, suffix } => {
                let greediness = match suffix {
                    Some('?') => Greediness::Lazy,
                    Some(_) => Greediness::Possessive,
                    None => Greediness::Greedy,
                };
                self.wrap_last_item(range.end, |body| SourceKind::Repeat { body, min, max, greediness });
            }
            Token::PostfixGroup(opening) => {
                let kind = parse_group_kind(&opening, captures);
                self.wrap_last_item(range.end, |body| SourceKind::Group { kind, body });
            }
            Token::Open(opening) => {
                let frame = Frame::new(range.end, apply_case_flag(&opening, self.current.ignores_case));
                let parent = std::mem::replace(&mut self.current, frame);
                self.parents.push((parent, range.start, parse_group_kind(&opening, captures)));
            }
            Token::Close => {
                if let Some((parent, start, kind)) = self.parents.pop() {
                    let body = Box::new(std::mem::replace(&mut self.current, parent).finish(range.start));
                    self.push_node(start..range.end, SourceKind::Group { kind, body });
                }
            }
            Token::Or => {
                self.current.end_branch(range.start);
                self.current.branch_start = range.end;
            }
            Token::Backreference(index) => self.push_node(range, SourceKind::Backreference(index)),
            Token::Opaque => self.push_node(range, SourceKind::Opaque),
        }
    }

    fn parse_atom(&self, translation: &str, range: Range<usize>) -> SourceKind {
        if let &[byte] = translation.as_bytes()
            && byte != b'.'
        {
            return SourceKind::Literal(char::from(byte));
        }
        let is_bracketed = self.regex[range].starts_with('[') && translation.starts_with('[');
        match parse_char_set(translation, false).and_then(|set| set.single()) {
            Some(c) if !is_bracketed => SourceKind::Literal(c),
            _ => parse_char_set(translation, self.current.ignores_case).map_or(SourceKind::Opaque, SourceKind::Class),
        }
    }

    /// Replaces the last item, and any directives after it, with a node that contains it and ends at `end`.
    fn wrap_last_item(&mut self, end: usize, create_kind: impl FnOnce(Box<SourceNode>) -> SourceKind) {
        while self.current.items.pop_if(|item| item.kind == SourceKind::Directive).is_some() {}
        if let Some(body) = self.current.items.pop() {
            self.push_node(body.range.start..end, create_kind(Box::new(body)));
        }
    }
}

fn parse_word_edge(edge: char) -> Assertion {
    match edge {
        'b' => Assertion::WordBoundary,
        'B' => Assertion::NotWordBoundary,
        '<' => Assertion::WordStart,
        _ => Assertion::WordEnd,
    }
}

fn parse_group_kind(opening: &str, captures: &[&str]) -> GroupKind {
    match opening {
        "(" => {
            let name = captures.last().filter(|name| !name.is_empty()).map(|&name| name.to_owned());
            GroupKind::Capture { index: captures.len(), name }
        }
        "(?>" => GroupKind::Atomic,
        "(?=" | "(?!" | "(?<=" | "(?<!" => {
            GroupKind::Lookaround { is_behind: opening.contains('<'), is_negative: opening.ends_with('!') }
        }
        _ => GroupKind::NonCapturing,
    }
}

/// Returns the case mode after inline `flags` such as `(?i)` or `(?-i:`.
fn apply_case_flag(flags: &str, ignores_case: bool) -> bool {
    flags.split_once('i').map_or(ignores_case, |(before, _)| !before.contains('-'))
}
