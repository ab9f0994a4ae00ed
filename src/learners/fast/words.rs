//! The strings of a search over characters: their alphabet, their lengths and the order to take them in.

use std::ops::Range;

use super::tree::{Leaf, Op, RegexTree};
use crate::regex::expr::Expr;

/// How many examples stand for all the others when a tree's misses are counted.
const PROBES: usize = 96;
/// The probes stop at this many bytes in all, so that long examples do not slow every step.
const PROBE_BYTES: usize = 8192;

/// How many examples, probes included, a tree is tried on before it is worth trying on all.
pub(super) const SAMPLE: usize = 1024;

/// Strings in an order of our own, which costs four bytes each.
pub(super) struct WordList<'a> {
    words: &'a [&'a str],
    order: Vec<u32>,
}

impl<'a> WordList<'a> {
    /// The words that `keep` accepts, from short to long, and how many have each length that occurs.
    fn by_length(words: &'a [&'a str], keep: impl Fn(&str) -> bool) -> (Self, Vec<(usize, usize)>) {
        let mut groups: Vec<Vec<u32>> = Vec::new();
        for (index, word) in (0..).zip(words).filter(|(_, word)| keep(word)) {
            slot(&mut groups, word.chars().count()).push(index);
        }
        let lengths = groups.iter().map(Vec::len).enumerate().filter(|&(_, count)| count > 0).collect();
        (Self { words, order: groups.concat() }, lengths)
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    pub(super) fn get(&self, index: usize) -> &'a str {
        self.words[self.order[index] as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &'a str> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Fills `places` with an even spread of the words from there on.
    fn spread(&mut self, places: Range<usize>) {
        let others = self.len().saturating_sub(places.start);
        for rank in (0..places.len()).filter(|_| others > places.len()) {
            self.order.swap(places.start + rank, places.start + rank * others / places.len());
        }
    }

    /// Puts the sample first: the shortest words, then spreads of the others. Returns how many words are probes.
    fn gather_sample(&mut self) -> usize {
        self.spread(PROBES / 2..PROBES);
        self.spread(PROBES..SAMPLE);
        let totals = self.iter().take(PROBES).scan(0, |bytes, word| {
            *bytes += word.len();
            Some(*bytes)
        });
        totals.take_while(|&bytes| bytes <= PROBE_BYTES).count()
    }
}

/// Examples and rejected strings, ready for the search.
pub(super) struct Words<'a> {
    /// The probes come first.
    pub(super) examples: WordList<'a>,
    pub(super) probe_count: usize,
    /// Only those over the alphabet, since no tree accepts another.
    pub(super) rejected: WordList<'a>,
    /// The characters of the examples, sorted. A character's *letter* is its index here.
    pub(super) alphabet: Vec<char>,
    /// Each number of characters that an example has, in order, and how many have it.
    pub(super) lengths: Vec<(usize, usize)>,
    /// The letters of the ASCII characters, by their codes.
    ascii_letters: [u8; 128],
}

impl<'a> Words<'a> {
    pub(super) fn new(examples: &'a [&'a str], rejected: &'a [&'a str]) -> Self {
        let alphabet = distinct(examples.iter().flat_map(|example| example.chars()));
        let ascii_letters = std::array::from_fn(|code| alphabet.partition_point(|&c| (c as usize) < code) as u8);
        let is_over_alphabet = |word: &str| word.chars().all(|c| alphabet.binary_search(&c).is_ok());
        let (rejected, _) = WordList::by_length(rejected, is_over_alphabet);
        let (mut examples, lengths) = WordList::by_length(examples, |_| true);
        let probe_count = examples.gather_sample();
        Self { examples, probe_count, rejected, alphabet, lengths, ascii_letters }
    }

    /// The letter of a character of the alphabet.
    pub(super) fn letter(&self, c: char) -> Leaf {
        match self.ascii_letters.get(c as usize) {
            Some(&letter) => Leaf::from(letter),
            None => self.alphabet.partition_point(|&other| other < c) as Leaf,
        }
    }

    /// The letters of a word over the alphabet.
    pub(super) fn letters(&self, word: &str) -> impl Iterator<Item = Leaf> {
        word.chars().map(|c| self.letter(c))
    }

    /// The expression for a tree of letters.
    pub(super) fn to_expr(&self, tree: &RegexTree) -> Expr {
        let convert = |tree| self.to_expr(tree);
        match tree.op() {
            Op::Empty => Expr::empty(),
            Op::Leaf(letter) => Expr::literal(self.alphabet[letter as usize]),
            Op::Concat => Expr::concat(tree.children().iter().map(convert)),
            Op::Alternation => {
                // The class is made at once: adding its characters one by one would take quadratic time.
                let (letters, longer): (Vec<_>, Vec<_>) = tree.children().iter().partition(|branch| branch.size() == 1);
                let class = letters.iter().flat_map(|leaf| leaf.leaves()).map(|letter| self.alphabet[letter as usize]);
                let class = (!letters.is_empty()).then(|| Expr::class(class.collect()));
                Expr::alternation(longer.into_iter().map(convert).chain(class))
            }
            Op::Optional => convert(tree.body()).optional(),
            Op::Plus => convert(tree.body()).plus(),
            Op::Star => convert(tree.body()).star(),
        }
    }

    /// The characters in all examples together.
    pub(super) fn total_length(&self) -> usize {
        self.lengths.iter().map(|(length, count)| length * count).sum()
    }
}

/// The characters, sorted and without repeats, in one pass.
pub(super) fn distinct(chars: impl Iterator<Item = char>) -> Vec<char> {
    let mut is_seen = Vec::new();
    chars.for_each(|c| *slot(&mut is_seen, c as usize) = true);
    (0..).zip(is_seen).filter(|&(_, is_seen)| is_seen).filter_map(|(code, _)| char::from_u32(code)).collect()
}

/// The item at `index`, in a list that grows to hold it.
fn slot<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize(index + 1, T::default());
    }
    &mut list[index]
}
