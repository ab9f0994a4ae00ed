//! Regular expressions from examples.
//!
//! [`infer::infer`] takes examples and, optionally, the document that contains them. It returns candidates as syntax
//! trees, which can be rendered in any [`crate::regex::render::Flavor`].
//!
//! ```
//! use rexample::budget::Budget;
//! use rexample::document::Document;
//! use rexample::infer::{Request, infer};
//! use rexample::render::Flavor;
//!
//! let log = Document::new("job 7 done\njob 8 failed\njob 112 done\n".to_owned())?;
//! let request = Request { examples: vec!["job 7 done".into()], document: Some(&log), ..Request::default() };
//! let outcome = infer(&request, &Budget::default())?;
//!
//! let best = &outcome.candidates[0];
//! assert_eq!(outcome.render(best, Flavor::Python).text, r"^job \d+ done$");
//! assert_eq!(best.matches, Some(2));
//! # Ok::<(), rexample::error::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | Limit a search, or cancel it from another thread | [`budget`] |
//! | Run a candidate on text | [`matcher`], [`preview`] |
//! | Describe a regex, and find where a line fails | [`explain`] |
//! | Extract capture groups as table rows | [`table`] |
//! | Learn a substitution from input and output pairs | [`replace`] |
//! | Repair a regex that fails on examples or counter-examples | [`repair`] |
//! | Render a regex as a source code literal | [`crate::regex::render::Language`] |
//! | Add user-defined patterns | [`patterns::UserPattern`] |
//! | Learn an automaton from labeled strings | [`merge`] |
//! | Learn a grammar from examples and an oracle | [`clark`] |

// Some crate-private items are used only by the command line and the language server.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod error;
#[cfg(feature = "lsp")]
mod ide;
pub mod infer;
mod io;
mod jobs;
mod learners;
pub mod limits;
#[cfg(feature = "lsp")]
pub mod lsp;
pub mod patterns;
mod regex;
#[cfg(feature = "lsp")]
mod report;
mod source_code;
mod text;

pub use self::jobs::{explain, preview, repair, replace, table};
pub use self::learners::{automata, clark, fast, merge};
pub use self::regex::{backtracking as safety, expr, matcher, render};
pub use self::text::document;

/// Translates a regex from any flavor, and finds regex literals in source code.
pub mod syntax {
    pub use crate::regex::syntax::*;
    pub use crate::source_code::{InsertionError, Site};
}
