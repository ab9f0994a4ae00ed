//! The options that control how a regex is rendered.

use super::value_parsers;
use crate::regex::render::{Flavor, Language, RenderedSubstitution};

/// `--flavor` and `--literal`, to be flattened into a subcommand's arguments.
#[derive(Debug, clap::Args)]
pub(super) struct RenderArgs {
    /// The regex flavor [default: pcre]
    #[arg(long, alias = "flavour", value_parser = value_parsers::build_flavor_parser(), ignore_case = true)]
    flavor: Option<Flavor>,
    /// Print the regex as a source literal of this language, in that language's flavor
    #[arg(long, value_name = "LANG", value_parser = value_parsers::build_language_parser(), ignore_case = true)]
    literal: Option<Language>,
}

impl RenderArgs {
    pub(super) fn get_flavor(&self) -> Flavor {
        self.flavor.or(self.literal.map(Language::flavor)).unwrap_or_default()
    }

    /// Whether either option was given.
    pub(super) fn is_specified(&self) -> bool {
        self.flavor.is_some() || self.literal.is_some()
    }

    /// Formats `regex` as a source literal. Returns `None` without `--literal`.
    pub(super) fn format_literal(&self, regex: &str) -> Option<String> {
        self.literal.map(|language| language.literal(regex))
    }

    /// Formats both parts of `step` as source literals. Returns `None` without `--literal`.
    pub(super) fn quote_substitution(&self, step: &RenderedSubstitution) -> Option<RenderedSubstitution> {
        self.literal.map(|language| step.quote(language))
    }
}
