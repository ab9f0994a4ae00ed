//! Names for capture groups that every engine accepts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Flavor;
use super::dialect::GroupSyntax;
use crate::regex::expr::Expr;

/// PCRE allows 32 characters, and a number may have to follow.
const LONGEST: usize = 26;

/// The names that the groups of `expr` are printed with, in snake case.
pub(crate) fn group_names(expr: &Expr) -> Vec<String> {
    let mut names = Names::default();
    expr.capture_names().into_iter().map(|name| names.claim(name, false)).collect()
}

/// The names given out in one regex.
#[derive(Default)]
pub(super) struct Names {
    taken: FxHashSet<String>,
    uses: FxHashMap<String, usize>,
}

impl Names {
    /// A legal name like `wanted` that has not been given out yet.
    pub(super) fn claim(&mut self, wanted: &str, camel_case: bool) -> String {
        let mut words: Vec<_> = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
        if !words.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())) {
            words.insert(0, "field");
        }
        let separator = if camel_case { "" } else { "_" };
        let mut stem = words[0].to_owned();
        for word in &words[1..] {
            stem += &if camel_case { word[..1].to_uppercase() + &word[1..] } else { format!("_{word}") };
        }
        stem.truncate(LONGEST);
        let uses = self.uses.entry(stem.clone()).or_default();
        loop {
            *uses += 1;
            let name = if *uses == 1 { stem.clone() } else { format!("{stem}{separator}{uses}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

impl Flavor {
    /// The name nearest to `wanted` that a group can have. Where groups have only numbers, it is for us to show.
    pub fn group_name(self, wanted: &str) -> String {
        Names::default().claim(wanted, matches!(self.dialect().groups, GroupSyntax::CamelCase))
    }
}
