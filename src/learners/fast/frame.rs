//! Answers over characters that need no search, so that there is one however early it stops.

use super::tree::{Leaf, RegexTree};
use super::words::{Words, distinct};

/// Any characters of the alphabet, with perhaps a narrower class for the first and for the last: `[ab][a-z]*[yz]`.
pub(super) struct Frame {
    pub(super) tree: RegexTree,
    /// The same at every length that an example has.
    pub(super) density: f64,
}

/// The frames that accept every example and no rejected string.
pub(super) fn frames(words: &Words<'_>) -> Vec<Frame> {
    let firsts = distinct(words.examples.iter().filter_map(|word| word.chars().next()));
    let lasts = distinct(words.examples.iter().filter_map(|word| word.chars().next_back()));
    let class = |chars: &[char]| RegexTree::alternation(chars.iter().map(|&c| RegexTree::leaf(words.letter(c))));
    let any = RegexTree::alternation((0..words.alphabet.len() as Leaf).map(RegexTree::leaf));
    let shortest = words.lengths.first().map_or(0, |&(length, _)| length);

    let frame = |(first, last): (Option<&[char]>, Option<&[char]>)| {
        let accepts = |word: &str| {
            let mut chars = word.chars();
            let fits = |class: &[char], c: Option<char>| c.is_some_and(|c| class.binary_search(&c).is_ok());
            first.is_none_or(|class| fits(class, chars.next()))
                && last.is_none_or(|class| fits(class, chars.next_back()))
        };
        let ends = || first.into_iter().chain(last);
        if ends().count() > shortest || words.rejected.iter().any(accepts) {
            return None;
        }
        let middle = if ends().count() == 0 { any.clone().plus() } else { any.clone().star() };
        let tree = RegexTree::concat(first.map(class).into_iter().chain([middle]).chain(last.map(class)));
        Some(Frame { tree, density: ends().map(|class| class.len() as f64 / words.alphabet.len() as f64).product() })
    };
    let (first, last) = (Some(&firsts[..]), Some(&lasts[..]));
    [(None, None), (first, None), (None, last), (first, last)].into_iter().filter_map(frame).collect()
}

/// The size and the density of the alternation of all examples, which no rejected string can rule out.
pub(super) fn listing(words: &Words<'_>) -> (usize, f64) {
    let (mut size, mut density) = (usize::from(words.examples.len() > 1), 0.0);
    let (mut one_word, mut previous) = (1.0, 0);
    for &(length, count) in &words.lengths {
        size += count * (length + usize::from(length > 1));
        one_word = (previous..length).fold(one_word, |share, _| share / words.alphabet.len() as f64);
        density += count as f64 * one_word * count as f64 / words.examples.len() as f64;
        previous = length;
    }
    (size, density)
}
