//! Clap value parsers for enumerated arguments.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::regex::render::{Flavor, Language};

/// Returns a parser for the name of one of `variants`. Help and completions list the names.
pub(super) fn build_enum_parser<T>(
    variants: &'static [T],
    get_name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(variants.iter().map(|&value| get_name(value))).try_map(move |argument| {
        variants.iter().copied().find(|&value| get_name(value).eq_ignore_ascii_case(&argument)).ok_or("unknown name")
    })
}

/// Returns a parser for the name of a regex flavor.
pub(super) fn build_flavor_parser() -> impl TypedValueParser<Value = Flavor> {
    build_enum_parser(&Flavor::ALL, Flavor::name)
}

/// Returns a parser for the name or an alias of a programming language.
pub(super) fn build_language_parser() -> impl TypedValueParser<Value = Language> {
    let names = Language::ALL.map(|language| PossibleValue::new(language.name()).aliases(&language.names()[1..]));
    PossibleValuesParser::new(names)
        .try_map(|argument| Language::from_name(&argument.to_lowercase()).ok_or("unknown name"))
}
