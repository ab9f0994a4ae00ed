//! Chooses the shorthands for a set: those that mean the right thing on the characters at hand.

use super::brackets::spans_ascii;
use super::context::RenderContext;
use super::dialect::Escapes;
use super::shorthand::{Shorthand, ShorthandScope};
use crate::regex::expr::CharSet;

/// A set with this many members beyond ASCII stands for a script or a category, not for a list.
const WIDE: usize = 64;
/// A wide set of more ranges than this is cut down to those near the characters at hand.
const MOST_RANGES: usize = 6;

/// A set as shorthands and further members.
pub(super) struct Cover {
    pub(super) names: Vec<&'static Shorthand>,
    pub(super) rest: CharSet,
}

impl RenderContext {
    /// Covers `set`, which is what a class lists; `negated` says that the class matches everything else.
    pub(super) fn cover(&self, set: &CharSet, negated: bool) -> Cover {
        let is_wide = is_wide(set);
        let mut cover = Cover { names: Vec::new(), rest: set.clone() };
        // `[!-~]` is shorter than anything that names could make of it.
        let is_one_range = !self.dialect.collates && set.ranges().iter().any(spans_ascii);
        let usable = |name: &&Shorthand| {
            (if name.is_wide { is_wide } else { !is_one_range })
                && !(negated && name.place == ShorthandScope::Branch)
                && (self.allows)(name)
        };
        let mut names: Vec<_> = self.dialect.shorthands.iter().filter(usable).collect();
        if is_wide {
            // `[\p{L}\d_]` rather than `[\w\p{L}]`, where `\w` is ASCII.
            names.sort_by_key(|name| !self::is_wide(name.surely.set()));
        }
        for name in names {
            let core = name.core.set();
            // People say "no space" as `\S`, whether or not they have thought of tabs.
            let means_no_space =
                negated && core.contains(' ') && set.contains(' ') && name.place != ShorthandScope::InBrackets;
            if !(core.is_subset(&cover.rest) || means_no_space)
                || self.unusual.iter().any(|&c| !set.contains(c) && name.verdict(c) != Some(false))
            {
                continue;
            }
            let Some(rest) = self.without(&cover.rest, name, is_wide) else { continue };
            // `[0-9a-f]` reads better than `[\da-f]`.
            let is_mixed = name.text == r"\d" && rest.ranges().iter().any(|range| range.1.is_ascii_alphabetic());
            if !is_mixed && (name.place != ShorthandScope::Alone || rest.is_empty()) {
                cover.names.push(name);
                cover.rest = rest;
            }
        }
        let writable = self.writable(&cover.rest);
        if negated || !(writable.is_empty() && cover.names.is_empty()) {
            cover.rest = writable;
        }
        cover
    }

    /// What `name` leaves of `rest`, unless that is all of it.
    fn without(&self, rest: &CharSet, name: &Shorthand, is_wide: bool) -> Option<CharSet> {
        let covered = if is_wide || name.core.set().contains(' ') { &name.surely } else { &name.core };
        let mut left = rest.difference(covered.set());
        if !self.unusual.is_empty() {
            let members = self.unusual.iter().copied().filter(|&c| rest.contains(c));
            let (sure, doubtful): (Vec<_>, Vec<_>) = members.partition(|&c| name.verdict(c) == Some(true));
            left = left.difference(&sure.into_iter().collect()).union(&doubtful.into_iter().collect());
        }
        (left != *rest).then_some(left)
    }

    /// The further members, less those that are not at hand and would be unreadable or impossible to write.
    fn writable(&self, rest: &CharSet) -> CharSet {
        let at_hand = || self.unusual.iter().copied().filter(|&c| rest.contains(c));
        if self.dialect.escapes == Escapes::None {
            let listed = rest.ranges().iter().map(|&(first, last)| {
                (first.max(' '), if is_wide(rest) || last == '\x7f' { last.min('~') } else { last })
            });
            let tab = rest.contains('\t').then_some('\t');
            CharSet::from_ranges(
                listed
                    .filter(|(first, last)| first <= last)
                    .chain(at_hand().chain(tab).filter(|&c| c != '\r').map(|c| (c, c))),
            )
        } else if is_wide(rest) && rest.ranges().iter().filter(|range| !range.1.is_ascii()).count() > MOST_RANGES {
            let seen: CharSet = at_hand().collect();
            let page = |c: char| u32::from(c) >> 8;
            let is_near = |first: char, last: char| {
                let is_long = (first..=last).count() > 16;
                seen.ranges().iter().any(|&(start, end)| {
                    (start <= last && first <= end)
                        || (is_long && page(start) <= page(last) && page(first) <= page(end))
                })
            };
            CharSet::from_ranges(
                rest.ranges().iter().copied().filter(|&(first, last)| first.is_ascii() || is_near(first, last)),
            )
        } else {
            rest.clone()
        }
    }
}

pub(super) fn is_wide(set: &CharSet) -> bool {
    set.ranges().iter().map(|&(first, last)| (first.max('\u{80}')..=last).count()).sum::<usize>() >= WIDE
}
