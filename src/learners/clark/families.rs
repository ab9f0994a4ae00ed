//! Asks the oracle about tokens: what starts a comment, and which names, numbers or strings are all alike.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::lexicon::{COMMENT_MARKERS, TerminalKind, TokenId};
use super::oracle::OracleAnswer;
use super::teacher::{Halt, NONSENSE, Teacher};

/// The most examples that one swap is tried in.
const TRIALS: usize = 8;

/// Tokens of one kind that can take each other's places.
#[derive(Debug, Clone)]
pub(super) struct TokenFamily {
    pub kind: TerminalKind,
    /// An invented token that takes their places in the examples.
    pub delegate: TokenId,
    pub members: Vec<TokenId>,
}

/// Tells the lexicon which markers start comments: those after which the oracle does not mind nonsense.
pub(super) fn find_comments(texts: &[&str], teacher: &mut Teacher) -> Result<(), Halt> {
    for marker in COMMENT_MARKERS {
        let mut spoilt = None;
        for text in texts.iter().filter(|text| text.contains(marker)).take(TRIALS) {
            // The first one that is in no string and no other comment.
            let mut at = 0;
            for token in teacher.lexicon.read(text) {
                if spoilt.is_none() && text[at..].starts_with(marker) {
                    spoilt = Some(format!("{}{marker} {NONSENSE}{}", &text[..at], &text[at + marker.len()..]));
                }
                at += teacher.lexicon.text(token).len();
            }
        }
        if teacher.answers(spoilt.as_deref().as_slice())? == [OracleAnswer::Valid] {
            teacher.lexicon.comment_markers.push(marker);
        }
    }
    Ok(())
}

/// Finds the families and puts their delegates into `examples`, which stay valid however this ends.
pub(super) fn gather(
    examples: &mut [&mut Vec<TokenId>],
    found: &mut Vec<TokenFamily>,
    teacher: &mut Teacher,
) -> Result<(), Halt> {
    // For each token, the first few examples that have it.
    let mut kinds = BTreeMap::<TerminalKind, BTreeMap<TokenId, Vec<usize>>>::new();
    for (place, example) in examples.iter().enumerate() {
        for &token in example.iter() {
            let places = kinds.entry(teacher.lexicon.kind(token)).or_default().entry(token).or_default();
            if places.len() < TRIALS && places.last() != Some(&place) {
                places.push(place);
            }
        }
    }
    for (kind, tokens) in kinds {
        let Some(delegate) = teacher.lexicon.invent(kind) else { continue };
        let mut members = Vec::new();
        for (token, places) in tokens {
            let swaps = places.iter().map(|&place| swap(examples[place], |old| old == token, delegate));
            members.extend(all_valid(swaps, teacher)?.then_some(token));
        }
        // A keyword such as `True` can be replaced by a name, but cannot stand wherever names do.
        let replaceable: FxHashSet<_> = members.iter().copied().collect();
        let mut hosts: Vec<_> =
            examples.iter().map(|old| swap(old, |old| replaceable.contains(&old), delegate)).collect();
        keep_varied(&mut hosts, delegate);
        let verdicts = teacher.accepts_each(&hosts)?;
        let hosts: Vec<_> = hosts.iter().zip(verdicts).filter_map(|(host, valid)| valid.then_some(host)).collect();
        let mut family = TokenFamily { kind, delegate, members: Vec::new() };
        for token in members.into_iter().filter(|_| !hosts.is_empty()) {
            let swaps = hosts.iter().map(|host| swap(host, |old| old == delegate, token));
            family.members.extend(all_valid(swaps, teacher)?.then_some(token));
        }
        family.members.sort_by_key(|&member| teacher.lexicon.text(member));
        let members: FxHashSet<_> = family.members.iter().copied().collect();
        found.push(family);
        for example in &mut *examples {
            let plain = swap(example, |old| members.contains(&old), delegate);
            if teacher.accepts(&plain)? {
                **example = plain;
            }
        }
    }
    Ok(())
}

/// Keeps a few examples that between them put `token` next to many different neighbours.
fn keep_varied(examples: &mut Vec<Vec<TokenId>>, token: TokenId) {
    let mut seen = FxHashSet::default();
    examples.reverse();
    examples.retain(|example| {
        let neighbours = |at: usize| (at.checked_sub(1).map(|before| example[before]), example.get(at + 1).copied());
        let places = (0..example.len()).filter(|&at| example[at] == token);
        places.filter(|&at| seen.insert(neighbours(at))).count() > 0
    });
    examples.truncate(TRIALS);
}

fn swap(word: &[TokenId], is_old: impl Fn(TokenId) -> bool, new: TokenId) -> Vec<TokenId> {
    word.iter().map(|&token| if is_old(token) { new } else { token }).collect()
}

fn all_valid(words: impl Iterator<Item = Vec<TokenId>>, teacher: &mut Teacher) -> Result<bool, Halt> {
    Ok(!teacher.accepts_each(words)?.contains(&false))
}
