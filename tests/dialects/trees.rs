//! Expressions for tests: written down, or made at random.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};
use rexample::expr::{Boundary, CharSet, Expr, ExprKind, Regex, RegexSide};

/// The expression that `text` means in Rust's syntax, where `\d`, `\w` and `\s` are the library's ASCII sets.
pub fn expr(text: &str) -> Expr {
    let text = text.replace(r"\d", "[0-9]").replace(r"\w", "[0-9A-Za-z_]").replace(r"\S", r"[^ \t]");
    from_hir(&regex_syntax::parse(&text.replace(r"\s", r"[ \t]")).unwrap())
}

fn from_hir(hir: &Hir) -> Expr {
    match hir.kind() {
        HirKind::Empty => Expr::empty(),
        HirKind::Literal(bytes) => Expr::literal(str::from_utf8(&bytes.0).unwrap()),
        HirKind::Class(Class::Unicode(class)) => Expr::class(CharSet::from(class).intersection(&CharSet::any())),
        HirKind::Repetition(repeat) => from_hir(&repeat.sub).repeat(repeat.min, repeat.max),
        HirKind::Capture(group) => match &group.name {
            Some(name) => from_hir(&group.sub).capture(&**name),
            None => from_hir(&group.sub),
        },
        HirKind::Concat(parts) => Expr::concat(parts.iter().map(from_hir)),
        HirKind::Alternation(branches) => Expr::alternation(branches.iter().map(from_hir)),
        other => panic!("{other:?} has no place in an expression"),
    }
}

pub fn set(text: &str) -> CharSet {
    expr(text).as_set().unwrap()
}

/// A fragment between two contexts, with no neighbour from the class `apart` unless that is empty.
pub fn fragment([before, body, after]: [&str; 3], apart: &str) -> Regex {
    let boundary = if apart.is_empty() { Boundary::Open } else { Boundary::NotNextTo(set(apart)) };
    let side = |context| RegexSide { context: expr(context), boundary: boundary.clone() };
    Regex { before: side(before), body: expr(body), after: side(after), negative_lookahead: None }
}

const PUNCTUATION: &str = r##" !"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;
/// Characters on which engines disagree, or which need an escape.
const UNUSUAL: &str = "\t\x0b\x0c\x1b\x1c\x7f\u{85}\u{a0}éßЖ²٣語。\u{3000}\u{200b}\u{2028}\u{feff}😀𠮷𝟘";
const CLASSES: &str = r"\d \w \s \S . [0-9a-f] [A-Za-z] [\w.-] [^,] [^\s,] [^\w] [!-~] [^\x00-\x7f] \p{L} \p{Lu} [\p{L}\d] [\p{L}\p{M}'-] [\p{L}\p{N}_] [^\p{L}] \p{Han} \p{Cyrillic} [一-鿿]";

/// Makes expressions and texts over a few characters, so that they often match.
pub struct Maker {
    pub rng: Rng,
    pub chars: Vec<char>,
}

impl Maker {
    pub fn new(rng: &mut Rng) -> Self {
        let mut chars = vec!['a', 'Z', '7'];
        for (from, most) in [(PUNCTUATION, 6), (UNUSUAL, 3)] {
            let count = rng.usize(0..=most);
            chars.extend(rng.choose_multiple(from.chars(), count));
        }
        Self { rng: rng.fork(), chars }
    }

    pub fn char(&mut self) -> char {
        *self.rng.choice(&self.chars).unwrap()
    }

    pub fn text(&mut self, most: usize) -> String {
        (0..self.rng.usize(1..=most)).map(|_| self.char()).collect()
    }

    pub fn set(&mut self) -> CharSet {
        match self.rng.u8(..4) {
            0 => self.text(5).chars().collect(),
            1 => CharSet::from_iter(self.text(3).chars()).complement(),
            _ => set(self.rng.choice(CLASSES.split(' ').collect::<Vec<_>>()).unwrap()),
        }
    }

    /// An expression that does not match the empty string.
    pub fn expr(&mut self, depth: u8) -> Expr {
        match self.rng.u8(..if depth == 0 { 2 } else { 8 }) {
            0 => Expr::literal(self.text(4)),
            1 => Expr::class(self.set()),
            2 => Expr::alternation([self.expr(depth - 1), self.expr(depth - 1)]),
            3 => Expr::concat([self.expr(depth - 1), self.expr(depth - 1)]),
            4 => Expr::concat([self.expr(depth - 1), self.expr(depth - 1).repeat(0, self.rng.bool().then_some(1))]),
            5 => self.expr(depth - 1).capture(self.rng.choice(["id", "user_name", "2nd", "größe", ""]).unwrap()),
            _ => {
                let (min, max) =
                    self.rng.choice([(1, None), (1, None), (2, None), (2, Some(2)), (1, Some(3))]).unwrap();
                self.expr(depth - 1).repeat(min, max)
            }
        }
    }

    /// A text that `expr` matches.
    pub fn sample(&mut self, expr: &Expr) -> String {
        match expr.kind() {
            ExprKind::Literal(text) => text.clone(),
            ExprKind::Class(set) => {
                let known: Vec<_> = self.chars.iter().copied().filter(|&c| set.contains(c)).collect();
                let other = || "b É語ж".chars().chain(set.chars()).find(|&c| set.contains(c)).unwrap();
                self.rng.choice(known).unwrap_or_else(other).to_string()
            }
            ExprKind::Alternation(branches) => {
                let branch = self.rng.choice(branches).unwrap();
                self.sample(branch)
            }
            ExprKind::Repeat { body, min, max } => {
                (0..self.rng.u32(*min..=max.unwrap_or(min + 2))).map(|_| self.sample(body)).collect()
            }
            _ => expr.children().iter().map(|child| self.sample(child)).collect(),
        }
    }

    /// `text` with one character added, dropped or replaced.
    pub fn near(&mut self, text: &str) -> String {
        let mut chars: Vec<_> = text.chars().collect();
        let at = self.rng.usize(..=chars.len());
        let end = (at + self.rng.usize(..2)).min(chars.len());
        let new = (self.rng.u8(..3) > 0).then(|| self.char());
        chars.splice(at..end, new);
        chars.into_iter().collect()
    }
}
