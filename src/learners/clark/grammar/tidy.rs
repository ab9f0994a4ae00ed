//! Makes a grammar short, and names its nonterminals.

use rustc_hash::FxHashSet;

use super::{Grammar, GrammarSymbol, Nonterminal};

impl Grammar {
    /// A shorter grammar for the language of the first nonterminal. Those that have a name keep it.
    pub(in crate::learners::clark) fn tidy(mut nonterminals: Vec<Nonterminal>) -> Self {
        loop {
            nonterminals = reachable(nonterminals);
            let mut uses = vec![0; nonterminals.len()];
            mentions(&mut nonterminals).for_each(|number| uses[*number] += 1);
            let mut has_changed = false;
            for number in 1..nonterminals.len() {
                has_changed |= !nonterminals[number].is_open && inline(number, &mut uses, &mut nonterminals);
            }
            if !has_changed {
                break;
            }
        }
        if let [only] = &nonterminals[0].alternatives[..]
            && only[..] == [GrammarSymbol::Nonterminal(1)]
            && !nonterminals[1].is_open
        {
            nonterminals.remove(0);
            mentions(&mut nonterminals).for_each(|number| *number -= 1);
        }
        for nonterminal in &mut nonterminals {
            let mut seen = FxHashSet::default();
            let bodies = std::mem::take(&mut nonterminal.alternatives).into_iter().map(join_terminals);
            nonterminal.alternatives = bodies.filter(|body| seen.insert(body.clone())).collect();
        }
        let mut grammar = Self { nonterminals };
        grammar.name_nonterminals();
        grammar
    }

    /// Those that EBNF writes in place are named last, so that it skips no letter.
    fn name_nonterminals(&mut self) {
        let mut order: Vec<_> = (0..self.nonterminals.len()).collect();
        order.sort_by_key(|&number| self.optional(number).is_some());
        let mut letters = 0;
        let mut taken = FxHashSet::default();
        for number in order {
            let nonterminal = &mut self.nonterminals[number];
            if !nonterminal.is_open {
                nonterminal.name = name(letters);
                letters += 1;
            }
            while !taken.insert(nonterminal.name.clone()) {
                nonterminal.name.push('_');
            }
        }
    }
}

/// Puts the rules of a nonterminal in its place if that makes the grammar no longer, and says whether it did.
fn inline(number: usize, uses: &mut [usize], all: &mut [Nonterminal]) -> bool {
    let own = [GrammarSymbol::Nonterminal(number)];
    let alternatives = all[number].alternatives.clone();
    if let [only] = &alternatives[..] {
        let is_text = only.iter().all(|symbol| symbol.nonterminal().is_none());
        if uses[number] > 1 && only.len() > 1 && !is_text {
            return false;
        }
        only.iter()
            .filter_map(GrammarSymbol::nonterminal)
            .for_each(|inner| uses[inner] += uses[number].saturating_sub(1));
        for body in all.iter_mut().flat_map(|user| &mut user.alternatives).filter(|body| body.contains(&own[0])) {
            *body = body.chunks(1).flat_map(|symbol| if symbol == own { only } else { symbol }).cloned().collect();
        }
    } else {
        let unit = |user: &Nonterminal| user.alternatives.iter().position(|body| body[..] == own);
        let found = all.iter_mut().find_map(|user| Some((unit(user)?, user)));
        let Some((place, user)) = found.filter(|_| uses[number] == 1 || alternatives.is_empty()) else { return false };
        user.alternatives.splice(place..=place, alternatives);
    }
    all[number].alternatives.clear();
    true
}

/// Those that the first leads to, numbered in the order that they are met.
fn reachable(mut all: Vec<Nonterminal>) -> Vec<Nonterminal> {
    let mut numbers = vec![None; all.len()];
    numbers[0] = Some(0);
    let mut order = vec![0];
    let mut kept = Vec::new();
    while let Some(&old) = order.get(kept.len()) {
        let mut next = [std::mem::take(&mut all[old])];
        for number in mentions(&mut next) {
            *number = *numbers[*number].get_or_insert_with(|| {
                order.push(*number);
                order.len() - 1
            });
        }
        kept.extend(next);
    }
    kept
}

/// Every nonterminal on a right side.
fn mentions(all: &mut [Nonterminal]) -> impl Iterator<Item = &mut usize> {
    all.iter_mut().flat_map(|head| &mut head.alternatives).flatten().filter_map(|symbol| match symbol {
        GrammarSymbol::Nonterminal(number) => Some(number),
        GrammarSymbol::Terminal(_) => None,
    })
}

fn join_terminals(body: Vec<GrammarSymbol>) -> Vec<GrammarSymbol> {
    let mut joined = Vec::new();
    for symbol in body {
        match (joined.last_mut(), symbol) {
            (Some(GrammarSymbol::Terminal(text)), GrammarSymbol::Terminal(more)) => text.push_str(&more),
            (_, symbol) => joined.push(symbol),
        }
    }
    joined
}

/// S, then A to Z without S, then the same with a number.
fn name(place: usize) -> String {
    const LETTERS: &[u8] = b"SABCDEFGHIJKLMNOPQRTUVWXYZ";
    let letter = char::from(LETTERS[place % LETTERS.len()]);
    match place / LETTERS.len() {
        0 => letter.to_string(),
        round => format!("{letter}{round}"),
    }
}
