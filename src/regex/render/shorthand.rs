//! Names for sets of characters, such as `\d` and `\p{L}`, and what engines take them to mean.

use std::sync::OnceLock;

use crate::regex::expr::CharSet;

/// A set in Rust's class syntax. It is built on first use, so ASCII text never pays for a Unicode table.
pub(crate) struct LazyCharSet {
    syntax: std::borrow::Cow<'static, str>,
    set: OnceLock<CharSet>,
}

impl LazyCharSet {
    pub(super) const fn new(syntax: &'static str) -> Self {
        Self { syntax: std::borrow::Cow::Borrowed(syntax), set: OnceLock::new() }
    }

    fn of(members: &str) -> Self {
        Self { syntax: format!("[{members}]").into(), set: OnceLock::new() }
    }

    pub(crate) fn syntax(&self) -> &str {
        &self.syntax
    }

    pub(super) fn set(&self) -> &CharSet {
        self.set.get_or_init(|| CharSet::from_syntax(&self.syntax))
    }
}

/// Where a shorthand may be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ShorthandScope {
    /// Inside brackets or outside.
    Anywhere,
    /// Only inside brackets.
    InBrackets,
    /// Only outside brackets, and only if it says everything.
    Alone,
    /// Only outside brackets, with further members in another branch.
    Branch,
}

/// A name for a set of characters.
pub(crate) struct Shorthand {
    pub(crate) text: String,
    pub(super) place: ShorthandScope,
    /// Whether it is about Unicode, and so pointless for a set of mostly ASCII.
    pub(super) is_wide: bool,
    /// What a set must hold to deserve the name.
    pub(super) core: LazyCharSet,
    /// What every engine of the flavor matches with it.
    pub(crate) surely: LazyCharSet,
    /// What some engine of the flavor matches with it.
    possibly: LazyCharSet,
}

pub(super) const ASCII_DIGIT: &str = "0-9";
pub(super) const ASCII_WORD: &str = "0-9A-Za-z_";
pub(super) const ASCII_SPACE: &str = r"\t-\r ";
pub(super) const BLANK: &str = r"\t ";

impl Shorthand {
    /// A name that means `core` on printable ASCII and tab. All are given as the inside of a class.
    pub(super) fn new(text: &str, core: &str, surely: &str, possibly: &str) -> Self {
        Self {
            text: text.to_owned(),
            place: ShorthandScope::Anywhere,
            is_wide: core.contains(r"\p"),
            core: LazyCharSet::of(core),
            surely: LazyCharSet::of(surely),
            possibly: LazyCharSet::of(possibly),
        }
    }

    /// A name on which the engines of a flavor agree.
    pub(super) fn agreed(text: &str, core: &str, meaning: &str) -> Self {
        Self::new(text, core, meaning, meaning)
    }

    pub(super) fn only(self, place: ShorthandScope) -> Self {
        Self { place, ..self }
    }

    /// Whether it matches `c`; `None` where engines differ.
    pub(super) fn verdict(&self, c: char) -> Option<bool> {
        /// The oldest engines that we print for know Unicode 13.
        static KNOWN: LazyCharSet = LazyCharSet::new(r"\p{Age=13.0}");
        if matches!(c, '\t' | ' '..='~') {
            Some(self.core.set().contains(c))
        } else if !self.possibly.set().contains(c) {
            Some(false)
        } else {
            (self.surely.set().contains(c) && (c < '\u{600}' || KNOWN.set().contains(c))).then_some(true)
        }
    }

    /// The name of the complement, as `\S` is for `\s`.
    pub(super) fn negated(&self) -> Option<String> {
        let name = self.text.strip_prefix('\\')?;
        Some(format!("\\{}{}", name[..1].to_uppercase(), &name[1..]))
    }
}

/// `\p{L}` and its like. `limit` narrows each, as the tail of a class.
pub(super) fn categories(limit: &str) -> impl Iterator<Item = Shorthand> {
    ["L", "Lu", "Ll", "M", "N", "Nd"].into_iter().map(move |name| {
        let class = format!(r"\p{{{name}}}");
        Shorthand::agreed(&class, &class, &format!("{class}{limit}"))
    })
}

/// `\p{Han}` and its like, with `prefix` before the name. Perl and PCRE add what a script shares with others.
pub(super) fn scripts(prefix: &str) -> impl Iterator<Item = Shorthand> {
    let names = "Latin Greek Cyrillic Armenian Hebrew Arabic Devanagari Bengali Tamil Thai Georgian Hangul Hiragana Katakana Han";
    names.split(' ').map(move |name| {
        let own = format!(r"\p{{sc={name}}}");
        let shared = format!(r"{own}\p{{scx={name}}}");
        Shorthand::new(&format!(r"\p{{{prefix}{name}}}"), &format!(r"{own}&&\p{{L}}"), &own, &shared)
    })
}
