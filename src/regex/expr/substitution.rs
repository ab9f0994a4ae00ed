//! A regex together with what takes the place of its matches.

use super::Regex;

/// Replaces every match of a regex in a line, from left to right.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Substitution {
    /// What is replaced. It has no context, never matches the empty string, and has captures only as parts of its body.
    pub regex: Regex,
    /// What takes its place.
    pub output: Vec<ReplacementPart>,
}

/// A part of a replacement.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum ReplacementPart {
    /// This text.
    Text(String),
    /// What a capture holds. They count from 0.
    Group(usize, Casing),
}

/// What becomes of the letters of a group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Casing {
    /// They stay.
    Same,
    /// All are small.
    Lower,
    /// All are capitals.
    Upper,
    /// The first character is a capital, and the others are small.
    Title,
}

impl Casing {
    pub(crate) const ALL: [Self; 4] = [Self::Same, Self::Lower, Self::Upper, Self::Title];

    /// Appends `text` in this casing.
    pub(crate) fn push(self, text: &str, out: &mut String) {
        let capitals = match self {
            Self::Same => return out.push_str(text),
            Self::Lower => 0,
            Self::Upper => text.len(),
            Self::Title => text.ceil_char_boundary(1.min(text.len())),
        };
        if text.is_ascii() {
            let start = out.len();
            out.push_str(text);
            out[start..start + capitals].make_ascii_uppercase();
            out[start + capitals..].make_ascii_lowercase();
        } else {
            out.extend(text[..capitals].chars().flat_map(char::to_uppercase));
            out.push_str(&text[capitals..].to_lowercase());
        }
    }

    pub(crate) fn of(self, text: &str) -> String {
        let mut out = String::new();
        self.push(text, &mut out);
        out
    }
}

impl ReplacementPart {
    /// Appends this to `outputs`, where neighbouring texts are one.
    pub(crate) fn join(self, outputs: &mut Vec<Self>) {
        match (outputs.last_mut(), self) {
            (Some(Self::Text(text)), Self::Text(more)) => text.push_str(&more),
            (_, Self::Text(text)) if text.is_empty() => {}
            (_, output) => outputs.push(output),
        }
    }

    /// Appends what `outputs` come to, given the text of each group.
    pub(crate) fn write<'t>(outputs: &[Self], group: impl Fn(usize) -> &'t str, out: &mut String) {
        for output in outputs {
            match output {
                Self::Text(text) => out.push_str(text),
                Self::Group(index, casing) => casing.push(group(*index), out),
            }
        }
    }
}
