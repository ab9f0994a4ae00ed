//! Evidence-driven state merging (Lang, Pearlmutter and Price, 1998), on the blue fringe.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::hypothesis::{Blue, Hypothesis, NodeId, Partner};
use crate::budget::{StepCounter, StopReason};
use crate::learners::automata::Dfa;

/// How many of the heaviest blue nodes compete for each merge. Lighter ones seldom have the best evidence.
const WINDOW: usize = 32;
/// How many of the first merges are suspected when a run goes wrong.
const SUSPECTS: usize = 12;
/// The most runs after the first.
const RETRIES: usize = 40;
/// Retries may take this many steps, or as many as the first run if that is more.
const RETRY_STEPS: u64 = 30_000_000;

/// A merge that a run made.
#[derive(Debug, Clone, Copy)]
struct Merge {
    blue: NodeId,
    into: Partner,
}

/// What a greedy run may not do.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rules<'a> {
    /// Pairs of a blue and a red node that stay apart.
    pub banned: &'a [(NodeId, NodeId)],
    /// The least score of a merge.
    pub least_score: u32,
    /// The run is given up at more states than this.
    pub most_states: usize,
}

impl Rules<'_> {
    pub(super) const NONE: Self = Self { banned: &[], least_score: 0, most_states: usize::MAX };
}

/// A small automaton for the prefix tree `tree`, which is left as it was.
///
/// One wrong merge spoils all that follow, and the first merges have the least evidence. So while the result looks
/// spoilt, this runs again without one of them, and keeps the smaller automaton.
pub(super) fn learn(tree: &mut Hypothesis, meter: &mut StepCounter<'_>) -> (Dfa, StopReason) {
    let start = tree.mark();
    let first = run(tree, Rules::NONE, meter);
    let mut best = tree.to_dfa();
    tree.undo(start);
    let mut suspects = match first {
        Ok(merges) => suspects(&merges.unwrap_or_default(), &best),
        Err(stop) => return (best, stop),
    };
    let last_step = tree.steps() + tree.steps().max(RETRY_STEPS);
    let mut banned = Vec::new();
    for _ in 0..RETRIES {
        let Some(suspect) = suspects.pop().filter(|_| tree.steps() < last_step) else { break };
        banned.push((suspect.blue, suspect.into.red));
        let rules = Rules { banned: &banned, most_states: best.states().len() - 1, ..Rules::NONE };
        let retry = run(tree, rules, meter).map(|merges| merges.map(|merges| (merges, tree.to_dfa())));
        tree.undo(start);
        match retry {
            Ok(Some((merges, smaller))) => (suspects, best) = (self::suspects(&merges, &smaller), smaller),
            Ok(None) => drop(banned.pop()),
            Err(stop) => return (best, stop),
        }
    }
    (best, StopReason::Finished)
}

/// The automaton of one greedy run, as far as it gets.
pub(super) fn learn_once(mut tree: Hypothesis, rules: Rules<'_>, meter: &mut StepCounter<'_>) -> (Dfa, StopReason) {
    let stop = run(&mut tree, rules, meter).err().unwrap_or(StopReason::Finished);
    (tree.to_dfa(), stop)
}

/// The early merges, weakest last; none if the run looks sound.
///
/// Chance alone gives one of n red nodes a score of log₂ n. A sound run makes hardly any merge as weak as that.
fn suspects(merges: &[Merge], result: &Dfa) -> Vec<Merge> {
    let chance = result.states().len().ilog2();
    let weak = merges.iter().filter(|merge| merge.into.score < chance).count();
    if weak * 20 <= merges.len() {
        return Vec::new();
    }
    let mut early = merges[..merges.len().min(SUSPECTS)].to_vec();
    early.sort_by_key(|merge| Reverse(merge.into.score));
    early
}

/// Merges and promotes until no blue node is left. Returns the merges, or `None` if it needs too many states.
fn run(
    hypothesis: &mut Hypothesis,
    rules: Rules<'_>,
    meter: &mut StepCounter<'_>,
) -> Result<Option<Vec<Merge>>, StopReason> {
    let mut candidates = FxHashMap::<NodeId, Candidates>::default();
    let mut merges = Vec::new();
    let mut blues = Vec::new();
    while hypothesis.reds().len() <= rules.most_states {
        hypothesis.find_blues(&mut blues);
        keep_heaviest(&mut blues);
        let mut best: Option<(Blue, Option<Partner>)> = None;
        for &blue in &blues {
            let score_to_beat = best.and_then(|(_, partner)| partner).map(|partner| partner.score);
            if score_to_beat >= Some(blue.weight) {
                break;
            }
            let partner = candidates.entry(blue.node).or_default().best(hypothesis, blue, rules, meter)?;
            if partner.is_none_or(|partner| Some(partner.score) > score_to_beat) {
                best = Some((blue, partner));
            }
            if partner.is_none() {
                break;
            }
        }
        let Some((blue, partner)) = best else { return Ok(Some(merges)) };
        candidates.remove(&blue.node);
        hypothesis.settle(blue, partner.map(|partner| partner.red));
        merges.extend(partner.map(|into| Merge { blue: blue.node, into }));
    }
    Ok(None)
}

fn keep_heaviest(blues: &mut Vec<Blue>) {
    if blues.len() > WINDOW {
        blues.select_nth_unstable_by_key(WINDOW, Blue::heaviest_first);
        blues.truncate(WINDOW);
    }
    blues.sort_unstable_by_key(Blue::heaviest_first);
}

/// The red nodes that one blue node may still merge with. A pair that fails once fails for ever.
#[derive(Debug, Default)]
struct Candidates {
    reds: Vec<NodeId>,
    reds_seen: usize,
}

impl Candidates {
    /// Scores them afresh. Of equals, the oldest is best.
    fn best(
        &mut self,
        hypothesis: &mut Hypothesis,
        blue: Blue,
        rules: Rules<'_>,
        meter: &mut StepCounter<'_>,
    ) -> Result<Option<Partner>, StopReason> {
        let new_reds = &hypothesis.reds()[self.reds_seen..];
        self.reds.extend(new_reds.iter().filter(|&&red| !rules.banned.contains(&(blue.node, red))));
        self.reds_seen = hypothesis.reds().len();
        let mut best: Option<Partner> = None;
        for red in std::mem::take(&mut self.reds) {
            hypothesis.pay(meter)?;
            let Some(score) = hypothesis.score(blue, red) else { continue };
            self.reds.push(red);
            if score >= rules.least_score && best.is_none_or(|best| score > best.score) {
                best = Some(Partner { red, score });
            }
        }
        Ok(best)
    }
}
