//! Documents, the lexer, the lexicon, shapes, timestamps, substring search and sampling. Nothing here infers a regex.

pub(crate) mod ansi;
pub(crate) mod blocks;
pub(crate) mod charset;
pub(crate) mod direction;
pub mod document;
pub(crate) mod fraction;
pub(crate) mod indentation;
pub(crate) mod lexer;
pub(crate) mod lexical_state;
pub(crate) mod lexicon;
pub(crate) mod lines;
pub(crate) mod numeral;
pub(crate) mod sample;
pub(crate) mod shape;
pub(crate) mod substrings;
pub(crate) mod timestamp;
