//! Respells a regex, with its meaning kept, so that it holds nothing that would be misread around it.

/// One character of a regex.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RegexChar<'a> {
    pub(crate) c: char,
    /// Whether a backslash belongs to it.
    pub(crate) is_escaped: bool,
    /// Whether it stands between the brackets of a class, and there not in the braces of `\p{L}` or its like.
    pub(crate) in_class: bool,
    /// The rest of the regex.
    pub(crate) rest: &'a str,
}

/// The characters of `regex`.
pub(crate) fn pieces(regex: &str) -> impl Iterator<Item = RegexChar<'_>> {
    let mut chars = regex.chars();
    // Inside a class, a `]` closes it only once no more than this many bytes are left.
    let mut closes_at = None;
    let mut in_name = false;
    std::iter::from_fn(move || {
        let first = chars.next()?;
        let escaped = if first == '\\' { chars.next() } else { None };
        let (rest, was_in_class) = (chars.as_str(), closes_at.is_some());
        match (first, closes_at) {
            ('[', None) => closes_at = Some(rest.strip_prefix('^').unwrap_or(rest).len().saturating_sub(2)),
            ('[', Some(_)) if rest.starts_with(':') => {
                let after = rest[1..].trim_start_matches(|c: char| c.is_ascii_lowercase());
                closes_at = after.strip_prefix(":]").map(|after| after.len().saturating_sub(1)).or(closes_at);
            }
            (']', Some(left)) if rest.len() <= left => closes_at = None,
            _ => {}
        }
        let in_class = was_in_class && closes_at.is_some() && !in_name;
        in_name = (in_name && first != '}') || (escaped.is_some_and(|c| "pPux".contains(c)) && rest.starts_with('{'));
        Some(RegexChar { c: escaped.unwrap_or(first), is_escaped: escaped.is_some(), in_class, rest })
    })
}

/// `regex` with each character that `change` has a text for replaced by that, backslash and all.
pub(crate) fn respell(regex: &str, mut change: impl FnMut(RegexChar<'_>) -> Option<String>) -> String {
    let mut changed = String::new();
    for piece in pieces(regex) {
        match change(piece) {
            Some(text) => changed += &text,
            None => changed.extend(piece.is_escaped.then_some('\\').into_iter().chain([piece.c])),
        }
    }
    changed
}

/// `regex` with a backslash before each harmful character that has none.
pub(crate) fn escape_if(regex: &str, is_harmful: impl Fn(RegexChar<'_>) -> bool) -> String {
    respell(regex, |piece| is_harmful(piece).then(|| format!(r"\{}", piece.c)))
}

/// `regex` with each harmful character, which must be ASCII, written by its number.
pub(crate) fn number_if(regex: &str, is_harmful: impl Fn(RegexChar<'_>) -> bool) -> String {
    respell(regex, |piece| is_harmful(piece).then(|| format!(r"\x{:02x}", u32::from(piece.c))))
}

/// `regex` with a backslash before each character that would end it early, between delimiters that end in `close`.
pub(crate) fn protect(regex: &str, close: char) -> String {
    escape_if(regex, |RegexChar { c, in_class, .. }| match opening(close) {
        Some('<') => c == '<' || c == '>',
        // Outside a class, a regex keeps its own brackets balanced.
        Some(open) => in_class && (c == open || c == close),
        None => c == close,
    })
}

/// The delimiters that come in pairs, and nest.
const PAIRS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];

/// The delimiter that closes `open`.
pub(crate) fn closing(open: char) -> char {
    PAIRS.iter().find(|pair| pair.0 == open).map_or(open, |pair| pair.1)
}

/// The delimiter that `close` pairs with, if it is a different one.
pub(crate) fn opening(close: char) -> Option<char> {
    PAIRS.iter().find(|pair| pair.1 == close).map(|pair| pair.0)
}
