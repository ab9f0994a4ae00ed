//! Adds capture groups to a regex whose match set is already decided.
//!
//! Running the regex on its matches gives each of its `segments` a column of cells. A wildcard segment whose cells have
//! structure is expanded (`refine`). Then the user's `named_fields` become the groups, with a `split` where a field
//! starts or ends inside a segment. Without named fields, all `values` become groups and get inferred `names`.
//! `layout_columns` gives both steps the document's columns. A `lookup` finds named fields in lines that the regex misses.

mod column;
mod layout_columns;
pub(crate) mod lookup;
mod named_fields;
mod names;
mod refine;
mod segments;
mod split;
mod values;

use std::ops::Range;

use self::column::ColumnSynthesizer;
use self::layout_columns::LayoutColumns;
pub(crate) use self::named_fields::FieldExample;
pub(crate) use self::segments::Cell;
use super::synthesize::SynthesisOptions;
use crate::budget::Budget;
use crate::patterns::UserPattern;
use crate::regex::backtracking;
use crate::regex::expr::{Expr, Regex, longest_first};

/// A substring of an example to capture as a named group.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field<'a> {
    /// The group name. Several examples may each provide a field with the same name.
    pub name: &'a str,
    /// The text of the example.
    pub example: &'a str,
    /// The byte range of the value in `example`.
    pub bytes: Range<usize>,
}

/// The input for adding groups: the matches of a regex, and the user's field examples and patterns.
pub(crate) struct CaptureInput<'f, 'a> {
    pub cells: &'f [Cell<'a>],
    pub field_examples: &'f [FieldExample<'a>],
    /// The first lines of the document, from which its layout is detected.
    pub header_lines: &'f [&'a str],
    pub user_patterns: &'a [UserPattern],
    pub budget: &'f Budget,
}

/// Options for one attempt to add capture groups.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CaptureStrategy {
    /// Whether wildcard segments are expanded.
    refines: bool,
    /// Whether a named field accepts other values when only one value was observed.
    generalizes_literals: bool,
}

impl CaptureStrategy {
    /// All strategies in order of preference. The last changes the regex least.
    pub const ALL: [Self; 3] = [
        Self { refines: true, generalizes_literals: true },
        Self { refines: false, generalizes_literals: true },
        Self { refines: false, generalizes_literals: false },
    ];

    /// Returns `regex` with its groups replaced, or `None` if the result is not safe from excessive backtracking or
    /// does not capture every field example.
    pub fn add_capture_groups(self, regex: &Regex, input: &CaptureInput<'_, '_>) -> Option<Regex> {
        let CaptureInput { cells, field_examples, header_lines, user_patterns, budget } = *input;
        let columns = &LayoutColumns::detect(header_lines, cells);
        let options = SynthesisOptions { user_patterns, ..SynthesisOptions::default() };
        let synthesizer = ColumnSynthesizer { options, columns, budget };
        let order_alternatives = |body: &Expr| if regex.is_whole_line() { body.clone() } else { longest_first(body) };
        let build_safe_regex = |body| backtracking::make_safe(Regex { body, ..regex.clone() });
        let mut body = order_alternatives(&regex.body.without_captures());
        if self.refines {
            body = synthesizer.refine_wildcards(&body, cells);
        }
        if field_examples.is_empty() {
            return build_safe_regex(values::capture_values(
                &body,
                cells,
                &mut names::GroupNamer::new(columns, user_patterns),
            ));
        }
        let captured = build_safe_regex(synthesizer.capture_named_fields(
            body,
            cells,
            field_examples,
            self.generalizes_literals,
        )?)?;
        named_fields::captures_field_examples(&order_alternatives(&captured.body), cells, field_examples)
            .then_some(captured)
    }
}
