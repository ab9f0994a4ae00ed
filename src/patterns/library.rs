//! The built-in patterns. Each is parsed lazily, when a text first passes its prefix test.

use std::sync::OnceLock;

use super::parse::parse_pattern;
use crate::regex::expr::Expr;
use crate::text::lexicon::{self, MONTH_ABBREVIATIONS};

/// One variant of a named pattern.
#[derive(Debug)]
pub(crate) struct BuiltInPattern {
    pub(super) name: &'static str,
    /// Whether the pattern has no fixed format.
    pub(super) is_free_form: bool,
    /// A prefilter that every match passes.
    prefix_test: PrefixTest,
    /// The regex that recognizes values.
    recognizer: &'static str,
    /// The idiomatic regex to output, if it is shorter than `recognizer`. It matches a superset of `recognizer`.
    output: Option<&'static str>,
    /// The regex that also validates numeric ranges.
    range_checked: Option<&'static str>,
    parsed: [OnceLock<Expr>; 2],
}

/// A condition on the start of a match.
#[derive(Debug, Clone, Copy)]
enum PrefixTest {
    /// `(min, max, next)`: `min..=max` digits followed by the character `next`.
    Digits(usize, usize, char),
    /// `(min, max, next)`: `min..=max` hexadecimal digits followed by the character `next`.
    Hex(usize, usize, char),
    /// A word of this list, to which the placeholder `<word>` expands.
    ListedWord(&'static [&'static str]),
    /// Text for which the function returns `true`.
    Predicate(fn(&str) -> bool),
}

/// Placeholders that several patterns use, with their expansions.
const SUBPATTERNS: [(&str, &str); 8] = [
    ("<mm>", "(?:0[1-9]|1[0-2])"),
    ("<m>", "(?:0?[1-9]|1[0-2])"),
    ("<dd>", r"(?:0[1-9]|[12]\d|3[01])"),
    ("<d>", r"(?:0?[1-9]|[12]\d|3[01])"),
    ("<hh>", r"(?:[01]\d|2[0-3])"),
    ("<h>", r"(?:[01]?\d|2[0-3])"),
    ("<octet>", r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"),
    ("<hextets>", "[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){0,6}"),
];

use PrefixTest::{Digits, Hex, ListedWord, Predicate};

/// More specific variants precede more general ones.
#[rustfmt::skip]
pub(super) static BUILT_IN_PATTERNS: [BuiltInPattern; 55] = [
    define_fixed("uuid", Hex(8, 8, '-'), "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    define_fixed("uuid", Hex(8, 8, '-'), "[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}"),
    define_fixed("mac", Hex(2, 2, ':'), "[0-9a-f]{2}(?::[0-9a-f]{2}){5}"),
    define_fixed("mac", Hex(2, 2, ':'), "[0-9A-Fa-f]{2}(?::[0-9A-Fa-f]{2}){5}"),
    define_fixed("ipv4", Digits(1, 3, '.'), r"\d{1,3}(?:\.\d{1,3}){3}").with_range_check(r"<octet>(?:\.<octet>){3}"),
    define_fixed("ipv6", Predicate(has_ipv6_colons), "[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){7}"),
    define_fixed("ipv6", Predicate(has_ipv6_colons), "[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){7}|(?:<hextets>)?::<hextets>")
        .with_output("[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}"),
    define_fixed("date", Digits(4, 4, '-'), r"\d{4}-[01]\d-[0-3]\d").with_output(r"\d{4}-\d{2}-\d{2}").with_range_check(r"\d{4}-<mm>-<dd>"),
    define_fixed("date", Digits(4, 4, '/'), r"\d{4}/\d{2}/\d{2}").with_range_check(r"\d{4}/<mm>/<dd>"),
    define_fixed("date", Digits(4, 4, '.'), r"\d{4}\.\d{2}\.\d{2}").with_range_check(r"\d{4}\.<mm>\.<dd>"),
    define_fixed("date", Digits(2, 2, '.'), r"\d{2}\.\d{2}\.\d{4}").with_range_check(r"<dd>\.<mm>\.\d{4}"),
    define_fixed("date", Digits(1, 2, '.'), r"<d>\.<m>\.(?:19|20)\d\d").with_output(r"\d{1,2}\.\d{1,2}\.\d{4}").with_range_check(r"<d>\.<m>\.\d{4}"),
    define_fixed("date", Digits(2, 2, '-'), r"<dd>-<mm>-\d{4}").with_output(r"\d{2}-\d{2}-\d{4}").with_range_check(r"<dd>-<mm>-\d{4}"),
    define_fixed("date", Digits(2, 2, '/'), r"<dd>/<mm>/\d{4}").with_output(r"\d{2}/\d{2}/\d{4}").with_range_check(r"<dd>/<mm>/\d{4}"),
    define_fixed("date", Digits(2, 2, '/'), r"\d{2}/\d{2}/\d{4}").with_range_check(r"<mm>/<dd>/\d{4}"),
    define_fixed("date", Digits(1, 2, '/'), r"\d{1,2}/\d{1,2}/\d{4}").with_range_check(r"<m>/<d>/\d{4}"),
    define_fixed("date", Digits(2, 2, '/'), r"\d{2}/\d{2}/\d{2}"),
    define_fixed("date", Digits(2, 2, '/'), r"\d{2}/<mon>/\d{4}").with_range_check(r"<dd>/<mon>/\d{4}"),
    define_fixed("date", Digits(1, 2, '-'), r"\d{1,2}-<mon>-\d{4}").with_range_check(r"<d>-<mon>-\d{4}"),
    define_fixed("date", Predicate(is_day_and_month), r"\d{1,2} <mon> \d{4}").with_range_check(r"<d> <mon> \d{4}"),
    define_fixed("date", ListedWord(&MONTH_ABBREVIATIONS), r"<mon> \d{1,2}, \d{4}").with_range_check(r"<mon> <d>, \d{4}"),
    define_fixed("date", ListedWord(&MONTH_ABBREVIATIONS), r"<mon> +\d{1,2}").with_range_check("<mon> +<d>"),
    define_fixed("date", Digits(4, 4, '年'), r"\d{4}年\d{1,2}月\d{1,2}日").with_range_check(r"\d{4}年<m>月<d>日"),
    define_fixed("time", Digits(2, 2, ':'), r"\d{2}:\d{2}:\d{2}").with_range_check(r"<hh>:[0-5]\d:[0-5]\d"),
    define_fixed("time", Digits(2, 2, ':'), r"\d{2}:\d{2}:\d{2}\.\d{3}").with_range_check(r"<hh>:[0-5]\d:[0-5]\d\.\d{3}"),
    define_fixed("time", Digits(2, 2, ':'), r"\d{2}:\d{2}:\d{2}\.\d+").with_range_check(r"<hh>:[0-5]\d:[0-5]\d\.\d+"),
    define_fixed("time", Digits(2, 2, ':'), r"\d{2}:\d{2}:\d{2}(?:\.\d+)?").with_range_check(r"<hh>:[0-5]\d:[0-5]\d(?:\.\d+)?"),
    define_fixed("time", Digits(1, 2, ':'), r"\d{1,2}:\d{2}:\d{2}").with_range_check(r"<h>:[0-5]\d:[0-5]\d"),
    define_fixed("time", Digits(2, 2, ':'), r"[0-2]\d:[0-5]\d").with_output(r"\d{2}:\d{2}").with_range_check(r"<hh>:[0-5]\d"),
    define_fixed("time", Digits(1, 2, ':'), r"\d{1,2}:[0-5]\d").with_output(r"\d{1,2}:\d{2}").with_range_check(r"<h>:[0-5]\d"),
    define_fixed("version", Digits(1, 2, '.'), r"\d{1,2}\.\d{1,3}\.\d{1,4}").with_output(r"\d+\.\d+\.\d+"),
    define_fixed("hex", Digits(1, 1, 'x'), "0x[0-9a-f]+"),
    define_fixed("hex", Digits(1, 1, 'x'), "0x[0-9A-Fa-f]+"),
    define_fixed("month", ListedWord(&MONTH_ABBREVIATIONS), "<word>"),
    define_fixed("month", ListedWord(&lexicon::MONTHS), "<word>").with_output("[A-Z][a-z]+"),
    define_fixed("weekday", ListedWord(&lexicon::WEEKDAY_ABBREVIATIONS), "<word>"),
    define_fixed("weekday", ListedWord(&lexicon::WEEKDAYS), "<word>").with_output("[A-Z][a-z]+day"),
    define_word_list("flag", &lexicon::BOOLEANS),
    define_word_list("flag", &lexicon::CAPITALIZED_BOOLEANS),
    define_word_list("flag", &lexicon::YES_NO),
    define_word_list("unit", &lexicon::TIME_UNITS),
    define_word_list("unit", &lexicon::SIZE_UNITS).with_output("[KMGT]?B"),
    define_word_list("meridiem", &lexicon::MERIDIEMS).with_output("[AP]M"),
    define_word_list("level", &lexicon::LOG_LEVELS).with_output("[A-Z]+"),
    define_word_list("method", &lexicon::HTTP_METHODS).with_output("[A-Z]+"),
    define_free_form("email", Predicate(has_at_sign), r"[\w.+-]+@(?:[\w-]+\.)+[A-Za-z]{2,}"),
    define_free_form("url", Predicate(has_scheme), r"https?://[\w.-]+(?:/\S*)?"),
    define_free_form("url", Predicate(has_scheme), r"https?://[\w.-]+(?::\d+)?(?:[/?#]\S*)?"),
    define_free_form("url", Predicate(has_scheme), r"[a-z][a-z0-9+]*://\S+"),
    define_free_form("path", Predicate(is_absolute_path), r"(?:/[\w.-]+)+"),
    define_free_form("path", Predicate(is_absolute_path), r"/[\w./-]*"),
    define_free_form("path", Predicate(is_absolute_path), r"/[\w./~%+@-]*(?:\?\S+)?").with_output(r"/\S*"),
    define_free_form("path", Predicate(has_drive), r"[A-Z]:(?:\\[\w.-]+)+"),
    define_free_form("path", Predicate(has_drive), r"[A-Za-z]:\\[\w.$~\\-]*"),
    define_free_form("host", Predicate(has_dotted_name), r"(?:[a-z0-9-]+\.)+<tld>")
        .with_output(r"(?:[a-z0-9-]+\.)+[a-z]{2,}"),
];

/// Returns the indexes in [`BUILT_IN_PATTERNS`] of the patterns whose prefix test `text` passes.
pub(super) fn find_candidates(text: &str) -> impl Iterator<Item = usize> {
    // Prefix tests read at most 80 bytes, because a line may be very long.
    let text = &text[..text.floor_char_boundary(80)];
    let run_len = |is_member: fn(&u8) -> bool| text.bytes().take_while(is_member).count();
    let (digits, hex, letters) =
        (run_len(u8::is_ascii_digit), run_len(u8::is_ascii_hexdigit), run_len(u8::is_ascii_alphabetic));
    (0..BUILT_IN_PATTERNS.len()).filter(move |&index| match BUILT_IN_PATTERNS[index].prefix_test {
        Digits(min, max, next) => (min..=max).contains(&digits) && text[digits..].starts_with(next),
        Hex(min, max, next) => (min..=max).contains(&hex) && text[hex..].starts_with(next),
        ListedWord(words) => letters > 0 && words.contains(&&text[..letters]),
        Predicate(test) => test(text),
    })
}

const fn define_fixed(name: &'static str, prefix_test: PrefixTest, recognizer: &'static str) -> BuiltInPattern {
    BuiltInPattern {
        name,
        is_free_form: false,
        prefix_test,
        recognizer,
        output: None,
        range_checked: None,
        parsed: [const { OnceLock::new() }; 2],
    }
}

const fn define_free_form(name: &'static str, prefix_test: PrefixTest, recognizer: &'static str) -> BuiltInPattern {
    let mut pattern = define_fixed(name, prefix_test, recognizer);
    pattern.is_free_form = true;
    pattern
}

/// Defines an alternation of words. It is free-form, because a constant word is better kept literal than generalized.
const fn define_word_list(name: &'static str, words: &'static [&'static str]) -> BuiltInPattern {
    define_free_form(name, ListedWord(words), "<word>")
}

impl BuiltInPattern {
    const fn with_output(mut self, regex: &'static str) -> Self {
        self.output = Some(regex);
        self
    }

    const fn with_range_check(mut self, regex: &'static str) -> Self {
        self.range_checked = Some(regex);
        self
    }

    pub(super) fn recognizer_expr(&self) -> &Expr {
        self.parsed[0].get_or_init(|| self.expand_and_parse(self.recognizer))
    }

    pub(super) fn output_expr(&self) -> &Expr {
        self.output
            .map_or_else(|| self.recognizer_expr(), |regex| self.parsed[1].get_or_init(|| self.expand_and_parse(regex)))
    }

    pub(super) fn range_checked_expr(&self) -> Option<Expr> {
        self.range_checked.map(|regex| self.expand_and_parse(regex))
    }

    /// Parses `regex` after expanding the placeholders of [`SUBPATTERNS`] and of the word lists.
    fn expand_and_parse(&self, regex: &str) -> Expr {
        let listed_words = if let ListedWord(words) = self.prefix_test { words } else { &[] };
        let word_lists =
            [("<word>", listed_words), ("<mon>", &MONTH_ABBREVIATIONS), ("<tld>", &lexicon::TOP_LEVEL_DOMAINS)];
        let regex =
            SUBPATTERNS.iter().fold(regex.to_owned(), |regex, (name, subpattern)| regex.replace(name, subpattern));
        let regex = word_lists
            .iter()
            .fold(regex, |regex, (name, words)| regex.replace(name, &format!("(?:{})", words.join("|"))));
        parse_pattern(&regex).expect("the built-in patterns are valid")
    }
}

fn is_day_and_month(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(' ').and_then(|rest| rest.get(..3)).is_some_and(|word| MONTH_ABBREVIATIONS.contains(&word))
}

fn has_ipv6_colons(text: &str) -> bool {
    let address = &text[..text.bytes().take_while(|&byte| byte.is_ascii_hexdigit() || byte == b':').count()];
    address.len() > 2 && (address.contains("::") || address.matches(':').count() >= 7)
}

/// Returns `text` without its leading ASCII letters, digits and `extra` bytes.
fn skip_name<'a>(text: &'a str, extra: &[u8]) -> &'a str {
    &text[text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || extra.contains(byte)).count()..]
}

fn has_at_sign(text: &str) -> bool {
    skip_name(text, b"_.+-").starts_with('@')
}

fn has_scheme(text: &str) -> bool {
    skip_name(text, b"+").starts_with("://")
}

fn has_dotted_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase()) && skip_name(text, b"-").starts_with('.')
}

fn is_absolute_path(text: &str) -> bool {
    text.starts_with('/')
}

fn has_drive(text: &str) -> bool {
    text.get(1..3) == Some(":\\")
}
