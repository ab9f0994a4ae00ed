//! Spells the text that an edit inserts into an existing regex, in that regex's flavor and style.

use super::Flavor;
use crate::regex::expr::CharSet;

/// The syntax of one existing regex.
#[derive(Debug, Clone, Copy)]
pub(crate) struct EditSyntax {
    flavor: Flavor,
    /// Whether it is a Vim regex that starts with `\v`.
    is_very_magic: bool,
    is_verbose: bool,
    /// Whether digits are written `0-9` instead of `\d`.
    uses_digit_range: bool,
}

impl EditSyntax {
    pub(crate) fn new(regex: &str, flavor: Flavor, flags: &str) -> Self {
        let inline_flags = regex.strip_prefix("(?").unwrap_or_default().chars().take_while(char::is_ascii_alphabetic);
        Self {
            flavor,
            is_very_magic: flavor == Flavor::Vim && regex.trim_start_matches(r"\c").starts_with(r"\v"),
            is_verbose: flags.chars().chain(inline_flags).any(|flag| flag == 'x'),
            uses_digit_range: flavor.is_posix() || (regex.contains("[0-9]") && !regex.contains(r"\d")),
        }
    }

    /// Whether `\d`, `\w` and `\s` are valid inside brackets.
    pub(crate) fn has_bracket_shorthands(self) -> bool {
        !self.flavor.is_posix() && self.flavor != Flavor::Vim
    }

    pub(crate) fn get_digit_class(self) -> &'static str {
        if self.uses_digit_range { "[0-9]" } else { r"\d" }
    }

    pub(crate) fn get_word_class(self) -> &'static str {
        if self.flavor.is_posix() { "[[:alnum:]_]" } else { r"\w" }
    }

    pub(crate) fn get_non_space_class(self) -> &'static str {
        if self.flavor.is_posix() { "[^[:space:]]" } else { r"\S" }
    }

    pub(crate) fn get_or_operator(self) -> &'static str {
        self.adapt_operator(self.flavor.dialect().operators.or)
    }

    /// Returns the delimiters of a group. It is a capture group only in POSIX, which has no other.
    pub(crate) fn get_group_delimiters(self) -> (&'static str, &'static str) {
        let (open, close) = self.flavor.dialect().operators.group;
        (self.adapt_operator(open), self.adapt_operator(close))
    }

    /// Returns the assertions for the start and the end of a word.
    pub(crate) fn get_word_boundaries(self) -> (&'static str, &'static str) {
        let (start, end) = self.flavor.dialect().operators.word_edges;
        (self.adapt_operator(start), self.adapt_operator(end))
    }

    pub(crate) fn format_group(self, body: &str) -> String {
        let (open, close) = self.get_group_delimiters();
        format!("{open}{body}{close}")
    }

    /// Returns a negative lookahead or lookbehind for `body`, if the flavor has lookaround.
    pub(crate) fn format_negative_lookaround(self, body: &str, is_behind: bool) -> Option<String> {
        let operator = if is_behind { "<!" } else { "!" };
        self.flavor.has_lookahead().then(|| match self.flavor {
            Flavor::Vim => format!("{}{}{operator}", self.format_group(body), self.adapt_operator(r"\@")),
            _ => format!("(?{operator}{body})"),
        })
    }

    pub(crate) fn format_quantifier(self, min: u32, max: Option<u32>) -> String {
        let operators = &self.flavor.dialect().operators;
        let (open, close) = (self.adapt_operator(operators.count.0), operators.count.1);
        match (min, max) {
            (1, Some(1)) => String::new(),
            (0, Some(1)) => self.adapt_operator(operators.optional).to_owned(),
            (0, None) => "*".to_owned(),
            (1, None) => self.adapt_operator(operators.plus).to_owned(),
            (_, None) => format!("{open}{min},{close}"),
            (_, Some(max)) if min == max => format!("{open}{min}{close}"),
            (_, Some(max)) => format!("{open}{min},{max}{close}"),
        }
    }

    pub(crate) fn format_vim_lazy_quantifier(self, min: u32, max: Option<u32>) -> String {
        format!("{}-{min},{}}}", self.adapt_operator(r"\{"), max.map(|max| max.to_string()).unwrap_or_default())
    }

    pub(crate) fn format_literal(self, text: &[char]) -> String {
        let mut output = String::new();
        for &c in text {
            if (self.is_very_magic && "()|+?={@%<>&".contains(c)) || (self.is_verbose && " #".contains(c)) {
                output.push('\\');
            }
            self.flavor.dialect().push_char(&mut output, c, false);
        }
        output
    }

    /// Returns `members` as the content of a bracket expression, with any hyphen last.
    pub(crate) fn format_members(self, members: &CharSet) -> String {
        let mut output = String::new();
        let push_member = |output: &mut String, c| {
            if (c == '^' && !self.flavor.is_posix()) || (self.is_verbose && " #".contains(c)) {
                output.push('\\');
            }
            self.flavor.dialect().push_char(output, c, true);
        };
        for &(first, last) in members.ranges() {
            if first.is_alphanumeric() && last.is_alphanumeric() && (first..=last).nth(2).is_some() {
                output.extend([first, '-', last]);
            } else {
                (first..=last).filter(|&c| c != '-').for_each(|c| push_member(&mut output, c));
            }
        }
        output.extend(members.contains('-').then_some('-'));
        output
    }

    fn adapt_operator(self, operator: &'static str) -> &'static str {
        if self.is_very_magic { operator.trim_start_matches('\\') } else { operator }
    }
}
