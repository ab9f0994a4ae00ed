//! Spells a set of characters: as a shorthand, in brackets, or as several branches.

use super::brackets::is_mark;
use super::context::RenderContext;
use super::cover::{Cover, is_wide};
use super::dialect::Escapes;
use super::shorthand::{Shorthand, ShorthandScope};
use crate::regex::expr::CharSet;

/// Of more characters than this that need a branch each, only those at hand are written.
const MOST_BRANCHES: usize = 8;

/// The halves of a character past U+FFFF.
pub(crate) const SURROGATES: &str = r"\ud800-\udfff";

/// Holds anywhere but between those halves.
pub(crate) const BETWEEN_CHARACTERS: &str = r"(?![\udc00-\udfff])";

impl RenderContext {
    /// Whether the class for `set` could take the line feed next to a line, which ripgrep's lookaround can see.
    pub(super) fn may_take_line_feed(&self, set: &CharSet) -> bool {
        (set.contains(' ') || set.contains(char::MAX)) && self.spell(set, false) != [r"\S"]
    }

    /// Alternatives that together match one member of `set`. `in_run` says that they repeat freely, so that it does
    /// not matter how many units a character has.
    pub(super) fn spell(&self, set: &CharSet, in_run: bool) -> Vec<String> {
        let mut branches = self.spell_members(set, in_run);
        if !(in_run && set.chars().any(|c| !is_mark(c))) {
            branches.extend(self.mark_behind(set));
        }
        branches
    }

    /// In Vim a mark of `set` may have gone with the character before it. This sees it there.
    pub(super) fn mark_behind(&self, set: &CharSet) -> Option<String> {
        let unusual = if self.dialect.joins_marks { self.unusual.as_slice() } else { &[] };
        let marks: Vec<_> = unusual.iter().filter(|&&c| is_mark(c) && set.contains(c)).map(char::to_string).collect();
        (!marks.is_empty()).then(|| format!(r"\%({}\)\@1<=", marks.join(r"\|")))
    }

    fn spell_members(&self, set: &CharSet, in_run: bool) -> Vec<String> {
        if set.contains(char::MAX) {
            return self.spell_all_but(&set.complement(), in_run);
        }
        let Cover { names, rest } = self.cover(set, false);
        if self.dialect.escapes == Escapes::None && names.is_empty() && is_wide(set) {
            // With no ranges beyond ASCII, the only way to mean a whole script is to say what it is not.
            return self.spell_all_but(&self.at_hand().filter(|&c| !set.contains(c)).collect(), in_run);
        }
        let (outside, inside): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| name.place == ShorthandScope::Branch);
        let (rest, astral) = self.split_astral(rest);
        let mut branches: Vec<String> = outside.iter().map(|name| name.text.clone()).collect();
        match (inside.as_slice(), rest.single()) {
            ([], None) if rest.is_empty() => {}
            ([], Some(only)) => branches.push(self.character(only)),
            ([name], _) if rest.is_empty() && name.place != ShorthandScope::InBrackets => {
                branches.push(name.text.clone())
            }
            _ => branches.push(self.brackets(false, &joined(&inside), &rest)),
        }
        branches.extend(astral.into_iter().map(|c| self.character(c)));
        branches
    }

    fn spell_all_but(&self, excluded: &CharSet, in_run: bool) -> Vec<String> {
        // A set has no line feed, which would leave a gap in `[^\x00-\x7f]`.
        let has_gap = excluded.contains('\t') && excluded.contains('\x0b');
        let bridge = (has_gap || (self.is_multiline() && !excluded.is_empty())).then_some('\n');
        let Cover { names, rest } = self.cover(&excluded.union(&bridge.into_iter().collect()), true);
        if self.dialect.escapes == Escapes::None
            && excluded.contains('\r')
            && !names.iter().any(|name| name.verdict('\r') == Some(true))
        {
            // POSIX can name a carriage return only as a control character. The others get a branch of their own.
            let controls: CharSet = self.other_controls().collect();
            let allowed = controls.difference(excluded);
            let mut branches = vec![self.brackets(true, &(joined(&names) + "[:cntrl:]"), &rest.difference(&controls))];
            branches.extend(allowed.chars().map(String::from));
            return branches;
        }
        let (rest, _) = self.split_astral(rest);
        let astral = self.unusual.iter().copied().filter(|&c| self.is_two_units(c));
        let (refused, accepted): (Vec<_>, Vec<_>) = astral.partition(|&c| excluded.contains(c));
        if !refused.is_empty() || !(in_run || accepted.is_empty()) {
            let one_unit = self.brackets(true, &(joined(&names) + SURROGATES), &rest);
            if refused.is_empty() {
                return vec![one_unit, format!("[{SURROGATES}]{{2}}")];
            }
            return [one_unit].into_iter().chain(accepted.into_iter().map(|c| self.character(c))).collect();
        }

        let short = match names.as_slice() {
            _ if !rest.is_empty() => None,
            [] if self.has_line_breaks() && self.dialect.is_editor_search => Some(r"[\s\S]".to_owned()),
            [] => Some(if self.has_line_breaks() { r"[^\n]" } else { "." }.to_owned()),
            [name] if name.text == r"\w" && self.dialect.is_editor_search => None,
            [name] if !(self.dialect.negations_are_ascii && self.has_wide()) => name.negated(),
            _ => None,
        };
        vec![short.unwrap_or_else(|| self.brackets(true, &joined(&names), &rest))]
    }

    /// What POSIX calls a control character, among those at hand, besides a carriage return.
    fn other_controls(&self) -> impl Iterator<Item = char> {
        self.unusual.iter().copied().filter(|&c| c != '\r' && (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')))
    }

    /// The members that fit in brackets, and those that must be branches of their own.
    fn split_astral(&self, members: CharSet) -> (CharSet, Vec<char>) {
        if !members.ranges().last().is_some_and(|&(_, last)| self.is_two_units(last)) {
            return (members, Vec::new());
        }
        let astral = members.intersection(&CharSet::from_ranges([('\u{10000}', char::MAX)]));
        let at_hand: Vec<_> = self.unusual.iter().copied().filter(|&c| astral.contains(c)).collect();
        let lists_all = astral.len() <= MOST_BRANCHES || (at_hand.is_empty() && astral == members);
        (members.difference(&astral), if lists_all { astral.chars().take(MOST_BRANCHES).collect() } else { at_hand })
    }

    pub(super) fn character(&self, c: char) -> String {
        if c == '\r' && self.dialect.escapes == Escapes::None {
            let others: String = self.other_controls().collect();
            return if others.is_empty() { "[[:cntrl:]]".to_owned() } else { format!("[^[:print:]{others}]") };
        }
        let mut text = String::new();
        self.dialect.push_char(&mut text, c, false);
        text
    }
}

fn joined(names: &[&Shorthand]) -> String {
    names.iter().map(|name| name.text.as_str()).collect()
}
