//! The hypothesis that each line is a JSON object or a list of `key=value` pairs. The keys are the columns.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::LineRole;
use super::document::{Hypothesis, RowSyntax};
use super::pairs::{PairHandler, scan_json_pairs, scan_logfmt_pairs};

/// Bounds the memory of a document whose keys are data.
const MAX_KEY_COUNT: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Notation {
    Json,
    Logfmt,
}

#[derive(Debug)]
struct KeyedSyntax {
    notation: Notation,
    column_indexes: FxHashMap<String, usize>,
}

pub(super) fn propose_layouts(lines: &[&str]) -> Vec<Hypothesis> {
    [Notation::Json, Notation::Logfmt].into_iter().filter_map(|notation| propose_layout(lines, notation)).collect()
}

fn propose_layout(lines: &[&str], notation: Notation) -> Option<Hypothesis> {
    let mut syntax = KeyedSyntax { notation, column_indexes: FxHashMap::default() };
    let (mut column_names, mut pair_count) = (Vec::new(), 0);
    for line in lines {
        column_names.extend(syntax.find_new_keys(line).into_iter().filter(|key| syntax.add_key(key)));
        syntax.scan_pairs(line, &mut |_, _| pair_count += 1);
    }
    // A configuration file has one pair per line, or a new key in each pair.
    let has_records = notation == Notation::Json || pair_count > lines.len().max(column_names.len());
    (has_records && !column_names.is_empty()).then(|| Hypothesis {
        syntax: Box::new(syntax),
        column_names,
        specificity: 1.0,
    })
}

impl KeyedSyntax {
    fn scan_pairs(&self, line: &str, on_pair: &mut PairHandler<'_>) -> Option<()> {
        match self.notation {
            Notation::Json => scan_json_pairs(line, on_pair),
            Notation::Logfmt => scan_logfmt_pairs(line, on_pair),
        }
    }
}

/// Returns the column name for the occurrence of `key` in one line with the 1-based `number`.
fn name_occurrence(key: &str, number: usize) -> Cow<'_, str> {
    if number == 1 { key.into() } else { format!("{key}_{number}").into() }
}

impl RowSyntax for KeyedSyntax {
    fn describe(&self) -> String {
        if self.notation == Notation::Json { "JSON lines" } else { "key=value pairs" }.to_owned()
    }

    fn split_line(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> LineRole {
        let mut role = LineRole::Row;
        let result = self.scan_pairs(line, &mut |key, value| {
            let mut indexes = (1..).map_while(|number| self.column_indexes.get(&*name_occurrence(key, number)));
            match indexes.find(|&&index| cells[index].is_none()) {
                Some(&index) => cells[index] = value,
                None => role = LineRole::PartialRow,
            }
        });
        result.map_or(LineRole::Other, |()| role)
    }

    fn decode_cell<'a>(&self, line: &'a str, cell: Range<usize>) -> Cow<'a, str> {
        let text = &line[cell.clone()];
        if !text.contains('\\') || !line[..cell.start].ends_with('"') {
            return text.into();
        }
        serde_json::from_str::<String>(&line[cell.start - 1..=cell.end]).map_or(text.into(), Cow::Owned)
    }

    fn has_keys(&self) -> bool {
        true
    }

    fn find_new_keys(&self, line: &str) -> Vec<String> {
        let (mut new_keys, mut counts) = (Vec::new(), FxHashMap::<String, usize>::default());
        let result = self.scan_pairs(line, &mut |key, _| {
            let count = counts.entry(key.to_owned()).or_default();
            *count += 1;
            let name = name_occurrence(key, *count);
            new_keys.extend((!self.column_indexes.contains_key(&*name)).then(|| name.into_owned()));
        });
        result.map_or_default(|()| new_keys)
    }

    fn add_key(&mut self, key: &str) -> bool {
        let index = self.column_indexes.len();
        let is_added = index < MAX_KEY_COUNT && !self.column_indexes.contains_key(key);
        if is_added {
            self.column_indexes.insert(key.to_owned(), index);
        }
        is_added
    }
}
