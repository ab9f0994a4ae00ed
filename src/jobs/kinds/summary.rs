//! The highest level and the time span of a kind's lines, and the orders in which kinds are listed.

use std::cmp::Ordering;

use serde::Deserialize;

use crate::infer::layout::LogLevel;
use crate::text::timestamp::parse_instant;

#[derive(Debug, Clone, Default)]
pub(crate) struct KindSummary {
    pub line_count: usize,
    /// Less than `line_count` if the entries have stack traces.
    pub entry_count: usize,
    pub level: Option<LogLevel>,
    pub first: Occurrence,
    pub last: Occurrence,
}

/// A line of a kind.
#[derive(Debug, Clone, Default)]
pub(crate) struct Occurrence {
    /// The line's index in the whole input.
    pub line_index: usize,
    /// The timestamp, as the line has it.
    pub time: Option<String>,
    /// Its sort key, if it has a full date.
    instant: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum KindOrder {
    // The most frequent first.
    #[default]
    Count,
    // The highest level first.
    Level,
    // By first occurrence, the earliest first.
    First,
    // By last occurrence, the latest first.
    Last,
}

impl Occurrence {
    pub(super) fn new(line_index: usize, time: Option<String>) -> Self {
        Self { line_index, instant: time.as_deref().and_then(parse_instant), time }
    }

    /// Orders lines by time if both have a full date, and otherwise by their position in the input.
    fn compare(&self, other: &Self) -> Ordering {
        let by_time = self.instant.zip(other.instant).map_or(Ordering::Equal, |(own, other)| own.cmp(&other));
        by_time.then(self.line_index.cmp(&other.line_index))
    }
}

impl KindSummary {
    /// Adds the lines that `other` summarizes.
    pub fn merge(&mut self, other: Self) {
        if self.line_count == 0 {
            *self = other;
        } else if other.line_count > 0 {
            (self.line_count, self.level) = (self.line_count + other.line_count, self.level.max(other.level));
            self.entry_count += other.entry_count;
            self.first = std::cmp::min_by(std::mem::take(&mut self.first), other.first, Occurrence::compare);
            self.last = std::cmp::max_by(std::mem::take(&mut self.last), other.last, Occurrence::compare);
        }
    }

    /// Formats the first and the last time, without the words at the start of the last that the first has too.
    pub fn format_time_span(&self) -> Option<String> {
        let (first, last) = (self.first.time.as_deref()?, self.last.time.as_deref()?);
        let shared_length = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
        let date = &last[..last.floor_char_boundary(shared_length)];
        let date_end = date
            .find(':')
            .and_then(|colon| date[..colon].rfind([' ', 'T']))
            .or_else(|| date.rfind([' ', 'T']).filter(|&end| last[end + 1..].get(2..3) == Some(":")));
        Some(if first == last {
            first.to_owned()
        } else {
            format!("{first} – {}", &last[date_end.map_or(0, |end| end + 1)..])
        })
    }
}

impl KindOrder {
    /// Sorts `items` by their summaries. Equal items keep their order.
    pub fn sort<T>(self, items: &mut [T], get_summary: impl Fn(&T) -> &KindSummary) {
        // Times give a total order only if all kinds have one.
        let has_instants =
            items.iter().map(&get_summary).all(|summary| summary.first.instant.and(summary.last.instant).is_some());
        let get_key = |occurrence: &Occurrence| (occurrence.instant.filter(|_| has_instants), occurrence.line_index);
        items.sort_by(|a, b| {
            let (a, b) = (get_summary(a), get_summary(b));
            match self {
                Self::Count => b.entry_count.cmp(&a.entry_count),
                Self::Level => (b.level, b.entry_count).cmp(&(a.level, a.entry_count)),
                Self::First => get_key(&a.first).cmp(&get_key(&b.first)),
                Self::Last => get_key(&b.last).cmp(&get_key(&a.last)),
            }
        });
    }
}
