//! The notes on stderr: the rule, what it changed and left unchanged, and why `--write` was refused.

use super::stream::EditCounts;
use crate::cli::error::CliError;
use crate::cli::output;
use crate::cli::render_args::RenderArgs;
use crate::error::Error;
use crate::jobs::replace::{FoldedPairs, Pair, Rule, find_ambiguity, replace_markers};
use crate::regex::render::Language;
use crate::text::document::Document;

pub(super) struct Reporter<'a> {
    pub render_args: &'a RenderArgs,
    pub pairs: &'a [Pair<'a>],
    /// The text that the rules were learned on.
    pub sample: &'a Document,
    /// Set if `pairs` and `sample` are folded records.
    pub folded_pairs: Option<&'a FoldedPairs>,
}

impl Reporter<'_> {
    /// Prints `rule` and its `counts`. `is_written` says whether the files were edited in place.
    pub fn print_summary(&self, rule: &Rule, counts: &EditCounts, is_written: bool) {
        match self.format_steps(rule) {
            Ok(steps) => steps.iter().for_each(|step| output::print_note(format_args!("  {step}"))),
            Err(error) => output::print_warning(error),
        }
        let line_keys: Vec<&str> = self.folded_pairs.iter().flat_map(|pairs| pairs.iter_line_keys()).collect();
        if !line_keys.is_empty() {
            output::print_note(format_args!("  only in records whose lines start with {line_keys:?}"));
        }
        let prefix = if is_written { "replaced " } else { "" };
        let matches = output::format_count(counts.match_count, "match", "matches");
        let files = output::format_count(counts.changed_file_count, "file", "files");
        output::print_note(format_args!("  {prefix}{matches} in {files}"));
        for note in rule.list_coverage_notes(&counts.unchanged, |count| count.to_string()) {
            output::print_note(format_args!("  {note}"));
        }
    }

    /// Fails if two likely `rules` differ on many lines, after printing each with the pair that would select it.
    pub fn check_ambiguity(&self, rules: &[Rule]) -> Result<(), CliError> {
        let Some(ambiguity) = find_ambiguity(rules, self.sample) else { return Ok(()) };
        for index in [0, ambiguity.rule_index] {
            let steps =
                self.format_steps(&rules[index]).map_or_else(|error| error.to_string(), |steps| steps.join(", then "));
            let new_line = rules[index].rewriter().rewrite(ambiguity.line);
            let [from, to] = [ambiguity.line, &new_line].map(|text| self.quote_pair_text(text));
            output::print_note(format_args!("  candidate {}: {steps}", index + 1));
            output::print_note(format_args!("    --from {from} --to {to}"));
        }
        Err(CliError::NoAnswer(format!(
            "nothing was written: these rules differ on {} of {} lines; add the correct pair, or pass --candidate N",
            ambiguity.differing_line_count, ambiguity.changed_line_count
        )))
    }

    fn format_steps(&self, rule: &Rule) -> Result<Vec<String>, Error> {
        let steps = rule.render_steps(self.render_args.get_flavor(), self.pairs, self.sample)?;
        let steps = steps.into_iter().map(|step| self.render_args.quote_substitution(&step).unwrap_or(step));
        Ok(steps.map(|step| replace_markers(&format!("{} → {}", step.find, step.replace), r"\n")).collect())
    }

    fn quote_pair_text(&self, text: &str) -> String {
        Language::Shell.literal(&self.folded_pairs.map_or_else(|| text.to_owned(), |pairs| pairs.format_record(text)))
    }
}
