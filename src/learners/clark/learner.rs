//! The learner's loop: derive every example, then remove what the oracle rejects, until both hold.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::cover::{cover, lessons};
use super::extract::extract;
use super::families::TokenFamily;
use super::forest::{MOST_ITEMS, TreeId};
use super::grammar::Grammar;
use super::lexicon::TokenId;
use super::phrases::Bracketer;
use super::prune::prune;
use super::refine::refine;
use super::table::{EMPTY, ObservationTable, START};
use super::teacher::{Halt, Teacher};
use super::{families, precedence};
use crate::budget::{Budget, StopReason};

/// Accepted samples in a row that end the check after one example.
const QUICK_RUN: usize = 16;
/// Those that end the last check: at least this many, and one for each rule in each slot.
const FULL_RUN: usize = 300;
/// The part of the budget in which the grammar may grow. The rest is kept for checking it.
const GROWTH_SHARE: f64 = 0.6;
/// How long tidying may take once time is up.
const GRACE: Duration = Duration::from_millis(100);

/// The phrases of an example.
struct Bracketing {
    whole: TreeId,
    lessons: Vec<TreeId>,
}

/// A valid string to learn from.
struct GrammarExample {
    word: Vec<TokenId>,
    /// Whether the user gave it, so that the grammar must derive it. Otherwise it is a block of one that was given.
    is_given: bool,
    bracketing: Option<Bracketing>,
}

pub(super) struct GrammarLearner {
    examples: Vec<GrammarExample>,
    families: Vec<TokenFamily>,
    bracketer: Bracketer,
    table: ObservationTable,
    rng: Rng,
}

impl GrammarLearner {
    pub(super) fn new(mut words: Vec<Vec<TokenId>>) -> Self {
        words.sort_by_key(Vec::len);
        let examples =
            words.into_iter().map(|word| GrammarExample { word, is_given: true, bracketing: None }).collect();
        let (families, bracketer) = Default::default();
        Self { examples, families, bracketer, table: ObservationTable::new(), rng: Rng::with_seed(1) }
    }

    /// Learns until the grammar passes its last check, or `queries` more have been asked.
    pub(super) fn run(&mut self, queries: usize, teacher: &mut Teacher) -> Result<(), Halt> {
        let (budget, asked) = (teacher.budget.clone(), teacher.spent);
        if let Some(deadline) = budget.deadline() {
            let time = deadline.saturating_duration_since(Instant::now());
            teacher.budget = budget.clone().with_timeout(time.mul_f64(GROWTH_SHARE));
        }
        teacher.allowance = asked.saturating_add((queries as f64 * GROWTH_SHARE) as usize);
        let grown = self.grow(teacher);
        (teacher.budget, teacher.allowance) = (budget, asked.saturating_add(queries));
        if let Err(Halt::Stopped(StopReason::Steps | StopReason::Timeout)) = grown {
            self.check_fully(teacher)?;
        }
        grown
    }

    /// The grammar so far. It lists as they are the examples that the table is not known to derive.
    pub(super) fn finish(mut self, teacher: &Teacher) -> Grammar {
        let is_late = teacher.budget.check().is_err();
        let budget = if is_late { Budget::default().with_timeout(GRACE) } else { teacher.budget.clone() };
        let is_listed = |example: &&GrammarExample| {
            example.is_given && (budget.check().is_err() || !example.is_derived(&mut self.table))
        };
        let listed: Vec<_> = self.examples.iter().filter(is_listed).map(|example| &example.word[..]).collect();
        prune(&mut self.table, &budget);
        extract(&self.table, &listed, &self.families, &teacher.lexicon)
    }

    fn grow(&mut self, teacher: &mut Teacher) -> Result<(), Halt> {
        let mut words: Vec<_> = self.examples.iter_mut().map(|example| &mut example.word).collect();
        families::gather(&mut words, &mut self.families, teacher)?;
        self.add_blocks(teacher)?;
        self.table.fill(vec![(START, EMPTY)], teacher)?;
        loop {
            let mut was_complete = true;
            for example in 0..self.examples.len() {
                teacher.budget.check()?;
                if !self.examples[example].is_derived(&mut self.table) {
                    self.learn_example(example, teacher)?;
                    refine(&mut self.table, QUICK_RUN, &mut self.rng, teacher)?;
                    was_complete = false;
                }
            }
            if was_complete && !precedence::rank(&mut self.table) && !self.check_fully(teacher)? {
                return Ok(());
            }
        }
    }

    /// Adds the blocks of a file that are valid on their own, such as its functions. They teach the same with shorter
    /// queries, and have taught it even if the budget ends before the whole file is bracketed.
    fn add_blocks(&mut self, teacher: &mut Teacher) -> Result<(), Halt> {
        let mut blocks = Vec::new();
        for example in &self.examples {
            let starts_at_margin = |&token: &TokenId| teacher.lexicon.text(token).ends_with('\n');
            blocks.extend(
                example.word.split(starts_at_margin).filter(|block| (1..example.word.len() - 1).contains(&block.len())),
            );
        }
        let verdicts = teacher.accepts_each(&blocks)?;
        let valid = blocks.into_iter().zip(verdicts).filter(|&(_, is_valid)| is_valid);
        let valid: Vec<_> = valid
            .map(|(block, _)| GrammarExample { word: block.to_vec(), is_given: false, bracketing: None })
            .collect();
        self.examples.extend(valid);
        self.examples.sort_by_key(|example| example.word.len());
        Ok(())
    }

    /// Returns whether the table changed.
    fn check_fully(&mut self, teacher: &mut Teacher) -> Result<bool, Halt> {
        let cells: usize = self.table.slots.iter().map(|slot| slot.rules.len()).sum();
        refine(&mut self.table, cells.max(FULL_RUN), &mut self.rng, teacher)
    }

    fn learn_example(&mut self, example: usize, teacher: &mut Teacher) -> Result<(), Halt> {
        let GrammarExample { word, bracketing, .. } = &mut self.examples[example];
        let bracketing = match bracketing {
            Some(bracketing) => bracketing,
            unknown => {
                let parse = self.bracketer.parse(word, &mut self.table.forest, teacher)?;
                let lessons = lessons(&parse, &mut self.table, teacher)?;
                unknown.insert(Bracketing { whole: parse[parse.len() - 1].exact, lessons })
            }
        };
        for &tree in bracketing.lessons.iter().chain([&bracketing.whole]) {
            cover(tree, &mut self.table, Some(teacher))?;
        }
        Ok(())
    }
}

impl GrammarExample {
    fn is_derived(&self, table: &mut ObservationTable) -> bool {
        match &self.bracketing {
            _ if self.word.len() <= MOST_ITEMS => table.derivers(&self.word).intersects(&table.slots[START].rules),
            Some(bracketing) => cover(bracketing.whole, table, None) == Ok(true),
            None => false,
        }
    }
}
