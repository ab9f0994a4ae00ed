//! Chooses the layout of a document among the hypotheses, and applies it to any line.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::column_names::deduplicate_names;
use super::margins::{is_comment, is_unit_row};
use super::stanza::{self, StanzaSyntax};
use super::{aligned, keyed, logged, separated, spaced};
use crate::regex::expr::Expr;
use crate::text::fraction::fraction;

/// The number of leading lines on which the hypotheses are tested.
pub(crate) const MAX_LAYOUT_LINES: usize = 1000;
/// The fraction of the lines with content that must be rows.
const MIN_ROW_FRACTION: f32 = 0.6;

/// Each returns the hypotheses of one family for a sample. The first wins a tie.
const PROPOSERS: &[Proposer] = &[
    keyed::propose_layouts,
    separated::propose_layouts,
    aligned::propose_layouts,
    logged::propose_layouts,
    spaced::propose_layouts,
    stanza::propose_layouts,
];

type Proposer = fn(&[&str]) -> Vec<Hypothesis>;

/// The byte range of each column's cell in a line, without padding and quotes. `None` if the line lacks the column.
pub(crate) type Cells = Vec<Option<Range<usize>>>;

/// What a line is in a [`Layout`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineRole {
    Row,
    /// A row that also has a key which is not a column. See [`Layout::find_new_keys`].
    PartialRow,
    /// A line of a log that has no header, or of a stanza that has no key. It has only the last cell.
    Continuation,
    Blank,
    /// A line above the header or the first row, a row of units, or a comment.
    Title,
    Header,
    /// A horizontal line, such as `-----+---`.
    Rule,
    Total,
    /// A line that does not fit the layout.
    Other,
}

impl LineRole {
    pub fn is_row(self) -> bool {
        matches!(self, Self::Row | Self::PartialRow)
    }
}

/// The syntax of a document's rows.
pub(super) trait RowSyntax: Send + Sync {
    /// Describes the syntax to the user, as in "comma-separated values".
    fn describe(&self) -> String;

    fn is_log(&self) -> bool {
        false
    }

    fn as_stanzas(&self) -> Option<&StanzaSyntax> {
        None
    }

    /// Returns the role of `line`, which is not blank. For a row, sets its `cells`, which are all `None` on entry.
    fn split_line(&self, line: &str, cells: &mut [Option<Range<usize>>]) -> LineRole;

    /// Returns the value of `cell`, with its escape sequences decoded.
    fn decode_cell<'a>(&self, line: &'a str, cell: Range<usize>) -> Cow<'a, str> {
        Cow::Borrowed(&line[cell])
    }

    /// Whether a quoted cell may contain a line break.
    fn allows_line_breaks(&self) -> bool {
        false
    }

    /// Returns an expression for a whole row with one group for each of `group_names`, if there is an exact one.
    fn build_expr(&self, _group_names: &[String]) -> Option<Expr> {
        None
    }

    /// Whether the columns are keys, so that any line may add one.
    fn has_keys(&self) -> bool {
        false
    }

    /// Returns the keys of `line` that are not columns.
    fn find_new_keys(&self, _line: &str) -> Vec<String> {
        Vec::new()
    }

    /// Makes `key` the last column. Returns `false` if it is a column already, or cannot be one.
    fn add_key(&mut self, _key: &str) -> bool {
        false
    }
}

/// A possible layout of the sample.
pub(super) struct Hypothesis {
    pub syntax: Box<dyn RowSyntax>,
    pub column_names: Vec<String>,
    /// From 0 to 1: how unlikely it is that lines fit `syntax` by chance.
    pub specificity: f32,
}

/// The columns of a document, and the syntax of its rows.
pub(crate) struct Layout {
    syntax: Box<dyn RowSyntax>,
    column_names: Vec<String>,
    has_names: bool,
    /// Whether the document starts with `#`, so that any line may be a comment.
    has_comments: bool,
    /// The line of units under the header.
    unit_line: Option<String>,
}

impl Layout {
    /// Returns the best layout for a document that starts with `lines`, or `None` if no layout fits most of them.
    pub fn detect(lines: &[&str]) -> Option<Self> {
        let lines = &lines[..lines.len().min(MAX_LAYOUT_LINES)];
        let has_comments = lines.first().is_some_and(|line| line.starts_with('#'));
        // The last of the leading comments may be the header.
        let header_index = lines.iter().take_while(|line| line.starts_with('#')).count().wrapping_sub(1);
        let is_hidden = |index: usize| has_comments && index != header_index && is_comment(lines[index]);
        let sample: Vec<&str> = (0..lines.len()).filter(|&index| !is_hidden(index)).map(|index| lines[index]).collect();
        let mut hypotheses: Vec<_> =
            PROPOSERS.iter().flat_map(|propose_layouts| propose_layouts(&sample)).zip(0..).collect();
        // The specificity is an upper bound of the score, so most hypotheses need no test.
        hypotheses.sort_by(|(a, _), (b, _)| b.specificity.total_cmp(&a.specificity));
        let mut best: Option<((f32, Reverse<usize>), Self)> = None;
        for (Hypothesis { syntax, column_names, specificity }, index) in hypotheses {
            if best.as_ref().is_some_and(|((score, _), _)| *score > specificity) {
                break;
            }
            let has_names = column_names.iter().any(|name| !name.is_empty());
            let column_names = deduplicate_names(column_names);
            let layout = Self { syntax, column_names, has_names, has_comments, unit_line: None };
            let row_fraction = layout.measure_row_fraction(&sample);
            let rank = (row_fraction * specificity, Reverse(index));
            if row_fraction >= MIN_ROW_FRACTION && best.as_ref().is_none_or(|(best_rank, _)| rank > *best_rank) {
                best = Some((rank, layout));
            }
        }
        best.map(|(_, layout)| Self { unit_line: layout.find_unit_line(&sample), ..layout })
    }

    /// Returns the first row of `lines` under a header, if it has the units of the columns.
    fn find_unit_line(&self, lines: &[&str]) -> Option<String> {
        const MAX_TESTED_LINES: usize = 100;
        let mut cells = Cells::new();
        let header_index = lines
            .iter()
            .take(MAX_TESTED_LINES)
            .position(|line| self.split_line(line, &mut cells) == LineRole::Header)?;
        let mut rows = lines[header_index..].iter().take(MAX_TESTED_LINES).filter_map(|&line| {
            self.split_line(line, &mut cells).is_row().then_some(())?;
            Some((line, cells.iter().map(|cell| cell.clone().map_or("", |cell| line[cell].trim())).collect::<Vec<_>>()))
        });
        let (line, first_row) = rows.next()?;
        is_unit_row(&first_row, &rows.map(|(_, row)| row).collect::<Vec<_>>()).then(|| line.to_owned())
    }

    /// Describes the layout to the user, as in "comma-separated values".
    pub fn describe(&self) -> String {
        self.syntax.describe()
    }

    /// Returns the distinct, non-empty names of the columns, in the order of the document.
    pub fn get_column_names(&self) -> &[String] {
        &self.column_names
    }

    /// Whether the document names its columns. Otherwise they are numbered.
    pub fn has_names(&self) -> bool {
        self.has_names
    }

    /// Whether the columns are keys, so that a line after the sample may add one.
    pub fn has_keys(&self) -> bool {
        self.syntax.has_keys()
    }

    /// Whether the columns are the header fields and the message of a log.
    pub fn is_log(&self) -> bool {
        self.syntax.is_log()
    }

    /// Returns the syntax of the stanzas, if the document consists of them. Each line is then a row of a key and a value.
    pub fn as_stanzas(&self) -> Option<&StanzaSyntax> {
        self.syntax.as_stanzas()
    }

    /// Whether a quoted cell may contain a line break. [`Self::split_line`] then also takes a record of several lines.
    pub fn allows_line_breaks(&self) -> bool {
        self.syntax.allows_line_breaks()
    }

    /// Returns an expression that splits the sampled rows as this layout does, with one group per column.
    pub fn build_expr(&self) -> Option<Expr> {
        self.syntax.build_expr(&self.column_names)
    }

    /// Returns the role of `line`. For a row, `cells` gets one entry per column. Reuse `cells` to avoid allocations.
    pub fn split_line(&self, line: &str, cells: &mut Cells) -> LineRole {
        cells.clear();
        cells.resize(self.column_names.len(), None);
        if line.trim_start().is_empty() {
            return LineRole::Blank;
        }
        match self.syntax.split_line(line, cells) {
            LineRole::Header => LineRole::Header,
            LineRole::Other if self.has_comments && line.starts_with('#') => LineRole::Title,
            _ if (self.has_comments && is_comment(line)) || self.unit_line.as_deref() == Some(line) => LineRole::Title,
            role => role,
        }
    }

    /// Returns the value of `cell`, a range from [`Self::split_line`], with its escape sequences decoded.
    pub fn decode_cell<'a>(&self, line: &'a str, cell: Range<usize>) -> Cow<'a, str> {
        self.syntax.decode_cell(line, cell)
    }

    /// Returns the keys that make `line` a [`LineRole::PartialRow`].
    pub fn find_new_keys(&self, line: &str) -> Vec<String> {
        self.syntax.find_new_keys(line)
    }

    /// Appends a column for `key`, a result of [`Self::find_new_keys`], unless there is one.
    pub fn add_key(&mut self, key: String) {
        if self.syntax.add_key(&key) {
            self.column_names.push(key);
        }
    }

    /// Returns the fraction of `lines` that are rows. Titles and continuation lines count less than misfits.
    fn measure_row_fraction(&self, lines: &[&str]) -> f32 {
        const LINES_PER_MISFIT: usize = 4;
        let mut cells = Cells::new();
        let roles: Vec<_> = lines.iter().map(|line| self.split_line(line, &mut cells)).collect();
        let count_role = |role| roles.iter().filter(|&&other| other == role).count();
        let row_count = roles.iter().filter(|role| role.is_row()).count();
        let minor_count = count_role(LineRole::Title) + count_role(LineRole::Continuation);
        let misfit_count = count_role(LineRole::Other) + minor_count / LINES_PER_MISFIT;
        let is_only_header = roles == [LineRole::Header];
        if is_only_header { 1.0 } else { fraction(row_count, row_count + misfit_count) }
    }
}
