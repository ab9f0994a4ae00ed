//! Sets of characters.

use std::sync::{Arc, LazyLock};

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use rustc_hash::FxHashSet;

/// An explicit set of characters. It means the same in every flavor, and is cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct CharSet {
    /// Inclusive, sorted, and neither overlapping nor adjacent.
    ranges: Arc<[(char, char)]>,
}

macro_rules! named_sets {
    ($($(#[$doc:meta])* $name:ident = $class:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name() -> Self {
            static SET: LazyLock<CharSet> = LazyLock::new(|| CharSet::from_syntax($class));
            SET.clone()
        }
    )*};
}

impl CharSet {
    named_sets! {
        /// `0` to `9`.
        digits = "[0-9]";
        /// ASCII letters, digits and `_`.
        word = "[0-9A-Za-z_]";
        /// The letters of every script, and the marks that combine with them.
        letters = r"[\p{L}\p{M}]";
        /// Space and tab.
        blanks = "[ \t]";
        /// Every character that a line can hold.
        any = "[^\n]";
    }

    /// The set that a class in Rust's syntax denotes, such as `[a-f]` or `\p{Han}`.
    ///
    /// # Panics
    /// If `class` is not a class of several characters. It is for constants, not for input.
    pub fn from_syntax(class: &str) -> Self {
        match regex_syntax::parse(class).map(regex_syntax::hir::Hir::into_kind) {
            Ok(HirKind::Class(Class::Unicode(class))) => Self::from(&class),
            _ => panic!("{class} is not a character class"),
        }
    }

    /// The union of inclusive ranges.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (char, char)>) -> Self {
        Self::from(&unicode_class(ranges))
    }

    /// The characters on which all flavors must agree: printable ASCII, and whatever else `texts` hold.
    pub fn at_hand<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let unusual: FxHashSet<char> = (texts.into_iter().filter(|text| !Self::is_plain(text)))
            .flat_map(str::chars)
            .filter(|c| !matches!(c, ' '..='~'))
            .collect();
        Self::from_ranges(unusual.into_iter().map(|c| (c, c)).chain([(' ', '~')]))
    }

    /// Whether `text` is all printable ASCII.
    pub(crate) fn is_plain(text: &str) -> bool {
        text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
    }

    /// Its members, as sorted inclusive ranges.
    pub fn ranges(&self) -> &[(char, char)] {
        &self.ranges
    }

    /// Its members, in order.
    pub fn chars(&self) -> impl Iterator<Item = char> + '_ {
        self.ranges.iter().flat_map(|&(first, last)| first..=last)
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.ranges.iter().map(|&(first, last)| (first..=last).count()).sum()
    }

    /// Whether it has no member.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Its only member, if it has exactly one.
    pub fn single(&self) -> Option<char> {
        match *self.ranges {
            [(first, last)] if first == last => Some(first),
            _ => None,
        }
    }

    /// Whether `c` is a member.
    pub fn contains(&self, c: char) -> bool {
        self.range_reaching(c).is_some_and(|(first, _)| first <= c)
    }

    /// Whether every member is in `other`.
    pub fn is_subset(&self, other: &Self) -> bool {
        let is_covered = |&(first, last)| other.range_reaching(last).is_some_and(|(start, _)| start <= first);
        self.ranges.iter().all(is_covered)
    }

    /// Whether they share a member.
    pub fn intersects(&self, other: &Self) -> bool {
        let is_touched = |&(first, last)| other.range_reaching(first).is_some_and(|(start, _)| start <= last);
        self.ranges.iter().any(is_touched)
    }

    /// The members of either.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, ClassUnicode::union)
    }

    /// The members of both.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, ClassUnicode::intersect)
    }

    /// The members that are not in `other`.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        self.combine(other, ClassUnicode::difference)
    }

    /// Every other character that a line can hold.
    #[must_use]
    pub fn complement(&self) -> Self {
        Self::any().difference(self)
    }

    /// The same set, for `regex-syntax`.
    pub fn to_class(&self) -> ClassUnicode {
        unicode_class(self.ranges.iter().copied())
    }

    /// Its ASCII members, each as the bit of its code.
    pub(crate) fn ascii_bits(&self) -> u128 {
        let from = |code: u32| u128::MAX.checked_shl(code).unwrap_or(0);
        let ranges = self.ranges.iter().take_while(|range| range.0.is_ascii());
        ranges.fold(0, |bits, &(first, last)| bits | (from(first.into()) & !from(u32::from(last) + 1)))
    }

    /// The first range that ends at or after `c`.
    fn range_reaching(&self, c: char) -> Option<(char, char)> {
        self.ranges.get(self.ranges.partition_point(|&(_, last)| last < c)).copied()
    }

    fn combine(&self, other: &Self, operation: fn(&mut ClassUnicode, &ClassUnicode)) -> Self {
        let mut class = self.to_class();
        operation(&mut class, &other.to_class());
        Self::from(&class)
    }
}

fn unicode_class(ranges: impl IntoIterator<Item = (char, char)>) -> ClassUnicode {
    ClassUnicode::new(ranges.into_iter().map(|(first, last)| ClassUnicodeRange::new(first, last)))
}

impl From<&ClassUnicode> for CharSet {
    fn from(class: &ClassUnicode) -> Self {
        Self { ranges: class.iter().map(|range| (range.start(), range.end())).collect() }
    }
}

impl FromIterator<char> for CharSet {
    fn from_iter<I: IntoIterator<Item = char>>(chars: I) -> Self {
        Self::from_ranges(chars.into_iter().map(|c| (c, c)))
    }
}
