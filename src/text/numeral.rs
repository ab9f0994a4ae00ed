//! Parses decimal numbers with an optional sign, thousands separators, fraction and exponent.

/// The components of a number such as `-1,250.75e+3`. A missing component is empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Numeral<'a> {
    pub(crate) sign: &'a str,
    /// The digits before the decimal point, including thousands separators.
    pub(crate) integer: &'a str,
    /// The digits after the decimal point.
    pub(crate) fraction: &'a str,
    /// The `e` with the sign and digits that follow it.
    pub(crate) exponent: &'a str,
    /// The total length in bytes.
    pub(crate) len: usize,
}

impl<'a> Numeral<'a> {
    /// Parses all of `text` as a number.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        Self::parse_prefix(text).filter(|numeral| numeral.len == text.len())
    }

    /// Parses the longest prefix of `text` that is a number.
    pub(crate) fn parse_prefix(text: &'a str) -> Option<Self> {
        let digits_end = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
        let sign_end = |from: usize| from + usize::from(text[from..].starts_with(['+', '-']));
        let start = sign_end(0);
        let mut point = digits_end(start);
        if (1..=3).contains(&(point - start)) && !text[start..].starts_with('0') {
            while text[point..].starts_with(',') && digits_end(point + 1) == point + 4 {
                point += 4;
            }
        }
        let fraction = if text[point..].starts_with('.') { &text[point + 1..digits_end(point + 1)] } else { "" };
        if point == start && fraction.is_empty() {
            return None;
        }
        let end = if fraction.is_empty() { point } else { point + 1 + fraction.len() };
        let mut len = end;
        if text[end..].starts_with(['e', 'E']) {
            let digits = sign_end(end + 1);
            // Without a fraction or an exponent sign, text such as `12e3` is more likely hexadecimal.
            if digits_end(digits) > digits && (end > point || digits > end + 1) {
                len = digits_end(digits);
            }
        }
        Some(Self { sign: &text[..start], integer: &text[start..point], fraction, exponent: &text[end..len], len })
    }
}
