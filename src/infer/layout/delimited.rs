//! The hypothesis that lines are the rows of a table: locates the header row.

use super::{DELIMITERS, Dialect, has_digit};

/// The number of leading lines searched for the header row.
const MAX_HEADER_LINES: usize = 12;

/// The header lines and the data rows of a table.
#[derive(Debug, PartialEq)]
pub(crate) struct TableRows {
    /// The number of leading lines up to and including the header row.
    pub header_line_count: usize,
    pub row_indexes: Vec<usize>,
}

impl TableRows {
    /// Returns `None` if the non-blank `lines` are not a table with a header. Titles, headers and separator lines are
    /// recognized by having no digit while nearly all rows have one.
    pub fn detect(lines: &[&str]) -> Option<Self> {
        (0..lines.len().min(MAX_HEADER_LINES)).filter(|&index| !has_digit(lines[index])).find_map(|header_index| {
            let row_indexes: Vec<_> = (header_index + 1..lines.len()).filter(|&row| has_digit(lines[row])).collect();
            let is_delimiter = |delimiter| {
                let count_cells =
                    |index: usize| Dialect::Delimited { delimiter, has_quoting: false }.count_cells(lines[index]);
                let column_count = count_cells(header_index);
                column_count > 1
                    && row_indexes.iter().filter(|&&row| count_cells(row) >= column_count).count() * 10
                        >= lines.len() * 7
            };
            let is_only_header = header_index == 0 && row_indexes.len() + 1 == lines.len();
            (!row_indexes.is_empty() && (is_only_header || DELIMITERS.into_iter().any(is_delimiter)))
                .then_some(Self { header_line_count: header_index + 1, row_indexes })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINES: [&str; 5] = ["part,note,count", r#"bolt,"M4, zinc",12"#, "nut,plain,7", "pin,short,30", "cap,red,2"];

    #[test]
    fn rows_follow_the_header() {
        assert_eq!(TableRows::detect(&LINES), Some(TableRows { header_line_count: 1, row_indexes: vec![1, 2, 3, 4] }));
        assert_eq!(TableRows::detect(&LINES[1..]), None);
    }
}
