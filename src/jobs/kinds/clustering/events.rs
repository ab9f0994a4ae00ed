//! Assigns one kind to all lines with the same event identifier.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cluster, ClusterList, KindId};
use crate::infer::layout::LineParts;
use crate::text::fraction::fraction;
use crate::text::lexer::{Word, split_words};
use crate::text::sample::sample_items;

/// An identifier is tested for being a catch-all if it has this many line groups, and this fraction of all of them.
const MIN_CATCH_ALL_GROUPS: usize = 4;
const MIN_CATCH_ALL_FRACTION: f32 = 0.3;
/// The maximum number of messages in that test.
const MAX_TESTED_MESSAGES: usize = 64;

/// The kind of each identifier, or `None` for one that does not tell events apart.
#[derive(Default)]
pub(super) struct EventKinds(FxHashMap<String, Option<KindId>>);

impl EventKinds {
    /// Creates a kind for each new identifier in `lines`, which represent line groups.
    pub fn add_events(&mut self, lines: &[(&str, LineParts)], clusters: &mut ClusterList) {
        let events: Vec<(&str, &str)> = (lines.iter())
            .filter_map(|(line, parts)| Some((&line[parts.event.clone()?], &line[parts.message.clone()])))
            .collect();
        let mut messages_by_event: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for &(event, message) in &events {
            messages_by_event.entry(event).or_default().push(message);
        }
        for &(event, _) in &events {
            if !self.0.contains_key(event) && !clusters.is_full() {
                let messages = &messages_by_event[event];
                let is_catch_all = messages.len() >= MIN_CATCH_ALL_GROUPS
                    && fraction(messages.len(), events.len()) >= MIN_CATCH_ALL_FRACTION
                    && !has_common_word(&sample_items(messages, MAX_TESTED_MESSAGES), event);
                self.0
                    .insert(event.to_owned(), (!is_catch_all).then(|| clusters.add(Cluster::Event(event.to_owned()))));
            }
        }
    }

    pub fn get_kind(&self, event: &str) -> Option<KindId> {
        *self.0.get(event)?
    }
}

/// Whether most `messages` share a word that is not in `event`. Those of a logging wrapper's call site do not.
fn has_common_word(messages: &[&str], event: &str) -> bool {
    let (mut counts, mut words) = (FxHashMap::<u64, usize>::default(), Vec::new());
    for message in messages {
        words.clear();
        split_words(message, &mut words);
        let is_own = |word: &&Word| word.is_textual() && (*message == event || &message[word.bytes()] != event);
        for hash in words.iter().filter(is_own).map(|word| word.hash).collect::<FxHashSet<_>>() {
            *counts.entry(hash).or_default() += 1;
        }
    }
    counts.is_empty() || counts.values().any(|&count| 4 * count > 3 * messages.len())
}
