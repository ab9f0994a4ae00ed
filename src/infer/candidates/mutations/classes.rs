//! Edits of one class or one quantifier, which keep as much of its source text as possible.

use super::edit::TextEdit;
use crate::regex::expr::CharSet;
use crate::regex::render::EditSyntax;
use crate::regex::syntax::source_tree::{Greediness, SourceKind, SourceNode};

/// The maximum size of a class that is rewritten by listing its members.
const MAX_LISTED_MEMBERS: usize = 128;

/// The source text of a regex, and its syntax.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub syntax: EditSyntax,
}

impl Source<'_> {
    pub fn get_text(&self, node: &SourceNode) -> &str {
        &self.text[node.range.clone()]
    }

    /// Returns the edit that adds `members` to `node`, a literal or a class.
    pub fn add_members(&self, node: &SourceNode, members: &CharSet) -> Option<TextEdit> {
        let text = self.get_text(node);
        let class = match &node.kind {
            SourceKind::Class(_) if text.starts_with("[^") => self.remove_listed_members(text, members)?,
            SourceKind::Class(_) if text.starts_with('[') => return self.append_members(node, members),
            SourceKind::Class(_) if text.starts_with('\\') && self.syntax.has_bracket_shorthands() => {
                format!("[{text}{}]", self.syntax.format_members(members))
            }
            SourceKind::Class(set) => self.format_class(&set.union(members))?,
            &SourceKind::Literal(c) => self.format_class(&members.union(&CharSet::from_iter([c])))?,
            _ => return None,
        };
        Some(TextEdit::replace(node.range.clone(), class))
    }

    /// Returns the edit that removes `members` from the class `node`.
    pub fn remove_members(&self, node: &SourceNode, members: &CharSet) -> Option<TextEdit> {
        let (text, set) = (self.get_text(node), node.to_char_set()?);
        let listed = self.syntax.format_members(members);
        let class = match text {
            _ if text.starts_with("[^") => return self.append_members(node, members),
            "." => format!("[^{listed}]"),
            r"\d" => self.format_class(&CharSet::digits().difference(members))?,
            r"\S" if self.syntax.has_bracket_shorthands() => format!(r"[^\s{listed}]"),
            r"\w" if self.syntax.has_bracket_shorthands() => format!(r"[^\W{listed}]"),
            _ => self.format_class(&set.difference(members))?,
        };
        Some(TextEdit::replace(node.range.clone(), class))
    }

    /// Returns the edit that sets the bounds of `node`. It adds a quantifier unless `node` is a `Repeat`.
    pub fn set_bounds(&self, node: &SourceNode, min: u32, max: Option<u32>) -> TextEdit {
        let mut quantifier = self.syntax.format_quantifier(min, max);
        let SourceKind::Repeat { body, greediness, .. } = &node.kind else {
            return TextEdit::insert(node.range.end, quantifier);
        };
        match greediness {
            Greediness::Lazy if self.get_text(node).ends_with('}') => {
                quantifier = self.syntax.format_vim_lazy_quantifier(min, max);
            }
            Greediness::Lazy if !quantifier.is_empty() => quantifier.push('?'),
            Greediness::Possessive if !quantifier.is_empty() => quantifier.push('+'),
            _ => {}
        }
        TextEdit::replace(body.range.end..node.range.end, quantifier)
    }

    /// Returns `set` as a literal or a bracket expression, unless it is empty, too large or has control characters.
    pub fn format_class(&self, set: &CharSet) -> Option<String> {
        match set.single() {
            Some(c) => Some(self.syntax.format_literal(&[c])),
            None if set.is_empty() || set.chars().nth(MAX_LISTED_MEMBERS).is_some() => None,
            None if set.chars().any(|c| c.is_control() && c != '\t') => None,
            None => Some(format!("[{}]", self.syntax.format_members(set))),
        }
    }

    /// Lists `members` at the end of the bracket expression `node`, before a trailing hyphen.
    fn append_members(&self, node: &SourceNode, members: &CharSet) -> Option<TextEdit> {
        let content = self.get_text(node).strip_suffix(']')?;
        let content = content.strip_suffix('-').filter(|rest| !rest.ends_with('\\')).unwrap_or(content);
        Some(TextEdit::insert(node.range.start + content.len(), self.syntax.format_members(members)))
    }

    /// Deletes `members` from the list of the negated bracket expression `class`.
    fn remove_listed_members(&self, class: &str, members: &CharSet) -> Option<String> {
        let mut list = class.strip_prefix("[^")?.strip_suffix(']')?.to_owned();
        for c in members.chars() {
            // A letter or a digit may belong to a range or an escape, and a hyphen may be a range operator.
            let is_unambiguous = !c.is_alphanumeric() && c != '\\' && (!list.contains('-') || list.ends_with('-'));
            let spelling = [format!("\\{c}"), c.to_string()].into_iter().find(|spelling| list.contains(spelling));
            list = list.replacen(&spelling.filter(|_| is_unambiguous)?, "", 1);
        }
        Some(if list.is_empty() { ".".to_owned() } else { format!("[^{list}]") })
    }
}

/// Returns the body and the bounds of `node`, which are `node` and 1 unless it is a `Repeat`.
pub(super) fn split_repeat(node: &SourceNode) -> (&SourceNode, u32, Option<u32>) {
    match &node.kind {
        SourceKind::Repeat { body, min, max, .. } => (body, *min, *max),
        _ => (node, 1, Some(1)),
    }
}

/// Returns `members` with each ASCII letter or digit replaced by its whole range.
pub(super) fn expand_to_ranges(members: &CharSet) -> CharSet {
    CharSet::from_ranges(members.chars().map(|c| match c {
        '0'..='9' => ('0', '9'),
        'a'..='z' => ('a', 'z'),
        'A'..='Z' => ('A', 'Z'),
        _ => (c, c),
    }))
}
