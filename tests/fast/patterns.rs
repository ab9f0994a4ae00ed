//! The search over lattices, with two patterns: `N` for a number and `W` for a word.

use rexample::budget::{Budget, StopReason};
use rexample::fast::{LatticeEdge, Leaf, Op, Parser, Problem, RegexTree, StringLattice};

/// The texts of the leaves, by number.
struct Leaves(Vec<String>);

impl Leaves {
    fn new() -> Self {
        Self(vec!["N".into(), "W".into()])
    }

    fn id(&mut self, text: &str) -> Leaf {
        if !self.0.iter().any(|known| known == text) {
            self.0.push(text.into());
        }
        self.0.iter().position(|known| known == text).unwrap() as Leaf
    }

    /// Each token can be read as itself, and a number or a word as its pattern too.
    fn lattice(&mut self, text: &str) -> StringLattice {
        let pattern = |byte: &u8| [byte.is_ascii_digit(), byte.is_ascii_alphabetic()].iter().position(|&is| is);
        let (mut steps, mut from) = (Vec::new(), 0);
        for token in text.as_bytes().chunk_by(|a, b| pattern(a).is_some() && pattern(a) == pattern(b)) {
            let to = from + token.len();
            steps.push(LatticeEdge { from, to, leaf: self.id(&text[from..to]), bits: 0.0 });
            let bits = 5.0 * token.len() as f32;
            steps.extend(pattern(&token[0]).map(|leaf| LatticeEdge { from, to, leaf: leaf as Leaf, bits }));
            from = to;
        }
        StringLattice::new(text.len(), steps)
    }

    fn row(&mut self, texts: &[&str]) -> RegexTree {
        RegexTree::concat(texts.iter().map(|text| RegexTree::leaf(self.id(text))))
    }

    fn bits(&self) -> Vec<f32> {
        (0..).zip(&self.0).map(|(id, text)| if id < 2 { 5.0 } else { 2.0 + 6.0 * text.len() as f32 }).collect()
    }

    fn show(&self, tree: &RegexTree) -> String {
        let mut parts: Vec<_> = tree.children().iter().map(|child| self.show(child)).collect();
        let quantified = |sign| match tree.children()[0].op() {
            Op::Concat => format!("({}){sign}", parts[0]),
            _ => format!("{}{sign}", parts[0]),
        };
        match tree.op() {
            Op::Leaf(leaf) => self.0[leaf as usize].clone(),
            Op::Empty | Op::Concat => parts.concat(),
            Op::Optional => quantified('?'),
            Op::Plus => quantified('+'),
            Op::Star => quantified('*'),
            Op::Alternation => {
                parts.sort();
                format!("({})", parts.join("|"))
            }
        }
    }
}

fn problem<'a>(examples: &'a [StringLattice], leaf_bits: &'a [f32]) -> Problem<'a> {
    Problem { examples, leaf_bits, operator_bits: 4.0, alpha: 0.5 }
}

fn best(examples: &[&str]) -> String {
    let mut leaves = Leaves::new();
    let examples: Vec<_> = examples.iter().map(|text| leaves.lattice(text)).collect();
    let bits = leaves.bits();
    let problem = problem(&examples, &bits);
    let (found, _) = problem.search(&[], 3, 2500, &Budget::default());
    assert!(found.is_sorted_by_key(|scored| scored.cost));
    for scored in &found {
        assert!((problem.cost(&scored.tree).unwrap() - scored.cost).abs() < 1e-6);
    }
    leaves.show(&found[0].tree)
}

#[test]
fn finds_repeated_groups() {
    assert_eq!(best(&["a=1", "b=22,c=3", "d=4,e=55,f=6"]), "W=N(,W=N)*");
    assert_eq!(best(&["/srv/www", "/opt/tools/bin/x", "/var/tmp/old"]), "(/W)+");
    assert_eq!(best(&["<1; 2; 3>", "<44>", "<5; 66>", "<>"]), "<(N(; N)*)?>");
}

#[test]
fn finds_optional_parts_and_alternatives() {
    assert_eq!(best(&["1.2", "33.4.55", "6.77", "8.9.10"]), "N(.N)+");
    assert_eq!(best(&["12", "-3", "4.5", "-66.75"]), "-?N(.N)?");
    assert_eq!(best(&["put 1", "erase 22", "put 35", "erase 4", "put 87", "erase 9"]), "(erase|put) N");
}

#[test]
fn a_cancelled_search_ranks_the_seeds_that_fit() {
    let mut leaves = Leaves::new();
    let examples = ["on 1", "on 22"].map(|text| leaves.lattice(text));
    let seeds = [["W", " ", "N"], ["on", " ", "1"], ["on", " ", "N"]].map(|texts| leaves.row(&texts));
    let budget = Budget::default();
    budget.cancel();
    let (found, stop) = problem(&examples, &leaves.bits()).search(&seeds, 3, 1000, &budget);
    let found: Vec<_> = found.iter().map(|scored| (leaves.show(&scored.tree), scored.cost)).collect();
    assert_eq!(found, [("on N".into(), 27.0 + 15.0), ("W N".into(), 18.0 + 35.0)]);
    assert_eq!(stop, StopReason::Cancelled);
}

#[test]
fn the_cheapest_parse_says_which_leaf_reads_what() {
    let mut leaves = Leaves::new();
    let number = RegexTree::alternation([leaves.row(&["N"]), leaves.row(&["7"])]);
    let parser =
        Parser::new(&RegexTree::concat([leaves.row(&["W"]), RegexTree::concat([leaves.row(&[":"]), number]).star()]));
    let parse = parser.parse(&leaves.lattice("ab:7:12")).unwrap();
    assert_eq!(parse.spans, [(0, 0..2), (1, 2..3), (3, 3..4), (1, 4..5), (2, 5..7)]);
    // Four characters are spelled; the loop asks three times and the alternation twice.
    assert_eq!(parse.bits, 20.0 + 3.0 + 2.0);
    assert_eq!(parser.parse(&leaves.lattice("ab:")), None);
}

#[test]
fn a_seed_too_large_to_mutate_is_still_scored() {
    let mut leaves = Leaves::new();
    let examples = [leaves.lattice(&"1,".repeat(5000))];
    let seed = leaves.row(&["N", ","].repeat(5000));
    let bits = leaves.bits();
    let (found, _) = problem(&examples, &bits).search(std::slice::from_ref(&seed), 1000, 0, &Budget::default());
    assert_eq!(found.iter().map(|scored| (&scored.tree, scored.cost)).collect::<Vec<_>>(), [(&seed, 5000.0 * 18.0)]);
}
