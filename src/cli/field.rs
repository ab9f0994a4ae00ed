//! Parses `--field` arguments and locates their values in the examples.

use std::slice;
use std::str::FromStr;

use crate::error::Error;
use crate::infer::{Example, Field, has_whole_value};
use crate::jobs::table::records::NamedValue;

/// `NAME=VALUE`, or `NAME@N=VALUE` for the Nth occurrence of the value in an example.
#[derive(Debug, Clone)]
pub(super) struct FieldArg {
    name: String,
    occurrence: Option<usize>,
    pub value: String,
}

impl FromStr for FieldArg {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) =
            text.split_once('=').ok_or("expected NAME=VALUE, where VALUE occurs in an example, such as user=alice")?;
        let name_and_occurrence =
            name.rsplit_once('@').and_then(|(name, occurrence)| Some((name, Some(occurrence.parse().ok()?))));
        let (name, occurrence) = name_and_occurrence.unwrap_or((name, None));
        Ok(Self { name: name.to_owned(), occurrence, value: value.to_owned() })
    }
}

impl FieldArg {
    pub(super) fn to_named_value(&self) -> NamedValue<'_> {
        NamedValue { name: &self.name, value: &self.value, occurrence: self.occurrence }
    }
}

/// Locates the fields of `args` in the first of `examples` that contains all their values, because an earlier example
/// may contain one by chance. If a name is repeated or no example contains all values, each field is located in the
/// first example that contains its value.
pub(super) fn find_fields<'a>(args: &'a [FieldArg], examples: &[Example<'a>]) -> Result<Vec<Field<'a>>, Error> {
    let is_repeated = |arg: &FieldArg| args.iter().filter(|other| other.name == arg.name).count() > 1;
    let has_all_values = |example: &&Example<'_>| args.iter().all(|arg| has_whole_value(example.text, &arg.value));
    let complete_example = examples.iter().find(has_all_values).filter(|_| !args.iter().any(is_repeated));
    let examples = complete_example.map_or(examples, slice::from_ref);
    args.iter().map(|arg| Field::find(&arg.name, &arg.value, arg.occurrence, examples)).collect()
}
