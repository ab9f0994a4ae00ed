//! Writes rows as CSV or TSV, with a guard against formula injection in spreadsheets.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DelimitedFormat {
    Csv = 1,
    Tsv = 2,
}

impl DelimitedFormat {
    /// Appends one row and its line break, with the formula guard.
    pub fn write_guarded_row<'a>(self, cells: impl Iterator<Item = &'a str>, out: &mut String) {
        self.write_row(cells, true, out);
    }

    /// Appends one row and its line break. If `guards_formulas`, a cell that may be a formula gets the prefix `'`.
    pub fn write_row(self, cells: impl Iterator<Item = impl AsRef<str>>, guards_formulas: bool, out: &mut String) {
        let start = out.len();
        for cell in cells {
            self.write_cell(cell.as_ref(), guards_formulas, out);
            out.push(if self == Self::Csv { ',' } else { '\t' });
        }
        out.pop();
        // CSV parsers skip empty lines, so a single empty cell is quoted.
        out.push_str(if out.len() == start { "\"\"\n" } else { "\n" });
    }

    fn write_cell(self, cell: &str, guards_formulas: bool, out: &mut String) {
        let flags = cell.bytes().fold(0, |flags, byte| flags | QUOTING_FLAGS[usize::from(byte)]);
        let is_quoted = flags & self as u8 != 0 || cell.as_bytes().first() == Some(&b'"');
        if is_quoted {
            out.push('"');
        }
        if guards_formulas && is_formula(cell) {
            out.push('\'');
        }
        if is_quoted {
            out.extend([&cell.replace('"', "\"\""), "\""]);
        } else {
            out.push_str(cell);
        }
    }
}

/// For each byte, the bits of the formats in which a cell that contains it is quoted.
static QUOTING_FLAGS: [u8; 256] = {
    let (csv, tsv, mut flags) = (DelimitedFormat::Csv as u8, DelimitedFormat::Tsv as u8, [0; 256]);
    // In many locales, spreadsheets use the semicolon as the delimiter.
    (flags[b',' as usize], flags[b';' as usize], flags[b'"' as usize]) = (csv, csv, csv);
    (flags[b'\t' as usize], flags[b'\n' as usize], flags[b'\r' as usize]) = (tsv, csv | tsv, csv | tsv);
    flags
};

/// Whether a spreadsheet may evaluate `cell`: it starts with an operator, and is neither a placeholder nor a number.
fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_ascii();
    let Some(b'=' | b'+' | b'-' | b'@') = cell.as_bytes().first() else { return false };
    let operand = &cell[1..];
    let is_placeholder = operand.is_empty() || cell.bytes().all(|byte| matches!(byte, b'-' | b'+'));
    !(is_placeholder || (cell.starts_with(['+', '-']) && is_unsigned_number(operand)))
}

/// Accepts digits with decimal or grouping separators, and an optional exponent or percent sign.
fn is_unsigned_number(text: &str) -> bool {
    let text = text.strip_suffix('%').unwrap_or(text);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    mantissa.bytes().any(|byte| byte.is_ascii_digit())
        && mantissa.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
        && exponent.parse::<i32>().is_ok()
}
