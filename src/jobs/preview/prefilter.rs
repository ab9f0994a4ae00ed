//! A prefilter that skips lines that cannot match, without splitting the text into lines.

use memchr::memmem;
use regex_automata::{Input, MatchKind, meta};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

use super::approximation::{map_leaves, to_unicode_class};
use super::finder::build_automaton;

/// The size of the sample in which literal frequencies are counted.
const MAX_SAMPLE_BYTES: usize = 32 * 1024;
/// A literal that occurs more than once per this many bytes is too frequent to speed up the search.
const MIN_BYTES_PER_OCCURRENCE: usize = 200;

/// The bit in which an ASCII letter's two cases differ.
const CASE_BIT: u8 = 0x20;

pub(super) struct Prefilter {
    strategy: PrefilterStrategy,
    /// Whether every accepted line matches the approximation.
    pub(super) is_exact: bool,
}

enum PrefilterStrategy {
    /// A literal that every match contains.
    Literal(Box<memmem::Finder<'static>>),
    /// A required literal with [`CASE_BIT`] set in every byte, and a copy of the block folded in the same way. This is
    /// faster than searching for all case variants.
    FoldedLiteral(Box<memmem::Finder<'static>>, Vec<u8>),
    /// The approximation, restricted so that a match cannot span a line break.
    Automaton(meta::Regex),
    /// No filtering, for when matching each line directly is fastest.
    AcceptAll,
}

impl Prefilter {
    pub(super) const ACCEPT_ALL: Self = Self { strategy: PrefilterStrategy::AcceptAll, is_exact: false };

    /// Chooses the strategy for text like `sample`. With `has_deadline`, it never runs an automaton over a whole block.
    pub(super) fn new(approximation: &Hir, sample: &str, has_deadline: bool) -> Self {
        let sample = &sample.as_bytes()[..sample.len().min(MAX_SAMPLE_BYTES)];
        let parts =
            if let HirKind::Concat(parts) = approximation.kind() { parts } else { std::slice::from_ref(approximation) };
        if let Some(literal) = build_rarest_literal_finder(parts.iter().filter_map(extract_literal), sample) {
            let is_exact = parts.len() == 1 && memchr::memchr2(b'\n', b'\r', literal.needle()).is_none();
            return Self { strategy: PrefilterStrategy::Literal(literal), is_exact };
        }
        let folded: Vec<_> = parts.iter().map(extract_folded_literal).collect();
        let runs = folded.split(Option::is_none).map(|run| run.iter().flatten().flatten().copied().collect());
        if let Some(literal) = build_rarest_literal_finder(runs, &fold_case(sample).collect::<Vec<_>>()) {
            return Self { strategy: PrefilterStrategy::FoldedLiteral(literal, Vec::new()), is_exact: false };
        }
        let properties = approximation.properties();
        if has_deadline || properties.look_set_prefix().contains(Look::Start) {
            return Self::ACCEPT_ALL;
        }
        // An empty match may lie between the two bytes of a line break.
        let is_exact = properties.minimum_len() > Some(0);
        let automaton = build_automaton(&map_leaves(approximation, &restrict_to_line), MatchKind::LeftmostFirst);
        automaton
            .map_or(Self::ACCEPT_ALL, |automaton| Self { strategy: PrefilterStrategy::Automaton(automaton), is_exact })
    }

    /// Prepares for calls to [`Self::find_candidate_offset`] on suffixes of `block`.
    pub(super) fn load_block(&mut self, block: &str) {
        if let PrefilterStrategy::FoldedLiteral(_, folded_block) = &mut self.strategy {
            folded_block.clear();
            folded_block.extend(fold_case(block.as_bytes()));
        }
    }

    /// Returns an offset in the first line of `rest` that may match. `rest` must be a suffix of the loaded block.
    pub(super) fn find_candidate_offset(&self, rest: &str) -> Option<usize> {
        match &self.strategy {
            PrefilterStrategy::Literal(literal) => literal.find(rest.as_bytes()),
            PrefilterStrategy::FoldedLiteral(literal, folded_block) => {
                literal.find(&folded_block[folded_block.len() - rest.len()..])
            }
            PrefilterStrategy::Automaton(automaton) => {
                automaton.search_half(&Input::new(rest).earliest(true)).map(|end| end.offset())
            }
            PrefilterStrategy::AcceptAll => Some(0),
        }
    }
}

/// Returns a finder for the least frequent of `literals` in `sample`, or `None` if even that one is too frequent.
fn build_rarest_literal_finder(
    literals: impl Iterator<Item = Vec<u8>>,
    sample: &[u8],
) -> Option<Box<memmem::Finder<'static>>> {
    let counted = literals.filter(|text| !text.is_empty()).map(|text| (memmem::find_iter(sample, &text).count(), text));
    let (count, text) = counted.min_by_key(|(count, text)| (*count, usize::MAX - text.len()))?;
    (count * MIN_BYTES_PER_OCCURRENCE <= sample.len()).then(|| Box::new(memmem::Finder::new(&text).into_owned()))
}

fn extract_literal(part: &Hir) -> Option<Vec<u8>> {
    if let HirKind::Literal(literal) = part.kind() { Some(literal.0.to_vec()) } else { None }
}

/// Returns the case-folded bytes of the matches of `part`, if they are the same for all matches.
fn extract_folded_literal(part: &Hir) -> Option<Vec<u8>> {
    let HirKind::Class(class) = part.kind() else { return Some(fold_case(&extract_literal(part)?).collect()) };
    let members = to_unicode_class(class);
    let mut chars = members.iter().flat_map(|range| range.start()..=range.end());
    let first = u8::try_from(chars.next()?).ok().filter(u8::is_ascii)?;
    chars.all(|c| c.eq_ignore_ascii_case(&char::from(first))).then(|| vec![first | CASE_BIT])
}

fn fold_case(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().map(|byte| byte | CASE_BIT)
}

fn restrict_to_line(leaf: &Hir) -> Hir {
    match leaf.kind() {
        HirKind::Look(Look::Start) => Hir::look(Look::StartCRLF),
        HirKind::Look(Look::End) => Hir::look(Look::EndCRLF),
        HirKind::Literal(literal) if memchr::memchr2(b'\n', b'\r', &literal.0).is_some() => Hir::fail(),
        HirKind::Class(class) => {
            let mut members = to_unicode_class(class);
            members.difference(&ClassUnicode::new(['\n', '\r'].map(|c| ClassUnicodeRange::new(c, c))));
            Hir::class(Class::Unicode(members))
        }
        _ => leaf.clone(),
    }
}
