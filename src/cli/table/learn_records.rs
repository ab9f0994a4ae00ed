//! Passes the arguments of `table` to the job that learns a table of records.

use std::ops::Range;
use std::slice;

use super::{TableArgs, TableInputs};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::error::Error;
use crate::jobs::table::Excerpt;
use crate::jobs::table::records::{NamedValue, RecordTable, ValuePosition, infer_example_record, rank_value_positions};
use crate::jobs::table::rows::RecordRows;
use crate::limits::MAX_RECORD_LINES;
use crate::text::blocks::BlockSource;

const NO_RECORD_WITH_FIELDS: &str =
    "no line contains all the --field values, nor does a record; specify the examples with --line, --record or -e";

/// Returns the rows of the records like those of `--record`.
pub(super) fn learn_from_records(args: &TableArgs, files: &mut TableInputs<'_>) -> Result<RecordRows, CliError> {
    let mut ranges: Vec<_> = args.record.iter().map(|range| range.to_indexes()).collect();
    ranges.sort_by_key(|range| range.start);
    if let Some(range) = ranges.iter().find(|range| range.len() > MAX_RECORD_LINES) {
        return Err(Error::RecordTooLong(range.start + 1).into());
    }
    let excerpt = Excerpt::read(files, &ranges)?;
    let examples: Vec<_> = ranges.iter().map(|range| excerpt.resolve_example(range)).collect::<Result<_, _>>()?;
    learn_rows(args, files, &excerpt, &examples)
}

/// Returns the rows of the records like the one that has the values of `--field`.
pub(super) fn learn_from_fields(args: &TableArgs, files: &mut TableInputs<'_>) -> Result<RecordRows, CliError> {
    let values = args.example_args.get_field_values();
    let longest_value = values.iter().max_by_key(|value| value.len()).map(|value| value.as_bytes());
    let mut first_index = None;
    files.scan_blocks(
        |block| Some(block.global_offset.line_count + block.find_lines_containing(longest_value).next()?.0),
        |index| first_index = first_index.or(index),
    )?;
    let create_error = || CliError::bad_input(NO_RECORD_WITH_FIELDS);
    let index = first_index.ok_or_else(create_error)?;
    let excerpt = Excerpt::read(files, slice::from_ref(&(index..index + 1)))?;
    let lines: Vec<&str> = excerpt.document.lines().collect();
    let record = infer_example_record(&lines, &values).ok_or_else(create_error)?;
    let example = excerpt.document.trim_blank_lines(record).ok_or_else(create_error)?;
    let [first, last] = [example.start, example.end - 1].map(|index| excerpt.line_indexes[index] + 1);
    output::print_note(format_args!("  the example is --record {first}-{last}"));
    learn_rows(args, files, &excerpt, &[example])
}

fn learn_rows(
    args: &TableArgs,
    files: &mut TableInputs<'_>,
    excerpt: &Excerpt,
    examples: &[Range<usize>],
) -> Result<RecordRows, CliError> {
    let locate_named_field = |field| locate_field(excerpt, field, examples).map(|position| (field.name, position));
    let fields: Vec<_> = args.example_args.iter_named_values().map(locate_named_field).collect::<Result<_, _>>()?;
    let table = args.search.run_search(|budget| RecordTable::learn(&excerpt.document, examples, &fields, budget))?;
    RecordRows::new(table, files)
}

/// Locates `field` in the first of `examples` that has its value, and warns if that is ambiguous.
fn locate_field(
    excerpt: &Excerpt,
    field: NamedValue<'_>,
    examples: &[Range<usize>],
) -> Result<ValuePosition, CliError> {
    let (lines, NamedValue { name, value, .. }): (Vec<&str>, _) = (excerpt.document.lines().collect(), field);
    if name.is_empty() {
        return Err(CliError::bad_input(format_args!("--field ={value}: the name is empty")));
    }
    let mut ranked = examples.iter().map(|example| rank_value_positions(&lines, example.clone(), field));
    let mut positions = ranked.find(|positions| !positions.is_empty()).ok_or_else(|| {
        let occurrence = field.occurrence.map_or(String::new(), |number| format!("occurrence {number} of "));
        CliError::bad_input(format_args!("--field {name}: no example record contains {occurrence}{value:?}"))
    })?;
    if positions.len() > 1 {
        output::print_warning(format_args!(
            "--field {name}: {value:?} occurs several times; line {} is used, and {name}@N=VALUE selects another",
            excerpt.line_indexes[positions[0].line] + 1
        ));
    }
    Ok(positions.swap_remove(0))
}
