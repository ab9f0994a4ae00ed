//! Spells a [`Substitution`]: its regex with numbered groups, and its replacement in the flavor's own syntax.

use super::adaptation::{BOM, InputProfile, RenderError, adapt_substitution};
use super::options::{Numbers, RenderOptions};
use super::protect::escape_if;
use super::{Flavor, Language, RenderStyle, UnsupportedFeature};
use crate::regex::expr::{Casing, MatchSemantics, ReplacementPart, Substitution};

/// A substitution as text.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct RenderedSubstitution {
    /// The regex, with no delimiters.
    pub find: String,
    /// What to put in place of each match.
    pub replace: String,
}

impl RenderedSubstitution {
    /// Returns the regex as a literal of `language`, and the replacement as a string literal. A replacement that is
    /// no string in `language`, as in Perl or sed, is unchanged.
    pub(crate) fn quote(&self, language: Language) -> Self {
        use Language::*;
        let text = &self.replace;
        let replace = match language {
            // A JSON string is a string literal of each of these.
            Python | JavaScript | TypeScript | Markup | Go | Java | CSharp | Cpp | Json | Yaml | Toml => {
                serde_json::Value::from(text.as_str()).to_string()
            }
            Rust => format!("{text:?}"),
            Ruby | Php => format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'")),
            Shell | Make | Unlisted(_) => language.literal(text),
            Perl | Awk | Sed => text.clone(),
        };
        Self { find: language.literal(&self.find), replace }
    }
}

/// Renders `substitution` for `input`, and returns the match semantics of the result in the flavor's engines.
pub(crate) fn spell_substitution(
    substitution: &Substitution,
    flavor: Flavor,
    input: &InputProfile,
) -> Result<(RenderedSubstitution, MatchSemantics), RenderError> {
    let (Substitution { regex, mut output }, alphabet) = adapt_substitution(substitution, flavor, input)?;
    let trusts_ranges = alphabet.chars().all(|c| c.is_ascii() || c == BOM);
    let mut spelling = RenderOptions::new(regex, RenderStyle { flavor, captures: true, anchors: true }, alphabet);
    (spelling.numbers_groups, spelling.finds_lines, spelling.trusts_ranges) = (true, false, trusts_ranges);
    let printed = spelling.print();
    let mut find = printed.rendered.text;
    spelling.find_unsupported_feature(&find).map_or(Ok(()), Err)?;
    let Numbers { captures, neighbours: [before, after], all: mut group_count } = printed.numbers;
    for part in &mut output {
        if let ReplacementPart::Group(index, _) = part {
            *index = *captures.get(*index).ok_or(UnsupportedFeature::Groups)?;
        }
    }
    let neighbour = |number: Option<usize>| number.map(|number| ReplacementPart::Group(number, Casing::Same));
    let mut output: Vec<ReplacementPart> =
        neighbour(before).into_iter().chain(output).chain(neighbour(after)).collect();
    if flavor == Flavor::VsCodeSearch && insert_empty_groups(&mut output, group_count + 1)? {
        find += "()";
        group_count += 1;
    }
    if flavor == Flavor::Pcre {
        // Perl interpolates variables in a regex too. PCRE2 ignores these backslashes.
        find = escape_if(&find, |piece| match piece.c {
            '@' => piece.rest.starts_with(starts_perl_array_name),
            '$' => piece.in_class,
            _ => false,
        });
    }
    Ok((RenderedSubstitution { find, replace: render_template(&output, flavor, group_count)? }, printed.semantics))
}

/// Inserts references to an empty group, numbered `group_number`, where VS Code's Search would misread `output`.
/// Returns whether there are any.
fn insert_empty_groups(output: &mut Vec<ReplacementPart>, group_number: usize) -> Result<bool, RenderError> {
    let (original_length, empty_group) = (output.len(), ReplacementPart::Group(group_number, Casing::Same));
    // Search expands `$$` only in a template that has a group reference.
    if matches!(&output[..], [ReplacementPart::Text(text)] if has_special_dollar(text)) {
        output.push(empty_group.clone());
    }
    for index in (1..output.len()).rev() {
        match &output[index - 1..=index] {
            // It takes all the digits after `$` for the group number when it converts case or looks for references.
            [ReplacementPart::Group(number, casing), ReplacementPart::Text(text)] => {
                let digit_count = text.chars().take_while(char::is_ascii_digit).count();
                if digit_count > 1 || (digit_count == 1 && (*casing != Casing::Same || *number > 9)) {
                    // The reference to the empty group may be followed by any number of digits.
                    output.insert(index, empty_group.clone());
                }
            }
            // It unescapes `\\` before it looks for case operators.
            [ReplacementPart::Text(text), ReplacementPart::Group(..)]
                if [r"\u", r"\U", r"\l", r"\L"].iter().any(|end| text.ends_with(end)) =>
            {
                return Err(RenderError::LiteralCaseOperator);
            }
            _ => {}
        }
    }
    Ok(output.len() > original_length)
}

/// Whether VS Code reads a `$` in `text` as anything but itself.
fn has_special_dollar(text: &str) -> bool {
    let is_special = |c: char| c.is_ascii_digit() || r"$&`'\".contains(c);
    text.match_indices('$').any(|(offset, _)| text[offset + 1..].starts_with(is_special))
}

/// Whether Perl interpolates an array where `character` follows `@`.
fn starts_perl_array_name(character: char) -> bool {
    character.is_alphanumeric() || "_:'{$+-".contains(character)
}

fn render_template(
    output: &[ReplacementPart],
    flavor: Flavor,
    group_count: usize,
) -> Result<String, UnsupportedFeature> {
    if let (Flavor::VsCodeSearch, [ReplacementPart::Text(text)]) = (flavor, output) {
        return Ok(text.replace('\\', r"\\"));
    }
    let mut template = String::new();
    for (index, part) in output.iter().enumerate() {
        let next_part = output.get(index + 1);
        match part {
            ReplacementPart::Text(text) => push_text(flavor, text, next_part.is_some(), &mut template),
            &ReplacementPart::Group(number, casing) => {
                let next_text = if let Some(ReplacementPart::Text(text)) = next_part { text } else { "" };
                let (open, close) = case_marks(flavor, casing).ok_or(UnsupportedFeature::Case)?;
                let reference = reference(flavor, number, group_count, next_text).ok_or(UnsupportedFeature::Groups)?;
                template.extend([open, &reference, if next_part.is_some() { close } else { "" }]);
            }
        }
    }
    Ok(template)
}

fn push_text(flavor: Flavor, text: &str, precedes_group: bool, out: &mut String) {
    let (escaped, doubled) = match flavor {
        Flavor::Pcre | Flavor::Java => (r"\$", ""),
        Flavor::Python | Flavor::Ruby => (r"\", ""),
        Flavor::PosixEre | Flavor::PosixBre => (r"\&", ""),
        Flavor::Vim => (r"\&~", ""),
        Flavor::VsCodeFind | Flavor::VsCodeSearch => (r"\", "$"),
        Flavor::JavaScript | Flavor::LegacyJavaScript | Flavor::Rust | Flavor::Go | Flavor::DotNet => ("", "$"),
    };
    for (offset, c) in text.char_indices() {
        let is_perl_array = flavor == Flavor::Pcre
            && c == '@'
            && text[offset + 1..].chars().next().map_or(precedes_group, starts_perl_array_name);
        out.extend((escaped.contains(c) || is_perl_array).then_some('\\'));
        out.extend(doubled.contains(c).then_some(c));
        out.push(c);
    }
}

/// How a replacement names a group, out of `all`, before `next_text`; `None` if it cannot.
fn reference(flavor: Flavor, number: usize, all: usize, next_text: &str) -> Option<String> {
    let before_digit = next_text.starts_with(|c: char| c.is_ascii_digit());
    let before_subscript = next_text.strip_prefix("->").unwrap_or(next_text).starts_with(['[', '{']);
    Some(match flavor {
        Flavor::PosixEre | Flavor::PosixBre | Flavor::Vim | Flavor::Ruby if number > 9 => return None,
        Flavor::Python if before_digit => format!(r"\g<{number}>"),
        Flavor::PosixEre | Flavor::PosixBre | Flavor::Vim | Flavor::Ruby | Flavor::Python => format!(r"\{number}"),
        Flavor::Rust | Flavor::Go if next_text.starts_with(|c: char| c.is_alphanumeric() || c == '_') => {
            format!("${{{number}}}")
        }
        Flavor::Pcre | Flavor::DotNet if before_digit => format!("${{{number}}}"),
        Flavor::Pcre if before_subscript => format!("${{{number}}}"),
        Flavor::Java if before_digit => format!(r"${number}\"),
        Flavor::JavaScript | Flavor::LegacyJavaScript if before_digit => format!("${number:02}"),
        // VS Code reads a number past the last group as a group and a digit.
        Flavor::VsCodeFind | Flavor::VsCodeSearch if before_digit && number * 10 <= all => return None,
        _ => format!("${number}"),
    })
}

/// What stands around a group to change its case; `None` if the flavor cannot.
fn case_marks(flavor: Flavor, casing: Casing) -> Option<(&'static str, &'static str)> {
    let close = match flavor {
        _ if casing == Casing::Same => "",
        Flavor::Pcre | Flavor::PosixEre | Flavor::PosixBre | Flavor::Vim => r"\E",
        Flavor::VsCodeFind | Flavor::VsCodeSearch => "",
        _ => return None,
    };
    let open = match casing {
        Casing::Same => "",
        Casing::Lower => r"\L",
        Casing::Upper => r"\U",
        Casing::Title if flavor.is_posix() => r"\L\u",
        Casing::Title => r"\u\L",
    };
    Some((open, close))
}
