//! Labelled words, ready for a learner.

use rustc_hash::FxHashMap;

use crate::learners::automata::SymbolIndex;

/// The most symbols in all the words of a sample, times the bits that one symbol of its alphabet needs.
pub const SAMPLE_BITS: usize = 50_000_000;

/// Why words make no sample.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SampleError<Origin> {
    /// The same word has both labels.
    #[error("{later} and {earlier} give the same word both labels")]
    Contradiction {
        /// Where the word came first.
        earlier: Origin,
        /// Where it came with the other label.
        later: Origin,
    },
    /// The words are past [`SAMPLE_BITS`].
    #[error("the words are past the limit of {} million bits in all", SAMPLE_BITS / 1_000_000)]
    TooLarge,
}

/// Words that are accepted or rejected. Their order and repeats make no difference.
#[derive(Debug, Clone)]
pub struct Sample {
    alphabet: Vec<String>,
    symbols: Vec<SymbolIndex>,
    /// Sorted and distinct.
    words: Vec<SampleWord>,
}

#[derive(Debug, Clone, Copy)]
struct SampleWord {
    start: u32,
    end: u32,
    accepted: bool,
}

impl SampleWord {
    fn in_text(self, symbols: &[SymbolIndex]) -> &[SymbolIndex] {
        &symbols[self.start as usize..self.end as usize]
    }
}

impl Sample {
    /// The names of the symbols, sorted.
    pub fn alphabet(&self) -> &[String] {
        &self.alphabet
    }

    /// The symbol of this name.
    pub fn symbol(&self, name: &str) -> Option<SymbolIndex> {
        self.alphabet.binary_search_by_key(&name, String::as_str).ok().map(|place| place as SymbolIndex)
    }

    /// Each word and whether it is accepted, in sorted order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = (&[SymbolIndex], bool)> {
        self.words.iter().map(|word| (word.in_text(&self.symbols), word.accepted))
    }

    /// The bits that tell its symbols apart.
    pub(super) fn symbol_bits(&self) -> u32 {
        self.alphabet.len().max(2).next_power_of_two().ilog2()
    }
}

/// Collects the words of a [`Sample`]. An `Origin` says where a word comes from, for messages.
#[derive(Debug)]
pub struct SampleBuilder<'a, Origin> {
    numbers: FxHashMap<&'a str, SymbolIndex>,
    symbols: Vec<SymbolIndex>,
    words: Vec<(SampleWord, Origin)>,
}

impl<Origin> Default for SampleBuilder<'_, Origin> {
    fn default() -> Self {
        Self { numbers: FxHashMap::default(), symbols: Vec::new(), words: Vec::new() }
    }
}

impl<'a, Origin: Clone> SampleBuilder<'a, Origin> {
    /// Adds a word, given as the names of its symbols, and says how long it is.
    pub fn add(&mut self, word: impl IntoIterator<Item = &'a str>, accepted: bool, origin: Origin) -> usize {
        let start = self.symbols.len();
        let mut word = word.into_iter();
        for name in word.by_ref().take(SAMPLE_BITS + 1 - start) {
            let next = self.numbers.len() as SymbolIndex;
            self.symbols.push(*self.numbers.entry(name).or_insert(next));
        }
        if self.symbols.len() <= SAMPLE_BITS {
            self.words.push((SampleWord { start: start as u32, end: self.symbols.len() as u32, accepted }, origin));
        }
        self.symbols.len() - start + word.count()
    }

    /// Adds a word whose symbols are its characters.
    pub fn add_text(&mut self, text: &'a str, accepted: bool, origin: Origin) {
        self.add(text.split_inclusive(|_| true), accepted, origin);
    }

    /// The number of distinct symbols so far.
    pub fn alphabet_size(&self) -> usize {
        self.numbers.len()
    }

    /// The sample, unless it contradicts itself or is too large.
    pub fn finish(self) -> Result<Sample, SampleError<Origin>> {
        let mut names: Vec<_> = self.numbers.into_iter().collect();
        names.sort_unstable();
        let alphabet = names.iter().map(|&(name, _)| name.to_owned()).collect();
        let mut sample = Sample { alphabet, symbols: self.symbols, words: Vec::new() };
        if sample.symbols.len() * sample.symbol_bits() as usize > SAMPLE_BITS {
            return Err(SampleError::TooLarge);
        }
        let mut rank = vec![0; names.len()];
        (0..).zip(&names).for_each(|(place, &(_, number))| rank[number as usize] = place);
        sample.symbols.iter_mut().for_each(|symbol| *symbol = rank[*symbol as usize]);

        let mut words = self.words;
        words.sort_by_key(|(word, _)| word.in_text(&sample.symbols));
        for same in words.chunk_by(|a, b| a.0.in_text(&sample.symbols) == b.0.in_text(&sample.symbols)) {
            let (word, earlier) = &same[0];
            if let Some((_, later)) = same.iter().find(|(other, _)| other.accepted != word.accepted) {
                return Err(SampleError::Contradiction { earlier: earlier.clone(), later: later.clone() });
            }
            sample.words.push(*word);
        }
        Ok(sample)
    }
}
