//! What is called safe is fast in a backtracking engine, and a rewriting keeps the language.

use rexample::expr::{Boundary, CharSet, Expr, Regex};
use rexample::matcher::Matcher;
use rexample::render::{Flavor, render};
use rexample::safety::{BacktrackingRisk, check, make_safe};

use crate::programs::seeded;
use crate::reference::Reference;
use crate::trees::{Maker, expr, fragment};

fn line(body: &str) -> Regex {
    Regex::line(expr(body))
}

#[test]
fn hazards_are_named() {
    let cubic = BacktrackingRisk::Polynomial { degree: 3 };
    for (body, hazard) in [
        (r"(?:\w+ ?)+", BacktrackingRisk::Exponential),
        (r"(?:\w|\d\d)+", BacktrackingRisk::Exponential),
        ("(?:(?:b?|x?)a)*", BacktrackingRisk::Exponential),
        (r"(?:\p{L}+é)+", BacktrackingRisk::Exponential),
        (r"(?:\w{1,9} ?){1,9}", BacktrackingRisk::TooManyWays),
        ("(?:a?){30}a{30}", BacktrackingRisk::TooManyWays),
        (r"\S+,\S+,\S+", cubic),
        (".* .* .*x", cubic),
        (r"\S+:\S+ \S+/\S+", cubic),
        (".+ from .+ to .+ by .+!", BacktrackingRisk::Polynomial { degree: 4 }),
    ] {
        assert_eq!(check(&line(body)), Err(hazard), "{body}");
    }
    assert_eq!(check(&fragment(["", r"\S+,\S+;", ""], "")), Err(cubic), "a search tries every start");
}

#[test]
fn linear_and_quadratic_are_left_alone() {
    let bodies = [
        r"\w+(?: \w+)*",
        r"\S+ \S+ \S+",
        r"[^,]+,[^,]+,\S+",
        r"\S+,\S+",
        r"\d{1,3}(?:\.\d{1,3}){3} .+ port \d+ \[\w+\] .*",
        ".+ from .+ to .+",
        r"(?:\d{4},|\d{2};)+",
        r"(?:[0-9a-f]{5000} )?\w+ \w+",
    ];
    for regex in
        bodies.map(line).into_iter().chain([fragment(["", r"\S+=\S+", ""], ""), fragment(["", r"\d+x", ""], "")])
    {
        assert_eq!(make_safe(regex.clone()), Some(regex));
    }
}

#[test]
fn common_hazards_are_rewritten() {
    for (body, safe) in [
        (r"(?:\w+ ?)+", r"\w+(?: \w+)* ?"),
        (r"(?:\w|\d\d)+", r"\w+"),
        ("(?:a*b*)+c", "[ab]*c"),
        (r"\S+(?P<b>\w*)!", r"\S+!"),
        (r"(?P<a>/\S*)(?P<b>\w+)", r"(?P<a>/\S*)(?P<b>\w)"),
        (r"\S+\w+\d+!", r"\S+\w\d!"),
        (r"\S+(?:,\S+)*", r"\S+(?:,\S+)?"),
        (".*,.*,.*x", "[^,]*,[^,]*,.*x"),
    ] {
        assert_eq!(make_safe(line(body)), Some(line(safe)), "{body}");
    }
    assert_eq!(make_safe(line(".+ from .+ to .+!")), None);
}

#[test]
fn huge_expressions_get_an_answer() {
    let words = Expr::alternation((0..20_000).map(|number| Expr::literal(format!("word {number}"))));
    assert_eq!(check(&Regex::line(Expr::concat([words, expr(r" \d+")]))), Ok(()));
    let repetitive = Expr::concat([expr(".+"), Expr::literal("a".repeat(100_000)), expr(".+b.+c")]);
    assert_eq!(check(&Regex::line(repetitive)), Err(BacktrackingRisk::TooComplex));
    assert!(check(&line("(?:(?:(?:a?b?){900}c?){900}d?){900}")).is_err());
}

#[test]
fn generated_expressions_come_out_fast_and_unchanged_in_meaning() {
    let mut maker = Maker { rng: seeded(), chars: vec!['a', '7', ','] };
    let (mut kept, mut rewritten) = (0, 0);
    for round in 0..2000 {
        let boundary = [Boundary::Line, Boundary::Open, Boundary::NotNextTo(CharSet::word())][round % 3].clone();
        let original = Regex::bounded(maker.expr(4), boundary);
        let Some(safe) = make_safe(original.clone()) else { continue };
        (0..4).for_each(|_| assert_at_most_quadratic(&safe, &mut maker));
        if safe == original {
            kept += 1;
            continue;
        }
        rewritten += 1;
        let matchers = [&original, &safe].map(|regex| Matcher::new(&Regex::line(regex.body.clone())).unwrap());
        for round in 0..60 {
            let sample = maker.sample(if round % 2 == 0 { &original.body } else { &safe.body });
            let text = if round < 30 { sample } else { maker.near(&sample) };
            assert_eq!(matchers[0].is_match(&text), matchers[1].is_match(&text), "{original:?} on {text:?}");
        }
    }
    assert!(kept > 500 && rewritten > 10, "{kept} kept and {rewritten} rewritten");
}

/// Repeats a stretch of a matching line. Twice the text costs four times as much if time is quadratic, and eight
/// times if it is cubic.
fn assert_at_most_quadratic(regex: &Regex, maker: &mut Maker) {
    let sample: Vec<_> = maker.sample(&regex.body).chars().collect();
    let start = maker.rng.usize(..sample.len());
    let stretch = &sample[start..maker.rng.usize(start + 1..=sample.len().min(start + 3))];
    let steps = |rounds| {
        let reference =
            Reference::new(&String::from_iter([&sample[..start], &stretch.repeat(rounds), &['\x01']].concat()));
        reference.find_all(regex);
        reference.steps.get()
    };
    assert!(
        steps(240) <= 6 * steps(120) + 5000,
        "{} on {stretch:?}",
        render(regex, Flavor::Pcre.into(), &CharSet::digits()).text
    );
}
