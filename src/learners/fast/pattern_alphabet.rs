//! The alphabet of the search over patterns, and the pattern automaton of each example.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::lattice::{LatticeEdge, StringLattice};
use super::tree::{Leaf, Op, RegexTree};
use crate::patterns::{Pattern, TokenLattice, UserPattern, recognize_pattern};
use crate::regex::expr::{CharSet, Expr};
use crate::text::lexer::{Token, TokenClass, tokenize};

/// The bits to write a leaf in a tree. A literal also pays [`LITERAL_CHAR_BITS`] for each character, except a space.
const LEAF_BITS: f32 = 6.0;
const LITERAL_CHAR_BITS: f32 = 7.0;
/// The factors on the bits that encode a match of a named pattern. A user-defined pattern wins where both match.
const BUILT_IN_WEIGHT: f32 = 0.8;
const USER_WEIGHT: f32 = 0.4;

/// The classes whose runs are patterns, such as `\d+`, and the bits that encode one character of each.
static RUN_CLASSES: LazyLock<[(CharSet, f32); 9]> = LazyLock::new(|| {
    [
        ("[0-9]", 3.3),
        ("[a-z]", 4.7),
        ("[A-Z]", 4.7),
        ("[0-9a-f]", 4.8),
        ("[A-Za-z]", 5.7),
        ("[0-9A-Za-z_]", 6.0),
        (r"[\p{L}\p{M}]", 6.2),
        ("[ \t]", 1.0),
        (r"[^\t-\r ]", 6.5),
    ]
    .map(|(class, bits)| (CharSet::from_syntax(class), bits))
});
/// The bits that encode one character of `.+`.
const ANY_CHAR_BITS: f32 = 7.0;

/// Assigns a leaf to each literal token and each pattern that occurs in an example.
#[derive(Debug, Default)]
pub(super) struct PatternAlphabet {
    leaves: FxHashMap<Expr, Leaf>,
    exprs: Vec<Expr>,
    /// The bits to write each leaf in a tree.
    pub(super) leaf_bits: Vec<f32>,
}

impl PatternAlphabet {
    /// Returns the leaf `.+`, which matches every example.
    pub(super) fn intern_wildcard(&mut self) -> Leaf {
        self.intern_leaf(Expr::class(CharSet::any()).plus(), LEAF_BITS)
    }

    /// Builds the pattern automaton of `example`. Its states are the token boundaries.
    pub(super) fn build_lattice(&mut self, example: &str, user_patterns: &[UserPattern]) -> StringLattice {
        let tokens = TokenLattice::new(example, user_patterns).tokens;
        let mut edges = Vec::new();
        for (from, token) in tokens.iter().enumerate() {
            edges.push(LatticeEdge { from, to: from + 1, leaf: self.intern_literal(token), bits: 0.0 });
            let token_counts = token.pattern_matches.iter().map(|found| found.token_count).filter(|&count| count > 1);
            for to in token_counts.chain([1]).map(|count| from + count) {
                if let Some(pattern) = recognize_pattern(&[Token::join(&tokens[from..to])], user_patterns) {
                    let leaf = self.intern_leaf(pattern.expr().without_captures(), LEAF_BITS);
                    edges.push(LatticeEdge { from, to, leaf, bits: count_match_bits(pattern, &tokens[from..to]) });
                }
            }
        }
        self.add_run_edges(&tokens, &mut edges);
        self.add_wildcard_edges(&tokens, &mut edges);
        StringLattice::new(tokens.len(), edges)
    }

    /// Builds the tree that matches only `example`.
    pub(super) fn build_literal_tree(&mut self, example: &str) -> RegexTree {
        RegexTree::concat(tokenize(example).map(|token| RegexTree::leaf(self.intern_literal(&token))))
    }

    /// Converts `tree` to an expression, with each leaf replaced by its literal or pattern.
    pub(super) fn to_expr(&self, tree: &RegexTree) -> Expr {
        let children = tree.children().iter().map(|child| self.to_expr(child));
        match tree.op() {
            Op::Empty => Expr::empty(),
            Op::Leaf(leaf) => self.exprs[leaf as usize].clone(),
            Op::Concat => Expr::concat(children),
            Op::Alternation => Expr::alternation(children),
            Op::Optional => Expr::concat(children).optional(),
            Op::Plus => Expr::concat(children).plus(),
            Op::Star => Expr::concat(children).star(),
        }
    }

    /// Adds an edge for each maximal run of each class, as figure 5 of the paper filters them.
    fn add_run_edges(&mut self, tokens: &[Token<'_>], edges: &mut Vec<LatticeEdge>) {
        for (class, char_bits) in &*RUN_CLASSES {
            let is_member = |token: &Token<'_>| token.text().chars().all(|c| class.contains(c));
            let mut from = 0;
            for run in tokens.chunk_by(|left, right| is_member(left) && is_member(right)) {
                if is_member(&run[0]) {
                    let leaf = self.intern_leaf(Expr::class(class.clone()).plus(), LEAF_BITS);
                    let bits = count_run_bits(run.iter().map(|token| token.char_count).sum(), *char_bits);
                    edges.push(LatticeEdge { from, to: from + run.len(), leaf, bits });
                }
                from += run.len();
            }
        }
    }

    /// Adds an edge for `.+` from the start of each word to the end of `tokens`.
    fn add_wildcard_edges(&mut self, tokens: &[Token<'_>], edges: &mut Vec<LatticeEdge>) {
        let (leaf, mut char_count) = (self.intern_wildcard(), 0);
        for (from, token) in tokens.iter().enumerate().rev() {
            char_count += token.char_count;
            if from == 0 || tokens[from - 1].class == TokenClass::Space {
                edges.push(LatticeEdge {
                    from,
                    to: tokens.len(),
                    leaf,
                    bits: count_run_bits(char_count, ANY_CHAR_BITS),
                });
            }
        }
    }

    fn intern_literal(&mut self, token: &Token<'_>) -> Leaf {
        let char_count = token.text().chars().filter(|&c| c != ' ').count();
        self.intern_leaf(Expr::literal(token.text()), LEAF_BITS + LITERAL_CHAR_BITS * char_count as f32)
    }

    fn intern_leaf(&mut self, expr: Expr, bits: f32) -> Leaf {
        *self.leaves.entry(expr).or_insert_with_key(|expr| {
            self.exprs.push(expr.clone());
            self.leaf_bits.push(bits);
            (self.exprs.len() - 1) as Leaf
        })
    }
}

/// Returns the bits that encode the length and the characters of a run.
fn count_run_bits(char_count: usize, char_bits: f32) -> f32 {
    1.0 + (char_count as f32).log2() + char_count as f32 * char_bits
}

/// Estimates the bits that encode `tokens` as a match of `pattern`, which is assumed to determine the punctuation.
fn count_match_bits(pattern: Pattern<'_>, tokens: &[Token<'_>]) -> f32 {
    let count_char_bits =
        |c: char| RUN_CLASSES.iter().find(|(class, _)| class.contains(c)).map_or(ANY_CHAR_BITS, |&(_, bits)| bits);
    let bits: f32 = Token::join(tokens).chars().filter(|c| c.is_alphanumeric()).map(count_char_bits).sum();
    bits * if matches!(pattern, Pattern::User(_)) { USER_WEIGHT } else { BUILT_IN_WEIGHT }
}
