//! The hypothesis that each line is a header of typed columns, with a time among them, followed by a message.

use std::ops::Range;

use super::log_cells::{CellType, LogCell, classify_value, scan_cell, skip_padding};
use super::{MAX_HEADER_CELLS, fraction_where, is_typical};

/// The maximum number of extra cells before a column that is recognized by its type, as in a thread name with spaces.
const MAX_EXTRA_CELLS: usize = 2;
/// The fraction of lines that must have such a column without extra cells.
const MIN_EXACT_FRACTION: f32 = 0.25;
/// The maximum number of words in a delimited header cell that is not a time.
const MAX_CELL_WORDS: usize = 2;
/// The maximum number of consecutive columns of words in a blank-separated header.
const MAX_HEADER_WORDS: usize = 3;
/// The types that identify a column wherever it is.
const ANCHOR_TYPES: [CellType; 6] =
    [CellType::Time, CellType::Level, CellType::CallSite, CellType::Code, CellType::Separator, CellType::Tag];

pub(super) struct HeaderColumns {
    /// `None` if blanks separate the cells.
    delimiter: Option<u8>,
    columns: Vec<Column>,
}

struct Column {
    cell_type: CellType,
    /// `None` for a separator, which is not a field.
    name: Option<String>,
    /// Whether a process ID follows the value, as in `sshd[7]`. It is a field of its own.
    has_pid: bool,
    /// Whether the value follows `name=`.
    has_key: bool,
    /// Whether several blanks follow the value, which words in a message do not have.
    is_padded: bool,
}

/// A sample line, and the offset of its first cell that is not in a column yet.
type Cursor<'a> = (&'a str, usize);

impl HeaderColumns {
    /// Returns the header that `lines` have with `delimiter`, if it contains a time or starts with a level.
    pub fn detect(lines: &[&str], delimiter: Option<u8>) -> Option<Self> {
        let mut header = Self { delimiter, columns: Vec::new() };
        let mut cursors: Vec<Cursor<'_>> = lines.iter().map(|&line| (line, 0)).collect();
        while header.columns.len() < MAX_HEADER_CELLS
            && !header.has_reached_message()
            && let Some(column) = header.detect_column(&mut cursors)
        {
            header.columns.push(column);
        }
        if delimiter.is_none() {
            header.columns.truncate(count_header_columns(&header.columns));
        }
        let has_time = header.columns.iter().any(|column| column.cell_type == CellType::Time);
        let starts_with_level = header.columns.first().is_some_and(|column| column.cell_type == CellType::Level);
        header.name_columns();
        ((has_time || starts_with_level) && (delimiter.is_none() || header.columns.len() >= 2)).then_some(header)
    }

    /// Whether the last columns are words after the time, which only a message has.
    fn has_reached_message(&self) -> bool {
        let word_count = self.columns.iter().rev().take_while(|column| column.cell_type == CellType::Word).count();
        self.delimiter.is_none() && word_count > MAX_HEADER_WORDS && self.has_time()
    }

    /// Returns the column at `cursors` and advances them, unless the message must start there.
    fn detect_column(&self, cursors: &mut [Cursor<'_>]) -> Option<Column> {
        let scan = |&(line, offset): &Cursor<'_>| {
            scan_cell(line, offset, self.delimiter).filter(|cell| self.is_header_cell(line, cell))
        };
        let cells: Vec<Option<LogCell>> = cursors.iter().map(scan).collect();
        if !is_typical(&cells, Option::is_some) {
            return None;
        }
        let get_fraction = |types: &[CellType]| {
            fraction_where(&cells, |cell| cell.as_ref().is_some_and(|cell| types.contains(&cell.cell_type)))
        };
        let is_anchor = |&cell_type: &CellType| {
            let is_found = |(line, offset): Cursor<'_>| self.find_anchor(line, offset, cell_type).is_some();
            // An unknown level does not hide a column of levels.
            let fraction = get_fraction(&[cell_type]);
            (fraction >= MIN_EXACT_FRACTION
                && (fraction >= super::MIN_AGREEMENT || is_typical(cursors, |&cursor| is_found(cursor))))
                || (cell_type == CellType::Level && fraction > 0.5)
        };
        let is_typical_type = |types: &&[CellType]| get_fraction(types) >= super::MIN_AGREEMENT;
        let plain_types: [&[CellType]; 4] = [
            &[CellType::Bracketed],
            &[CellType::Number],
            &[CellType::Name],
            &[CellType::Data, CellType::Number, CellType::Name],
        ];
        let plain_type = || plain_types.into_iter().find(is_typical_type).map_or(CellType::Word, |types| types[0]);
        let cell_type = ANCHOR_TYPES.into_iter().find(is_anchor).unwrap_or_else(plain_type);
        let (mut values, mut padding_lengths) = (Vec::new(), Vec::new());
        for ((line, offset), cell) in cursors.iter_mut().zip(cells) {
            let is_column_cell = |cell: &LogCell| cell.cell_type == cell_type || cell_type == CellType::Word;
            if let Some(cell) =
                cell.filter(is_column_cell).or_else(|| Some(self.read_cell(line, *offset, cell_type)?.1))
            {
                values.push(&line[cell.value]);
                padding_lengths.push(line[cell.end..].bytes().take_while(|&byte| byte == b' ').count());
                *offset = cell.end;
            }
        }
        let key = values.first()?.split_once('=').map(|(key, _)| key);
        let key =
            key.filter(|key| is_typical(&values, |value| value.split_once('=').is_some_and(|pair| pair.0 == *key)));
        Some(Column {
            cell_type,
            name: key.or_else(|| suggest_name(cell_type, &values)).map(str::to_owned),
            has_pid: fraction_where(&values, |value| find_pid(value).is_some()) >= MIN_EXACT_FRACTION,
            has_key: key.is_some(),
            is_padded: is_typical(&padding_lengths, |&length| length > 1),
        })
    }

    /// Whether `cell` is short, and leaves text for the message.
    fn is_header_cell(&self, line: &str, cell: &LogCell) -> bool {
        let value = &line[cell.value.clone()];
        match self.delimiter {
            None => cell.cell_type != CellType::Quoted && skip_padding(line, cell.end) < line.len(),
            Some(_) if cell.cell_type == CellType::Time => true,
            Some(_) => value.split_ascii_whitespace().count() <= MAX_CELL_WORDS && !value.contains(['"', '=']),
        }
    }

    /// Returns the first cell of `cell_type` near `offset`, after the end of the extra cells that precede it.
    fn find_anchor(&self, line: &str, mut offset: usize, cell_type: CellType) -> Option<(usize, LogCell)> {
        for _ in 0..=if self.delimiter.is_none() { MAX_EXTRA_CELLS } else { 0 } {
            let cell = scan_cell(line, offset, self.delimiter)?;
            if cell.cell_type == cell_type {
                return Some((offset, cell));
            }
            offset = cell.end;
        }
        None
    }

    /// Like [`Self::find_anchor`], for any `cell_type`. Returns `None` if `line` lacks the column.
    fn read_cell(&self, line: &str, offset: usize, cell_type: CellType) -> Option<(usize, LogCell)> {
        let scan_next = || Some((offset, scan_cell(line, offset, self.delimiter)?));
        match cell_type {
            CellType::Time => self.find_anchor(line, offset, cell_type),
            _ if self.delimiter.is_some() => scan_next(),
            CellType::Level => scan_next(),
            CellType::CallSite | CellType::Code | CellType::Separator | CellType::Tag => {
                self.find_anchor(line, offset, cell_type)
            }
            CellType::Bracketed => scan_next().filter(|(_, cell)| line[..cell.value.start].trim_end().len() > offset),
            _ => scan_next(),
        }
    }

    /// Replaces the suggested names with unique ones, and names the columns that only their neighbors identify.
    fn name_columns(&mut self) {
        let mut names: Vec<String> = vec!["message".to_owned()];
        for index in 0..self.columns.len() {
            let precedes_tag = self
                .columns
                .get(index + 1)
                .is_some_and(|next| matches!(next.cell_type, CellType::Tag | CellType::Code));
            let follows_time = index > 0 && self.columns[index - 1].cell_type == CellType::Time;
            let column = &mut self.columns[index];
            let is_host = follows_time
                && precedes_tag
                && matches!(column.cell_type, CellType::Word | CellType::Data | CellType::Name);
            let is_taken = |name: &str| names.iter().any(|taken| taken == name);
            column.has_pid &= !is_taken("pid") && !column.has_key;
            let base = match column.name.as_deref() {
                None => continue,
                Some(_) if is_host && !column.has_key => "host",
                Some("pid") if is_taken("pid") => "thread",
                Some(name) => name,
            };
            let numbered = (2..).map(|number| format!("{base}_{number}"));
            column.name = [base.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name));
            names.extend(column.name.clone().into_iter().chain(column.has_pid.then(|| "pid".to_owned())));
        }
    }

    /// Returns the name of each field that [`Self::split_fields`] appends.
    pub fn list_field_names(&self) -> Vec<String> {
        let get_names =
            |column: &Column| column.name.clone().into_iter().chain(column.has_pid.then(|| "pid".to_owned()));
        self.columns.iter().flat_map(get_names).chain(["message".to_owned()]).collect()
    }

    /// Appends the header fields and the message of `line` to `fields`. Returns `None` if it has no such header.
    pub fn split_fields(&self, line: &str, fields: &mut Vec<Range<usize>>) -> Option<()> {
        let mut offset = 0;
        for (index, column) in self.columns.iter().enumerate() {
            let mut value = offset..offset;
            match self.read_cell(line, offset, column.cell_type) {
                Some((_, cell))
                    if index == 0
                        && column.cell_type == CellType::Level
                        && !self.has_time()
                        && cell.cell_type != CellType::Level =>
                {
                    return None;
                }
                Some((extra_end, cell)) => {
                    value = cell.value;
                    match (column.cell_type, fields.last_mut()) {
                        _ if extra_end == offset => {}
                        (CellType::Tag, _) => value.start = skip_padding(line, offset),
                        (_, Some(previous)) => previous.end = extra_end,
                        (_, None) => return None,
                    }
                    offset = cell.end;
                }
                None if column.cell_type == CellType::Time || self.delimiter.is_some() => return None,
                None => {}
            }
            column.push_fields(line, value, fields);
        }
        let message = skip_padding(line, offset)..line.len();
        let is_quoted = self.delimiter.is_some()
            && line[message.clone()].starts_with('"')
            && scan_cell(line, message.start, None)
                .is_some_and(|cell| cell.cell_type == CellType::Quoted && cell.end == message.end);
        fields.push(if is_quoted { message.start + 1..message.end - 1 } else { message });
        Some(())
    }

    fn has_time(&self) -> bool {
        self.columns.iter().any(|column| column.cell_type == CellType::Time)
    }
}

impl Column {
    fn push_fields(&self, line: &str, value: Range<usize>, fields: &mut Vec<Range<usize>>) {
        let text = &line[value.clone()];
        if self.has_pid {
            let (name_end, pid) = find_pid(text).map_or((value.end, value.end..value.end), |bracket| {
                (value.start + bracket, value.start + bracket + 1..value.end - 1)
            });
            fields.extend([value.start..name_end, pid]);
        } else if self.has_key {
            fields.push(value.start + text.find('=').map_or(0, |index| index + 1)..value.end);
        } else if self.name.is_some() {
            fields.push(value);
        }
    }
}

/// Returns the offset of the bracket in a `value` such as `sshd[7]`.
fn find_pid(value: &str) -> Option<usize> {
    let (name, pid) = value.strip_suffix(']')?.rsplit_once('[')?;
    (!name.is_empty() && pid.parse::<u32>().is_ok()).then_some(name.len())
}

fn suggest_name(cell_type: CellType, values: &[&str]) -> Option<&'static str> {
    let has_values_of = |expected: CellType| is_typical(values, |value| classify_value(value) == expected);
    Some(match cell_type {
        CellType::Separator if values.iter().all(|value| classify_value(value) == CellType::Separator) => return None,
        CellType::Time => "time",
        CellType::Level => "level",
        CellType::CallSite => "call_site",
        CellType::Code => "event",
        _ if has_values_of(CellType::Number) => "pid",
        CellType::Bracketed if !has_values_of(CellType::Name) => "thread",
        CellType::Data if !is_typical(values, |value| find_pid(value).is_some()) => "id",
        _ => "source",
    })
}

/// Returns how many of the blank-separated `columns` are the header. The others are the first words of the messages,
/// so a column of words or numbers counts only if a more distinctive one follows it.
fn count_header_columns(columns: &[Column]) -> usize {
    let (mut count, mut has_level, mut is_terminated) = (0, false, false);
    for (index, column) in columns.iter().enumerate() {
        let word_count = columns[count..index].iter().filter(|column| column.cell_type == CellType::Word).count();
        let has_time = columns[..index].iter().any(|column| column.cell_type == CellType::Time);
        let is_header = match column.cell_type {
            CellType::Time => !has_time || !(has_level || is_terminated),
            CellType::Level => !has_level,
            _ if count == 0 => false,
            CellType::CallSite | CellType::Code => word_count <= 1,
            CellType::Separator => word_count <= 1 && (!is_terminated || index == count),
            _ if is_terminated => false,
            CellType::Tag => word_count <= usize::from(!has_level),
            _ if column.has_pid => word_count <= usize::from(!has_level),
            CellType::Bracketed | CellType::Name => word_count == 0,
            CellType::Word => index == count && column.is_padded,
            _ => index == count && (!has_level || column.has_key),
        };
        if is_header {
            count = index + 1;
            has_level |= column.cell_type == CellType::Level;
            is_terminated =
                matches!(column.cell_type, CellType::Tag | CellType::Separator | CellType::CallSite | CellType::Code);
        }
    }
    count
}
