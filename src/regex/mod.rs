//! Regexes as trees: parsing, rendering in each flavor, backtracking analysis and matching. Nothing here infers one.

pub mod backtracking;
pub mod expr;
pub mod matcher;
pub mod render;
pub mod syntax;
