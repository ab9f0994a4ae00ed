//! Classifies the lines of a log: by event identifier if they have one, and otherwise by message.

use std::num::NonZeroU64;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::events::EventKinds;
use super::line_counts::{LineGroupCounts, add_events_to_hashes, hash_lines};
use super::messages::MessageClusterer;
use super::number_mask::{find_number_indexes, hash_without_numbers};
use super::{ClusterList, LineClass};
use crate::budget::Budget;
use crate::infer::layout::{LineParts, MessageLocator};

#[derive(Default)]
pub(super) struct LogClusterer {
    pub locator: MessageLocator,
    /// For each hash of a line without its numbers, the indexes of the numbers that are part of its event identifier.
    event_numbers: FxHashMap<u64, Range<usize>>,
    /// The lines of the current batch that were already split, by index.
    parts_by_line: FxHashMap<usize, LineParts>,
    event_kinds: EventKinds,
    messages: MessageClusterer,
}

impl LogClusterer {
    /// Detects the layouts of `lines`, and hashes each without its numbers, except those of its event identifier.
    pub fn hash_lines(&mut self, lines: &[&str]) -> Vec<Option<NonZeroU64>> {
        let mut hashes = hash_lines(lines, hash_without_numbers);
        let new_groups = LineGroupCounts::new(lines, &hashes, |hash| !self.event_numbers.contains_key(&hash));
        self.locator.detect_layouts(&new_groups.collect_layout_lines(), lines);
        let has_events = self.locator.has_events();
        for (group, line) in new_groups.groups.iter().zip(new_groups.iter_prefixes()) {
            let parts = has_events.then(|| self.locator.split_line(line));
            let event = parts.as_ref().and_then(|parts| parts.event.clone());
            self.event_numbers.insert(group.hash, event.map_or(0..0, |event| find_number_indexes(line, event)));
            self.parts_by_line.extend(parts.map(|parts| (group.first_line, parts)));
        }
        if has_events {
            add_events_to_hashes(lines, &mut hashes, &self.event_numbers);
        }
        hashes
    }

    /// Returns the class of each of `new_groups`. New kinds are added to `clusters`; existing ones keep their lines.
    pub fn classify_groups(
        &mut self,
        new_groups: &LineGroupCounts<'_, '_>,
        clusters: &mut ClusterList,
        budget: &Budget,
    ) -> Vec<LineClass> {
        let mut parts_by_line = std::mem::take(&mut self.parts_by_line);
        let lines: Vec<(&str, LineParts)> = (new_groups.iter_prefixes().zip(&new_groups.groups))
            .map(|(line, group)| {
                (line, parts_by_line.remove(&group.first_line).unwrap_or_else(|| self.locator.split_line(line)))
            })
            .collect();
        self.event_kinds.add_events(&lines, clusters);
        let event_kinds: Vec<_> =
            lines.iter().map(|(line, parts)| self.event_kinds.get_kind(&line[parts.event.clone()?])).collect();
        let messages: Vec<(&str, usize)> = (0..lines.len())
            .filter(|&index| event_kinds[index].is_none())
            .map(|index| (&lines[index].0[lines[index].1.message.clone()], new_groups.groups[index].count))
            .collect();
        let mut message_kinds = self.messages.assign_kinds(&messages, clusters, budget).into_iter();
        let kinds = event_kinds.into_iter().filter_map(|kind| kind.or_else(|| message_kinds.next()));
        kinds.zip(lines).map(|(kind, (_, parts))| LineClass::new(kind, parts.level)).collect()
    }

    pub fn clear_caches(&mut self) {
        self.event_numbers.clear();
        self.messages.clear_cache();
    }
}
