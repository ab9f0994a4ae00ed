//! What each flavor's engine refuses, though the regex has a meaning in others.

use super::translate::{SyntaxErrorReason, Translator, Width};
use crate::regex::render::Flavor::{DotNet, Go, Java, JavaScript, Pcre, PosixEre, Python, Ruby};

impl Translator<'_> {
    /// Whether it is JavaScript with the `u` or `v` flag, which takes no stray syntax for text.
    pub(super) fn is_strict(&self) -> bool {
        self.flavor == JavaScript && !self.is_legacy
    }

    /// Whether it runs in Perl, or in another engine that takes more than PCRE2 does.
    pub(super) fn is_lenient(&self) -> bool {
        self.flags.contains('p')
    }

    pub(super) fn check_lookbehind(&self, branches: &[Width]) -> Result<(), SyntaxErrorReason> {
        let is_fixed = branches.iter().all(|(fewest, most)| fewest == most);
        match self.flavor {
            Python if !is_fixed || branches.iter().any(|branch| *branch != branches[0]) => {
                self.lacks("lookbehind of varying width")
            }
            Pcre | Ruby if !is_fixed && !self.is_lenient() => self.lacks("lookbehind with a branch of varying width"),
            _ => Ok(()),
        }
    }

    pub(super) fn check_count(&self, count: u32) -> Result<(), SyntaxErrorReason> {
        let largest = match self.flavor {
            Go => 1000,
            PosixEre => 32_767,
            Pcre => 65_535,
            Ruby => 100_000,
            _ => u32::MAX,
        };
        if count > largest { self.lacks(&format!("count above {largest}")) } else { Ok(()) }
    }

    pub(super) fn check_name(&self, name: &str) -> Result<(), SyntaxErrorReason> {
        match self.flavor {
            Go | DotNet => Ok(()),
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => self.lacks("group name that starts with a digit"),
            Java if !name.chars().all(|c| c.is_ascii_alphanumeric()) => self.lacks("group name with `_` or an accent"),
            Ruby => Ok(()),
            _ if self.captures.contains(&name) && !self.is_lenient() => Err("a group name that is taken".to_owned()),
            _ => Ok(()),
        }
    }

    /// Judges a letter or the hyphen in `(?i-x)`.
    pub(super) fn check_flag(&self, flag: char) -> Result<(), SyntaxErrorReason> {
        let known = match self.flavor {
            Python => "aimsux",
            Go => "imsU",
            Java => "dimsuxU",
            DotNet => "imnsx",
            Ruby => "adimux",
            Pcre => "adimnsuxU",
            // The regexes for records use the modifier group `(?m:…)` of ES2025.
            JavaScript if self.cursor.rest.starts_with(':') => "m",
            _ => "",
        };
        let is_flag = "adimnsuxU".contains(flag);
        if is_flag && !known.contains(flag) { self.lacks(&format!("flag `{flag}` in a group")) } else { Ok(()) }
    }

    /// Judges a range that has a class such as `\w` at its start, or else at its end.
    pub(super) fn check_range_of_class(&self, is_start: bool) -> Result<(), SyntaxErrorReason> {
        let is_refused = match self.flavor {
            JavaScript => self.is_strict(),
            Pcre => !self.is_lenient(),
            Python | Ruby => true,
            _ => !is_start,
        };
        if is_refused { self.lacks("range with a class at one end: put the hyphen last") } else { Ok(()) }
    }

    /// Judges what follows `\x` or `\u`, which takes this many digits.
    pub(super) fn check_number(&self, letter: char, digits: usize) -> Result<(), SyntaxErrorReason> {
        let rest = self.cursor.rest;
        let is_right = match (rest.starts_with('{'), letter) {
            (true, 'x') => matches!(self.flavor, Pcre | Go | Java),
            (true, _) => letter == 'u' && (self.flavor == Ruby || self.is_strict()),
            (false, 'x') if matches!(self.flavor, Pcre | Ruby) => true,
            (false, _) => rest.bytes().take(digits).filter(u8::is_ascii_hexdigit).count() == digits,
        };
        if is_right { Ok(()) } else { self.lacks(&format!("`\\{letter}` without exactly {digits} digits")) }
    }
}
