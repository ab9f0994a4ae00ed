//! The user's editor settings.

use std::time::Duration;

use crate::budget::Budget;
use crate::infer::{Algorithm, Options};
use crate::regex::render::{Flavor, Language, RenderStyle};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct EditorSettings {
    /// `None` selects the flavor of the document's language.
    pub flavor: Option<Flavor>,
    pub literal: LiteralSetting,
    pub captures: bool,
    pub options: Options,
    /// Zero limits a search by step count instead of time.
    pub timeout: Duration,
    pub ui: UiSettings,
}

/// Controls the UI that appears, and the delay that is added, when the user has not requested a regex.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct UiSettings {
    pub light_bulb: LightBulb,
    pub hover_selections: bool,
    pub hover_regexes: bool,
    /// How long a search may delay the code action menu, which other servers also contribute to. Zero means no limit.
    pub menu_timeout: Duration,
}

impl Default for UiSettings {
    fn default() -> Self {
        let menu_timeout = Duration::from_millis(200);
        Self { light_bulb: LightBulb::Logs, hover_selections: false, hover_regexes: true, menu_timeout }
    }
}

/// The documents in which a multiline selection gets an automatic code action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LightBulb {
    Logs,
    Always,
    Never,
}

/// The language whose literal syntax is used to insert a regex.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LiteralSetting {
    /// The document's language.
    #[default]
    Auto,
    /// No literal syntax: the regex is inserted as is.
    Bare,
    Language(Language),
}

/// Per-request overrides of the settings, which the resulting session keeps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct SettingOverrides {
    pub flavor: Option<Flavor>,
    pub algorithm: Option<Algorithm>,
    pub timeout: Option<Duration>,
    /// Forces `captures` on, because named fields are capture groups.
    pub has_fields: bool,
}

impl EditorSettings {
    pub fn with_overrides(&self, overrides: SettingOverrides) -> Self {
        let mut settings = self.clone();
        settings.flavor = overrides.flavor.or(self.flavor);
        settings.options.algorithm = overrides.algorithm.unwrap_or(self.options.algorithm);
        settings.captures |= overrides.has_fields;
        settings.timeout = overrides.timeout.unwrap_or(self.timeout);
        settings
    }

    /// Returns `budget` with `timeout` applied, unless `timeout` is zero.
    pub fn apply_timeout(&self, budget: &Budget) -> Budget {
        if self.timeout.is_zero() { budget.clone() } else { budget.clone().with_timeout(self.timeout) }
    }

    /// Returns the language whose literal syntax to use in a document of `language`.
    pub fn resolve_literal_language(&self, language: Option<Language>) -> Option<Language> {
        match self.literal {
            LiteralSetting::Auto => language,
            LiteralSetting::Bare => None,
            LiteralSetting::Language(language) => Some(language),
        }
    }

    /// Whether the user has chosen the flavor, so that a message may name it.
    pub fn is_flavor_chosen(&self) -> bool {
        self.flavor.is_some() || matches!(self.literal, LiteralSetting::Language(_))
    }

    /// Returns the style of a search in a document of `language`. The limits of that language's flavor do not apply,
    /// because the regex may never be inserted there.
    pub fn resolve_search_style(&self, language: Option<Language>) -> RenderStyle {
        let style = self.resolve_style(language);
        let is_usable = self.is_flavor_chosen() || style.flavor.has_lookahead();
        RenderStyle { flavor: if is_usable { style.flavor } else { Flavor::default() }, ..style }
    }

    /// Returns the style in which to render a regex for a document of `language`.
    pub fn resolve_style(&self, language: Option<Language>) -> RenderStyle {
        let flavor = self
            .flavor
            .or(self.resolve_literal_language(language).or(language).map(Language::flavor))
            .unwrap_or_default();
        RenderStyle { captures: self.captures, ..flavor.into() }
    }
}
