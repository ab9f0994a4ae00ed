//! Clark's learner: a context-free grammar from examples and an oracle.
//!
//! ```
//! use rexample::budget::Budget;
//! use rexample::clark::{Options, learn};
//!
//! let mut oracle = |text: &str| {
//!     let half = text.len() / 2;
//!     half > 0 && text == "a".repeat(half) + &"b".repeat(half)
//! };
//! let learned = learn(&["ab", "aabb"], &mut oracle, Options::default(), &Budget::default(), &mut |_| {})?;
//! assert_eq!(learned.grammar.to_string(), r#"S ::= "ab" | "a" S "b""#);
//! # Ok::<(), rexample::clark::Error>(())
//! ```

mod bits;
mod brackets;
mod chart;
mod cover;
mod derivation;
mod extract;
mod families;
mod forest;
mod grammar;
mod learner;
mod lexicon;
mod oracle;
mod phrases;
mod precedence;
mod prune;
mod refine;
mod table;
mod teacher;

pub use self::grammar::{Grammar, GrammarSymbol, Nonterminal};
use self::learner::GrammarLearner;
use self::lexicon::Lexicon;
pub use self::oracle::{CommandOracle, LineOracle, Oracle, OracleAnswer, OracleError};
pub use self::teacher::QueryCounts;
use self::teacher::{Halt, NONSENSE, Teacher};
use crate::budget::{Budget, StopReason};

/// How to learn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Whether the symbols are names, numbers, strings and runs of blanks, and not single characters.
    pub tokens: bool,
    /// About how many queries a search with no deadline may ask, after one for each example.
    pub queries: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { tokens: false, queries: 50_000 }
    }
}

/// What the learner found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LearnedGrammar {
    /// It derives every example, however early the search ended.
    pub grammar: Grammar,
    /// What was asked.
    pub tally: QueryCounts,
    /// Whether the oracle accepted everything, even nonsense.
    pub is_credulous: bool,
    /// Why the search ended.
    pub stop: StopReason,
}

/// Why there is no grammar. The message is one line and names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing but empty strings was given.
    #[error("{}", crate::error::Error::NoExamples)]
    NoExamples,
    /// The oracle did not accept an example.
    #[error("the oracle {} this example", match answer {
        OracleAnswer::Hung => "hangs on",
        OracleAnswer::Crashed => "dies on",
        _ => "rejects",
    })]
    Example {
        /// Its place among those that were given.
        place: usize,
        /// What the oracle made of it.
        answer: OracleAnswer,
    },
    /// The oracle is out of order.
    #[error(transparent)]
    Oracle(#[from] OracleError),
}

/// A grammar for the language of `oracle`, as far as `examples` show it. Their order and repeats make no difference.
///
/// `progress` is called after each batch of queries.
pub fn learn(
    examples: &[&str],
    oracle: &mut dyn Oracle,
    options: Options,
    budget: &Budget,
    progress: &mut dyn FnMut(QueryCounts),
) -> Result<LearnedGrammar, Error> {
    let mut texts: Vec<_> = examples.iter().copied().filter(|text| !text.is_empty()).collect();
    texts.sort_unstable();
    texts.dedup();
    if texts.is_empty() {
        return Err(Error::NoExamples);
    }
    let mut teacher = Teacher::new(Lexicon::new(options.tokens), oracle, budget, progress);
    let mut ending = match find_refusal(examples, &mut teacher) {
        Ok(Some(error)) => return Err(error),
        Ok(None) if options.tokens => families::find_comments(&texts, &mut teacher),
        other => other.map(drop),
    };
    let mut learner = GrammarLearner::new(texts.iter().map(|text| teacher.lexicon.read(text)).collect());
    ending = ending.and_then(|()| learner.run(options.queries, &mut teacher));
    // Some languages have all that the learner tries, so only nonsense shows that an oracle does not read its input.
    let is_credulous = teacher.tally.accepted == teacher.tally.queries
        && teacher.answers(&[NONSENSE]).is_ok_and(|answers| answers == [OracleAnswer::Valid]);
    let stop = match ending {
        Ok(()) => StopReason::Finished,
        Err(Halt::Stopped(stop)) => stop,
        Err(Halt::Oracle(error)) => return Err(error.into()),
    };
    Ok(LearnedGrammar { grammar: learner.finish(&teacher), tally: teacher.tally, is_credulous, stop })
}

/// The first example that the oracle does not accept.
fn find_refusal(examples: &[&str], teacher: &mut Teacher) -> Result<Option<Error>, Halt> {
    // No more at once than it takes in parallel: if it hangs, it would hang on each in turn.
    let width = teacher.width();
    for (batch, texts) in examples.chunks(width).enumerate() {
        for (place, answer) in (batch * width..).zip(teacher.answers(texts)?) {
            if answer != OracleAnswer::Valid && !examples[place].is_empty() {
                return Ok(Some(Error::Example { place, answer }));
            }
        }
    }
    Ok(None)
}
