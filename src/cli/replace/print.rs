//! Prints rules instead of applying them. Each is verified on the whole input, not only on the sample.

use serde::Serialize;

use super::files::SourceFiles;
use super::stream;
use crate::budget::Budget;
use crate::cli::error::CliError;
use crate::cli::output;
use crate::cli::render_args::RenderArgs;
use crate::error::Error;
use crate::io::blocks::Block;
use crate::io::edit::{SourceFile, TextEncoding, get_bom_length};
use crate::jobs::replace::{Pair, Rule, RuleVerifier};
use crate::regex::render::{RenderedSubstitution, ReplaceTool};

#[derive(Serialize)]
struct JsonRuleCandidate {
    #[serde(flatten)]
    first: RenderedSubstitution,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    then: Vec<RenderedSubstitution>,
    matches: usize,
    /// The value of `--candidate` that selects the rule.
    candidate: usize,
    probability: f32,
    /// Each step as source literals, with `--literal`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    literal: Vec<RenderedSubstitution>,
}

/// Prints the first of `rules`, and those of the others that the flavor can express, with their match counts.
pub(super) fn print_candidates(
    rules: &[Rule],
    render_args: &RenderArgs,
    pairs: &[Pair<'_>],
    sources: &mut SourceFiles<'_>,
    budget: &Budget,
) -> Result<(), CliError> {
    let flavor = render_args.get_flavor();
    let mut verifiers =
        rules.iter().map(|rule| RuleVerifier::new(rule, flavor, pairs)).collect::<Result<Vec<_>, _>>()?;
    let rewriters: Vec<_> = rules.iter().map(Rule::rewriter).collect();
    let mut match_counts = vec![0; rules.len()];
    sources.for_each_file(budget, |source| {
        let encoding = source.encoding;
        stream::rewrite_blocks(source, &rewriters, None, budget, |block, edits, _| {
            for ((edit, verifier), match_count) in edits.iter().zip(&mut verifiers).zip(&mut match_counts) {
                add_block(verifier, block, encoding);
                *match_count += edit.match_count;
            }
            Ok(())
        })
    })?;
    let mut candidates = Vec::new();
    for (candidate, (verifier, matches)) in (1..).zip(verifiers.iter().zip(match_counts)) {
        match verifier.render_steps() {
            Ok(mut steps) => {
                let probability = rules[candidate - 1].probability();
                let literal = steps.iter().filter_map(|step| render_args.quote_substitution(step)).collect();
                candidates.push(JsonRuleCandidate {
                    first: steps.remove(0),
                    then: steps,
                    matches,
                    candidate,
                    probability,
                    literal,
                });
            }
            Err(error) if candidates.is_empty() => return Err(error.into()),
            Err(_) => {}
        }
    }
    output::print_json(&serde_json::json!({ "candidates": candidates }))
}

/// Prints `rule` as a command for `tool`, or with no tool as two lines for each step.
pub(super) fn print_rule(
    rule: &Rule,
    render_args: &RenderArgs,
    tool: Option<ReplaceTool>,
    pairs: &[Pair<'_>],
    sources: &mut SourceFiles<'_>,
    budget: &Budget,
) -> Result<(), CliError> {
    if tool == Some(ReplaceTool::Sed) {
        return output::print_escaped_on_terminal(&build_sed_command(rule, pairs, sources, budget)?);
    }
    let flavor = tool.map_or(render_args.get_flavor(), ReplaceTool::flavor);
    let mut verifiers = [RuleVerifier::new(rule, flavor, pairs)?];
    sources.for_each_file(budget, |source| add_source(&mut verifiers, source, budget).map(drop))?;
    let quote_step = |step| render_args.quote_substitution(&step).unwrap_or(step);
    let steps: Vec<_> = verifiers[0].render_steps()?.into_iter().map(quote_step).collect();
    let command = tool.unwrap_or(ReplaceTool::VsCode).command(&steps);
    command.split('\n').try_for_each(output::print_escaped_on_terminal)
}

/// sed has no lookahead, so a step that skips a line, such as a header, gets an address.
fn build_sed_command(
    rule: &Rule,
    pairs: &[Pair<'_>],
    sources: &mut SourceFiles<'_>,
    budget: &Budget,
) -> Result<String, CliError> {
    let (rule, exceptions) = rule.split_line_exceptions().ok_or(Error::NoRegexFound("the rule is too large"))?;
    let all_rules = [&rule].into_iter().chain(exceptions.iter().flatten());
    let mut verifiers: Vec<_> =
        all_rules.map(|rule| RuleVerifier::new(rule, ReplaceTool::Sed.flavor(), pairs)).collect::<Result<_, _>>()?;
    sources.for_each_file(budget, |source| {
        let error = source.name.create_error("--command sed requires UTF-8; convert it with iconv");
        if add_source(&mut verifiers, source, budget)? { Ok(()) } else { Err(error.into()) }
    })?;
    let mut rendered = verifiers.iter().map(RuleVerifier::render_steps).collect::<Result<Vec<_>, _>>()?;
    let mut addresses = rendered.split_off(1).into_iter().flatten().map(|step| step.find);
    let addresses: Vec<_> =
        exceptions.iter().map(|exception| exception.as_ref().and_then(|_| addresses.next())).collect();
    Ok(ReplaceTool::format_sed_command(&rendered[0], &addresses))
}

/// Adds the text of `source` to each of `verifiers`. Returns whether it is valid UTF-8.
fn add_source(verifiers: &mut [RuleVerifier<'_>], source: SourceFile<'_>, budget: &Budget) -> Result<bool, CliError> {
    let (encoding, mut is_utf8) = (source.encoding, true);
    stream::rewrite_blocks(source, &[], None, budget, |block, _, _| {
        is_utf8 &= encoding == TextEncoding::Utf8 && str::from_utf8(block.bytes).is_ok();
        verifiers.iter_mut().for_each(|verifier| add_block(verifier, block, encoding));
        Ok(())
    })?;
    Ok(is_utf8)
}

fn add_block(verifier: &mut RuleVerifier<'_>, block: Block<'_>, encoding: TextEncoding) {
    let bom_length = get_bom_length(block);
    if bom_length > 0 {
        verifier.add_bom();
    }
    verifier.add_text(&encoding.decode_lossy(&block.bytes[bom_length..]));
}
