//! Applies [`Substitution`]s to lines.

use std::ops::Range;

use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Anchored, Input, meta};
use regex_syntax::hir::{Capture, Hir, Look};
use smallvec::SmallVec;

use super::{Matcher, hir};
use crate::regex::expr::{Casing, CharSet, ExprKind, Regex, ReplacementPart, Substitution, longest_first};

/// Compiled substitutions, which are applied in sequence. Use one clone per thread.
#[derive(Debug, Clone)]
pub struct Rewriter {
    steps: Vec<CompiledSubstitution>,
}

#[derive(Debug, Clone)]
struct CompiledSubstitution {
    general: CompiledRegex,
    /// For ASCII lines, on which ASCII word boundaries are equivalent and much faster.
    ascii: CompiledRegex,
    output: Vec<ReplacementPart>,
}

#[derive(Debug, Clone)]
struct CompiledRegex {
    matcher: Matcher,
    /// Extracts the capture groups of a match. `None` if the regex has no groups.
    groups: Option<meta::Regex>,
}

/// The replacement of one byte range of a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineChange {
    /// The replaced range.
    pub bytes: Range<usize>,
    /// The replacement text.
    pub text: String,
}

impl Rewriter {
    /// Compiles `steps`. Returns `None` if a regex exceeds the size limit.
    pub fn new(steps: &[Substitution]) -> Option<Self> {
        Some(Self { steps: steps.iter().map(CompiledSubstitution::new).collect::<Option<_>>()? })
    }

    /// Appends `line` to `out` with all steps applied. Returns the number of matches whose text changed.
    pub fn write_line(&self, line: &str, out: &mut String) -> usize {
        let start = out.len();
        let Some((first, others)) = self.steps.split_first() else { return (out.push_str(line), 0).1 };
        let mut count = first.write_line(line, out, |_, _| {});
        for step in others {
            if step.is_match(&out[start..]) {
                count += step.write_line(&out.split_off(start), out, |_, _| {});
            }
        }
        count
    }

    /// Returns `line` with all steps applied.
    pub fn rewrite(&self, line: &str) -> String {
        let mut out = String::new();
        self.write_line(line, &mut out);
        out
    }

    /// Returns the changes to `line` from left to right: one per changed match, or one for the whole line if several
    /// steps change it.
    pub fn find_changes(&self, line: &str) -> Vec<LineChange> {
        let (mut changes, mut step_output) = (Vec::new(), String::new());
        for step in self.steps.iter().filter(|step| step.is_match(line)) {
            step_output.clear();
            step.write_line(line, &mut step_output, |bytes, text| {
                changes.push(LineChange { bytes, text: text.to_owned() })
            });
            if !changes.is_empty() {
                let text = if self.steps.len() > 1 { self.rewrite(line) } else { return changes };
                return if text == step_output { changes } else { vec![LineChange { bytes: 0..line.len(), text }] };
            }
        }
        changes
    }

    /// Returns the length of a prefix of `text`, which may have many lines, without the literal that every match
    /// contains. Returns 0 if there is no such literal or more than one step.
    pub fn count_skippable_bytes(&self, text: &[u8]) -> usize {
        match &self.steps[..] {
            [step] if let Some(needle) = step.general.matcher.needle() => needle.find(text).unwrap_or(text.len()),
            _ => 0,
        }
    }

    /// Returns the byte ranges that each step matches in `line`, without applying any step.
    pub(crate) fn find_matches(&self, line: &str) -> Vec<Range<usize>> {
        self.steps.iter().flat_map(|step| step.select_regex(line).matcher.find_iter(line)).collect()
    }

    /// Calls `visit` with each group in `line` whose case a step converts, without applying any step.
    pub(crate) fn visit_converted_groups(&self, line: &str, mut visit: impl FnMut(Casing, &str)) {
        for step in &self.steps {
            for part in &step.output {
                let &ReplacementPart::Group(index, casing @ (Casing::Lower | Casing::Upper | Casing::Title)) = part
                else {
                    continue;
                };
                let regex = step.select_regex(line);
                regex.matcher.find_iter(line).for_each(|range| visit(casing, regex.split_groups(&line[range])(index)));
            }
        }
    }
}

impl CompiledRegex {
    fn new(regex: &Regex) -> Option<Self> {
        let (mut parts, mut index) = (Vec::new(), 0);
        for part in regex.body.clone().into_sequence() {
            let part_hir = hir::to_hir(&longest_first(&part));
            let is_group = matches!(part.kind(), ExprKind::Capture { .. });
            index += u32::from(is_group);
            parts.push(if is_group {
                Hir::capture(Capture { index, name: None, sub: Box::new(part_hir) })
            } else {
                part_hir
            });
        }
        let whole = Hir::concat([vec![Hir::look(Look::Start)], parts, vec![Hir::look(Look::End)]].concat());
        let config = meta::Config::new().dfa(false).hybrid(false).auto_prefilter(false);
        let compile = || {
            meta::Builder::new().configure(config.nfa_size_limit(Some(hir::MAX_NFA_BYTES))).build_from_hir(&whole).ok()
        };
        let groups = if index > 0 { Some(compile()?) } else { None };
        Some(Self { matcher: Matcher::new(regex)?, groups })
    }

    /// Returns a function from a group index to that group's text in `text`, which is a whole match.
    fn split_groups<'t>(&self, text: &'t str) -> impl Fn(usize) -> &'t str {
        let mut slots: SmallVec<Option<NonMaxUsize>, 16> = SmallVec::new();
        if let Some(groups) = &self.groups {
            slots.resize(2 * groups.captures_len(), None);
            groups.search_slots(&Input::new(text).anchored(Anchored::Yes), &mut slots);
        }
        move |group| {
            let get_offset = |slot: usize| slots[slot].map_or(0, NonMaxUsize::get);
            &text[get_offset(2 * group + 2)..get_offset(2 * group + 3)]
        }
    }
}

impl CompiledSubstitution {
    fn new(Substitution { regex, output }: &Substitution) -> Option<Self> {
        let ascii = CompiledRegex::new(&regex.map_sets(CharSet::narrow_to_ascii_words))?;
        Some(Self { general: CompiledRegex::new(regex)?, ascii, output: output.clone() })
    }

    fn select_regex(&self, line: &str) -> &CompiledRegex {
        if line.is_ascii() { &self.ascii } else { &self.general }
    }

    fn is_match(&self, line: &str) -> bool {
        self.select_regex(line).matcher.is_match(line)
    }

    /// Appends the rewritten `line` to `out`. Calls `on_change` for each match whose text changes, and returns their
    /// count.
    fn write_line(&self, line: &str, out: &mut String, mut on_change: impl FnMut(Range<usize>, &str)) -> usize {
        let (regex, mut written, mut count) = (self.select_regex(line), 0, 0);
        for found in regex.matcher.find_iter(line) {
            out.push_str(&line[written..found.start]);
            let (text, start) = (&line[found.clone()], out.len());
            ReplacementPart::write(&self.output, regex.split_groups(text), out);
            written = found.end;
            if out[start..] != *text {
                count += 1;
                on_change(found, &out[start..]);
            }
        }
        out.push_str(&line[written..]);
        count
    }
}
