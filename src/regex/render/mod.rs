//! Spells a [`Regex`] in a flavor, and as a source literal.

mod adaptation;
mod brackets;
mod case;
mod class;
mod context;
mod cover;
mod dialect;
mod edit_syntax;
mod flavor;
mod generic_language;
mod language;
mod literal;
mod measure;
mod names;
mod options;
mod printer;
pub(crate) mod protect;
pub(crate) mod quote;
mod record;
mod replacement;
mod shorthand;
mod sides;
mod tool;
mod unsupported;
mod variants;

pub(crate) use self::adaptation::{InputProfile, RenderError};
pub(crate) use self::class::{BETWEEN_CHARACTERS, SURROGATES};
pub(crate) use self::edit_syntax::EditSyntax;
pub use self::flavor::Flavor;
pub use self::generic_language::GenericLanguage;
pub(crate) use self::generic_language::Strings;
pub use self::language::Language;
pub(crate) use self::names::group_names;
pub(crate) use self::options::RenderOptions;
pub(crate) use self::record::{RecordText, render_record};
pub use self::replacement::RenderedSubstitution;
pub(crate) use self::replacement::spell_substitution;
pub use self::tool::ReplaceTool;
pub use self::unsupported::UnsupportedFeature;
use super::expr::{CharSet, Regex};

/// How to print a regex.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RenderStyle {
    /// The dialect.
    pub flavor: Flavor,
    /// Whether the variable parts get named groups.
    pub captures: bool,
    /// Whether the edges of the line are written, as `^` and `$`.
    pub anchors: bool,
}

impl Default for RenderStyle {
    fn default() -> Self {
        Flavor::default().into()
    }
}

impl From<Flavor> for RenderStyle {
    fn from(flavor: Flavor) -> Self {
        Self { flavor, captures: false, anchors: true }
    }
}

/// A regex as text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rendered {
    /// The regex, with no delimiters.
    pub text: String,
    /// The group that holds the fragment; 0 for the whole match.
    pub group: usize,
}

/// Renders `regex` so that the flavor's engines agree with the tree on every character of `alphabet`. A carriage return
/// in it says that lines may end in one.
///
/// It does not verify. [`crate::infer`] also runs the result on the text, since engines differ on adjacent matches.
///
/// ```
/// use rexample::expr::{CharSet, Expr, Regex};
/// use rexample::render::{Flavor, render};
///
/// let year = Regex::line(Expr::class(CharSet::digits()).repeat(4, Some(4)));
/// assert_eq!(render(&year, Flavor::Python.into(), &CharSet::at_hand(["2024"])).text, r"^\d{4}$");
/// assert_eq!(render(&year, Flavor::Python.into(), &CharSet::at_hand(["٢٠٢٤"])).text, "^[0-9]{4}$");
/// ```
pub fn render(regex: &Regex, style: RenderStyle, alphabet: &CharSet) -> Rendered {
    spell(regex, style, alphabet, false)
}

/// Like [`render`], but keeps the tree as it is: no shorthands, and no counts that the tree does not have.
pub fn render_plain(regex: &Regex, style: RenderStyle, alphabet: &CharSet) -> Rendered {
    spell(regex, style, alphabet, true)
}

fn spell(regex: &Regex, style: RenderStyle, alphabet: &CharSet, keeps_tree: bool) -> Rendered {
    let mut spelling = RenderOptions::new(regex.clone(), style, alphabet.chars().filter(|&c| c != '\r').collect());
    spelling.keeps_tree = keeps_tree;
    if alphabet.contains('\r') { spelling.with_crlf_support() } else { spelling }.print().rendered
}
