//! Rewrites a regex from a flavor's syntax to that of the engines that the preview runs.

use regex_syntax::hir::{Hir, HirKind};

use super::cursor::Cursor;
use super::source_tree::Token;
use crate::regex::render::Flavor;

/// The flag of [`translate`] for a regex that runs on a whole text.
pub(crate) const MULTILINE_FLAG: char = 'M';

/// The fewest and the most characters that something matches. `u32::MAX` is no bound.
pub(super) type Width = (u32, u32);

/// Why a regex cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason} at character {column} of the regex")]
pub struct SyntaxError {
    /// What is wrong.
    pub reason: String,
    /// Where, counting characters from 1.
    pub column: usize,
}

/// What is wrong with the piece being read.
pub(super) type SyntaxErrorReason = String;

/// A regex in the syntax of our engines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Translation {
    /// For `regex-automata`, unless it needs backtracking (lookaround, backreferences, `\K`): then that rejects it,
    /// and it is for `fancy-regex`.
    pub text: String,
    /// The name of each capturing group, or an empty one. Groups keep their order.
    pub names: Vec<String>,
}

/// `regex` with the meaning that it has on one line in `flavor`, under `flags`. Other flags than these are ignored.
///
/// | flag | meaning |
/// |---|---|
/// | `i`, `x`, `U`, `v` | as engines have them: either case, verbose, lazy, JavaScript's sets |
/// | `a`, `u` | shorthands know only ASCII, or all of Unicode |
/// | `^`, `$`, `w` | a match starts at the start of the line, ends at its end, or is whole words |
/// | `M` | the regex runs on a whole text, with `^` and `$` at line boundaries |
/// | `p` | the engine takes more than PCRE2 does, as Perl's |
/// | `c` | a POSIX regex may hold `\t`, `\n` and `\y`, as in sed and awk |
///
/// # Errors
/// If the regex is malformed, or uses something that the flavor lacks or that has no translation.
pub fn translate(regex: &str, flavor: Flavor, flags: &str) -> Result<Translation, SyntaxError> {
    let (Translation { mut text, names }, backtracks) = if flavor == Flavor::Rust {
        (native(regex, flags)?, false)
    } else {
        let first = Translator::new(regex, flavor, flags, false).run(regex)?;
        let last = if first.backtracks { Translator::new(regex, flavor, flags, true).run(regex)? } else { first };
        (Translation { text: last.out, names: last.captures.into_iter().map(str::to_owned).collect() }, last.backtracks)
    };
    let words = match flavor {
        Flavor::Pcre if backtracks => ("(?<![0-9A-Za-z_])", "(?![0-9A-Za-z_])"),
        Flavor::Pcre => (r"(?-u:\b{start-half})", r"(?-u:\b{end-half})"),
        _ if backtracks => (r"(?<!\w)", r"(?!\w)"),
        _ => (r"\b{start-half}", r"\b{end-half}"),
    };
    for (flag, (before, after)) in [('w', words), ('^', ("^", "")), ('$', ("", "$"))] {
        if flags.contains(flag) {
            // The line break ends a comment, if the regex ends in one.
            text = format!("{before}(?:{text}{}){after}", if flavor == Flavor::Rust { "(?x)\n" } else { "" });
        }
    }
    Ok(Translation { text, names })
}

/// Rust's flavor needs no translation.
fn native(regex: &str, flags: &str) -> Result<Translation, SyntaxError> {
    fn names(hir: &Hir) -> Vec<String> {
        let own = if let HirKind::Capture(group) = hir.kind() {
            Some(group.name.as_deref().unwrap_or_default())
        } else {
            None
        };
        own.map(str::to_owned).into_iter().chain(hir.kind().subs().iter().flat_map(names)).collect()
    }
    let multiline = flags.contains(MULTILINE_FLAG).then_some('m');
    let letters: String = "ixU".chars().filter(|&flag| flags.contains(flag)).chain(multiline).collect();
    let prefix = if letters.is_empty() { letters } else { format!("(?{letters})") };
    let text = prefix.clone() + regex;
    let (reason, at) = match regex_syntax::parse(&text) {
        Ok(hir) => return Ok(Translation { names: names(&hir), text }),
        Err(regex_syntax::Error::Parse(error)) => (error.kind().to_string(), error.span().start.offset),
        Err(regex_syntax::Error::Translate(error)) => (error.kind().to_string(), error.span().start.offset),
        Err(error) => (error.to_string(), 0),
    };
    Err(SyntaxError { reason, column: regex[..at.saturating_sub(prefix.len())].chars().count() + 1 })
}

/// The settings that a group inherits, and may change until it closes.
#[derive(Clone, Copy)]
pub(super) struct Mode {
    /// Whether spaces and comments are skipped.
    pub(super) is_verbose: bool,
    /// Whether shorthands know ASCII only, or Unicode, against the flavor's habit.
    pub(super) is_unicode: Option<bool>,
    /// Whether `.` matches line terminators. It is set only for a regex that runs on a whole text.
    pub(super) is_dot_all: bool,
}

/// A group that is not closed yet.
pub(super) struct OpenGroup {
    /// Where it starts in the output.
    start: usize,
    outer: Mode,
    /// The widths of the parts of each of its branches so far.
    branches: Vec<Vec<Width>>,
    /// Whether it ends with its branch, as the lookahead that Vim's `\ze` opens.
    pub(super) ends_with_branch: bool,
}

pub(super) struct Translator<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) flavor: Flavor,
    /// Whether it is JavaScript without the `u` flag, which is otherwise read as with it.
    pub(super) is_legacy: bool,
    /// Whether it is a basic POSIX regex, which is read as an extended one but for its operators.
    is_basic: bool,
    pub(super) flags: &'a str,
    pub(super) mode: Mode,
    pub(super) out: String,
    /// Where the last thing that can be repeated starts in the output.
    pub(super) atom: Option<usize>,
    /// Whether that already has a quantifier.
    is_repeated: bool,
    pub(super) open: Vec<OpenGroup>,
    /// The name of each capturing group so far, or nothing.
    pub(super) captures: Vec<&'a str>,
    /// Whether the output needs a backtracking engine.
    pub(super) backtracks: bool,
    /// Which of Vim's `\v`, `\m`, `\M` and `\V` holds.
    pub(super) magic: char,
    pub(super) ignores_case: bool,
    /// The tokens of the pieces read so far, for the source tree.
    pub(super) tokens: Vec<Token>,
}

/// Deeper nesting than this is more than either engine takes.
const DEEPEST: usize = 250;

impl<'a> Translator<'a> {
    pub(super) fn new(regex: &'a str, flavor: Flavor, flags: &'a str, backtracks: bool) -> Self {
        let is_legacy = flavor == Flavor::LegacyJavaScript;
        let is_unicode = matches!(flavor, Flavor::Pcre | Flavor::Java) && flags.contains('u');
        Self {
            cursor: Cursor::new(regex),
            flavor: match flavor {
                Flavor::LegacyJavaScript => Flavor::JavaScript,
                Flavor::PosixBre => Flavor::PosixEre,
                _ => flavor,
            },
            is_legacy,
            is_basic: flavor == Flavor::PosixBre,
            flags,
            mode: Mode {
                is_verbose: flags.contains('x'),
                is_unicode: (is_unicode || flags.contains('a')).then_some(is_unicode),
                is_dot_all: false,
            },
            out: String::new(),
            atom: None,
            is_repeated: false,
            open: Vec::new(),
            captures: Vec::new(),
            backtracks,
            magic: 'm',
            ignores_case: flags.contains('i'),
            tokens: Vec::new(),
        }
    }

    fn run(mut self, regex: &str) -> Result<Self, SyntaxError> {
        let error = |reason: SyntaxErrorReason, rest: &str| SyntaxError {
            reason,
            column: regex[..regex.len() - rest.len()].chars().count() + 1,
        };
        while let (piece, Some(c)) = (self.cursor.rest, self.cursor.next()) {
            self.read_piece(c).map_err(|reason| error(reason, piece))?;
        }
        self.end_branch();
        if !self.open.is_empty() {
            return Err(error("unclosed group".to_owned(), ""));
        }
        if self.flags.contains('U') {
            self.out.insert_str(0, "(?U)");
        }
        if self.is_multiline() {
            self.out.insert_str(0, "(?m)");
        }
        if self.ignores_case {
            self.out.insert_str(0, "(?i)");
        }
        Ok(self)
    }

    /// Translates the piece that starts with `c`.
    pub(super) fn read_piece(&mut self, c: char) -> Result<(), SyntaxErrorReason> {
        match self.flavor {
            Flavor::Vim => self.vim_piece(c),
            _ if self.is_basic => self.basic_piece(c),
            _ => self.perl_piece(c),
        }
    }

    /// Whether the regex runs on a whole text instead of one line.
    pub(super) fn is_multiline(&self) -> bool {
        self.flags.contains(MULTILINE_FLAG)
    }

    pub(super) fn lacks<T>(&self, what: &str) -> Result<T, SyntaxErrorReason> {
        Err(format!("{} has no {what}", self.flavor.name()))
    }

    /// Writes something that can be repeated.
    pub(super) fn atom(&mut self, text: &str) {
        self.write_atom(text, Token::Atom(text.to_owned()));
    }

    pub(super) fn write_atom(&mut self, text: &str, token: Token) {
        self.tokens.push(token);
        (self.atom, self.is_repeated) = (Some(self.out.len()), false);
        self.widen((1, 1));
        self.out += text;
    }

    /// Writes something that cannot be repeated.
    pub(super) fn assertion(&mut self, text: &str) {
        self.tokens.push(Token::Assertion(text.to_owned()));
        self.write_operator(text);
    }

    /// Writes something that cannot be repeated, and records no token.
    pub(super) fn write_operator(&mut self, text: &str) {
        self.atom = None;
        self.out += text;
    }

    pub(super) fn literal(&mut self, c: char) {
        self.atom(&quoted(c));
    }

    /// Repeats the last atom; `suffix` makes that lazy or possessive.
    pub(super) fn repeat(&mut self, (min, max): (u32, Option<u32>), suffix: &str) -> Result<(), SyntaxErrorReason> {
        let start = self.atom.ok_or("nothing to repeat")?;
        if max.is_some_and(|max| max < min) {
            return Err("a count whose minimum is above its maximum".to_owned());
        }
        self.check_count(max.unwrap_or(min))?;
        if self.is_repeated && !matches!(self.flavor, Flavor::PosixEre | Flavor::Ruby) {
            return Err("a repetition of a repetition".to_owned());
        }
        if self.is_repeated {
            self.wrap(start, "(?:");
        }
        self.out += &format!("{{{min},{}}}", max.map(|max| max.to_string()).unwrap_or_default());
        if suffix == "+" {
            self.backtracks = true;
            self.wrap(start, "(?>");
        } else {
            self.out += suffix;
        }
        self.is_repeated = true;
        self.tokens.push(Token::Repeat { min, max, suffix: suffix.chars().next() });
        if let Some(last) = self.open.last_mut().and_then(|group| group.branches.last_mut()?.last_mut()) {
            *last = (last.0.saturating_mul(min), last.1.saturating_mul(max.unwrap_or(u32::MAX)));
        }
        Ok(())
    }

    /// Puts the output from `start` on in a group.
    pub(super) fn wrap(&mut self, start: usize, opening: &str) {
        self.out.insert_str(start, opening);
        self.out.push(')');
    }

    pub(super) fn open(&mut self, opening: &str) -> Result<(), SyntaxErrorReason> {
        if self.open.len() >= DEEPEST {
            return Err(format!("groups nested more than {DEEPEST} deep"));
        }
        self.open.push(OpenGroup {
            start: self.out.len(),
            outer: self.mode,
            branches: vec![Vec::new()],
            ends_with_branch: false,
        });
        self.tokens.push(Token::Open(opening.to_owned()));
        self.write_operator(opening);
        Ok(())
    }

    /// Opens a capturing group. Names are dropped, because `fancy-regex` forbids mixing them with numbers.
    pub(super) fn open_capture(&mut self, name: &'a str) -> Result<(), SyntaxErrorReason> {
        self.captures.push(name);
        self.open("(")
    }

    pub(super) fn close(&mut self) -> Result<(), SyntaxErrorReason> {
        self.end_branch();
        let group = self.open.pop().ok_or("unopened group")?;
        self.tokens.push(Token::Close);
        self.out.push(')');
        (self.atom, self.is_repeated, self.mode) = (Some(group.start), false, group.outer);
        let add = |sum: Width, part: &Width| (sum.0.saturating_add(part.0), sum.1.saturating_add(part.1));
        let branches: Vec<_> = group.branches.iter().map(|parts| parts.iter().fold((0, 0), add)).collect();
        let width = branches.iter().fold((u32::MAX, 0), |all, branch| (all.0.min(branch.0), all.1.max(branch.1)));
        if self.out[group.start..].starts_with("(?<") {
            self.check_lookbehind(&branches)?;
        }
        if ["(?=", "(?!", "(?<"].iter().any(|look| self.out[group.start..].starts_with(look)) {
            self.atom = None;
        } else {
            self.widen(width);
        }
        // `fancy-regex` has no lookbehind of variable width, but one that starts the regex can be consumed instead.
        if width.0 != width.1 && group.start == 0 && self.out.starts_with("(?<=") {
            self.out.replace_range(..4, "(?:");
            self.write_operator(r"\K");
        }
        Ok(())
    }

    pub(super) fn or(&mut self) {
        self.end_branch();
        self.open.last_mut().into_iter().for_each(|group| group.branches.push(Vec::new()));
        self.tokens.push(Token::Or);
        self.write_operator("|");
    }

    pub(super) fn backreference(&mut self, group: usize) -> Result<(), SyntaxErrorReason> {
        if !(1..=self.captures.len()).contains(&group) {
            return Err("a reference to a group that does not precede it".to_owned());
        }
        self.backtracks = true;
        self.write_atom(&format!(r"(?:\{group})"), Token::Backreference(group));
        Ok(())
    }

    fn end_branch(&mut self) {
        while self.open.pop_if(|group| group.ends_with_branch).is_some() {
            self.out.push(')');
        }
    }

    fn widen(&mut self, width: Width) {
        if let Some(parts) = self.open.last_mut().and_then(|group| group.branches.last_mut()) {
            parts.push(width);
        }
    }
}

/// `c` as itself, inside brackets or outside.
pub(super) fn quoted(c: char) -> String {
    if c.is_control() { format!(r"\x{{{:x}}}", u32::from(c)) } else { regex_syntax::escape(c.encode_utf8(&mut [0; 4])) }
}
