//! Regex preview: finds the matching lines and the near misses.
//!
//! [`preview`] processes a whole [`Document`]; [`LineScan`] processes text that is streamed in blocks.

mod approximation;
mod backtracking_risk;
mod capture_groups;
mod escaped_text;
mod finder;
mod invalid_regex;
mod line_searcher;
mod long_line_searcher;
pub(crate) mod multiline;
mod near_misses;
mod open_match;
pub(crate) mod partial_match;
mod prefilter;
mod scan;

use std::convert::Infallible;

pub use self::capture_groups::CaptureGroups;
pub(crate) use self::escaped_text::{EscapedText, format_prefix, format_suffix};
pub use self::finder::Finder;
pub use self::invalid_regex::InvalidRegex;
pub(crate) use self::line_searcher::LineSearcher;
pub use self::near_misses::{NearMiss, NearMissEffort};
pub use self::scan::{LineScan, ScanSummary};
use crate::budget::Budget;
use crate::text::document::{Document, Span};

/// The approximate maximum number of bytes scanned between two budget checks.
const BLOCK_BYTES: usize = 256 * 1024;

/// Limits on the number of results that a [`Preview`] lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wanted {
    /// The maximum number of matches.
    pub matches: usize,
    /// The maximum number of near misses.
    pub misses: usize,
}

/// The result of running a regex on a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Preview {
    /// The first matches, up to [`Wanted::matches`].
    pub matches: Vec<Span>,
    /// The total number of matches. A line may contain several.
    pub match_count: usize,
    /// The line counts and the near misses.
    pub summary: ScanSummary,
}

/// Runs `finder` on each line of `document`. If `budget` runs out, the result covers the lines scanned so far.
///
/// ```
/// use rexample::preview::{Finder, Wanted, preview};
/// use rexample::{budget::Budget, document::Document, render::Flavor};
///
/// let log = Document::new("job 1 done\njob 2 died\nidle\n".to_owned())?;
/// let finder = Finder::parse(r"^job \d+ done$", Flavor::Pcre)?;
/// let result = preview(&finder, &log, Wanted { matches: 5, misses: 3 }, &Budget::default());
///
/// assert_eq!((result.summary.matching_lines, result.summary.lines), (1, 3));
/// let miss = &result.summary.misses[0];
/// assert_eq!(miss.text.split_at(miss.stops_at), ("job 2 d", "ied"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn preview(finder: &Finder, document: &Document, limits: Wanted, budget: &Budget) -> Preview {
    let mut scan = LineScan::new(finder, limits.misses, NearMissEffort::Bounded, budget);
    let (mut matches, mut match_count) = (Vec::new(), 0);
    let (mut rest, searcher) = (document.text(), LineSearcher::new(finder, budget));
    while !rest.is_empty() && !scan.has_stopped() {
        let newline_offset = rest.as_bytes().get(BLOCK_BYTES..).and_then(|suffix| memchr::memchr(b'\n', suffix));
        let (block, remainder) = rest.split_at(newline_offset.map_or(rest.len(), |offset| BLOCK_BYTES + offset + 1));
        let Ok(()) = scan.scan_block::<Infallible>(block, |line, text| {
            for bytes in searcher.find_spans(text) {
                match_count += 1;
                matches.extend((matches.len() < limits.matches).then_some(Span { line, bytes }));
            }
            Ok(())
        });
        rest = remainder;
    }
    Preview { matches, match_count, summary: scan.finish() }
}
