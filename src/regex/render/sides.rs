//! Writes what stands around the body, with whatever the flavor has: anchors, word edges, lookaround or a group.

use super::case::is_cased;
use super::dialect::{AnyCase, Lookbehind};
use super::measure::{class_copies, has_capture, open_end, repeats_group, run_at};
use super::options::{Numbers, PrintedRegex};
use super::printer::{Precedence, RegexPrinter};
use super::{BETWEEN_CHARACTERS, Rendered};
use crate::regex::backtracking::check;
use crate::regex::expr::measure::{edge, width};
use crate::regex::expr::{
    Boundary, CharSet, Expr, ExprKind, MatchSemantics, Regex, RegexSide, ResumePosition, longest_first,
};
use crate::text::direction::StringEnd;

/// Perl's limit on the width of a lookbehind.
const LONGEST_LOOKBEHIND: u32 = 255;

/// A boundary, as this flavor can say it.
enum Guard {
    /// An anchor, a word edge or nothing.
    Text(&'static str),
    /// Lookaround that refuses these neighbours.
    Refuses(CharSet),
    /// The edge of the line or one of these neighbours, which becomes part of the match.
    Consumes(CharSet),
}

impl RegexPrinter<'_> {
    pub(super) fn regex(mut self, regex: &Regex) -> PrintedRegex {
        let regex = self.prepare(regex);
        let flags = self.dialect.match_case.filter(|_| is_cased(&regex)).unwrap_or_default();
        let Regex { before, body, after, .. } = &regex;
        if class_copies(body) > self.dialect.most_shorthands {
            self.speller.allows = |name| !name.is_wide && name.text != r"\w";
        }
        let (left, right) = (self.guard(&regex, StringEnd::Start), self.guard(&regex, StringEnd::End));
        let is_paired = regex.is_paired();
        let look = self.dialect.operators.look.as_ref().filter(|_| !is_paired);
        let has_after = after.context != Expr::empty();
        let mut semantics = self.write_before(before, &left, body, is_paired);
        semantics.is_leftmost_longest = self.spelling.style.flavor.is_posix();
        semantics.consumes_neighbor = matches!(left, Guard::Consumes(_));
        semantics.resume = match right {
            Guard::Consumes(_) => ResumePosition::AfterNeighbor,
            _ if has_after && look.is_none() => ResumePosition::AfterContext,
            _ => ResumePosition::AfterBody,
        };
        let shows_before =
            before.context != Expr::empty() && !semantics.uses_lookbehind && self.dialect.match_start.is_none();
        let needs_group = shows_before || semantics.consumes_neighbor || semantics.resume != ResumePosition::AfterBody;
        let needs_group = needs_group && !self.spelling.numbers_groups;
        self.keep_pairs_whole(&regex, StringEnd::Start);
        if let Some(veto) = &regex.negative_lookahead {
            self.write_veto(veto);
        }
        let group = if needs_group { self.groups + 1 } else { 0 };
        if needs_group {
            // Ruby and .NET number an unnamed group differently once there are named ones.
            match body.kind() {
                ExprKind::Capture { name, body } => self.capture(Some(name), body),
                _ => self.capture(has_capture(body).then_some("fragment"), body),
            }
        } else {
            self.expr(body, Precedence::Part);
        }
        self.keep_pairs_whole(&regex, StringEnd::End);
        let ahead = look.filter(|_| has_after).map_or(("", ""), |look| look.ahead);
        self.between(ahead, |printer| {
            printer.expr(&after.context, position_beside(&right, !ahead.1.is_empty()));
            printer.write_guard(&right, StringEnd::End);
        });
        let rendered = Rendered { text: flags.to_owned() + &with_visible_ends(self.out), group };
        let text = |guard| if let Guard::Text(text) = guard { Some(text) } else { None };
        PrintedRegex {
            rendered,
            semantics,
            edges: (text(left), text(right)),
            numbers: Numbers { all: self.groups, ..self.numbers },
        }
    }

    /// Writes the left side, and says how an engine reads its context.
    fn write_before(
        &mut self,
        RegexSide { context, .. }: &RegexSide,
        guard: &Guard,
        body: &Expr,
        is_paired: bool,
    ) -> MatchSemantics {
        // Paired quotes are simply part of the match.
        let has_context = *context != Expr::empty() && !is_paired;
        // A lookbehind settles for too little of a repetition that the body could continue. Of blanks it can be told
        // to take all.
        let is_contested = open_end(context).is_some_and(|set| set.intersects(&edge(body, StringEnd::Start)));
        let blanks = run_at(context, StringEnd::End).filter(|run| {
            is_contested
                && run.is_subset(&CharSet::blanks())
                && run_at(body, StringEnd::Start).is_some_and(|own| own.len() > 2)
        });
        let looks_behind = has_context
            && self.spelling.may_look_behind
            && self.fits_lookbehind(context)
            && (!is_contested || blanks.is_some());
        let restart = self.dialect.match_start.filter(|_| has_context);
        let folds_case = self.folds_case;
        self.folds_case &= !looks_behind || self.dialect.any_case == AnyCase::Anywhere;
        self.between(if looks_behind { ("(?<=", ")") } else { ("", restart.unwrap_or_default()) }, |printer| {
            printer.write_guard(guard, StringEnd::Start);
            printer.expr(context, position_beside(guard, looks_behind));
        });
        self.folds_case = folds_case;
        let never_starts_with = blanks.filter(|_| looks_behind);
        if let Some(blanks) = &never_starts_with {
            self.write_guard(&Guard::Refuses(blanks.clone()), StringEnd::End);
        }
        MatchSemantics {
            uses_lookbehind: looks_behind,
            forbidden_first_chars: never_starts_with,
            ..MatchSemantics::default()
        }
    }

    /// A flavor without lookahead gets Perl's, which its engines refuse: that is better than a regex that finds more.
    fn write_veto(&mut self, veto: &RegexSide) {
        let alone =
            Regex { after: RegexSide { context: Expr::empty(), ..veto.clone() }, ..Regex::line(veto.context.clone()) };
        let guard = self.guard(&alone, StringEnd::End);
        let pair = self.dialect.operators.look.as_ref().map_or(("(?!", ")"), |look| look.veto);
        self.between(pair, |printer| {
            printer.expr(&veto.context, position_beside(&guard, true));
            printer.write_guard(&guard, StringEnd::End);
        });
    }

    /// Keeps a negated class from meeting a boundary by taking half a character.
    fn keep_pairs_whole(&mut self, regex: &Regex, end: StringEnd) {
        let side = end.select((&regex.before, &regex.after));
        let is_free = side.context == Expr::empty() && matches!(side.boundary, Boundary::Open | Boundary::Line);
        if self.speller.has_pairs() && !is_free && edge(&regex.body, end).contains(char::MAX) {
            self.out += BETWEEN_CHARACTERS;
        }
    }

    /// The regex with only the captures that will be printed, and its branches in a safe order.
    fn prepare(&self, regex: &Regex) -> Regex {
        let side = |side: &RegexSide| RegexSide {
            context: longest_first(&side.context.without_captures()),
            boundary: match &side.boundary {
                Boundary::Line if !self.spelling.style.anchors => Boundary::Open,
                Boundary::NotNextTo(set) if set.is_empty() => Boundary::Open,
                Boundary::NotNextTo(set) if CharSet::any().is_subset(set) => Boundary::Line,
                boundary => boundary.clone(),
            },
        };
        let mut body = if self.spelling.style.captures { regex.body.clone() } else { regex.body.without_captures() };
        if !(regex.is_whole_line() && self.spelling.style.anchors) {
            body = longest_first(&body);
        }
        let (mut after, mut veto) = (side(&regex.after), regex.negative_lookahead.as_ref().map(side));
        if self.spelling.allows_return {
            (after, veto) = (after.before_return(), veto.map(RegexSide::before_return));
        }
        if self.spelling.finds_lines && self.spelling.allows_return {
            // It need not be looked ahead for, as it is no matter what is consumed.
            body = Expr::concat([body, std::mem::take(&mut after.context)]);
        }
        Regex { before: side(&regex.before), body, after, negative_lookahead: veto }
    }

    fn guard(&self, regex: &Regex, end: StringEnd) -> Guard {
        let (side, far_side) = end.select(((&regex.before, &regex.after), (&regex.after, &regex.before)));
        let refused = match &side.boundary {
            Boundary::Open => return Guard::Text(""),
            Boundary::Line => return Guard::Text(self.line_edge(end)),
            Boundary::NotNextTo(refused) => refused,
        };
        if let Some(word_edge) = self.word_edge(regex, refused, end) {
            return Guard::Text(word_edge);
        }
        // A greedy run stops only where the boundary holds. It also starts only there, if no match ends inside one.
        let run = run_at(&regex.body, end).filter(|run| side.context == Expr::empty() && refused.is_subset(run));
        let has_look = self.dialect.operators.look.is_some();
        let ends_runs = |run: &CharSet| match &far_side.boundary {
            Boundary::NotNextTo(far) => far_side.context == Expr::empty() && run.is_subset(far),
            boundary => *boundary == Boundary::Line,
        };
        match run {
            Some(run) if end == StringEnd::End || (!has_look && ends_runs(&run)) => Guard::Text(""),
            _ if has_look => Guard::Refuses(refused.clone()),
            _ => Guard::Consumes(refused.complement()),
        }
    }

    fn line_edge(&self, end: StringEnd) -> &'static str {
        end.select(if self.speller.has_line_breaks() { self.dialect.strict_edges } else { ("^", "$") })
    }

    /// The word edge that refuses just these neighbours, given what stands at this end of a match.
    fn word_edge(&self, regex: &Regex, refused: &CharSet, end: StringEnd) -> Option<&'static str> {
        let whole = Expr::concat([&regex.before.context, &regex.body, &regex.after.context].map(Expr::clone));
        let outermost = (!whole.is_nullable()).then(|| edge(&whole, end))?;
        let operators = &self.dialect.operators;
        match (self.speller.is_word(refused), self.speller.exceeds(&outermost, refused)) {
            (true, false) => Some(end.select(operators.word_edges)),
            (true, true) => (operators.look.is_none() && !outermost.intersects(refused)).then_some(r"\B"),
            (false, false) => self.dialect.ascii_word_edge.filter(|_| *refused == CharSet::word()),
            (false, true) => None,
        }
    }

    fn write_guard(&mut self, guard: &Guard, end: StringEnd) {
        match (guard, &self.dialect.operators.look) {
            (Guard::Text(text), _) => self.out += text,
            (Guard::Refuses(set), _) if self.dialect.is_editor_search && self.speller.may_take_line_feed(set) => {
                let opening = format!("{}{}|", end.select(("(?<=", "(?=")), self.line_edge(end));
                self.between((&opening, ")"), |printer| printer.class(&set.complement(), Precedence::Whole));
            }
            (Guard::Refuses(set), Some(look)) => {
                let pair = end.select((look.not_behind, look.not_ahead));
                let position = if pair.0.is_empty() { Precedence::Run } else { Precedence::Whole };
                self.between(pair, |printer| printer.class(set, position));
            }
            (Guard::Refuses(set) | Guard::Consumes(set), _) => self.neighbour(end, |printer| {
                let or = printer.dialect.operators.or;
                let mut line_end = RegexSide { context: Expr::empty(), boundary: Boundary::Line };
                if printer.spelling.allows_return {
                    line_end = line_end.before_return();
                }
                if end == StringEnd::Start {
                    printer.out += &format!("^{or}");
                }
                printer.class(set, Precedence::Whole);
                if end == StringEnd::End {
                    printer.between((or, "$"), |printer| printer.expr(&line_end.context, Precedence::Part));
                }
            }),
        }
    }

    /// Writes the group of a neighbour that is consumed. A replacement has to put it back.
    fn neighbour(&mut self, end: StringEnd, write: impl FnOnce(&mut Self)) {
        if !self.spelling.numbers_groups {
            return self.group_if(true, write);
        }
        self.groups += 1;
        self.numbers.neighbours[end.select((0, 1))] = Some(self.groups);
        self.between(self.dialect.operators.capture, write);
    }

    fn fits_lookbehind(&self, context: &Expr) -> bool {
        let (fewest, most) = width(context);
        match self.dialect.lookbehind {
            Lookbehind::Nothing => false,
            Lookbehind::FixedWidth => most == Some(fewest) && fewest <= LONGEST_LOOKBEHIND,
            Lookbehind::BoundedWidth => most.is_some_and(|most| most <= LONGEST_LOOKBEHIND) && !repeats_group(context),
            // It is tried at every position, even if it is anchored, which can make a quadratic context cubic.
            Lookbehind::Anything => {
                most.is_some() || check(&Regex { before: RegexSide::default(), ..Regex::line(context.clone()) }).is_ok()
            }
        }
    }
}

/// A space at either end would be overlooked, or trimmed on the way.
fn with_visible_ends(mut text: String) -> String {
    if text.ends_with(' ') {
        text.replace_range(text.len() - 1.., "[ ]");
    }
    if text.starts_with(' ') {
        text.replace_range(..1, "[ ]");
    }
    text
}

/// A context needs no group of its own when it is alone in a lookaround.
fn position_beside(guard: &Guard, in_lookaround: bool) -> Precedence {
    if in_lookaround && matches!(guard, Guard::Text("")) { Precedence::Whole } else { Precedence::Part }
}
