//! Formats and prints table rows. Formatting runs on any thread, printing on one.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use super::rows::{OutputMode, TableOutputOptions};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::cli::output::convert_write_error;
use crate::io::input::InputName;
use crate::jobs::preview::EscapedText;
use crate::jobs::table::{ColumnAligner, DelimitedFormat, rename_reserved_columns};

/// Separates the cells of a row until they are aligned. It is escaped inside a cell.
const CELL_SEPARATOR: char = '\r';

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum TableFormat {
    Csv,
    Tsv,
    /// One object per row
    #[value(alias = "jsonl")]
    Json,
    /// Human-readable aligned columns
    Aligned,
}

pub(super) struct RowFormatter {
    format: TableFormat,
    guards_formulas: bool,
    /// Whether a row starts with a file name column, and whether with a line number column.
    location_columns: [bool; 2],
    header: String,
    /// Each column name as a JSON string followed by a colon.
    json_keys: Vec<String>,
}

impl RowFormatter {
    /// An added column (`file`, `line`, `count`) keeps its name in the header; any other column with that name is
    /// renamed.
    pub fn new(options: &TableOutputOptions, has_several_files: bool) -> Self {
        let &TableOutputOptions { format, guards_formulas, is_numbered, .. } = options;
        let location_columns = [is_numbered && has_several_files, is_numbered];
        let leading_names = &["file", "line"][location_columns.iter().filter(|is_shown| !**is_shown).count()..];
        let names: Vec<&str> = options.columns.iter().map(|column| &*column.name).collect();
        let trailing_names: &[&str] = match options.mode {
            OutputMode::Rows => &[],
            OutputMode::Counts => &["count"],
            OutputMode::Unmatched => {
                return Self {
                    format,
                    guards_formulas,
                    location_columns,
                    header: String::new(),
                    json_keys: Vec::new(),
                };
            }
        };
        let json_keys = names.iter().map(|name| to_json_string(name) + ":").collect();
        let formatter = Self { format, guards_formulas, location_columns, header: String::new(), json_keys };
        let names = rename_reserved_columns(&names, &[leading_names, trailing_names].concat());
        let cells = leading_names.iter().copied().chain(names.iter().map(String::as_str));
        let mut header = String::new();
        formatter.write_cells(cells.chain(trailing_names.iter().copied()), &mut header);
        Self { header, ..formatter }
    }

    /// Formats `name` for the file column: as a JSON string, or with line breaks replaced by spaces.
    pub fn format_file_name(&self, name: InputName<'_>) -> String {
        let name = name.to_string();
        if self.format == TableFormat::Json { to_json_string(&name) } else { name.replace(['\n', '\r'], " ") }
    }

    pub fn write_row<'a>(
        &self,
        file: &str,
        line: usize,
        cells: impl Iterator<Item = Option<Cow<'a, str>>>,
        out: &mut String,
    ) {
        if self.format == TableFormat::Json {
            let _ = write!(out, r#"{{"file":{file},"line":{line},"#);
            self.write_fields(cells, out);
            return out.push_str("}\n");
        }
        let line = self.location_columns[1].then(|| line.to_string());
        let location_cells = [self.location_columns[0].then_some(file), line.as_deref()];
        self.write_cells(
            location_cells.into_iter().flatten().map(Cow::from).chain(cells.map(|cell| cell.unwrap_or_default())),
            out,
        );
    }

    pub fn write_count<'a>(&self, values: impl Iterator<Item = Cow<'a, str>>, count: usize, out: &mut String) {
        if self.format == TableFormat::Json {
            let _ = write!(out, r#"{{"count":{count},"#);
            self.write_fields(values.map(Some), out);
            return out.push_str("}\n");
        }
        self.write_cells(values.chain([count.to_string().into()]), out);
    }

    /// Appends the line `text` as grep prints it: as its original `bytes`, except in JSON.
    pub fn write_line(&self, file: &str, line: usize, text: &str, bytes: &[u8], out: &mut Vec<u8>) {
        let _ = match (self.format, self.location_columns) {
            (TableFormat::Json, _) => write!(out, r#"{{"file":{file},"line":{line},"text":{}}}"#, to_json_string(text)),
            (_, [true, _]) => write!(out, "{file}:{line}:"),
            (_, [_, true]) => write!(out, "{line}:"),
            _ => Ok(()),
        };
        if self.format != TableFormat::Json {
            out.extend_from_slice(bytes);
        }
        out.push(b'\n');
    }

    fn write_fields<'a>(&self, cells: impl Iterator<Item = Option<Cow<'a, str>>>, out: &mut String) {
        out.push_str(r#""fields":{"#);
        for (key, cell) in self.json_keys.iter().zip(cells) {
            let is_plain = |text: &str| {
                text.bytes().fold(true, |all, byte| all & (byte >= b' ') & (byte != b'"') & (byte != b'\\'))
            };
            let cell = cell.as_deref();
            match cell {
                Some(text) if is_plain(text) => out.extend([key, "\"", text, "\","]),
                _ => out.extend([key, &*serde_json::Value::from(cell).to_string(), ","]),
            }
        }
        out.pop();
        out.push('}');
    }

    fn write_cells(&self, cells: impl Iterator<Item = impl AsRef<str>>, out: &mut String) {
        match self.format {
            TableFormat::Csv => DelimitedFormat::Csv.write_row(cells, self.guards_formulas, out),
            TableFormat::Tsv => DelimitedFormat::Tsv.write_row(cells, self.guards_formulas, out),
            TableFormat::Json => {}
            TableFormat::Aligned => {
                cells.for_each(|cell| _ = write!(out, "{}{CELL_SEPARATOR}", EscapedText(cell.as_ref())));
                out.push('\n');
            }
        }
    }
}

fn to_json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Prints formatted rows, preceded once by the header.
pub(super) struct TableWriter {
    header: String,
    aligned: Option<ColumnAligner>,
}

impl TableWriter {
    pub fn new(formatter: &RowFormatter) -> Self {
        let is_aligned = formatter.format == TableFormat::Aligned && !formatter.header.is_empty();
        Self { header: formatter.header.clone(), aligned: is_aligned.then(ColumnAligner::default) }
    }

    pub fn print_rows(&mut self, rows: &[u8]) -> Result<(), CliError> {
        let header = std::mem::take(&mut self.header);
        if self.aligned.is_none() && !io::stdout().is_terminal() {
            return [header.as_bytes(), rows]
                .iter()
                .try_for_each(|bytes| io::stdout().write_all(bytes))
                .map_err(convert_write_error);
        }
        let rows = String::from_utf8_lossy(rows);
        let mut lines = header.split_terminator('\n').chain(rows.split_terminator('\n'));
        match &mut self.aligned {
            Some(aligned) => {
                let lines = aligned.format_rows(lines.map(|line| line.split_terminator(CELL_SEPARATOR)));
                if lines.is_empty() { Ok(()) } else { output::print_line(lines.join("\n")) }
            }
            None => lines.try_for_each(output::print_escaped_on_terminal),
        }
    }
}
