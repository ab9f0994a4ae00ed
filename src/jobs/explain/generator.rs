//! Generates random strings from a regex's syntax tree. Assertions are not enforced, so callers verify the strings.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::regex::expr::CharSet;
use crate::regex::syntax::source_tree::{GroupKind, SourceKind, SourceNode};

/// The maximum number of nodes visited, and of bytes written, for one string.
const MAX_STEPS: usize = 10_000;
/// A quantifier gets at most this many repetitions more than its minimum.
const MAX_EXTRA_REPETITIONS: u32 = 3;

/// The subsets from which a class's character is taken, in order of preference.
static PREFERRED_SETS: LazyLock<[CharSet; 6]> =
    LazyLock::new(|| ["[a-z]", "[A-Z]", "[0-9]", "[ -~]", r"[\pL\pN\pP\pS]", r"[^\n]"].map(CharSet::from_syntax));
const PRINTABLE_SET_INDEX: usize = 3;

/// The strategy for choosing a character of a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CharChoice {
    /// A letter if the class has one, or else a digit.
    Readable,
    /// Like `Readable`, but with the digit 1, which is valid in every field of a date, and runs of 2 or more.
    Canonical,
    /// Any printable ASCII character, to satisfy lookaround.
    Printable,
}

/// A seeded generator.
pub(super) struct TextGenerator {
    char_choice: CharChoice,
    random: fastrand::Rng,
    text: String,
    captures: FxHashMap<usize, Range<usize>>,
    step_count: usize,
}

impl TextGenerator {
    pub(super) fn new(char_choice: CharChoice) -> Self {
        let (text, captures, step_count) = Default::default();
        Self { char_choice, random: fastrand::Rng::with_seed(0), text, captures, step_count }
    }

    /// Returns a string for `node`, or `None` if it exceeds [`MAX_STEPS`] or a class has no member.
    pub(super) fn generate_text(&mut self, node: &SourceNode) -> Option<String> {
        self.generate_sequence(std::slice::from_ref(node)).map(|(text, _)| text)
    }

    /// Returns a string for `items`, with the start offset of each item and the end offset of the last.
    pub(super) fn generate_sequence(&mut self, items: &[SourceNode]) -> Option<(String, Vec<usize>)> {
        (self.text, self.captures, self.step_count) = Default::default();
        let mut offsets = vec![0];
        for item in items {
            self.write_node(item)?;
            offsets.push(self.text.len());
        }
        Some((std::mem::take(&mut self.text), offsets))
    }

    fn write_node(&mut self, node: &SourceNode) -> Option<()> {
        self.step_count += 1;
        if self.step_count.max(self.text.len()) > MAX_STEPS {
            return None;
        }
        match &node.kind {
            SourceKind::Literal(c) => self.text.push(*c),
            SourceKind::Class(set) => {
                let c = self.choose_char(set)?;
                self.text.push(c);
            }
            SourceKind::Assertion(_) | SourceKind::Directive | SourceKind::Opaque => {}
            SourceKind::Concat(items) => items.iter().try_for_each(|item| self.write_node(item))?,
            SourceKind::Alternation(branches) => {
                let branch = self.random.choice(branches)?;
                self.write_node(branch)?;
            }
            SourceKind::Repeat { body, min, max, .. } => {
                (0..self.choose_count(*min, *max)).try_for_each(|_| self.write_node(body))?;
            }
            SourceKind::Group { kind, body } => self.write_group(kind, body)?,
            SourceKind::Backreference(index) => self.text.extend_from_within(self.captures.get(index)?.clone()),
        }
        Some(())
    }

    fn write_group(&mut self, kind: &GroupKind, body: &SourceNode) -> Option<()> {
        // Positive lookaround needs text of its own at an end of the regex, but usually not elsewhere.
        if let GroupKind::Lookaround { is_negative, .. } = *kind
            && (is_negative || self.char_choice == CharChoice::Canonical || self.random.bool())
        {
            return Some(());
        }
        let start = self.text.len();
        self.write_node(body)?;
        if let GroupKind::Capture { index, .. } = kind {
            self.captures.insert(*index, start..self.text.len());
        }
        Some(())
    }

    fn choose_count(&mut self, min: u32, max: Option<u32>) -> u32 {
        match max {
            None if self.char_choice == CharChoice::Canonical => self.random.u32(min.max(2)..=min.max(3)),
            _ => self.random.u32(min..=min.saturating_add(MAX_EXTRA_REPETITIONS).min(max.unwrap_or(u32::MAX)).max(min)),
        }
    }

    fn choose_char(&mut self, set: &CharSet) -> Option<char> {
        let first_index = if self.char_choice == CharChoice::Printable { PRINTABLE_SET_INDEX } else { 0 };
        let mut subsets = PREFERRED_SETS[first_index..].iter().map(|preferred| preferred.intersection(set));
        let subset = subsets.find(|subset| !subset.is_empty())?;
        if self.char_choice == CharChoice::Canonical && subset.contains('1') {
            return Some('1');
        }
        if subset.contains(' ') && self.char_choice != CharChoice::Printable {
            return Some(' ');
        }
        let &(first, last) = self.random.choice(subset.ranges())?;
        Some(self.random.char(first..=last))
    }
}
