//! The ways to spell one tree in one flavor, and the trees that say what an engine may make of each.
//!
//! A careful spelling is right on every text over its alphabet. A plainer one comes with trees that must be run on the
//! text to show that it is right there.

use super::brackets::is_mark;
use super::case::ODD_CASES;
use super::context::RenderContext;
use super::options::{PrintedRegex, RenderOptions};
use super::printer::RegexPrinter;
use crate::regex::expr::measure::edge;
use crate::regex::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};
use crate::text::direction::StringEnd;

impl RenderOptions {
    pub fn print(&self) -> PrintedRegex {
        RegexPrinter::new(self).regex(&self.regex)
    }

    /// Returns the options for a text that has only the characters `shown`, if they differ, with two regexes whose
    /// match sets are an upper and a lower bound of the engine's. With `narrows`, a class of all Unicode letters keeps
    /// only the ASCII ones.
    pub fn simplify_for_alphabet(&self, shown: &CharSet, narrows: bool) -> Option<(Self, [Regex; 2])> {
        let dialect = self.style.flavor.dialect();
        // These change more than what a class holds.
        let is_disruptive = |&c: &char| {
            c == '\t'
                || ODD_CASES.contains(c)
                || dialect.dot_refuses.contains(&c)
                || (dialect.splits_astral && c.len_utf16() > 1)
                || (dialect.joins_marks && is_mark(c))
        };
        let alphabet = shown.union(&self.alphabet.chars().filter(is_disruptive).collect());
        let foreign = self.alphabet.difference(&alphabet);
        let collated: CharSet = alphabet.chars().filter(|c| dialect.collates && !c.is_ascii()).collect();
        if foreign.is_empty() && collated.is_empty() {
            return None;
        }
        let narrows = narrows && alphabet.chars().all(|c| c.is_ascii() || !(c.is_alphanumeric() || is_mark(c)));
        let narrow = |set: &CharSet| if narrows { narrowed(set, &alphabet) } else { set.clone() };
        let plain = Self {
            regex: self.regex.map_sets(narrow),
            alphabet: alphabet.clone(),
            trusts_ranges: true,
            ..self.clone()
        };
        let printed = plain.print();
        if printed.rendered == self.print().rendered || plain.has_word_edge_at(&foreign, &printed) {
            return None;
        }

        let spellers = (RenderContext::new(&plain), RenderContext::new(self));
        let doubted = |set: &CharSet, grows: bool| {
            // A locale can only add to the members that brackets list.
            let doubtful = if grows == set.contains(char::MAX) { foreign.clone() } else { foreign.union(&collated) };
            if grows { narrow(set).union(&doubtful) } else { narrow(set).difference(&doubtful) }
        };
        let class = |set: &CharSet, grows: bool| {
            let is_sure = spellers.0.spell(&narrow(set), false) == spellers.1.spell(set, false);
            if is_sure { set.clone() } else { doubted(set, grows) }
        };
        let bound = |grows: bool| {
            let side = |side: &RegexSide, grows: bool, is_implied: bool| RegexSide {
                context: side.context.map_sets(&|set| class(set, grows)),
                boundary: match &side.boundary {
                    Boundary::NotNextTo(_) if is_implied => Boundary::Open,
                    Boundary::NotNextTo(set) => Boundary::NotNextTo(doubted(set, !grows)),
                    boundary => boundary.clone(),
                },
            };
            Regex {
                before: side(&self.regex.before, grows, printed.edges.0 == Some("")),
                body: self.regex.body.map_sets(&|set| class(set, grows)),
                after: side(&self.regex.after, grows, printed.edges.1 == Some("")),
                negative_lookahead: self.regex.negative_lookahead.as_ref().map(|veto| side(veto, !grows, false)),
            }
        };
        let bounds = [bound(true), bound(false)];
        Some((plain, bounds))
    }

    /// Whether a `\b` can have one of `foreign` on its inner side. It means the opposite if that is no letter to it.
    fn has_word_edge_at(&self, foreign: &CharSet, printed: &PrintedRegex) -> bool {
        let Regex { before, body, after, negative_lookahead: veto } = &self.regex;
        let whole = Expr::concat([&before.context, body, &after.context].map(Expr::clone));
        let is_exposed = |side: &RegexSide, inside: &Expr, end| {
            matches!(side.boundary, Boundary::NotNextTo(_)) && edge(inside, end).intersects(foreign)
        };
        let is_word_edge = |text: Option<&str>| text.is_some_and(|text| !text.is_empty());
        (is_word_edge(printed.edges.0) && is_exposed(before, &whole, StringEnd::Start))
            || (is_word_edge(printed.edges.1) && is_exposed(after, &whole, StringEnd::End))
            || veto.as_ref().is_some_and(|veto| is_exposed(veto, &veto.context, StringEnd::End))
    }

    /// The careful spelling for lines that an engine may be given with their carriage return.
    pub fn with_crlf_support(&self) -> Self {
        if self.style.flavor.dialect().is_editor_search {
            return self.clone();
        }
        let lenient = Self { allows_return: true, ..self.clone() };
        if self.last_sets().into_iter().all(|set| self.never_takes_return(&set)) {
            return lenient;
        }
        let alphabet = self.alphabet.union(&carriage_return());
        Self { regex: self.regex.map_sets(|set| set.difference(&carriage_return())), alphabet, ..lenient }
    }

    /// A plainer one than [`RenderOptions::with_crlf_support`], whose last class may take the carriage return, and the most that
    /// an engine finds with it.
    pub fn with_lenient_crlf_support(&self) -> Option<(Self, Regex)> {
        let [last, others @ ..] = &self.last_sets()[..] else { return None };
        let is_harmless =
            !(self.finds_lines && self.style.captures) && others.iter().all(|set| self.never_takes_return(set));
        if self.style.flavor.dialect().is_editor_search || self.never_takes_return(last) || !is_harmless {
            return None;
        }
        let grown = self.regex.map_sets(|set| {
            if self.never_takes_return(set) {
                set.difference(&carriage_return())
            } else {
                set.union(&carriage_return())
            }
        });
        let with_return =
            |side: &RegexSide, grown: RegexSide| RegexSide { boundary: side.boundary.clone(), ..grown }.before_return();
        let veto = self
            .regex
            .negative_lookahead
            .as_ref()
            .zip(grown.negative_lookahead)
            .map(|(veto, grown)| with_return(veto, grown));
        let after = with_return(&self.regex.after, grown.after);
        Some((Self { allows_return: true, ..self.clone() }, Regex { after, negative_lookahead: veto, ..grown }))
    }

    /// The sets that meet the character after a line: the match's own first, then those of what it refuses.
    fn last_sets(&self) -> Vec<CharSet> {
        let Regex { body, after, negative_lookahead: veto, .. } = &self.regex;
        let own = edge(&Expr::concat([body.clone(), after.context.clone()]), StringEnd::End);
        let refused = [after].into_iter().chain(veto).filter_map(|side| match &side.boundary {
            Boundary::NotNextTo(set) => Some(set.clone()),
            _ => None,
        });
        [own].into_iter().chain(veto.iter().map(|veto| edge(&veto.context, StringEnd::End))).chain(refused).collect()
    }

    fn never_takes_return(&self, set: &CharSet) -> bool {
        let careful = Self { alphabet: self.alphabet.union(&carriage_return()), ..self.clone() };
        let without = set.difference(&carriage_return());
        without.is_empty()
            || RenderContext::new(self).spell(set, true) == RenderContext::new(&careful).spell(&without, true)
    }

    /// What it means to an engine that takes a character and its combining marks as one, if that is something else.
    pub fn join_combining_marks(&self) -> Option<Regex> {
        let joins = self.style.flavor.dialect().joins_marks;
        let marks: CharSet = self.alphabet.chars().filter(|&c| joins && is_mark(c)).collect();
        if marks.is_empty() {
            return None;
        }
        let side = |side: &RegexSide| RegexSide { context: joined(&side.context, &marks), ..side.clone() };
        // No match ends between a character and its mark.
        let last_side = |last: &RegexSide| match &last.boundary {
            Boundary::Open => RegexSide { boundary: Boundary::NotNextTo(marks.clone()), ..side(last) },
            Boundary::NotNextTo(set) => RegexSide { boundary: Boundary::NotNextTo(set.union(&marks)), ..side(last) },
            Boundary::Line => side(last),
        };
        let Regex { before, body, after, negative_lookahead: veto } = &self.regex;
        Some(Regex {
            before: side(before),
            body: joined(body, &marks),
            after: last_side(after),
            negative_lookahead: veto.as_ref().map(side),
        })
    }
}

impl RegexSide {
    /// The same right side, for a line that may end in a carriage return.
    pub(super) fn before_return(self) -> Self {
        match self.boundary {
            Boundary::Line => Self { context: Expr::concat([self.context, Expr::literal('\r').optional()]), ..self },
            _ => self,
        }
    }
}

fn carriage_return() -> CharSet {
    CharSet::from_iter(['\r'])
}

/// `set` with only those of its listed members that are ASCII or in `alphabet`, if it lists the letters of both kinds.
fn narrowed(set: &CharSet, alphabet: &CharSet) -> CharSet {
    if set.contains(char::MAX) {
        return narrowed(&set.complement(), alphabet).complement();
    }
    let kept = set.intersection(&CharSet::from_ranges([('\0', '\x7f')]).union(alphabet));
    if kept.chars().any(|c| c.is_ascii_alphabetic()) { kept } else { set.clone() }
}

/// `expr` where each class takes the marks after its character too. A class that holds marks is printed with a way to
/// see one that has been taken so.
fn joined(expr: &Expr, marks: &CharSet) -> Expr {
    let any_marks = Expr::class(marks.clone()).star();
    let cluster = |set: CharSet| Expr::concat([Expr::class(set), any_marks.clone()]);
    match expr.kind() {
        ExprKind::Class(set) => cluster(set.clone()),
        ExprKind::Repeat { body, min, max } => match body.kind() {
            ExprKind::Class(set) if max.unwrap_or(*min) > 1 && set.intersects(marks) => {
                let clusters = |min, max| cluster(set.difference(marks)).repeat(min, max);
                let fewer = clusters(0, max.map(|max| max - 1));
                let around_mark = Expr::concat([fewer.clone(), cluster(set.intersection(marks)), fewer]);
                Expr::alternation([clusters(*min, *max), around_mark])
            }
            _ => joined(body, marks).repeat(*min, *max),
        },
        _ => expr.map_children(|child| joined(child, marks)),
    }
}
