//! Reads a regex that a person typed: out of source code, and out of its flavor's syntax.

mod basic;
mod brackets;
pub(crate) mod cursor;
mod escapes;
mod perl;
mod rules;
pub mod source_tree;
mod translate;
mod vim;

pub(crate) use self::translate::MULTILINE_FLAG;
pub use self::translate::{SyntaxError, Translation, translate};
