//! Membership queries: cached, counted and kept within the budget.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexicon::{Lexicon, TokenId};
use super::oracle::{Oracle, OracleAnswer, OracleError};
use crate::budget::{Budget, StopReason};

/// Text that hardly any language allows.
pub(super) const NONSENSE: &str = ") ] ' \" \\ ( [";
/// The most candidates handed to the oracle at once.
const BATCH: usize = 64;
/// A long candidate uses up one more query of the allowance for each of this many bytes.
const BYTES_PER_QUERY: usize = 4096;
/// After this many hangs, each of which takes seconds, a search by steps ends.
const MOST_HANGS: usize = 12;

/// Why learning cannot go on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Halt {
    Stopped(StopReason),
    Oracle(OracleError),
}

impl From<StopReason> for Halt {
    fn from(stop: StopReason) -> Self {
        Self::Stopped(stop)
    }
}

/// How the oracle has answered so far. Each distinct string counts once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct QueryCounts {
    /// All queries.
    pub queries: usize,
    /// Those that it accepted.
    pub accepted: usize,
    /// Those that it took too long over.
    pub hangs: usize,
    /// Those during which a signal ended it.
    pub crashes: usize,
}

pub(super) struct Teacher<'a> {
    pub lexicon: Lexicon,
    pub budget: Budget,
    /// The queries so far, with long ones counted as several.
    pub spent: usize,
    /// Where a search with no deadline ends.
    pub allowance: usize,
    pub tally: QueryCounts,
    oracle: &'a mut dyn Oracle,
    progress: &'a mut dyn FnMut(QueryCounts),
    /// By a digest of the text, as a candidate can be a whole file.
    answers: FxHashMap<[u64; 2], OracleAnswer>,
}

impl<'a> Teacher<'a> {
    pub(super) fn new(
        lexicon: Lexicon,
        oracle: &'a mut dyn Oracle,
        budget: &Budget,
        progress: &'a mut dyn FnMut(QueryCounts),
    ) -> Self {
        let (tally, answers) = Default::default();
        Self { lexicon, budget: budget.clone(), spent: 0, allowance: usize::MAX, tally, oracle, progress, answers }
    }

    /// Fails once no more may be asked.
    pub(super) fn check(&self) -> Result<(), StopReason> {
        self.budget.check()?;
        let is_spent = self.spent >= self.allowance || self.tally.hangs >= MOST_HANGS;
        if is_spent && self.budget.deadline().is_none() { Err(StopReason::Steps) } else { Ok(()) }
    }

    /// How many candidates take no longer than one.
    pub(super) fn width(&self) -> usize {
        self.oracle.width()
    }

    pub(super) fn accepts(&mut self, word: &[TokenId]) -> Result<bool, Halt> {
        Ok(self.accepts_each([word])?[0])
    }

    /// Whether each word is in the language. One whose tokens would run together is not.
    pub(super) fn accepts_each<W: AsRef<[TokenId]>>(
        &mut self,
        words: impl IntoIterator<Item = W>,
    ) -> Result<Vec<bool>, Halt> {
        let mut words = words.into_iter().peekable();
        let mut verdicts = Vec::new();
        while words.peek().is_some() {
            let texts: Vec<_> = words.by_ref().take(BATCH).map(|word| self.lexicon.spell(word.as_ref())).collect();
            let mut answers =
                self.answers(&texts.iter().flatten().map(String::as_str).collect::<Vec<_>>())?.into_iter();
            verdicts.extend(texts.iter().map(|text| text.is_some() && answers.next() == Some(OracleAnswer::Valid)));
        }
        Ok(verdicts)
    }

    /// The answer to each text.
    pub(super) fn answers(&mut self, texts: &[&str]) -> Result<Vec<OracleAnswer>, Halt> {
        self.budget.check()?;
        let keys: Vec<_> = texts.iter().map(|text| digest(text)).collect();
        let mut seen = FxHashSet::default();
        let is_new = |&place: &usize| !self.answers.contains_key(&keys[place]) && seen.insert(keys[place]);
        let mut unknown: Vec<_> = (0..texts.len()).filter(is_new).collect();
        while !unknown.is_empty() {
            self.check()?;
            let candidates: Vec<_> = unknown.iter().map(|&place| texts[place]).collect();
            let answers = self.oracle.ask(&candidates, &self.budget).map_err(Halt::Oracle)?;
            for (place, answer) in unknown.drain(..answers.len()).zip(answers) {
                self.answers.insert(keys[place], answer);
                self.spent += 1 + texts[place].len() / BYTES_PER_QUERY;
                self.tally.queries += 1;
                self.tally.accepted += usize::from(answer == OracleAnswer::Valid);
                self.tally.hangs += usize::from(answer == OracleAnswer::Hung);
                self.tally.crashes += usize::from(answer == OracleAnswer::Crashed);
            }
            (self.progress)(self.tally);
        }
        Ok(keys.iter().map(|key| self.answers[key]).collect())
    }
}

fn digest(text: &str) -> [u64; 2] {
    [0_u8, 1].map(|salt| {
        let mut hasher = DefaultHasher::new();
        (salt, text).hash(&mut hasher);
        hasher.finish()
    })
}
