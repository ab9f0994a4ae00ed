//! Passes the arguments of `table` to the job that learns its regex, and prints that regex.

use super::learn_records::learn_from_fields;
use super::{TableArgs, TableInputs};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::cli::search::print_note_warnings;
use crate::infer::{Outcome, Request};
use crate::jobs::table::rows::{LayoutRows, MatchRows, RowSource};
use crate::jobs::table::{FieldCells, LearnedTable, TableRequest, learn_table, select_implicit_examples};
use crate::regex::render::{RenderStyle, render};

/// Returns the rows of the learned regex, or those of the layout if the fields are its columns, or those of
/// records if the fields are on different lines.
pub(super) fn learn_rows(args: &TableArgs, files: &mut TableInputs<'_>) -> Result<RowSource, CliError> {
    let options = args.search.build_options(1)?;
    let loaded_examples = args.example_args.load_examples(&args.examples, &args.encoding_args)?;
    let table_request = TableRequest {
        has_examples: args.example_args.has_examples() || !args.examples.is_empty(),
        line_ranges: args.example_args.get_line_ranges(),
        fragments: loaded_examples.iter_fragments().collect(),
        field_values: args.example_args.get_field_values(),
    };
    let style = RenderStyle { captures: true, ..args.render_args.get_flavor().into() };
    files.spool_pipes()?;
    let mut field_cells = FieldCells::default();
    let mut has_line_with_fields = true;
    let result = learn_table(files, &table_request, |sample, document| {
        let (examples, header) = if table_request.has_examples {
            let get_index = |line_index| sample.get_document_index(line_index);
            (loaded_examples.resolve_examples(document, sample.total_line_count, get_index)?, Vec::new())
        } else {
            let examples = select_implicit_examples(sample, document, &table_request.field_values);
            has_line_with_fields = examples.is_some();
            examples.ok_or(CliError::NoMatch)?
        };
        let request = loaded_examples.build_request_with_examples(examples, Some(document))?;
        let mut request = Request { style, options: options.clone(), ..request };
        request.counter_examples.extend(header);
        field_cells = FieldCells::from_request(&request);
        args.search.infer_without_warnings(&request)
    });
    if !has_line_with_fields {
        return Ok(RowSource::Records(Box::new(learn_from_fields(args, files)?)));
    }
    let LearnedTable { outcome, extractor, similar_line_matcher } = result?;
    if !field_cells.is_empty()
        && let Some(rows) = LayoutRows::select_fields(files, &field_cells, table_request.has_examples)
    {
        return Ok(RowSource::Layout(rows));
    }
    print_regexes(args, &outcome, style);
    Ok(RowSource::Matches(Box::new(MatchRows { extractor, similar_line_matcher })))
}

/// Prints the regex of `outcome`, or else those of its lookup.
fn print_regexes(args: &TableArgs, outcome: &Outcome, style: RenderStyle) {
    let regexes = if let Some(lookup) = &outcome.field_lookup {
        output::print_note("  no single regex expresses this table; a row is a line that matches each of these:");
        lookup.list_regexes().map(|regex| render(&regex, style, &outcome.alphabet).text).collect()
    } else {
        print_note_warnings(outcome);
        vec![outcome.render(&outcome.candidates[0], style).text]
    };
    for regex in regexes {
        output::print_note(format_args!("  {}", args.render_args.format_literal(&regex).unwrap_or(regex)));
    }
}
