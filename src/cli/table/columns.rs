//! Resolves the column names of `--columns` and `--count-by`.

use crate::cli::error::CliError;

/// A column of the output.
#[derive(Clone)]
pub(super) struct OutputColumn {
    pub name: String,
    /// Its index among the columns of the input.
    pub index: usize,
}

/// Returns the columns that `selectors`, each `OLD` or `NEW=OLD`, select from `names`; all of them without selectors.
pub(super) fn select_columns(names: &[String], selectors: &[String]) -> Result<Vec<OutputColumn>, CliError> {
    let all_columns: Vec<_> =
        names.iter().cloned().zip(0..).map(|(name, index)| OutputColumn { name, index }).collect();
    if selectors.is_empty() {
        return Ok(all_columns);
    }
    let mut columns: Vec<OutputColumn> = Vec::new();
    for selector in selectors {
        let renaming =
            selector.split_once('=').filter(|(new_name, _)| !new_name.is_empty() && !names.contains(selector));
        let mut column = find_column(&all_columns, renaming.map_or(selector, |(_, old_name)| old_name), "--columns")?;
        if let Some((new_name, _)) = renaming {
            new_name.clone_into(&mut column.name);
        }
        if columns.iter().any(|other| other.name == column.name) {
            return Err(CliError::bad_input(format_args!("--columns: two columns are named {}", column.name)));
        }
        columns.push(column);
    }
    Ok(columns)
}

/// Returns the one of `columns` that has `name`, exactly or else ignoring case and punctuation, or that has the 1-based
/// number `name`. An error mentions `option`.
pub(super) fn find_column(columns: &[OutputColumn], name: &str, option: &str) -> Result<OutputColumn, CliError> {
    let normalize_name = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let find_by_normalized_name = || {
        let mut matches = columns.iter().filter(|column| normalize_name(&column.name) == normalize_name(name));
        matches.next().filter(|_| matches.next().is_none())
    };
    let find_by_number = || columns.get(name.parse::<usize>().ok()?.checked_sub(1)?);
    columns
        .iter()
        .find(|column| column.name == name)
        .or_else(find_by_normalized_name)
        .or_else(find_by_number)
        .cloned()
        .ok_or_else(|| {
            let names: Vec<&str> = columns.iter().map(|column| &*column.name).collect();
            CliError::bad_input(format_args!("{option} {name}: the columns are {}", names.join(", ")))
        })
}
