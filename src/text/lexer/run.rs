//! Scans runs of characters, for callers whose word characters depend on the document or on the regex.

use crate::text::direction::StringEnd;

/// Returns the length in bytes of the run at `end` of `text`: consecutive characters that satisfy `is_member`,
/// repetitions of one character that satisfies `is_repeatable`, or else a single character.
pub(crate) fn measure_run(
    text: &str,
    end: StringEnd,
    is_member: impl Fn(char) -> bool,
    is_repeatable: impl Fn(char) -> bool,
) -> usize {
    let mut chars = end.iter_inward(text.chars());
    let Some(first) = chars.next() else { return 0 };
    let starts_with_member = is_member(first);
    let is_continuation = |&c: &char| if starts_with_member { is_member(c) } else { c == first && is_repeatable(c) };
    first.len_utf8() + chars.take_while(is_continuation).map(char::len_utf8).sum::<usize>()
}

/// Splits `text` into the runs that [`measure_run`] defines.
pub(crate) fn split_runs(
    mut text: &str,
    is_member: impl Fn(char) -> bool,
    is_repeatable: impl Fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let run;
        (run, text) = text.split_at(measure_run(text, StringEnd::Start, &is_member, &is_repeatable));
        (!run.is_empty()).then_some(run)
    })
}
