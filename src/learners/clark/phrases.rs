//! Finds the phrases of an example: the few substrings that are worth a row of the table.
//!
//! A stretch is a phrase if the oracle lets something shorter stand in for it. Replacing the shortest such stretch
//! again and again brackets the example from the bottom up. Brackets and quotes that pair up are taken as given.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::brackets::pair_up;
use super::forest::{Forest, ForestNode, MOST_ITEMS, StringContext, TreeId};
use super::lexicon::{TerminalKind, TokenId};
use super::teacher::{Halt, Teacher};

/// The most parts of a phrase, not counting blanks.
const MOST_PARTS: usize = 8;
const MOST_PIVOTS: usize = 6;

/// The phrases of one example. Each comes after its parts, so the last is the whole.
pub(super) type PhraseList = Vec<Phrase>;

#[derive(Debug, Clone)]
pub(super) struct Phrase {
    /// As it stands in the example.
    pub exact: TreeId,
    /// With each part replaced by its stand-in.
    pub outline: TreeId,
    /// The shortest thing that was found to take its place.
    pub stand_in: TreeId,
    /// Places in the [`PhraseList`].
    pub parts: Vec<usize>,
    /// Whether it is like a name or a number, and not like an operator or a keyword.
    pub is_operand: bool,
    /// Whether it is in brackets or quotes, and has neither a shorter stand-in nor been one.
    is_bare_group: bool,
}

/// Something that could not be shortened, in its context. It stands in for whatever can swap places with it.
#[derive(Debug)]
struct Pivot {
    tree: TreeId,
    context: StringContext,
}

/// What one example teaches about bracketing the next.
#[derive(Debug, Default)]
pub(super) struct Bracketer {
    pivots: Vec<Pivot>,
    /// Digests of replacements that failed, with their neighbours. They are not tried again in another place.
    failures: FxHashSet<u64>,
}

impl Bracketer {
    pub(super) fn parse(
        &mut self,
        word: &[TokenId],
        forest: &mut Forest,
        teacher: &mut Teacher,
    ) -> Result<PhraseList, Halt> {
        let pivots = self.pivots.len();
        let parse = self.parse_once(word, forest, teacher)?;
        // Pivots are found last, and they shorten what came before.
        let is_worth_redoing = self.pivots.len() > pivots && word.len() <= 4 * MOST_ITEMS;
        if is_worth_redoing { self.parse_once(word, forest, teacher) } else { Ok(parse) }
    }

    fn parse_once(&mut self, word: &[TokenId], forest: &mut Forest, teacher: &mut Teacher) -> Result<PhraseList, Halt> {
        let openers = pair_up(word, &teacher.lexicon);
        let mut run =
            BracketingRun { known: self, forest, teacher, phrases: Vec::new(), row: Vec::new(), unread: word };
        // Where each token came to stand in the row. That of an open bracket stays put until it is closed.
        let mut places = Vec::new();
        for (at, &token) in word.iter().enumerate() {
            if let Some(opener) = openers[at] {
                run.reduce(places[opener] + 1)?;
            }
            places.push(run.row.len());
            run.read(token);
            if let Some(opener) = openers[at] {
                let group = run.join(places[opener]..run.row.len());
                run.phrases[group].is_bare_group = !run.is_pivot(run.phrases[group].outline);
            }
        }
        run.reduce(0)?;
        if run.row.len() > 1 {
            // Blanks around the whole make nothing that could stand anywhere else.
            let whole = run.join_all(0..run.row.len());
            run.phrases[whole].is_operand = false;
        }
        Ok(run.phrases)
    }
}

/// One way to shorten a stretch of the row.
#[derive(Debug, Clone)]
struct Swap {
    span: Range<usize>,
    with: PhraseReplacement,
    /// Its entry in [`Bracketer::failures`].
    key: u64,
}

#[derive(Debug, Clone, Hash)]
enum PhraseReplacement {
    /// These of its own parts, counted from its start.
    Parts(Range<usize>),
    Pivot(usize),
}

/// The bracketing of one example. The stand-ins of `row`, followed by `unread`, always spell a valid string.
struct BracketingRun<'a, 't> {
    known: &'a mut Bracketer,
    forest: &'a mut Forest,
    teacher: &'a mut Teacher<'t>,
    phrases: PhraseList,
    row: Vec<usize>,
    unread: &'a [TokenId],
}

impl BracketingRun<'_, '_> {
    fn read(&mut self, token: TokenId) {
        let leaf = self.forest.add(ForestNode::Leaf(token));
        self.unread = &self.unread[1..];
        self.row.push(self.phrases.len());
        self.push(leaf, leaf, Vec::new());
    }

    /// Makes one phrase of the row from `start` on, but for blanks at either end.
    fn reduce(&mut self, start: usize) -> Result<(), Halt> {
        while let Some(swap) = self.find_swap(start)? {
            let Swap { mut span, with, .. } = swap;
            let stand_in = match with {
                PhraseReplacement::Pivot(pivot) => self.known.pivots[pivot].tree,
                PhraseReplacement::Parts(kept) => {
                    span.end -= kept.len() - 1;
                    let kept = self.join_all(span.start + kept.start..span.start + kept.end);
                    self.phrases[kept].is_bare_group = false;
                    self.phrases[kept].stand_in
                }
            };
            let phrase = self.join_all(span);
            self.settle(phrase, stand_in);
        }
        let solid = self.solid_places(start);
        if let Some((&first, &last)) = solid.first().zip(solid.last()) {
            let phrase = self.join_all(first..last + 1);
            let tree = self.phrases[phrase].stand_in;
            if self.known.pivots.len() < MOST_PIVOTS && !self.is_pivot(tree) {
                let context = self.context(first..first + 1);
                self.known.pivots.push(Pivot { tree, context });
            }
            self.settle(phrase, tree);
        }
        Ok(())
    }

    /// A stretch from `start` on that the oracle lets us shorten.
    ///
    /// Operands are tried as stand-ins first: `a * b + c` can also lose its `b`, but `b +` is no phrase.
    fn find_swap(&mut self, start: usize) -> Result<Option<Swap>, Halt> {
        self.shortest_swap(start, true)?.map_or_else(|| self.shortest_swap(start, false), |swap| Ok(Some(swap)))
    }

    /// The shortest, and then leftmost, whose stand-in is an operand or is none.
    fn shortest_swap(&mut self, start: usize, wants_operand: bool) -> Result<Option<Swap>, Halt> {
        let solid = self.solid_places(start);
        // From the opening bracket on, if there is one.
        let base = start.saturating_sub(1);
        let trees = self.stand_ins(base..self.row.len());
        for parts in 1..=MOST_PARTS {
            self.teacher.budget.check()?;
            let mut batch = Vec::new();
            for places in solid.windows(parts) {
                let span = places[0]..places[parts - 1] + 1;
                let (first, end) = (span.start - base, span.end - base);
                let neighbours = &trees[first.saturating_sub(1)..trees.len().min(end + 1)];
                let setting = ((start > 0).then(|| trees[0]), neighbours, first == 0, parts);
                for with in self.replacements(places, &trees[first..end]) {
                    let key = FxBuildHasher.hash_one((setting, &with));
                    let is_operand = match &with {
                        PhraseReplacement::Parts(kept) => kept.len() == 1 && self.is_operand(trees[first + kept.start]),
                        PhraseReplacement::Pivot(_) => true,
                    };
                    if is_operand == wants_operand && !self.known.failures.contains(&key) {
                        batch.push(Swap { span: span.clone(), with, key });
                    }
                    if batch.len() >= self.teacher.width()
                        && let Some(swap) = self.first_valid(std::mem::take(&mut batch))?
                    {
                        return Ok(Some(swap));
                    }
                }
            }
            if let Some(swap) = self.first_valid(batch)? {
                return Ok(Some(swap));
            }
        }
        Ok(None)
    }

    /// What might stand in for `trees`, whose parts that are no blanks are at `places` in the row.
    fn replacements(&self, places: &[usize], trees: &[TreeId]) -> SmallVec<PhraseReplacement, { 3 + MOST_PIVOTS }> {
        let own = |first: usize, last: usize| {
            PhraseReplacement::Parts(places[first] - places[0]..places[last] - places[0] + 1)
        };
        let last = places.len() - 1;
        let ends = (last > 0).then(|| [own(0, 0), own(last, last)]);
        let inside = (last > 1).then(|| own(1, last - 1));
        let length: usize = trees.iter().map(|&tree| self.forest.length(tree)).sum();
        let is_settled = last == 0 && self.is_pivot(trees[0]);
        let fits = |&pivot: &usize| !is_settled && self.forest.length(self.known.pivots[pivot].tree) <= length;
        let pivots = (0..self.known.pivots.len()).filter(fits).map(PhraseReplacement::Pivot);
        ends.into_iter().flatten().chain(pivots).chain(inside).collect()
    }

    /// The first of `swaps` that keeps the example valid. A pivot must also take the stretch in its own context.
    fn first_valid(&mut self, swaps: Vec<Swap>) -> Result<Option<Swap>, Halt> {
        let mut words = Vec::new();
        for swap in &swaps {
            let trees = self.stand_ins(swap.span.clone());
            words.push(match &swap.with {
                PhraseReplacement::Parts(kept) => {
                    self.context(swap.span.clone()).around(&self.forest.text(&trees[kept.clone()]))
                }
                PhraseReplacement::Pivot(pivot) => self.known.pivots[*pivot].context.around(&self.forest.text(&trees)),
            });
        }
        for (swap, mut valid) in swaps.into_iter().zip(self.teacher.accepts_each(words)?) {
            if let (true, PhraseReplacement::Pivot(pivot)) = (valid, &swap.with) {
                let pivot = self.forest.text(&[self.known.pivots[*pivot].tree]);
                valid = self.teacher.accepts(&self.context(swap.span.clone()).around(&pivot))?;
            }
            if valid {
                return Ok(Some(swap));
            }
            self.known.failures.insert(swap.key);
        }
        Ok(None)
    }

    /// Makes one phrase of `span` in the row, in levels if it has too many parts for a chart.
    fn join_all(&mut self, mut span: Range<usize>) -> usize {
        while span.len() > 1 {
            let parts = span.len().min(MOST_ITEMS);
            self.join(span.end - parts..span.end);
            span.end -= parts - 1;
        }
        self.row[span.start]
    }

    /// A bare group is no phrase of its own: the brackets of `f(x)` belong to the call.
    fn join(&mut self, span: Range<usize>) -> usize {
        let joined: Vec<_> = self.row.splice(span, [self.phrases.len()]).collect();
        let opened = joined.iter().flat_map(|part| match &self.phrases[*part] {
            group if group.is_bare_group => &group.parts[..],
            _ => std::slice::from_ref(part),
        });
        let parts =
            Some(opened.copied().collect::<Vec<_>>()).filter(|parts| parts.len() <= MOST_ITEMS).unwrap_or(joined);
        let outline = self.forest.add(ForestNode::Row(parts.iter().map(|&part| self.phrases[part].stand_in).collect()));
        let exact = self.forest.add(ForestNode::Row(parts.iter().map(|&part| self.phrases[part].exact).collect()));
        self.push(exact, outline, parts)
    }

    fn push(&mut self, exact: TreeId, outline: TreeId, parts: Vec<usize>) -> usize {
        let is_operand = self.is_operand(outline);
        self.phrases.push(Phrase { exact, outline, stand_in: outline, parts, is_operand, is_bare_group: false });
        self.phrases.len() - 1
    }

    fn settle(&mut self, phrase: usize, stand_in: TreeId) {
        let is_operand = self.is_operand(stand_in);
        let phrase = &mut self.phrases[phrase];
        (phrase.stand_in, phrase.is_operand, phrase.is_bare_group) = (stand_in, is_operand, false);
    }

    fn stand_ins(&self, span: Range<usize>) -> Vec<TreeId> {
        self.row[span].iter().map(|&phrase| self.phrases[phrase].stand_in).collect()
    }

    fn context(&self, span: Range<usize>) -> StringContext {
        let text = |span| self.forest.text(&self.stand_ins(span));
        StringContext { left: text(0..span.start), right: [&text(span.end..self.row.len()), self.unread].concat() }
    }

    /// The places in the row from `start` on that hold no blank.
    fn solid_places(&self, start: usize) -> Vec<usize> {
        let token = |place: usize| self.forest.token(self.phrases[self.row[place]].exact);
        let is_blank =
            |place| token(place).is_some_and(|token| self.teacher.lexicon.kind(token) == TerminalKind::Blank);
        (start..self.row.len()).filter(|&place| !is_blank(place)).collect()
    }

    fn is_operand(&self, tree: TreeId) -> bool {
        self.forest.token(tree).is_none_or(|token| self.is_pivot(tree) || self.teacher.lexicon.is_invented(token))
    }

    fn is_pivot(&self, tree: TreeId) -> bool {
        self.known.pivots.iter().any(|pivot| pivot.tree == tree)
    }
}
