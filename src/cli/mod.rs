//! The command-line interface: one module per subcommand, and their shared arguments and printing.

mod dfa;
mod error;
mod example_args;
mod examples;
mod explain;
mod field;
mod grammar;
mod infer;
mod infer_records;
mod input;
mod kinds;
mod line_range;
mod numbered_input;
mod output;
mod preview;
mod progress;
mod render_args;
mod repair;
mod replace;
mod search;
mod table;
mod value_parsers;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::error::CliError;

const EXAMPLES: &str = "\
Examples:
  rexample infer -e 2024-03-09 -e 1999-12-31      infer a regex for these strings
  rexample infer few.txt --context all.log        infer a regex for similar lines
  rexample table all.log --field user=alice       extract the user from similar lines
  rexample replace src --from 'f(a)' --to 'a.f()' apply this edit to all similar text
  rexample preview 'took \\d+ms' all.log           show matches and near misses
  rexample kinds all.log                          cluster the lines of a log

Exit status: 0 on success, 1 for no solution or no match, 2 for invalid input or usage.";

/// Regular expressions from examples.
#[derive(Debug, Parser)]
#[command(name = "rexample", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Infer a regex from examples, one per line
    Infer(infer::InferArgs),
    /// Extract a table of values from the lines similar to the examples
    Table(table::TableArgs),
    /// Infer a replacement rule from before/after examples, and apply it to files
    Replace(replace::ReplaceArgs),
    /// Edit an existing regex so that it satisfies examples and counter-examples
    Repair(repair::RepairArgs),
    /// Show the lines that a regex matches, and those that it nearly matches
    Preview(preview::PreviewArgs),
    /// Describe the parts of a regex, and show why a line does not match
    Explain(explain::ExplainArgs),
    /// Cluster the lines of a log, or a column of values, into kinds
    Kinds(kinds::KindsArgs),
    /// Learn a small DFA from accepted and rejected words (Exbar, EDSM)
    Dfa(dfa::DfaArgs),
    /// Learn a context-free grammar from examples and a command that checks syntax (Clark)
    Grammar(grammar::GrammarArgs),
    /// Run the language server on stdio
    Lsp {
        /// Accepted because editors pass it; stdio is the only transport
        #[arg(long)]
        stdio: bool,
    },
    /// Print completions for a shell
    Completions {
        /// The target shell
        shell: Shell,
    },
}

/// Parses the process arguments, runs the subcommand and returns its exit code.
pub fn run() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Infer(args) => infer::run(&args),
        Command::Table(args) => table::run(args),
        Command::Replace(args) => replace::run(&args),
        Command::Repair(args) => repair::run(&args),
        Command::Preview(args) => preview::run(args),
        Command::Explain(args) => explain::run(&args),
        Command::Kinds(args) => kinds::run(args),
        Command::Dfa(args) => dfa::run(&args),
        Command::Grammar(args) => grammar::run(&args),
        Command::Lsp { .. } => return crate::lsp::serve(),
        Command::Completions { shell } => print_completions(shell),
    };
    result.map_or_else(output::report_error, |()| ExitCode::SUCCESS)
}

fn print_completions(shell: Shell) -> Result<(), CliError> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rexample", &mut script);
    output::print_line(String::from_utf8_lossy(&script).trim_end())
}
