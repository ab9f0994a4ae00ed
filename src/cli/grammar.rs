//! `rexample grammar`: learns a context-free grammar from examples and a membership oracle.

use std::borrow::Cow;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::error::CliError;
use super::input::EncodingArgs;
use super::numbered_input::NumberedInput;
use super::output;
use super::search::TimeoutArgs;
use crate::budget::StopReason;
use crate::error::Error;
use crate::learners::clark;
use crate::learners::clark::{
    CommandOracle, GrammarSymbol, LearnedGrammar, LineOracle, Options, Oracle, OracleAnswer, QueryCounts,
};
use crate::limits;

const EXAMPLES: &str = "\
Examples:
  rexample grammar values.txt --oracle 'python3 -m json.tool'
  rexample grammar lines.txt --tokens --oracle-lines 'python3 check.py' --samples 20
  rexample grammar --whole-files a.js b.js --tokens --oracle 'node --check'";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct GrammarArgs {
    /// Files of examples, one per line, or `-` for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Treat each file as one example
    #[arg(long)]
    whole_files: bool,
    /// Use tokens (identifiers, numbers, strings) as terminals instead of characters; suits source code
    #[arg(long)]
    tokens: bool,
    #[command(flatten)]
    encoding_args: EncodingArgs,
    #[command(flatten)]
    time_limit: TimeoutArgs,

    /// A shell command that reads one candidate from stdin, and exits with 0 if it is valid
    #[arg(long, value_name = "CMD", conflicts_with = "oracle_lines", help_heading = "Oracle")]
    oracle: Option<String>,
    /// A long-running shell command that reads one JSON string per line, and prints 1 or 0 per line
    #[arg(long, value_name = "CMD", help_heading = "Oracle")]
    oracle_lines: Option<String>,
    /// The timeout for one query. A query that times out counts as rejected
    #[arg(long, value_name = "N", default_value = "5000", help_heading = "Oracle")]
    oracle_timeout_ms: NonZeroU64,
    /// The number of concurrent --oracle commands [default: the number of cores]
    #[arg(short, long, value_name = "N", help_heading = "Oracle")]
    jobs: Option<NonZeroUsize>,
    /// The approximate maximum number of queries, unless --timeout-ms is given
    #[arg(long, value_name = "N", default_value_t = Options::default().queries, help_heading = "Oracle")]
    max_queries: usize,

    /// Print up to N random strings of the grammar instead of the grammar, or in addition with --json
    #[arg(long, value_name = "N", help_heading = "Output")]
    samples: Option<usize>,
    /// The random seed for --samples
    #[arg(long, value_name = "N", default_value_t = 0, requires = "samples", help_heading = "Output")]
    seed: u64,
    /// Print the grammar as JSON instead of EBNF
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub(super) fn run(args: &GrammarArgs) -> Result<(), CliError> {
    let sources =
        NumberedInput::read_all(&args.files.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &args.encoding_args)?;
    let examples = || sources.iter().flat_map(|source| args.collect_examples(source));
    if examples().nth(limits::MAX_EXAMPLES).is_some() {
        return Err(Error::TooManyExamples.into());
    }
    if let Some((origin, example)) = examples().find(|(_, text)| text.len() > limits::MAX_EXAMPLE_BYTES) {
        return Err(CliError::bad_input(format_args!("{origin}: {}", Error::ExampleTooLong(example.len()))));
    }
    let (origins, texts): (Vec<_>, Vec<_>) = examples().unzip();
    let texts: Vec<_> = texts.iter().map(Cow::as_ref).collect();
    let options = Options { tokens: args.tokens, queries: args.max_queries };
    let learned = args.time_limit.run_search_with_status(|budget, status| {
        let mut progress = |stats: QueryCounts| status(format!("{} queries", stats.queries));
        clark::learn(&texts, &mut *args.create_oracle(&texts), options, budget, &mut progress)
    });
    let learned = learned.map_err(|error| match error {
        clark::Error::Example { place: index, answer } => CliError::bad_input(format_args!(
            "{}: {error}{}",
            origins[index],
            args.format_rejection_detail(answer, texts[index])
        )),
        _ => CliError::bad_input(error),
    })?;
    print_oracle_warnings(&learned);
    args.print_grammar(&learned)
}

impl GrammarArgs {
    /// Returns each example of `source` as a pair of its origin, for messages, and its text.
    fn collect_examples<'a>(&self, source: &'a NumberedInput<'_>) -> Vec<(String, Cow<'a, str>)> {
        if !self.whole_files {
            return source.iter_nonblank_lines().map(|(origin, line)| (origin.to_string(), line.into())).collect();
        }
        let read_whole_file = || (source.name.to_string(), source.text.lines().flat_map(|line| [line, "\n"]).collect());
        source.iter_nonblank_lines().take(1).map(|_| read_whole_file()).collect()
    }

    fn create_oracle<'a>(&self, examples: &[&'a str]) -> Box<dyn Oracle + 'a> {
        let timeout = Duration::from_millis(self.oracle_timeout_ms.get());
        if let Some(command) = self.oracle.clone() {
            let jobs = self.jobs.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
            Box::new(CommandOracle { command, patience: timeout, jobs })
        } else if let Some(command) = self.oracle_lines.clone() {
            Box::new(LineOracle::new(command, timeout))
        } else {
            let language: FxHashSet<_> = examples.iter().copied().collect();
            Box::new(move |text: &str| language.contains(text))
        }
    }

    /// Returns the suffix of the error message for an `example` that the oracle did not accept.
    fn format_rejection_detail(&self, answer: OracleAnswer, example: &str) -> String {
        let flush = if self.oracle_lines.is_some() { "; it must flush after each line" } else { "" };
        match answer {
            OracleAnswer::Hung => format!(": no response within --oracle-timeout-ms {}{flush}", self.oracle_timeout_ms),
            _ if self.whole_files => String::new(),
            _ => format!(": {}", example.chars().take(200).collect::<String>()),
        }
    }

    fn print_grammar(&self, learned: &LearnedGrammar) -> Result<(), CliError> {
        let samples = self.samples.map(|count| learned.grammar.samples(self.seed).take(count));
        match samples {
            _ if self.json => return output::print_json(&to_json(learned, samples.map(Iterator::collect))),
            Some(mut samples) => samples.try_for_each(|sample| output::print_escaped_on_terminal(&sample))?,
            None => output::print_line(&learned.grammar)?,
        }
        let suffix = match learned.stop {
            StopReason::Finished => "",
            StopReason::Steps => "; the best so far: --timeout-ms or --max-queries extends the search",
            StopReason::Timeout | StopReason::Cancelled => "; the best so far",
        };
        let rule_count = learned.grammar.rules().count();
        output::print_note(format_args!("rules: {rule_count}, queries: {}{suffix}", learned.tally.queries));
        Ok(())
    }
}

fn print_oracle_warnings(learned: &LearnedGrammar) {
    for (count, outcome) in [(learned.tally.hangs, "timed out"), (learned.tally.crashes, "crashed")] {
        if count > 0 {
            output::print_warning(format_args!(
                "the oracle {outcome} on {count} of the candidates, which count as invalid"
            ));
        }
    }
    if learned.is_credulous {
        output::print_warning(
            "the oracle accepted every query, even malformed ones: check that it reads the candidate from stdin",
        );
    }
}

fn to_json(learned: &LearnedGrammar, samples: Option<Vec<String>>) -> Value {
    let nonterminals = learned.grammar.nonterminals();
    let symbol = |symbol: &GrammarSymbol| match symbol {
        GrammarSymbol::Terminal(text) => json!({ "t": text }),
        GrammarSymbol::Nonterminal(number) => json!(nonterminals[*number].name),
    };
    let rules =
        learned.grammar.rules().map(|(head, body)| json!([head.name, body.iter().map(symbol).collect::<Value>()]));
    let open = nonterminals.iter().filter(|nonterminal| nonterminal.is_open).map(|open| open.name.as_str());
    let mut report = json!({
        "start": nonterminals[0].name,
        "rules": rules.collect::<Value>(),
        "open": open.collect::<Value>(),
        "queries": learned.tally.queries,
        "stop": learned.stop.name(),
    });
    if let Some(samples) = samples {
        report["samples"] = samples.into();
    }
    report
}
