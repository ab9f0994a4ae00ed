//! The word characters of a substitution. The set is constant, so a rule has the same semantics on any text.

use std::sync::LazyLock;

use super::CharSet;

impl CharSet {
    /// Letters and combining marks that do not extend an adjacent word: those of the scripts that put no space between
    /// words or before particles, and the variation selectors of emoji.
    pub(crate) fn unspaced_letters() -> Self {
        static SET: LazyLock<CharSet> = LazyLock::new(|| {
            let scripts = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}";
            let shared = r"\x{3000}-\x{30ff}\x{ff66}-\x{ff9f}\p{Variation_Selector}";
            CharSet::letters().intersection(&CharSet::from_syntax(&format!("[{scripts}{shared}]")))
        });
        SET.clone()
    }

    /// The non-ASCII members of [`CharSet::unicode_word`].
    pub(crate) fn non_ascii_word() -> Self {
        static SET: LazyLock<CharSet> = LazyLock::new(|| CharSet::unicode_word().difference(&CharSet::word()));
        SET.clone()
    }

    /// [`CharSet::word`], and all letters and combining marks except [`CharSet::unspaced_letters`].
    pub(crate) fn unicode_word() -> Self {
        static SET: LazyLock<CharSet> =
            LazyLock::new(|| CharSet::letters().difference(&CharSet::unspaced_letters()).union(&CharSet::word()));
        SET.clone()
    }

    /// Returns the simpler set that is equivalent on text without [`CharSet::non_ascii_word`].
    pub(crate) fn narrow_to_ascii_words(&self) -> Self {
        match self.contains(char::MAX) {
            true => self.union(&Self::non_ascii_word()),
            false => self.difference(&Self::non_ascii_word()),
        }
    }
}
