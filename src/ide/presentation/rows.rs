//! Formats candidates as menu rows that show how they differ.

use rustc_hash::FxHashSet;

use super::display;
use crate::budget::Budget;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::inference::difference::Difference;
use crate::ide::inference::marks::MatchUnit;
use crate::ide::inference::session::InferenceSession;
use crate::infer::Generality;
use crate::jobs::preview::format_prefix;
use crate::regex::render::{RenderStyle, Rendered};

/// A regex up to this length fits any menu without truncation.
const MAX_UNABBREVIATED_BYTES: usize = 48;
/// Text that all rows share is elided if it is longer than this.
const MAX_SHARED_BYTES: usize = 12;
/// The maximum length of a match that a row quotes.
const MAX_QUOTED_CHARS: usize = 48;

/// One candidate in a menu or a picker.
#[derive(Debug)]
pub(crate) struct CandidateRow {
    pub choice: CandidateHandle,
    /// A text such as "43 of 2,000 lines match".
    pub summary: String,
    /// The candidate's label, replaced by a comparative such as "stricter" if another row uses that label.
    pub tag: &'static str,
    /// How its matches differ from those of the first row. `None` for that row.
    pub difference: Option<String>,
    /// The short form if there is one, otherwise the segments that differ from the first row.
    pub abbreviation: String,
    pub regex: Rendered,
    pub short: Option<String>,
}

impl CandidateRow {
    pub fn for_session(session: &InferenceSession, style: RenderStyle) -> Vec<Self> {
        let regexes: Vec<_> = session.chosen.iter_all().map(|choice| choice.render_with_fallback(style)).collect();
        let texts: Vec<String> = regexes.iter().map(|regex| regex.text.clone()).collect();
        let build_row = |(choice, regex): (CandidateHandle, Rendered)| {
            let others = if choice.index() == 0 { &texts[1..] } else { &texts[..1] };
            let short = choice.render_short(style, &Budget::default()).map(|short| short.text);
            Self {
                summary: display::format_summary(session, &choice),
                tag: get_tag(&choice),
                difference: format_difference(session, &choice),
                abbreviation: short.clone().unwrap_or_else(|| abbreviate(&regex.text, others)),
                short,
                regex,
                choice,
            }
        };
        session.chosen.iter_all().zip(regexes).map(build_row).collect()
    }

    /// Formats the row as the title of a code action that starts with `verb`. The regex comes last, because editors
    /// truncate the end.
    pub fn format_title(&self, verb: &str) -> String {
        let difference = self.difference.as_ref().map_or_default(|difference| format!(", {difference}"));
        format!("{verb} regex ({}{difference}): {}", self.summary, display::format_label(&self.regex.text))
    }
}

fn get_tag(choice: &CandidateHandle) -> &'static str {
    let counts: Vec<usize> = choice.iter_all().map(|other| other.get_search_count().unwrap_or(0)).collect();
    let distance = |other: &CandidateHandle| (counts[other.index()].abs_diff(counts[0]), other.index());
    let label = choice.get_label();
    let mut same_label = choice.iter_all().filter(|other| other.get_label() == label);
    match label {
        _ if same_label.all(|other| distance(choice) <= distance(&other)) => label.name(),
        Generality::Strict => "stricter",
        Generality::Balanced => "alternative",
        Generality::Loose => "looser",
    }
}

/// Returns a text such as `also 12 lines such as "job 4 died"`.
fn format_difference(session: &InferenceSession, choice: &CandidateHandle) -> Option<String> {
    let unit = choice.get_unit();
    let Difference::Matches { gained, lost, is_complete } = choice.difference.as_ref()? else {
        let text = if unit == MatchUnit::Record { "the selection as a record" } else { "each line as an example" };
        return Some(text.to_owned());
    };
    let counts = session.get_match_count(choice).zip(session.get_match_count(&choice.select_index(Some(0)).ok()?));
    let (count, first_count) = counts.unwrap_or_default();
    let (distance, plural) = (count.abs_diff(first_count), display::get_noun(unit, 0));
    let quote = |text: &str| format!("“{}”", format_prefix(text.trim(), MAX_QUOTED_CHARS));
    let describe = |text: &str| match distance {
        1 if *is_complete => format!("the {} {}", display::get_noun(unit, 1), quote(text)),
        2.. if *is_complete => format!("{} such as {}", display::format_quantity(distance, unit), quote(text)),
        _ => format!("{plural} such as {}", quote(text)),
    };
    Some(match (gained, lost) {
        (Some(gained), Some(lost)) if gained == lost => format!("another end for {}", quote(gained)),
        (Some(gained), Some(lost)) => format!("also {}, but without {}", quote(gained), quote(lost)),
        (Some(gained), None) => format!("also {}", describe(gained)),
        (None, Some(lost)) => format!("without {}", describe(lost)),
        (None, None) if count > first_count => format!("more {plural}"),
        (None, None) if count < first_count => format!("fewer {plural}"),
        (None, None) if *is_complete => format!("the same {plural} in this file"),
        (None, None) => format!("as many {plural}"),
    })
}

/// Replaces the segments that `regex` shares with all of `others` by `…`. Keeps one segment on each side of a
/// difference.
fn abbreviate(regex: &str, others: &[String]) -> String {
    if regex.len() <= MAX_UNABBREVIATED_BYTES {
        return regex.to_owned();
    }
    let adjacent_pairs: Vec<FxHashSet<_>> =
        others.iter().map(|other| split_segments(other).windows(2).map(|pair| (pair[0], pair[1])).collect()).collect();
    let is_shared = |left, right| adjacent_pairs.iter().all(|pairs| pairs.contains(&(left, right)));
    let segments = split_segments(regex);
    let classified: Vec<_> = segments
        .windows(3)
        .map(|window| (window[1], is_shared(window[0], window[1]) && is_shared(window[1], window[2])))
        .collect();
    let runs = classified.chunk_by(|left, right| left.1 == right.1).map(|run| {
        let text: String = run.iter().map(|(segment, _)| *segment).collect();
        if run[0].1 && text.len() > MAX_SHARED_BYTES && run.len() < classified.len() { "…".to_owned() } else { text }
    });
    runs.collect()
}

/// Splits `regex` after each literal word or field separator, and adds an empty segment at both ends.
fn split_segments(regex: &str) -> Vec<&str> {
    let (mut segments, mut start, mut closing) = (vec![""], 0, None);
    let mut chars = regex.char_indices().peekable();
    while let Some((offset, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            _ if closing.is_some() => closing = closing.filter(|&closing| closing != c),
            '[' => closing = Some(']'),
            '{' => closing = Some('}'),
            ' ' | ',' | ';' | '/' if chars.peek().is_some_and(|(_, next)| !"*+?{)".contains(*next)) => {
                segments.push(&regex[start..=offset]);
                start = offset + 1;
            }
            _ => {}
        }
    }
    segments.extend([&regex[start..], ""]);
    segments
}

#[cfg(test)]
mod tests {
    use super::abbreviate;

    #[test]
    fn segments_shared_by_all_rows_are_elided() {
        let line = |user: &str, end: &str| {
            format!(r"^\d{{4}}-\d\d \d\d:\d\d [A-Z ]+ login failed for {user} from port \d+{end}$")
        };
        let first = line(r"\w+", "");
        let abbreviate_regex = |regex: String| abbreviate(&regex, std::slice::from_ref(&first));
        assert_eq!(abbreviate_regex(line("root", "")), r"…for root from port \d+$");
        assert_eq!(abbreviate_regex(line(r"\w+", "(?: again)?")), r"…port \d+(?: again)?$");
        assert_eq!(abbreviate_regex(first.replace("login ", "")), r"…[A-Z ]+ failed …");
        assert_eq!(abbreviate(&first, &[]), first);
    }
}
