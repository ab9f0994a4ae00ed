//! Properties of the parts that the public functions hide, checked against a matcher that shares no code with them.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::density::DensityDfa;
use super::frame::{frames, listing};
use super::generalize::absorb;
use super::mutate::bridges;
use super::objective::MutationCosts;
use super::positions::{END, PositionNfa, START, members};
use super::words::Words;
use super::{Leaf, Op, Parser, RegexTree, StringLattice};
use crate::budget::Budget;

const LETTERS: Leaf = 3;
const LONGEST: usize = 5;

type FiniteLanguage = BTreeSet<Vec<Leaf>>;

/// Every word of at most [`LONGEST`] letters that a node with these children accepts.
fn combine(op: Op, children: &[FiniteLanguage]) -> FiniteLanguage {
    let product = |left: FiniteLanguage, right: &FiniteLanguage| -> FiniteLanguage {
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        pairs.filter(|(a, b)| a.len() + b.len() <= LONGEST).map(|(a, b)| [&a[..], b].concat()).collect()
    };
    let empty = FiniteLanguage::from([Vec::new()]);
    match op {
        Op::Leaf(leaf) => FiniteLanguage::from([vec![leaf]]),
        Op::Empty | Op::Concat => children.iter().fold(empty, product),
        Op::Alternation => children.iter().flatten().cloned().collect(),
        Op::Optional => &children[0] | &empty,
        Op::Star => (0..LONGEST).fold(empty.clone(), |words, _| &product(words, &children[0]) | &empty),
        Op::Plus => product(combine(Op::Star, children), &children[0]),
    }
}

fn language(tree: &RegexTree) -> FiniteLanguage {
    combine(tree.op(), &tree.children().iter().map(language).collect::<Vec<_>>())
}

/// A tree from the simplifying constructors, and the words that it would accept had they not simplified.
fn random_tree(random: &mut Rng, nodes: usize) -> (RegexTree, FiniteLanguage) {
    if nodes < 2 {
        let leaf = random.u32(..LETTERS);
        return (RegexTree::leaf(leaf), combine(Op::Leaf(leaf), &[]));
    }
    let op = [Op::Optional, Op::Plus, Op::Star, Op::Concat, Op::Concat, Op::Concat, Op::Alternation][random.usize(..7)];
    let is_binary = matches!(op, Op::Concat | Op::Alternation);
    let left = if is_binary { random.usize(1..nodes) } else { nodes - 1 };
    let sizes = [left, nodes - left].into_iter().take(1 + usize::from(is_binary));
    let (trees, languages): (Vec<_>, Vec<_>) = sizes.map(|size| random_tree(random, size)).unzip();
    let tree = match op {
        Op::Optional => trees[0].clone().optional(),
        Op::Plus => trees[0].clone().plus(),
        Op::Star => trees[0].clone().star(),
        Op::Concat => RegexTree::concat(trees),
        _ => RegexTree::alternation(trees),
    };
    (tree, combine(op, &languages))
}

fn for_random_trees(count: u64, check: impl Fn(RegexTree, FiniteLanguage, &mut Rng)) {
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let (tree, words) = random_tree(&mut random, 1 + seed as usize % 11);
        check(tree, words, &mut random);
    }
}

fn random_word(random: &mut Rng, shortest: usize, longest: usize) -> Vec<Leaf> {
    (0..random.usize(shortest..=longest)).map(|_| random.u32(..LETTERS)).collect()
}

fn positions_of(tree: &RegexTree) -> PositionNfa {
    let mut positions = PositionNfa::new();
    positions.load(tree);
    positions
}

fn mean_density(tree: &RegexTree, letters: usize, lengths: &[(usize, usize)]) -> f64 {
    let (budget, mut dfa) = (Budget::default(), DensityDfa::default());
    let mut meter = budget.create_step_counter(u64::MAX);
    assert_eq!(dfa.load(&positions_of(tree), letters, &mut meter), Ok(true));
    dfa.mean_density(lengths, &mut meter).unwrap()
}

#[test]
fn simplifying_keeps_the_words() {
    for_random_trees(400, |tree, words, _| assert_eq!(language(&tree), words, "{tree:?}"));
}

#[test]
fn counts_agree_with_brute_force() {
    for_random_trees(300, |tree, words, _| {
        for length in 1..=LONGEST {
            let counted = mean_density(&tree, LETTERS as usize, &[(length, 1)]) * f64::from(LETTERS.pow(length as u32));
            let listed = words.iter().filter(|word| word.len() == length).count();
            assert!((counted - listed as f64).abs() < 1e-9, "{tree:?} at {length}: {counted} for {listed}");
        }
    });
}

#[test]
fn long_words_are_counted_exactly() {
    let any = || RegexTree::alternation([0, 1, 2].map(RegexTree::leaf));
    let ends_in_a = RegexTree::concat([any().star(), RegexTree::leaf(0)]);
    assert!((mean_density(&ends_in_a, 3, &[(100_000, 1)]) - 1.0 / 3.0).abs() < 1e-12);
    let even_length = RegexTree::concat([any(), any()]).plus();
    assert!((mean_density(&even_length, 3, &[(1000, 1), (1001, 3)]) - 0.25).abs() < 1e-12);
}

#[test]
fn every_automaton_accepts_the_words_of_its_tree() {
    for_random_trees(200, |tree, words, random| {
        let (positions, parser, mut dfa) = (positions_of(&tree), Parser::new(&tree), DensityDfa::default());
        dfa.load(&positions, LETTERS as usize, &mut Budget::default().create_step_counter(u64::MAX)).unwrap();
        for word in (0..30).map(|_| random_word(random, 0, LONGEST)).chain(words.iter().cloned()) {
            let lattice = StringLattice::chain(word.iter().copied());
            let answers =
                [positions.read(&lattice, &mut Vec::new()), parser.bits(&lattice).is_some(), dfa.accepts(word.clone())];
            assert_eq!(answers, [words.contains(&word); 3], "{tree:?} on {word:?}");
        }
    });
}

#[test]
fn a_mutation_keeps_every_word_and_makes_its_bridge() {
    for_random_trees(200, |tree, words, random| {
        let any_position = |random: &mut Rng, root| {
            Some(random.usize(..=tree.leaf_count())).filter(|&at| at < tree.leaf_count()).unwrap_or(root)
        };
        let (from, to) = (any_position(random, START), any_position(random, END));
        let run = random_word(random, 0, 2);
        let mutants = bridges(&tree, from, &RegexTree::concat(run.iter().copied().map(RegexTree::leaf)), to);
        assert!(!mutants.is_empty());

        let before = tree.leaves();
        for mutant in mutants {
            assert!(language(&mutant).is_superset(&words), "{tree:?} became {mutant:?}");
            let positions = positions_of(&mutant);
            let like = |at: usize| before.get(at).map_or(1 << at, |&leaf| positions.holders(leaf));
            let after_run =
                run.iter().fold(like(from), |set, &leaf| positions.follow_any(set) & positions.holders(leaf));
            let arrivals = members(positions.follow_any(after_run) & like(to)).count();
            assert!(arrivals > 0, "{mutant:?} does not lead from {from} of {tree:?} over {run:?} to {to}");
        }
    });
}

#[test]
fn absorbing_a_word_keeps_the_words_so_far() {
    let prices =
        MutationCosts { leaves: vec![1.0; LETTERS as usize], operator: 1.0, bit: 0.0, narrower: Default::default() };
    for_random_trees(200, |tree, mut words, random| {
        let word = random_word(random, 1, LONGEST);
        let example = StringLattice::chain(word.iter().copied());
        if words.insert(word.clone()) {
            let mutants =
                absorb(&tree, &example, &prices, 3, random, &mut Budget::default().create_step_counter(u64::MAX))
                    .unwrap();
            assert!(!mutants.is_empty(), "{tree:?} cannot take {word:?}");
            for mutant in mutants {
                assert!(language(&mutant).is_superset(&words), "{tree:?} became {mutant:?} for {word:?}");
            }
        }
    });
}

#[test]
fn the_answers_without_search_are_priced_like_any_tree() {
    let words = Words::new(&["ab", "abc", "bbc", "bcab"], &[]);
    let frames = frames(&words);
    assert_eq!(frames.len(), 4);
    for frame in frames {
        assert!((mean_density(&frame.tree, 3, &words.lengths) - frame.density).abs() < 1e-12, "{:?}", frame.tree);
    }
    let listed = RegexTree::alternation(
        words.examples.iter().map(|word| RegexTree::concat(words.letters(word).map(RegexTree::leaf))),
    );
    let (size, density) = listing(&words);
    assert_eq!(size, listed.size());
    assert!((mean_density(&listed, 3, &words.lengths) - density).abs() < 1e-12);
}
