//! Adapts a [`Substitution`] to the way in which a flavor's engines read a given input.

use rustc_hash::FxHashSet;

use super::cover::is_wide;
use super::{Flavor, UnsupportedFeature};
use crate::regex::expr::{Boundary, Casing, CharSet, Expr, Regex, ReplacementPart, Substitution};

pub(super) const BOM: char = '\u{feff}';

/// The properties of an input on which a rendered substitution depends.
#[derive(Debug, Clone, Default)]
pub(crate) struct InputProfile {
    /// The characters in its lines, other than printable ASCII.
    pub characters: FxHashSet<char>,
    pub has_bom: bool,
    pub has_lf: bool,
    pub has_crlf: bool,
    pub has_lone_cr: bool,
    /// Each character whose case is converted. [`Casing::Title`] applies to the first character of a group.
    pub case_conversions: FxHashSet<(Casing, char)>,
    pub converts_empty_group: bool,
}

/// Why a flavor cannot express a substitution. The message continues "the regex, which".
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum RenderError {
    #[error(transparent)]
    Unsupported(#[from] UnsupportedFeature),
    #[error("converts the case of {0:?} differently from that engine")]
    CaseMapping(char),
    #[error("converts the case of an empty group")]
    EmptyGroup,
    #[error("has a literal case operator before a group in its replacement")]
    LiteralCaseOperator,
    #[error("is anchored to lines that end in a lone carriage return")]
    LoneCarriageReturn,
    #[error("must distinguish the BOM from U+FEFF inside the text")]
    AmbiguousBom,
}

/// Returns the substitution to render in `flavor` for `input`, and the alphabet on which it must be exact.
pub(super) fn adapt_substitution(
    substitution: &Substitution,
    flavor: Flavor,
    input: &InputProfile,
) -> Result<(Substitution, CharSet), RenderError> {
    check_case_conversions(flavor, input)?;
    let mut characters: Vec<char> = (' '..='~').chain(input.characters.iter().copied()).collect();
    if flavor == Flavor::VsCodeSearch {
        // Search runs on other files, and corrupts them where its two engines disagree on `\w`, `\b` or `\d`.
        characters.extend(['é', '٣']);
    }
    let alphabet = CharSet::from_iter(characters.iter().copied());
    let regex = substitution.regex.map_sets(|set| simplify_set(set, flavor, &alphabet));
    let mut adapted = Substitution { regex, output: substitution.output.clone() };
    if flavor.dialect().is_editor_search {
        return Ok((adapted, alphabet));
    }
    // Vim removes the BOM on loading, and the carriage returns only if every line has one.
    if input.has_lone_cr || (input.has_crlf && (flavor != Flavor::Vim || input.has_lf)) {
        let Regex { before, after, .. } = &adapted.regex;
        if input.has_lone_cr && (before.boundary == Boundary::Line || after.boundary == Boundary::Line) {
            return Err(RenderError::LoneCarriageReturn);
        }
        adapted = preserve_carriage_return(&adapted);
        characters.push('\r');
    }
    if input.has_bom && flavor != Flavor::Vim {
        let preserving = preserve_bom(&adapted, flavor);
        if preserving != adapted && input.characters.contains(&BOM) {
            return Err(RenderError::AmbiguousBom);
        }
        adapted = preserving;
        characters.push(BOM);
    }
    Ok((adapted, characters.into_iter().collect()))
}

/// Returns a set that equals `set` on `alphabet` and has a short name, such as `\w` or `\p{L}`, if there is one.
fn simplify_set(set: &CharSet, flavor: Flavor, alphabet: &CharSet) -> CharSet {
    if set.contains(char::MAX) {
        return simplify_set(&set.complement(), flavor, alphabet).complement();
    }
    let (non_ascii_word, unspaced_letters) = (CharSet::non_ascii_word(), CharSet::unspaced_letters());
    let has_caseless_letters = is_wide(set) && set.contains('א');
    let can_widen = has_caseless_letters && !alphabet.intersects(&unspaced_letters);
    // POSIX has names only for the letters of all scripts.
    let has_posix_name = flavor.is_posix() && can_widen && non_ascii_word.is_subset(set);
    match alphabet.intersects(&non_ascii_word) || has_posix_name {
        true if can_widen => set.union(&unspaced_letters),
        true => set.clone(),
        false => set.narrow_to_ascii_words(),
    }
}

/// Adapts a substitution to an engine that reads a carriage return as part of its line.
fn preserve_carriage_return(Substitution { regex, output }: &Substitution) -> Substitution {
    let (mut regex, mut output) = (exclude_character(regex, '\r'), output.clone());
    if regex.after.boundary == Boundary::Line {
        output.push(ReplacementPart::Group(regex.body.capture_names().len(), Casing::Same));
        regex.body = Expr::concat([regex.body, Expr::literal('\r').optional().capture("return")]);
    }
    Substitution { regex, output }
}

/// Adapts a substitution to an engine that reads the BOM as part of the first line.
fn preserve_bom(Substitution { regex, output }: &Substitution, flavor: Flavor) -> Substitution {
    let (mut regex, mut output) = (exclude_character(regex, BOM), output.clone());
    if regex.before.boundary == Boundary::Line {
        let bom = Expr::literal(BOM);
        // In the C locale, a quantifier inside the group would apply to the last byte only.
        let group = if flavor.is_posix() {
            bom.clone().capture("bom").optional()
        } else {
            bom.clone().optional().capture("bom")
        };
        regex.body = Expr::concat([group, regex.body]);
        if let Some(veto) = &mut regex.negative_lookahead {
            veto.context = Expr::concat([bom.optional(), veto.context.clone()]);
        }
        for part in &mut output {
            if let ReplacementPart::Group(index, _) = part {
                *index += 1;
            }
        }
        output.insert(0, ReplacementPart::Group(0, Casing::Same));
    }
    Substitution { regex, output }
}

fn exclude_character(regex: &Regex, character: char) -> Regex {
    let excluded = CharSet::from_iter([character]);
    regex.map_sets(|set| set.difference(&excluded))
}

fn check_case_conversions(flavor: Flavor, input: &InputProfile) -> Result<(), RenderError> {
    // VS Code's Search leaves the operator in the text if its group is empty.
    if flavor == Flavor::VsCodeSearch && input.converts_empty_group {
        return Err(RenderError::EmptyGroup);
    }
    let mismatches = input.case_conversions.iter().filter(|&&(casing, c)| !has_same_case_mapping(flavor, casing, c));
    mismatches.map(|&(_, c)| c).min().map_or(Ok(()), |c| Err(RenderError::CaseMapping(c)))
}

/// Whether the engines of `flavor` convert `character` as [`Casing::push`] does.
fn has_same_case_mapping(flavor: Flavor, casing: Casing, character: char) -> bool {
    // sed and Vim map each character to exactly one, so `ß` does not become `SS`.
    let has_full_mappings = flavor == Flavor::Pcre || flavor.dialect().is_editor_search;
    let is_one_to_one = casing.of(character.encode_utf8(&mut [0; 4])).chars().count() == 1;
    match (casing, character) {
        // Search expands the converted text as a template again.
        (_, '$') => flavor != Flavor::VsCodeSearch,
        // Its lowercase form depends on its position in the word.
        (Casing::Lower, 'Σ') => false,
        // Perl's `\u` is titlecase, which is not uppercase for digraphs, ligatures and Georgian.
        (Casing::Title, _) if flavor == Flavor::Pcre => {
            is_one_to_one && !matches!(character, 'Ǆ'..='ǌ' | 'Ǳ'..='ǳ' | 'ა'..='ჿ')
        }
        _ => is_one_to_one || has_full_mappings,
    }
}
