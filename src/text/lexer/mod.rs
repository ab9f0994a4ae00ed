//! The lexer. It splits a line into tokens, or into words, which join alphanumeric runs across connectors.

mod char_class;
mod run;
mod token;
mod word;

pub(crate) use self::char_class::{TokenClass, get_class_byte, get_class_symbol, is_combining_mark, is_word_char};
pub(crate) use self::run::{measure_run, split_runs};
pub(crate) use self::token::{PatternId, PatternMatch, Token, tokenize};
pub(crate) use self::word::{LetterCase, Word, WordType, split_words};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::direction::StringEnd;

    #[test]
    fn grapheme_cluster_is_one_token() {
        let expected = ["🇫🇷", "🇯🇵", "👩\u{200D}💻", "#\u{FE0F}\u{20E3}", "-", "-", "e\u{301}t", "字", "字"];
        let line = expected.concat();
        assert_eq!(tokenize(&line).map(|token| token.text()).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn runs_join_members_and_repeatable_characters() {
        let runs: Vec<_> = split_runs("né_1--+  x", is_word_char, |c| c != ' ').collect();
        assert_eq!(runs, ["né_1", "--", "+", " ", " ", "x"]);
        assert_eq!(measure_run("a né", StringEnd::End, is_word_char, |_| false), "né".len());
    }
}
