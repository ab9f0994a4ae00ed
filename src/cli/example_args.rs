//! The options that specify examples and counter-examples.

use std::ops::Range;
use std::path::PathBuf;

use super::error::CliError;
use super::examples::ExampleSet;
use super::field;
use super::field::FieldArg;
use super::input::EncodingArgs;
use super::line_range::LineRange;
use crate::infer::{Example, Request};
use crate::jobs::table::records::NamedValue;
use crate::text::document::Document;

/// The example options, to be flattened into a subcommand's arguments.
#[derive(Debug, clap::Args)]
pub(super) struct ExampleArgs {
    /// A string that must match
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    example: Vec<String>,
    /// Select examples from the document by 1-based line number
    #[arg(long, value_name = "N[-M]", conflicts_with = "fragments")]
    line: Vec<LineRange>,
    /// Capture VALUE, a substring of an example, in group NAME. NAME@2=VALUE selects the second occurrence
    #[arg(long, value_name = "NAME=VALUE")]
    field: Vec<FieldArg>,
    /// A string that must not match
    #[arg(short = 'x', long, value_name = "TEXT", allow_hyphen_values = true)]
    counter_example: Vec<String>,
    /// A file of strings that must not match
    #[arg(long, value_name = "FILE")]
    reject: Vec<PathBuf>,
    /// Treat the examples as substrings of lines instead of whole lines
    #[arg(long)]
    fragments: bool,
}

/// The examples and counter-examples, including the contents of their files.
pub(super) struct LoadedExamples<'a> {
    args: &'a ExampleArgs,
    examples: ExampleSet<'a>,
    counter_examples: ExampleSet<'a>,
}

impl ExampleArgs {
    pub(super) fn has_examples(&self) -> bool {
        !self.example.is_empty() || !self.line.is_empty()
    }

    /// Whether no option gives an example, a field or a counter-example.
    pub(super) fn is_empty(&self) -> bool {
        !self.has_examples() && self.field.is_empty() && self.counter_example.is_empty() && self.reject.is_empty()
    }

    /// Returns the 0-based line ranges of `--line`.
    pub(super) fn get_line_ranges(&self) -> Vec<Range<usize>> {
        self.line.iter().map(|range| range.to_indexes()).collect()
    }

    pub(super) fn get_field_values(&self) -> Vec<&str> {
        self.field.iter().map(|field| &*field.value).collect()
    }

    pub(super) fn iter_named_values(&self) -> impl Iterator<Item = NamedValue<'_>> {
        self.field.iter().map(FieldArg::to_named_value)
    }

    /// Returns the blank values of `--example` and of `--counter-example`, which a request for inference omits.
    pub(super) fn list_blank_labels(&self) -> [impl Iterator<Item = &str>; 2] {
        [&self.example, &self.counter_example]
            .map(|texts| texts.iter().map(String::as_str).filter(|text| text.trim().is_empty()))
    }

    /// Returns the paths of `--reject`.
    pub(super) fn get_reject_files(&self) -> &[PathBuf] {
        &self.reject
    }

    /// Reads the counter-example files and `example_files`.
    pub(super) fn load_examples(
        &self,
        example_files: &[PathBuf],
        encoding_args: &EncodingArgs,
    ) -> Result<LoadedExamples<'_>, CliError> {
        Ok(LoadedExamples {
            args: self,
            examples: ExampleSet::read(example_files, &self.example, encoding_args)?,
            counter_examples: ExampleSet::read(&self.reject, &self.counter_example, encoding_args)?,
        })
    }
}

impl LoadedExamples<'_> {
    /// Builds an inference request with the default style and options.
    pub(super) fn build_request<'a>(&'a self, document: Option<&'a Document>) -> Result<Request<'a>, CliError> {
        let examples = match document {
            Some(document) => self.resolve_examples(document, document.line_count(), |line| line)?,
            None => self.examples.lines().map(Example::from).collect(),
        };
        self.build_request_with_examples(examples, document)
    }

    /// Like [`Self::build_request`], but with `examples` as the positive examples.
    pub(super) fn build_request_with_examples<'a>(
        &'a self,
        examples: Vec<Example<'a>>,
        document: Option<&'a Document>,
    ) -> Result<Request<'a>, CliError> {
        Ok(Request {
            fields: field::find_fields(&self.args.field, &examples)?,
            examples,
            counter_examples: self.counter_examples.lines().map(Example::from).collect(),
            document,
            fragments: self.args.fragments,
            ..Request::default()
        })
    }

    /// Returns the examples, with `--line` resolved in `document`, a sample of an input of `total_line_count` lines.
    /// `to_document_index` maps a line index of the input to one of `document`.
    pub(super) fn resolve_examples<'a>(
        &'a self,
        document: &'a Document,
        total_line_count: usize,
        to_document_index: impl Fn(usize) -> usize,
    ) -> Result<Vec<Example<'a>>, CliError> {
        let line_examples = self.args.line.iter().map(|range| {
            range.collect_examples(document, to_document_index(range.to_indexes().start), total_line_count)
        });
        let line_examples: Vec<Vec<Example<'_>>> = line_examples.collect::<Result<_, _>>()?;
        Ok(self.examples.lines().map(Example::from).chain(line_examples.into_iter().flatten()).collect())
    }

    /// Iterates over the examples if `--fragments` is given, in which case they must be located in the document.
    pub(super) fn iter_fragments(&self) -> impl Iterator<Item = &str> {
        self.examples.lines().filter(|_| self.args.fragments)
    }
}
