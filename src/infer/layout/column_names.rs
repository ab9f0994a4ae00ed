//! Tells a header from a row, and names the columns.

use rustc_hash::FxHashSet;

use super::{fraction_where, has_digit};
use crate::text::shape::{Granularity, hash_shape};

/// The maximum length of a column title, unless the values below it show that it is one.
const MAX_TITLE_BYTES: usize = 48;

/// Whether `titles` is a header rather than the first of `rows`. On a tied vote, it is a header if all titles are short
/// and start with a letter.
pub(super) fn is_header(titles: &[&str], rows: &[Vec<&str>]) -> bool {
    let is_name = |title: &&str| {
        title.len() <= MAX_TITLE_BYTES
            && !title.trim_start_matches(['#', '%', '_']).starts_with(|c: char| !c.is_alphabetic())
    };
    match count_header_votes(titles, rows) {
        0 => titles.iter().all(is_name),
        total => total > 0,
    }
}

/// Returns `titles` without a first cell such as `#fields`, if the others are the titles of `column_count` columns.
pub(super) fn strip_header_label<'t, 'a>(titles: &'t [&'a str], column_count: usize) -> &'t [&'a str] {
    match titles {
        [label, rest @ ..] if label.starts_with('#') && rest.len() == column_count => rest,
        _ => titles,
    }
}

/// Lets each column compare its title with its values in `rows`. The sum is positive if `titles` is a header.
pub(super) fn count_header_votes(titles: &[&str], rows: &[Vec<&str>]) -> i32 {
    let votes = titles.iter().enumerate().filter(|(_, title)| !title.is_empty()).map(|(index, title)| {
        let values = rows.iter().filter_map(|row| row.get(index).copied()).filter(|value| !value.is_empty());
        vote_for_title(title, &values.collect::<Vec<_>>())
    });
    votes.sum()
}

/// Returns 1 if `title` differs in type from `values`, -1 if it could be one of them, and 0 if it is unclear.
fn vote_for_title(title: &str, values: &[&str]) -> i32 {
    let compute_shape = |text: &str| hash_shape(text.chars().take(MAX_TITLE_BYTES), Granularity::Runs);
    let title_shape = compute_shape(title);
    let has_numeric_values = fraction_where(values, |value| has_digit(value)) >= 0.7;
    let is_repeated = fraction_where(values, |value| *value == title) > 0.1;
    if is_repeated
        || title.contains('=')
        || (has_digit(title) && values.iter().any(|value| compute_shape(value) == title_shape))
    {
        return -1;
    }
    i32::from(has_numeric_values && (!has_digit(title) || title.starts_with(char::is_alphabetic)))
}

/// Returns `names` with `column_3` for an empty third name, and a suffix, as in `time_2`, on each repetition.
pub(super) fn deduplicate_names(names: Vec<String>) -> Vec<String> {
    let mut used_names: FxHashSet<String> = names.iter().cloned().collect();
    let mut seen_names = FxHashSet::default();
    let make_unique = |(index, name): (usize, String)| {
        if !name.is_empty() && seen_names.insert(name.clone()) {
            return name;
        }
        let (stem, first_suffix) = if name.is_empty() { ("column", index + 1) } else { (&*name, 2) };
        let mut candidates = (first_suffix..).map(|suffix| format!("{stem}_{suffix}"));
        candidates.find(|candidate| used_names.insert(candidate.clone())).unwrap_or_default()
    };
    names.into_iter().enumerate().map(make_unique).collect()
}
