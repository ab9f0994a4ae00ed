//! Extracts the capture groups of a user-supplied regex from each match.

use std::ops::Range;

use regex_automata::{Anchored, Input, MatchKind, meta};

use super::InvalidRegex;
use crate::regex::render::Flavor;
use crate::regex::syntax::{Translation, translate};

/// The capturing groups of a regex.
#[derive(Debug, Clone)]
pub struct CaptureGroups {
    /// The name or number of each group that the flavor's engine would report, with the indexes of the groups of
    /// `engine` that share it.
    keys: Vec<(String, Vec<usize>)>,
    engine: CaptureEngine,
}

#[derive(Debug, Clone)]
enum CaptureEngine {
    Automaton(meta::Regex),
    Backtracker(fancy_regex::Regex),
}

impl CaptureGroups {
    /// Compiles a `regex` that [`Finder`](super::Finder) accepts. Returns `None` if it has no capture groups.
    pub fn parse(regex: &str, flavor: Flavor, flags: &str) -> Result<Option<Self>, InvalidRegex> {
        let Translation { text, names } = translate(regex, flavor, flags).map_err(InvalidRegex::new)?;
        if names.is_empty() {
            return Ok(None);
        }
        let kind = if flavor.is_posix() { MatchKind::All } else { MatchKind::LeftmostFirst };
        let config = meta::Config::new().match_kind(kind).nfa_size_limit(None);
        let engine = match meta::Builder::new().configure(config).build(&text) {
            Ok(automaton) => CaptureEngine::Automaton(automaton),
            Err(_) => CaptureEngine::Backtracker(fancy_regex::Regex::new(&text)?),
        };
        Ok(Some(Self { keys: build_group_keys(&names, flavor), engine }))
    }

    /// Returns, for each match in `spans`, every group's name or number and its text in `line`, if it participated.
    pub fn find_texts<'a>(&'a self, line: &'a str, spans: &[Range<usize>]) -> Vec<Vec<(&'a str, Option<&'a str>)>> {
        let to_texts = |group_spans: Vec<Option<Range<usize>>>| {
            self.keys.iter().zip(group_spans).map(|((key, _), span)| (&**key, span.map(|span| &line[span]))).collect()
        };
        self.find_spans(line, spans).into_iter().map(to_texts).collect()
    }

    /// Like [`CaptureGroups::find_texts`], for the one match at `span`. The text before it is not searched.
    pub(crate) fn find_texts_at<'a>(&'a self, text: &'a str, span: &Range<usize>) -> Vec<(&'a str, Option<&'a str>)> {
        let CaptureEngine::Backtracker(backtracker) = &self.engine else {
            return self.find_texts(text, std::slice::from_ref(span)).concat();
        };
        let captures = backtracker.captures_from_pos(text, span.start).ok().flatten();
        let get_text = |&index: &usize| Some(captures.as_ref()?.get(index)?.as_str());
        self.keys.iter().map(|(key, indexes)| (&**key, indexes.iter().rev().find_map(get_text))).collect()
    }

    /// Returns the name or number of each group.
    pub fn names(&self) -> Vec<String> {
        self.keys.iter().map(|(key, _)| key.clone()).collect()
    }

    /// Like [`CaptureGroups::find_texts`], but returns the byte range of each group.
    pub fn find_spans(&self, line: &str, spans: &[Range<usize>]) -> Vec<Vec<Option<Range<usize>>>> {
        let collect_spans = |get_group_span: &dyn Fn(usize) -> Option<Range<usize>>| {
            self.keys.iter().map(|(_, indexes)| indexes.iter().rev().find_map(|&index| get_group_span(index))).collect()
        };
        match &self.engine {
            CaptureEngine::Automaton(automaton) => {
                let mut captures = automaton.create_captures();
                let search_span = |span: &Range<usize>| {
                    automaton
                        .search_captures(&Input::new(line).range(span.clone()).anchored(Anchored::Yes), &mut captures);
                    collect_spans(&|number| Some(captures.get_group(number)?.range()))
                };
                spans.iter().map(search_span).collect()
            }
            CaptureEngine::Backtracker(backtracker) => {
                let matches = backtracker.captures_iter(line).map_while(Result::ok).take(spans.len());
                matches.map(|captures| collect_spans(&|number| Some(captures.get(number)?.range()))).collect()
            }
        }
    }
}

/// Numbers groups as `flavor` does: .NET counts unnamed groups first; in Ruby they do not capture if any has a name.
fn build_group_keys(names: &[String], flavor: Flavor) -> Vec<(String, Vec<usize>)> {
    let has_names = names.iter().any(|name| !name.is_empty());
    let mut unnamed_count = 0;
    let build_key = |(name, number): (&String, usize)| {
        unnamed_count += usize::from(name.is_empty());
        match flavor {
            _ if !name.is_empty() => Some((name.clone(), number)),
            Flavor::Ruby if has_names => None,
            Flavor::DotNet => Some((unnamed_count.to_string(), number)),
            _ => Some((number.to_string(), number)),
        }
    };
    let mut keys: Vec<(String, Vec<usize>)> = Vec::new();
    for (name, index) in names.iter().zip(1..).filter_map(build_key) {
        match keys.iter_mut().find(|(existing, _)| *existing == name) {
            Some((_, indexes)) => indexes.push(index),
            None => keys.push((name, vec![index])),
        }
    }
    keys
}
