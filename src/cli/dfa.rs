//! `rexample dfa`: learns a DFA from labeled words.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::error::CliError;
use super::input::{EncodingArgs, STDIN};
use super::numbered_input::NumberedInput;
use super::search::TimeoutArgs;
use super::{output, value_parsers};
use crate::budget::{Budget, StopReason};
use crate::infer::render_for_words;
use crate::learners::automata::Dfa;
use crate::learners::merge::{LearnedDfa, Learner, Sample, SampleBuilder, learn_dfa};
use crate::regex::expr::{Expr, Regex};
use crate::regex::render::Flavor;

const EXAMPLES: &str = "\
Examples:
  rexample dfa train.a --algorithm edsm --json
  rexample dfa --accept good.txt --reject bad.txt --format regex
  rexample dfa train.a --format dot | dot -Tsvg > dfa.svg";

/// The maximum number of characters and operators in the output regex.
const MAX_REGEX_SIZE: usize = 100_000;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DfaArgs {
    /// Labeled words in the Abbadingo format, or `-` for stdin
    #[arg(required_unless_present = "accept", conflicts_with_all = ["accept", "reject"])]
    file: Option<PathBuf>,
    /// A file of strings to accept, one per line, whose characters are the symbols
    #[arg(long, value_name = "FILE", requires = "reject")]
    accept: Option<PathBuf>,
    /// A file of strings to reject
    #[arg(long, value_name = "FILE")]
    reject: Option<PathBuf>,
    #[command(flatten)]
    encoding_args: EncodingArgs,
    /// Exbar searches for a minimal DFA; EDSM is a fast heuristic for a small one
    #[arg(long, default_value = "exbar", value_parser = value_parsers::build_enum_parser(&Learner::ALL, Learner::name), ignore_case = true)]
    algorithm: Learner,
    #[command(flatten)]
    time_limit: TimeoutArgs,

    /// The output format [default: table, or regex with --flavor]
    #[arg(long, ignore_case = true, help_heading = "Output")]
    format: Option<DfaFormat>,
    /// The same as --format json
    #[arg(long, conflicts_with_all = ["format", "flavor"], help_heading = "Output")]
    json: bool,
    /// The regex flavor [default: pcre]
    #[arg(long, alias = "flavour", value_parser = value_parsers::build_flavor_parser(), ignore_case = true, help_heading = "Output")]
    flavor: Option<Flavor>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum DfaFormat {
    Table,
    Json,
    #[value(alias = "graphviz")]
    Dot,
    Regex,
}

pub(super) fn run(args: &DfaArgs) -> Result<(), CliError> {
    let sample = match (&args.file, &args.accept, &args.reject) {
        (_, Some(accept), Some(reject)) => read_plain(accept, reject, &args.encoding_args)?,
        (file, ..) => read_abbadingo(file.as_deref().unwrap_or(Path::new(STDIN)), &args.encoding_args)?,
    };
    if sample.words().len() == 0 {
        return Err(CliError::bad_input("no labeled words"));
    }
    if sample.words().all(|(_, accepted)| accepted) {
        output::print_warning("no word is rejected, so the automaton accepts everything");
    }
    let learned = args.time_limit.run_search(|budget| learn_dfa(args.algorithm, &sample, budget));
    let alphabet = sample.alphabet();
    let default_format = match args.flavor {
        _ if args.json => DfaFormat::Json,
        Some(_) => DfaFormat::Regex,
        None => DfaFormat::Table,
    };
    match args.format.unwrap_or(default_format) {
        DfaFormat::Json => return output::print_json(&to_json(&learned, alphabet)),
        DfaFormat::Table => output::print_line(learned.dfa.to_table(alphabet))?,
        DfaFormat::Dot => output::print_line(learned.dfa.to_dot(alphabet))?,
        DfaFormat::Regex => output::print_line(to_regex(&learned.dfa, &sample, args.flavor.unwrap_or_default())?)?,
    }
    let state_count = learned.dfa.states().len();
    let status = match learned.stop {
        _ if learned.minimal => "proved minimal",
        StopReason::Finished => "not proved minimal",
        StopReason::Steps => "the best so far; --timeout-ms extends the search",
        StopReason::Timeout | StopReason::Cancelled => "the best so far",
    };
    output::print_note(format_args!("{state_count} state{}, {status}", if state_count == 1 { "" } else { "s" }));
    Ok(())
}

fn read_abbadingo(path: &Path, encoding_args: &EncodingArgs) -> Result<Sample, CliError> {
    let source = NumberedInput::read(path, encoding_args)?;
    Sample::from_abbadingo(source.text.lines()).map_err(|error| source.name.create_error(error).into())
}

fn read_plain(accept: &Path, reject: &Path, encoding_args: &EncodingArgs) -> Result<Sample, CliError> {
    let sources = NumberedInput::read_all(&[accept, reject], encoding_args)?;
    let mut builder = SampleBuilder::default();
    for (source, accepted) in sources.iter().zip([true, false]) {
        source.iter_nonblank_lines().for_each(|(origin, line)| builder.add_text(line, accepted, origin));
    }
    builder.finish().map_err(CliError::bad_input)
}

fn to_json(learned: &LearnedDfa, alphabet: &[String]) -> serde_json::Value {
    let states = learned.dfa.states();
    let transitions = learned.dfa.transitions().map(|(from, symbol, to)| (from, &alphabet[symbol as usize], to));
    json!({
        "start": 0,
        "accepting": (0..states.len()).filter(|&state| states[state].accepting).collect::<Vec<_>>(),
        "transitions": transitions.collect::<Vec<_>>(),
        "states": states.len(),
        "minimal": learned.minimal,
        "stop": learned.stop.name(),
    })
}

/// Returns the regex of `dfa`, verified in `flavor` on the words of `sample`.
fn to_regex(dfa: &Dfa, sample: &Sample, flavor: Flavor) -> Result<String, CliError> {
    let alphabet = sample.alphabet();
    let no_regex =
        |reason: &str| CliError::NoAnswer(format!("no regex: {reason}; the other formats have no such limit"));
    // If any symbol is a prefix of another, so is one of an adjacent pair in the sorted alphabet.
    if let Some(pair) = alphabet.windows(2).find(|pair| pair[1].starts_with(&pair[0])) {
        return Err(no_regex(&format!("the symbol {:?} is a prefix of {:?}", pair[0], pair[1])));
    }
    if !dfa.states().iter().any(|state| state.accepting) {
        return Err(no_regex("the automaton accepts nothing"));
    }
    let expr = dfa.to_expr(|_, symbol| Expr::literal(&alphabet[symbol as usize]), MAX_REGEX_SIZE, &Budget::default());
    let expr = expr.ok_or_else(|| no_regex("it would be too large or too deeply nested"))?;
    let words: Vec<(String, bool)> = sample
        .words()
        .map(|(symbols, label)| (symbols.iter().map(|&symbol| alphabet[symbol as usize].as_str()).collect(), label))
        .collect();
    let [accepted, rejected] = [true, false].map(|label| {
        words.iter().filter(|(_, is_accepted)| *is_accepted == label).map(|(text, _)| text.as_str()).collect::<Vec<_>>()
    });
    Ok(render_for_words(&Regex::line(expr), &accepted, &rejected, flavor.into())?)
}
