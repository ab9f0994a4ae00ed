//! An inferred or a typed regex, behind the interface that highlights, counts and tables use.

use std::time::Duration;

use super::typed_regex::{TypedRegex, to_request_error};
use crate::budget::Budget;
use crate::ide::document::text_matcher::TextMatcher;
use crate::ide::error::RequestError;
use crate::ide::inference::candidate::CandidateHandle;
use crate::jobs::table::Extractor;

/// The timeout of a regex that the user typed. Inferred regexes run in linear time, so they need none.
const TYPED_REGEX_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub(crate) enum RunnableRegex {
    Candidate(CandidateHandle),
    Typed(TypedRegex),
}

impl RunnableRegex {
    /// Returns the candidate at `index` of the same search, or this regex if `index` is `None`.
    pub fn select_index(self, index: Option<usize>) -> Result<Self, RequestError> {
        match (self, index) {
            (Self::Candidate(choice), _) => choice.select_index(index).map(Self::Candidate),
            (Self::Typed(_), Some(index @ 1..)) => Err(RequestError::NoCandidate(index)),
            (typed, _) => Ok(typed),
        }
    }

    pub fn build_matcher(&self) -> Result<TextMatcher, RequestError> {
        match self {
            Self::Candidate(choice) => choice.build_matcher(),
            Self::Typed(typed) => typed.build_matcher(),
        }
    }

    /// Returns `None` if the regex matches across lines.
    pub fn build_extractor(&self, budget: &Budget) -> Result<Option<Extractor>, RequestError> {
        match self {
            Self::Candidate(choice) => choice.build_extractor(budget),
            Self::Typed(typed) if typed.is_multiline() => Ok(None),
            Self::Typed(TypedRegex { text, flavor, flags }) => {
                Extractor::parse_with_flags(text, *flavor, flags).map(Some).map_err(to_request_error)
            }
        }
    }

    /// Returns `budget`, with a timeout if the regex is typed.
    pub fn apply_timeout(&self, budget: &Budget) -> Budget {
        match self {
            Self::Candidate(_) => budget.clone(),
            Self::Typed(_) => budget.clone().with_timeout(TYPED_REGEX_TIMEOUT),
        }
    }
}
