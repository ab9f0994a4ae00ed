//! `rexample explain`: prints the parts of a regex, generated matches and near misses, and why lines fail.

use std::path::PathBuf;

use serde::Serialize;

use super::error::CliError;
use super::input::EncodingArgs;
use super::line_range::LineRange;
use super::{output, value_parsers};
use crate::budget::Budget;
use crate::jobs::explain::{Explainer, LineResult, MatchFailure, RegexPart, format_failed_line, format_part_rows};
use crate::jobs::preview::EscapedText;
use crate::jobs::table::ColumnAligner;
use crate::regex::render::Flavor;

const EXAMPLES: &str = "\
Examples:
  rexample explain '^v(\\d+)\\.(\\d+)$'
  rexample explain '^v(\\d+)\\.(\\d+)$' -e v1.2.3
  rexample explain --flavor vim '\\<\\d\\+ms$' --context all.log --line 40-42";

const GENERATED_COUNT: usize = 3;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExplainArgs {
    /// The regex, with no delimiters
    regex: String,
    /// The regex flavor
    #[arg(long, alias = "flavour", default_value = Flavor::default().name(), ignore_case = true)]
    #[arg(value_parser = value_parsers::build_flavor_parser())]
    flavor: Flavor,
    /// Match case-insensitively
    #[arg(short, long)]
    ignore_case: bool,
    /// A string to test
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    example: Vec<String>,
    /// The document that --line refers to; `-` is stdin
    #[arg(long, value_name = "FILE", requires = "line")]
    context: Option<PathBuf>,
    /// Lines of the document to test, by 1-based line number
    #[arg(long, value_name = "N[-M]", requires = "context")]
    line: Vec<LineRange>,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    encoding_args: EncodingArgs,
}

struct Explanation {
    parts: Vec<RegexPart>,
    matches: Vec<String>,
    near_misses: Vec<TestedText>,
    tests: Vec<TestedText>,
}

struct TestedText {
    text: String,
    /// The 1-based line number in the document.
    line: Option<usize>,
    result: LineResult,
}

pub(super) fn run(args: &ExplainArgs) -> Result<(), CliError> {
    let explainer = Explainer::parse(&args.regex, args.flavor, if args.ignore_case { "i" } else { "" })
        .map_err(|error| CliError::bad_input(format_args!("invalid regex: {error}")))?;
    let test_text = |(line, text): (Option<usize>, String)| {
        Ok(TestedText { result: explainer.test_line(&text).map_err(CliError::bad_input)?, text, line })
    };
    let tests = read_texts(args)?.into_iter().map(test_text).collect::<Result<_, CliError>>()?;
    match explainer.get_finder().map(|finder| finder.find_backtracking_risk()) {
        Ok(Some(risk)) => {
            output::print_warning(format_args!("this regex can be very slow in {}: {risk}", args.flavor.name()))
        }
        Ok(None) => {}
        Err(error) => output::print_warning(format_args!("no matches or near misses are generated: {error}")),
    }
    let budget = Budget::default();
    let matches = explainer.generate_matches(GENERATED_COUNT, &budget);
    let near_misses = explainer.generate_near_misses(&matches, GENERATED_COUNT, &budget).into_iter();
    let near_misses = near_misses
        .map(|(text, failure)| TestedText { text, line: None, result: LineResult::Failure(failure) })
        .collect();
    let explanation = Explanation { parts: explainer.list_parts(), matches, near_misses, tests };
    if args.json {
        output::print_json(&JsonExplanation::new(&explanation, args))
    } else {
        output::print_line(format_explanation(&explanation, &args.regex))
    }
}

/// Returns the lines of `--example` and `--line`, the latter with their line numbers.
fn read_texts(args: &ExplainArgs) -> Result<Vec<(Option<usize>, String)>, CliError> {
    let lines = args.example.iter().flat_map(|text| text.split('\n'));
    let mut texts: Vec<_> = lines.map(|line| (None, line.to_owned())).collect();
    let Some(path) = &args.context else { return Ok(texts) };
    let warn = |error| {
        output::print_warning(error);
        Ok(())
    };
    let document = args.encoding_args.open(path)?.read_document(|_| Ok(()), warn)?;
    for range in &args.line {
        let examples = range.collect_examples(&document, range.to_indexes().start, document.line_count())?;
        texts.extend(examples.into_iter().map(|it| (it.span.map(|span| span.line + 1), it.text.to_owned())));
    }
    Ok(texts)
}

fn format_explanation(explanation: &Explanation, regex: &str) -> String {
    let format_results = |texts: &[TestedText]| {
        let rows: Vec<[String; 2]> = texts.iter().map(|tested| format_result(tested, regex)).collect();
        ColumnAligner::default().format_rows(rows.iter().map(|row| row.iter().map(String::as_str)))
    };
    let sections = [
        ("Parts", format_part_rows(&explanation.parts, regex, usize::MAX)),
        ("Matches", explanation.matches.iter().map(|text| format!("\"{}\"", EscapedText(text))).collect()),
        ("Near misses", format_results(&explanation.near_misses)),
        ("Tests", format_results(&explanation.tests)),
    ];
    let sections = sections.into_iter().filter(|(_, rows)| !rows.is_empty());
    sections.map(|(title, rows)| format!("{title}\n  {}", rows.join("\n  "))).collect::<Vec<_>>().join("\n")
}

fn format_result(tested: &TestedText, regex: &str) -> [String; 2] {
    let (offset, verdict) = match &tested.result {
        LineResult::Match => (None, "matches".to_owned()),
        LineResult::Undecided => (None, "exceeds the backtracking limit".to_owned()),
        LineResult::Failure(failure) => (failure.offset, format!("fails at {}", failure.format_part(regex))),
    };
    let prefix = tested.line.map_or_else(String::new, |line| format!("{line}: "));
    [prefix + &format_failed_line(&tested.text, offset), verdict]
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonExplanation<'a> {
    regex: &'a str,
    flavor: &'static str,
    parts: Vec<JsonPart<'a>>,
    matches: &'a [String],
    near_misses: Vec<JsonTest<'a>>,
    tests: Vec<JsonTest<'a>>,
}

#[derive(Serialize)]
struct JsonPart<'a> {
    source: &'a str,
    start: usize,
    end: usize,
    description: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<JsonPart<'a>>,
}

#[derive(Serialize)]
struct JsonTest<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    matches: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<JsonFailure<'a>>,
}

#[derive(Serialize)]
struct JsonFailure<'a> {
    #[serde(flatten)]
    part: JsonPart<'a>,
    offset: Option<usize>,
}

impl<'a> JsonExplanation<'a> {
    fn new(explanation: &'a Explanation, args: &'a ExplainArgs) -> Self {
        let regex = &args.regex;
        let convert_tests = |texts: &'a [TestedText]| texts.iter().map(|tested| JsonTest::new(tested, regex)).collect();
        Self {
            regex,
            flavor: args.flavor.name(),
            parts: explanation.parts.iter().map(|part| JsonPart::new(part, regex)).collect(),
            matches: &explanation.matches,
            near_misses: convert_tests(&explanation.near_misses),
            tests: convert_tests(&explanation.tests),
        }
    }
}

impl<'a> JsonPart<'a> {
    fn new(RegexPart { range, description, pattern, children }: &'a RegexPart, regex: &'a str) -> Self {
        let parts = children.iter().map(|child| Self::new(child, regex)).collect();
        Self {
            source: &regex[range.clone()],
            start: range.start,
            end: range.end,
            description,
            pattern: *pattern,
            parts,
        }
    }
}

impl<'a> JsonTest<'a> {
    fn new(tested: &'a TestedText, regex: &'a str) -> Self {
        let (matches, failure) = match &tested.result {
            LineResult::Match => (Some(true), None),
            LineResult::Undecided => (None, None),
            LineResult::Failure(MatchFailure { part, offset }) => {
                (Some(false), Some(JsonFailure { part: JsonPart::new(part, regex), offset: *offset }))
            }
        };
        Self { text: &tested.text, line: tested.line, matches, failure }
    }
}
