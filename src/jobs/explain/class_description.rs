//! Describes a character class by its members, so that the description is correct in every flavor.

use std::sync::LazyLock;

use crate::jobs::preview::EscapedText;
use crate::regex::expr::CharSet;

/// The maximum number of characters and ranges that a description lists.
const MAX_LISTED_RANGES: usize = 12;
/// A class with more members than this is described by its complement.
const MAX_UNNEGATED_SIZE: usize = char::MAX as usize / 2;

/// Named subsets of a class. A superset precedes its subsets.
static NAMED_SETS: LazyLock<[(CharSet, &str); 15]> = LazyLock::new(|| {
    [
        (r"\w", "a Unicode word character"),
        (r"[\p{L}\p{N}_]", "a Unicode word character"),
        (r"[\p{L}\p{Nd}_]", "a Unicode letter, a Unicode digit, \"_\""),
        (r"\p{L}", "a Unicode letter"),
        (r"\p{Lu}", "a Unicode uppercase letter"),
        (r"\p{Ll}", "a Unicode lowercase letter"),
        (r"\d", "a Unicode digit"),
        (r"\s", "Unicode whitespace"),
        ("[0-9A-Za-z_]", "a word character"),
        ("[A-Za-z]", "a letter"),
        ("[a-z]", "a lowercase letter"),
        ("[A-Z]", "an uppercase letter"),
        ("[0-9]", "a digit"),
        (r"[\t-\r ]", "whitespace"),
        (r"[\t\n\f\r ]", "whitespace"),
    ]
    .map(|(class, name)| (CharSet::from_syntax(class), name))
});

/// Returns a noun phrase for one character of `set`.
pub(super) fn describe_class(set: &CharSet, ignores_case: bool) -> String {
    // Case folding adds the long s and the Kelvin sign to the ASCII letters.
    let folded = CharSet::from_iter(['\u{17F}', '\u{212A}'].into_iter().filter(|_| ignores_case));
    if set.len() <= MAX_UNNEGATED_SIZE {
        return list_members(set, &folded).unwrap_or_else(|| "no character".to_owned());
    }
    let line_breaks = CharSet::from_iter(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
    match list_members(&set.complement(), &folded.union(&line_breaks)) {
        Some(members) => format!("any character except {members}"),
        None => "any character".to_owned(),
    }
}

/// Lists the members of `set`. Those in `implicit` are omitted, unless they belong to a named set.
fn list_members(set: &CharSet, implicit: &CharSet) -> Option<String> {
    let (mut remaining, mut names) = (set.difference(implicit), Vec::new());
    for (named, name) in &*NAMED_SETS {
        let required = named.difference(implicit);
        if required.is_subset(set) && required.intersects(&remaining) {
            remaining = remaining.difference(named);
            names.push((*name).to_owned());
        }
    }
    if remaining.ranges().len() > MAX_LISTED_RANGES {
        names.push(format!("one of {}{} characters", remaining.len(), if names.is_empty() { "" } else { " other" }));
    } else {
        names.extend(remaining.ranges().iter().flat_map(|&(first, last)| describe_range(first, last)));
    }
    (!names.is_empty()).then(|| join_alternatives(&names))
}

fn describe_range(first: char, last: char) -> Vec<String> {
    let quote_char = |c: char| quote_text(c.encode_utf8(&mut [0; 4]));
    if u32::from(last) - u32::from(first) < 3 {
        (first..=last).map(quote_char).collect()
    } else {
        vec![format!("{} to {}", quote_char(first), quote_char(last))]
    }
}

/// Returns `text` in quotes, with its control characters escaped.
pub(super) fn quote_text(text: &str) -> String {
    let quote = if text.contains('"') { '\'' } else { '"' };
    format!("{quote}{}{quote}", EscapedText(&text.replace('\t', r"\t")))
}

/// Joins `items` as "a, b or c".
pub(super) fn join_alternatives(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => items.concat(),
    }
}
