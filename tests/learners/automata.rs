//! The two state-merging learners, and regexes for their automata.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use rexample::automata::Dfa;
use rexample::budget::{Budget, StopReason};
use rexample::expr::{Expr, Regex};
use rexample::matcher::Matcher;
use rexample::merge::{LearnedDfa, Learner, Sample, SampleBuilder, learn_dfa};

use crate::random_text;

type Labels = BTreeMap<String, bool>;

fn sample(labels: &Labels) -> Sample {
    let mut builder = SampleBuilder::default();
    labels.iter().for_each(|(text, &accepted)| builder.add_text(text, accepted, ()));
    builder.finish().unwrap()
}

fn labels(accepted: &[&str], rejected: &[&str]) -> Labels {
    let labelled = |texts: &[&str], label| texts.iter().map(|&text| (text.to_owned(), label)).collect::<Vec<_>>();
    [labelled(accepted, true), labelled(rejected, false)].concat().into_iter().collect()
}

fn accepts(dfa: &Dfa, sample: &Sample, text: &str) -> bool {
    let word: Option<Vec<_>> = text.chars().map(|c| sample.symbol(&c.to_string())).collect();
    word.is_some_and(|word| dfa.accepts(&word))
}

#[track_caller]
fn learn(learner: Learner, labels: &Labels, budget: &Budget) -> LearnedDfa {
    let sample = sample(labels);
    let learned = learn_dfa(learner, &sample, budget);
    for (text, &label) in labels {
        assert_eq!(accepts(&learned.dfa, &sample, text), label, "{learner:?} on {text:?}");
    }
    learned
}

/// A random automaton over `a` and `b`, as a function.
fn random_language(states: usize, rng: &mut Rng) -> impl Fn(&str) -> bool + use<> {
    let table: Vec<_> = (0..states).map(|_| (rng.bool(), [rng.usize(..states), rng.usize(..states)])).collect();
    move |text| table[text.bytes().fold(0, |state, byte| table[state].1[usize::from(byte - b'a')])].0
}

fn random_labels(letters: &str, words: usize, longest: usize, rng: &mut Rng) -> Labels {
    (0..words).map(|_| (random_text(letters, 0..=longest, rng), rng.bool())).collect()
}

/// Whether any table of moves on `states` states sends no accepted and rejected word to the same state.
fn fits_by_brute_force(labels: &Labels, letters: usize, states: usize) -> bool {
    (0..states.pow((states * letters) as u32)).any(|table| {
        let step =
            |state: usize, byte: u8| table / states.pow((state * letters) as u32 + u32::from(byte - b'a')) % states;
        let mut ends = vec![None; states];
        labels.iter().all(|(text, &label)| *ends[text.bytes().fold(0, step)].get_or_insert(label) == label)
    })
}

#[test]
fn the_thesis_sets_take_three_two_and_three_states() {
    let sets = [
        (labels(&["1", "110", "01", "001"], &["000", "10"]), 3),
        (labels(&["1", "11", "1111"], &["0", "101"]), 2),
        (labels(&["a", "abaa", "bb"], &["abb", "b"]), 3),
    ];
    for (labels, states) in sets {
        let exact = learn(Learner::Exbar, &labels, &Budget::default());
        assert_eq!((exact.dfa.states().len(), exact.minimal), (states, true));
        let greedy = learn(Learner::Edsm, &labels, &Budget::default());
        assert_eq!((greedy.dfa.states().len(), greedy.minimal), (states, false));
    }
}

#[test]
fn exbar_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut beaten = 0;
    for (letters, most_states) in [("a", 6), ("ab", 4), ("abc", 3)] {
        for _ in 0..150 {
            let labels = random_labels(letters, rng.usize(1..=14), 7, &mut rng);
            let learned = learn(Learner::Exbar, &labels, &Budget::default());
            let states = learned.dfa.states().len();
            let fewest = (1..=most_states).find(|&states| fits_by_brute_force(&labels, letters.len(), states));
            assert!(learned.minimal);
            assert_eq!(Some(states).filter(|&states| states <= most_states), fewest, "{labels:?}");
            beaten += usize::from(learn(Learner::Edsm, &labels, &Budget::default()).dfa.states().len() > states);
        }
    }
    assert!(beaten > 5, "EDSM alone solves nearly all of these, so they hardly test Exbar");
}

#[test]
fn exbar_is_no_larger_than_the_automaton_that_labelled_the_words() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..10 {
        let language = random_language(16, &mut rng);
        let texts: Vec<_> = (0..20).map(|_| random_text("ab", 30..=30, &mut rng)).collect();
        let prefixes = texts.iter().flat_map(|text| (0..=30).map(|end| &text[..end]));
        let labels = prefixes.map(|text| (text.to_owned(), language(text))).collect();
        let learned = learn(Learner::Exbar, &labels, &Budget::default());
        assert!(learned.minimal && learned.dfa.states().len() <= 16);
    }
}

#[test]
fn exbar_proves_a_cycle_of_more_than_64_states() {
    let labels = (0..210).map(|length| ("a".repeat(length), length % 70 == 0)).collect();
    let learned = learn(Learner::Exbar, &labels, &Budget::default());
    assert_eq!((learned.dfa.states().len(), learned.minimal), (70, true));
}

#[test]
fn edsm_generalises_from_sparse_words() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..5 {
        let language = random_language(60, &mut rng);
        let mut texts = std::iter::repeat_with(|| random_text("ab", 10..=15, &mut rng));
        let labels: Labels = texts.by_ref().take(5000).map(|text| (text.clone(), language(&text))).collect();
        let (dfa, sample) = (learn(Learner::Edsm, &labels, &Budget::default()).dfa, sample(&labels));
        let right = texts.take(1000).filter(|text| accepts(&dfa, &sample, text) == language(text)).count();
        assert!(right >= 990, "{right}");
    }
}

#[test]
fn a_search_that_is_cut_short_is_consistent_and_claims_nothing() {
    let labels = random_labels("ab", 3000, 20, &mut Rng::with_seed(4));
    let cancelled = Budget::default();
    cancelled.cancel();
    for (budget, stop) in
        [(cancelled, StopReason::Cancelled), (Budget::default().with_timeout(Duration::ZERO), StopReason::Timeout)]
    {
        for learner in Learner::ALL {
            let learned = learn(learner, &labels, &budget);
            assert_eq!((learned.stop, learned.minimal), (stop, false));
        }
    }
    let labels = random_labels("ab", 400, 20, &mut Rng::with_seed(4));
    let learned = learn(Learner::Exbar, &labels, &Budget::default());
    assert_eq!((learned.stop, learned.minimal), (StopReason::Steps, false));
}

#[test]
fn long_words_overflow_no_stack() {
    let long = "ab".repeat(100_000);
    let labels = labels(&[&long], &[&long[1..], &long[..long.len() - 1]]);
    assert_eq!(learn(Learner::Exbar, &labels, &Budget::default()).dfa.states().len(), 2);
}

#[test]
fn a_regex_has_the_language_of_its_automaton() {
    let mut rng = Rng::with_seed(5);
    for round in 0..300 {
        let mut labels = random_labels("abc", rng.usize(1..=20), 6, &mut rng);
        labels.insert("cab".into(), true);
        let (dfa, sample) = (learn(Learner::Edsm, &labels, &Budget::default()).dfa, sample(&labels));
        let spell = |_, symbol| Expr::literal(&sample.alphabet()[symbol as usize]);
        let matcher = Matcher::new(&Regex::line(dfa.to_expr(spell, 100_000, &Budget::default()).unwrap())).unwrap();
        for text in (0..300).map(|_| random_text("abc", 0..=9, &mut rng)) {
            assert_eq!(matcher.is_match(&text), accepts(&dfa, &sample, &text), "round {round}: {text:?}");
        }
    }
}

#[test]
fn a_regex_that_would_explode_is_given_up() {
    let labels = random_labels("ab", 1500, 16, &mut Rng::with_seed(6));
    let dfa = learn(Learner::Edsm, &labels, &Budget::default()).dfa;
    assert_eq!(dfa.to_expr(|_, symbol| Expr::literal(symbol.to_string()), 100_000, &Budget::default()), None);
}
