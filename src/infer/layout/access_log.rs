//! The hypothesis that lines are requests to a web server, in the Common Log Format or an extension of it.

use std::ops::Range;

use super::log_cells::{CellType, LogCell, scan_cells};
use super::{MAX_HEADER_CELLS, is_typical};

const COMMON_FIELDS: [&str; 7] = ["client", "ident", "user", "time", "request", "status", "size"];
const COMBINED_FIELDS: [&str; 2] = ["referrer", "agent"];
/// The index of the time in [`COMMON_FIELDS`].
const TIME_INDEX: usize = 3;

pub(super) struct AccessLog {
    /// The number of cells before the client, such as the virtual host.
    prefix_count: usize,
    field_count: usize,
}

impl AccessLog {
    pub fn detect(lines: &[&str]) -> Option<Self> {
        let detect_line = |line: &&str| {
            let cells: Vec<LogCell> =
                scan_cells(line, None).take(if line.contains('"') { MAX_HEADER_CELLS } else { 0 }).collect();
            let prefix_count = cells.windows(COMMON_FIELDS.len()).position(is_request)?;
            Some(Self { prefix_count, field_count: cells.len() })
        };
        let first = lines.iter().take(MAX_HEADER_CELLS).find_map(detect_line)?;
        let formats: Vec<Option<Self>> = lines.iter().map(detect_line).collect();
        let is_same = |format: &Option<Self>| format.as_ref().is_some_and(|it| it.prefix_count == first.prefix_count);
        is_typical(&formats, is_same)
            .then(|| formats.into_iter().filter(is_same).flatten().max_by_key(|it| it.field_count))?
    }

    pub fn list_field_names(&self) -> Vec<String> {
        let get_name = |index: usize| match index.checked_sub(self.prefix_count) {
            Some(index) => COMMON_FIELDS.iter().chain(&COMBINED_FIELDS).nth(index).copied(),
            None => (index == 0).then_some("host"),
        };
        (0..self.field_count)
            .map(|index| get_name(index).map_or_else(|| format!("field_{}", index + 1), str::to_owned))
            .collect()
    }

    /// Appends the fields of `line` to `fields`. The last one includes any further cells.
    pub fn split_fields(&self, line: &str, fields: &mut Vec<Range<usize>>) -> Option<()> {
        let cells: Vec<LogCell> = scan_cells(line, None).collect();
        is_request(cells.get(self.prefix_count..self.prefix_count + COMMON_FIELDS.len())?).then_some(())?;
        fields.extend(cells.iter().take(self.field_count).map(|cell| cell.value.clone()));
        fields.resize(self.field_count, line.len()..line.len());
        if cells.len() > self.field_count {
            fields.last_mut()?.end = line.len();
        }
        Some(())
    }
}

fn is_request(cells: &[LogCell]) -> bool {
    let types = cells[TIME_INDEX..].iter().map(|cell| cell.cell_type);
    types.take(3).eq([CellType::Time, CellType::Quoted, CellType::Number])
}
