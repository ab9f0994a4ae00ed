//! The regexes and lines that every engine is given.

use std::sync::LazyLock;

use rexample::expr::{Boundary, CharSet, Expr, Regex, RegexSide};

use rexample::render::{Flavor, RenderStyle, Rendered, render};
use rexample::safety::check;

use crate::programs::seeded;
use crate::reference::Reference;
use crate::trees::{Maker, expr, fragment};

pub struct Case {
    pub regex: Regex,
    pub captures: bool,
    /// Each line, with what must be found in it.
    pub lines: Vec<(String, Vec<String>)>,
    /// Whether the text found is the same for POSIX tools, which take the longest match, and for a lookbehind of
    /// variable width, which reads backwards. If not, they need only find something in the same lines.
    pub is_clear_cut: bool,
    /// A capture to look at instead of the match.
    group: Option<usize>,
}

impl Case {
    fn new(regex: Regex, lines: &[(&str, &[&str])]) -> Self {
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
        let lines = lines.iter().map(|&(line, found)| (line.to_owned(), owned(found))).collect();
        Self { regex, captures: false, lines, is_clear_cut: true, group: None }
    }

    fn whole(body: &str, matching: &[&str], others: &[&str]) -> Self {
        let matching = matching.iter().map(|line| (*line, std::slice::from_ref(line)));
        Self::new(
            Regex::line(expr(body)),
            &matching.chain(others.iter().map(|&line| (line, &[][..]))).collect::<Vec<_>>(),
        )
    }

    pub fn render(&self, flavor: Flavor) -> Rendered {
        let alphabet = CharSet::at_hand(self.lines.iter().map(|(line, _)| line.as_str()));
        let rendered = render(&self.regex, RenderStyle { captures: self.captures, ..flavor.into() }, &alphabet);
        Rendered { group: self.group.unwrap_or(rendered.group), ..rendered }
    }
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut rng = seeded();
    let generated = std::iter::repeat_with(|| generated(&mut Maker::new(&mut rng)));
    written().into_iter().chain(generated.flatten().take(300)).collect()
});

fn written() -> Vec<Case> {
    let long = |count| "a".repeat(count);
    let rows = |count| format!("{},", long(40)).repeat(count);
    let captured = |case| Case { captures: true, ..case };
    let twelve: String = (0..12).map(|index| format!(r"(?P<n{index}>\d),")).collect();
    vec![
        Case::new(fragment(["", r"\d+", ""], r"\w"), &[("1 22 a3 4b 5", &["1", "22", "5"])]),
        Case::new(fragment(["size ", r"\d+", ""], r"\w"), &[("id 1 size 20 resize 3 size 4", &["20", "4"])]),
        Case::new(fragment(["size +", r"\d+", " ?kB"], ""), &[("size 1 size   20 kB", &["20"])]),
        Case::new(fragment([": +", "[^,]+", ""], ""), &[("a:   b c,", &["b c"])]),
        Case::new(fragment([": ?", "[^,]+", ""], ""), &[("a: b,", &["b"]), ("a:  b,", &[" b"])]),
        Case::new(fragment(["(?:in|from) ", r"\S+", ""], r"\w"), &[("login x from y", &["y"])]),
        Case::new(fragment(["", r"-\d+%", ""], r"\w"), &[("a-1% -2%x (-3%)", &["-3%"])]),
        Case::new(fragment(["", r"[\w.]+@[\w.]+", ""], r"[\w.]"), &[("a.b@c d@e.f", &["a.b@c", "d@e.f"])]),
        Case::new(fragment(["", r"in|int|integer", ""], ""), &[("integer int in", &["integer", "int", "in"])]),
        Case::new(fragment(["", r"\d+|\d+\.\d+|0x\d\d", ""], ""), &[("1.5 0x12 345", &["1.5", "0x12", "345"])]),
        Case::new(fragment(["", r"12|\d+", ""], ""), &[("123", &["123"])]),
        Case::new(fragment(["", " ", ""], ""), &[("a b", &[" "])]),
        captured(Case::new(fragment(["(?:a|bc)+=", r"(?P<x>\d)-(?P<y>\d)", ""], ""), &[("bc=1-2", &["1-2"])])),
        Case {
            group: Some(2),
            ..captured(Case::new(Regex::line(expr(r"(?P<user_id>\d+):(?P<port>\d+)")), &[("1:80", &["80"])]))
        },
        captured(Case::whole(&twelve, &[&"1,".repeat(12)], &["1,"])),
        Case::whole(r"\w{1200}", &[&long(1200)], &[&long(1199), &long(1201)]),
        Case::whole(r"\w{300,1100}", &[&long(300), &long(1100)], &[&long(299), &long(1101)]),
        Case::whole(r"(?:[ab]{40},){30}", &[&rows(30)], &[&rows(29)]),
        Case::whole(r"a  b-{12}#{9}\$", &["a  b------------#########$"], &["a b"]),
        Case::whole("caf[a-z]\u{301}", &["cafe\u{301}"], &["cafe"]),
        Case::whole("e\u{301}+x❤\u{fe0f}", &["e\u{301}x❤\u{fe0f}"], &["x"]),
        Case::whole(r"[\p{L}\p{M}]+\d", &["हिंदी1", "e\u{301}2"], &["1"]),
        Case::whole(r"[\p{L}\p{M}]{5}", &["हिंदी", "hindi"], &["hind"]),
        Case::whole(r"[\p{L}\p{M}]{5,30}", &["cafe\u{301}", "cafes"], &["cafe", &"e\u{301}".repeat(99)]),
        Case::whole(".{2}😀+", &["😀a😀😀"], &["😀😀"]),
        Case::whole(r"[.:=\[][:a][\^-][\]\\]", &["[:^]", "=a-\\"], &["a:^]"]),
        Case::whole(r"[.a][:=][&~|][\^a]", &[".:&^", "a=~a"], &["b:&^"]),
    ]
}

pub fn random_regex(maker: &mut Maker) -> Regex {
    let body = maker.expr(3);
    let is_line = maker.rng.bool();
    let mut side = || RegexSide {
        context: match maker.rng.u8(..4) {
            0 => maker.expr(2),
            1 => Expr::literal(maker.text(3)),
            _ => Expr::empty(),
        },
        boundary: match maker.rng.u8(..5) {
            0 => Boundary::Open,
            1 => Boundary::Line,
            2 => Boundary::NotNextTo(maker.set()),
            _ => Boundary::NotNextTo(CharSet::word()),
        },
    };
    if is_line { Regex::line(body) } else { Regex { before: side(), body, after: side(), negative_lookahead: None } }
}

fn generated(maker: &mut Maker) -> Option<Case> {
    let regex = random_regex(maker);
    check(&regex).ok()?;

    let whole = Expr::concat([&regex.before.context, &regex.body, &regex.after.context].map(Expr::clone));
    let lines = (0..12).map(|round| {
        let mut line = maker.sample(&whole);
        match round % 4 {
            0 => {}
            1 => line = format!("{line}{}{}", maker.text(2), maker.sample(&whole)),
            _ => line = maker.near(&line),
        }
        let found = Reference::new(&line).find_all(&regex);
        (line, found)
    });
    let lines = lines.collect();
    Some(Case { is_clear_cut: regex.is_whole_line(), regex, captures: maker.rng.bool(), lines, group: None })
}
