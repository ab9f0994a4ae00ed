//! Regex repair: the smallest edits after which an existing regex satisfies examples and counter-examples.

mod safe_rewrite;

pub use self::safe_rewrite::find_safe_rewrite;
use crate::budget::Budget;
use crate::infer::candidates::mutations::search_repairs;
pub use crate::infer::candidates::mutations::{Repair, RepairError, RepairRequest, TextEdit};
use crate::jobs::preview::Finder;
use crate::regex::backtracking::BacktrackingRisk;
use crate::text::document::Document;

/// The step limit of a repair without a deadline.
const MAX_STEPS: u64 = 600;

/// Returns the repairs of `request.regex`, best first; at least one. None has a higher backtracking risk than the
/// original. A regex that already satisfies the labels is returned unchanged, with no edits.
///
/// ```
/// use rexample::budget::Budget;
/// use rexample::repair::{RepairRequest, repair_regex};
///
/// let request = RepairRequest { regex: r"^(red|green) \d+$", examples: &["blue 7"], ..RepairRequest::default() };
/// assert_eq!(repair_regex(&request, &Budget::default())?[0].regex, r"^(red|green|blue) \d+$");
/// # Ok::<(), rexample::repair::RepairError>(())
/// ```
///
/// # Errors
/// If the regex is invalid, the labels contradict each other, or no repair is found.
pub fn repair_regex(request: &RepairRequest<'_>, budget: &Budget) -> Result<Vec<Repair>, RepairError> {
    let mut request = *request;
    // The flag `!` selects the texts that do not match.
    if request.flags.contains('!') {
        std::mem::swap(&mut request.examples, &mut request.counter_examples);
    }
    let original_degree = rank_risk(find_backtracking_risk(request.regex, &request));
    let adds_no_risk = |regex: &str| rank_risk(find_backtracking_risk(regex, &request)) <= original_degree;
    search_repairs(&request, &adds_no_risk, MAX_STEPS, budget)
}

/// Returns the known backtracking risk of `regex`, in the flavor and with the flags of `request`.
pub fn find_backtracking_risk(regex: &str, request: &RepairRequest<'_>) -> Option<BacktrackingRisk> {
    Finder::parse_with_flags(regex, request.flavor, request.flags).ok()?.find_backtracking_risk()
}

/// Returns the degree of the polynomial that bounds the matching time, or 0 if there is no risk.
fn rank_risk(risk: Option<BacktrackingRisk>) -> u32 {
    match risk {
        None => 0,
        Some(BacktrackingRisk::Polynomial { degree }) => degree,
        Some(_) => u32::MAX,
    }
}

/// The lines of a document whose match status a repair changes, by index from 0.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LineChanges {
    /// The number of lines that the repair matches.
    pub match_count: usize,
    /// The lines that only the repair matches.
    pub gained: Vec<usize>,
    /// The lines that only the original regex matches.
    pub lost: Vec<usize>,
}

/// Compares the lines of `document` that `repair` and `request.regex` match.
///
/// # Errors
/// If either regex cannot be compiled.
pub fn compare_lines(
    request: &RepairRequest<'_>,
    repair: &Repair,
    document: &Document,
) -> Result<LineChanges, RepairError> {
    let compile = |regex| {
        Finder::parse_with_flags(regex, request.flavor, request.flags)
            .map_err(|error| RepairError::InvalidRegex(error.to_string()))
    };
    let (original, repaired) = (compile(request.regex)?, compile(&repair.regex)?);
    let mut changes = LineChanges::default();
    for (index, line) in document.lines().enumerate() {
        let [was_match, is_match] =
            [&original, &repaired].map(|finder| finder.is_match(line) == Some(!finder.is_inverted()));
        changes.match_count += usize::from(is_match);
        changes.gained.extend((is_match && !was_match).then_some(index));
        changes.lost.extend((was_match && !is_match).then_some(index));
    }
    Ok(changes)
}
