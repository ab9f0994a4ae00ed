//! The template of the words that the examples share, and the dynamic-programming alignment of lines with it.

use crate::text::lexer::{Word, WordType};

/// The maximum number of words of a line that are aligned. The remaining words form the last gap.
pub(crate) const MAX_ALIGNED_WORDS: usize = 640;

/// A template position with which one word of each example is aligned.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TemplateSlot {
    /// The hash of the aligned words, if it is the same in all examples.
    pub key: Option<u64>,
    /// The type of the aligned words, if it is the same in all examples.
    pub word_type: Option<WordType>,
    /// Whether some example has unaligned words before this slot.
    has_insertion_before: bool,
}

impl TemplateSlot {
    /// Returns the score for aligning `word` with this slot, or [`FORBIDDEN_SCORE`] if they cannot be aligned.
    fn score_word(&self, word: &Word) -> i16 {
        match (self.key == Some(word.hash), word.word_type) {
            (true, WordType::Alphabetic | WordType::Identifier) => 16,
            (true, WordType::Data) => 8,
            (true, WordType::Punctuation) => 6,
            (false, WordType::Data) if self.word_type == Some(WordType::Data) => 2,
            (false, WordType::Punctuation) => FORBIDDEN_SCORE,
            (false, _) if self.word_type == Some(WordType::Punctuation) => FORBIDDEN_SCORE,
            // A substitution scores above 0 only with the bonus for an adjacent aligned word.
            (false, _) => 1 - ADJACENCY_BONUS,
        }
    }

    fn is_anchor(&self) -> bool {
        self.key.is_some() || self.word_type == Some(WordType::Data)
    }
}

/// The bonus for aligning two adjacent slots with two adjacent words.
const ADJACENCY_BONUS: i16 = 4;
const FORBIDDEN_SCORE: i16 = -8000;

/// For each slot, the index of the word aligned with it.
pub(crate) type Alignment = [Option<u16>];

#[derive(Debug, Clone)]
pub(crate) struct Template {
    pub slots: Vec<TemplateSlot>,
    /// Whether some example has unaligned words after the last slot.
    has_trailing_insertion: bool,
}

impl Template {
    /// Builds a template by progressive alignment of `examples`, which must not be empty.
    pub fn new<'w>(mut examples: impl Iterator<Item = &'w [Word]>) -> Self {
        let first = examples.next().unwrap_or_default();
        let slot = |word: &Word| TemplateSlot {
            key: Some(word.hash),
            word_type: Some(word.word_type),
            has_insertion_before: false,
        };
        let slots = first.iter().take(MAX_ALIGNED_WORDS).map(slot).collect();
        let mut aligner = Aligner::default();
        examples.fold(Self { slots, has_trailing_insertion: first.len() > MAX_ALIGNED_WORDS }, |template, words| {
            let mut alignment = vec![None; template.slots.len()];
            aligner.align(&template, words, &mut alignment);
            template.generalize(words, &alignment)
        })
    }

    fn generalize(mut self, words: &[Word], alignment: &Alignment) -> Self {
        let mut next = 0;
        for (slot, index) in self.slots.iter_mut().zip(alignment) {
            let Some(index) = index.map(usize::from) else { continue };
            slot.has_insertion_before |= index != next;
            slot.key = slot.key.filter(|&key| key == words[index].hash);
            slot.word_type = slot.word_type.filter(|&word_type| word_type == words[index].word_type);
            next = index + 1;
        }
        self.has_trailing_insertion |= next != words.len();
        self.retain_slots(|_, slot| alignment[slot].is_some());
        // A slot that accepts any word carries no information unless it is near an anchor or an end of the line.
        self.retain_slots(|template, slot| {
            let is_near_anchor = |gaps: &mut dyn Iterator<Item = (usize, Option<&TemplateSlot>)>| {
                let adjacent = gaps.take(2).take_while(|(gap, _)| !template.has_insertion(*gap));
                adjacent.into_iter().any(|(_, neighbor)| neighbor.is_none_or(TemplateSlot::is_anchor))
            };
            let slots = &template.slots;
            slots[slot].is_anchor()
                || is_near_anchor(&mut (0..=slot).rev().map(|gap| (gap, slots.get(gap.wrapping_sub(1)))))
                || is_near_anchor(&mut (slot + 1..=slots.len()).map(|gap| (gap, slots.get(gap))))
        });
        self
    }

    /// Removes the slots for which `is_kept` returns false, and records an insertion where they were.
    fn retain_slots(&mut self, is_kept: impl Fn(&Self, usize) -> bool) {
        let (mut kept, mut was_removed) = (Vec::new(), false);
        for (index, slot) in self.slots.iter().enumerate() {
            if is_kept(self, index) {
                kept.push(TemplateSlot { has_insertion_before: slot.has_insertion_before || was_removed, ..*slot });
            }
            was_removed = !is_kept(self, index);
        }
        (self.slots, self.has_trailing_insertion) = (kept, self.has_trailing_insertion || was_removed);
    }

    /// Returns whether some example has words in `gap`. Gap `n` precedes slot `n`; the last gap precedes the line end.
    fn has_insertion(&self, gap: usize) -> bool {
        self.slots.get(gap).map_or(self.has_trailing_insertion, |slot| slot.has_insertion_before)
    }
}

/// Aligns lines with templates, reusing its score matrix between calls.
#[derive(Default)]
pub(crate) struct Aligner {
    /// For each prefix of the slots and of the words: the best score that aligns the last slot with the last word, and
    /// the best score overall.
    scores: Vec<[i16; 2]>,
}

impl Aligner {
    /// Fills `alignment` with the highest-scoring alignment of `words`, choosing the leftmost on ties.
    pub fn align(&mut self, template: &Template, words: &[Word], alignment: &mut Alignment) {
        let (slots, words) = (&template.slots, &words[..words.len().min(MAX_ALIGNED_WORDS)]);
        let is_match = |index: usize| {
            !template.has_insertion(index)
                && slots.get(index).zip(words.get(index)).is_some_and(|(s, w)| s.score_word(w) > 0)
        };
        let is_substitution = |index: usize| {
            !template.has_insertion(index)
                && is_match(index + 1)
                && slots[index].score_word(&words[index]) > FORBIDDEN_SCORE
        };
        let prefix_length = (0..).take_while(|&index| is_match(index) || (index > 0 && is_substitution(index))).count();
        (0..prefix_length).for_each(|index| alignment[index] = Some(index as u16));
        let (slots, words, width) = (&slots[prefix_length..], &words[prefix_length..], words.len() - prefix_length + 1);
        let bonus = |gap: usize| if template.has_insertion(prefix_length + gap) { 0 } else { ADJACENCY_BONUS };

        self.scores.clear();
        self.scores.resize((slots.len() + 1) * width, [FORBIDDEN_SCORE, 0]);
        self.scores[0][0] = 0;
        for (row, slot) in slots.iter().enumerate() {
            let (above, current) = self.scores[row * width..].split_at_mut(width);
            let (bonus, mut best) = (bonus(row), 0);
            for ((word, cell), above) in words.iter().zip(&mut current[1..]).zip(above.windows(2)) {
                let match_score = slot.score_word(word) + above[0][1].max(above[0][0] + bonus);
                best = match_score.max(best).max(above[1][1]);
                *cell = [match_score, best];
            }
        }

        let cell = |row: usize, column: usize| self.scores[row * width + column];
        let is_adjacent_match = |row: usize, column: usize| cell(row, column)[0] + bonus(row) > cell(row, column)[1];
        let (mut row, mut column) = (slots.len(), words.len());
        let mut must_match = is_adjacent_match(row, column);
        while row > 0 && column > 0 {
            if !must_match && cell(row, column - 1)[1] == cell(row, column)[1] {
                column -= 1;
            } else if !must_match && cell(row - 1, column)[1] == cell(row, column)[1] {
                row -= 1;
            } else {
                (row, column) = (row - 1, column - 1);
                alignment[prefix_length + row] = Some((prefix_length + column) as u16);
                must_match = is_adjacent_match(row, column);
            }
        }
    }
}
