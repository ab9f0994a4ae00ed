//! Clark's learner, with functions as its oracle.

use std::collections::BTreeSet;

use fastrand::Rng;
use rexample::budget::{Budget, StopReason};
use rexample::clark::{Grammar, LearnedGrammar, Options, learn};

use crate::earley::derives;
use crate::random_text;

const TOKENS: Options = Options { tokens: true, queries: 50_000 };

#[track_caller]
fn learn_within(
    examples: &[&str],
    mut oracle: impl FnMut(&str) -> bool,
    options: Options,
    budget: &Budget,
) -> LearnedGrammar {
    let learned = learn(examples, &mut oracle, options, budget, &mut |_| {}).unwrap();
    for example in examples {
        assert!(derives(&learned.grammar, example), "{example:?} in\n{}", learned.grammar);
    }
    learned
}

#[track_caller]
fn learn_soundly(examples: &[&str], oracle: impl Fn(&str) -> bool, options: Options) -> Grammar {
    let LearnedGrammar { grammar, stop, .. } = learn_within(examples, &oracle, options, &Budget::default());
    assert_eq!(
        (grammar.samples(1).take(300).find(|sample| !oracle(sample)), stop),
        (None, StopReason::Finished),
        "{grammar}"
    );
    grammar
}

/// Checks the grammar against the oracle on every string over `letters`, up to a length.
#[track_caller]
fn assert_learned(examples: &str, letters: &str, longest: usize, oracle: impl Fn(&str) -> bool) -> Grammar {
    let grammar = learn_soundly(&examples.split(' ').collect::<Vec<_>>(), &oracle, Options::default());
    let mut texts = vec![String::new()];
    for _ in 0..=longest {
        assert_eq!(texts.iter().find(|text| derives(&grammar, text) != oracle(text)), None, "{grammar}");
        texts = texts.iter().flat_map(|text| letters.chars().map(move |letter| format!("{text}{letter}"))).collect();
    }
    grammar
}

/// The language whose strings these replacements turn into `goal`.
fn reducible(replacements: &'static [(&str, &str)], goal: &'static str) -> impl Fn(&str) -> bool {
    move |text| {
        let mut text = text.to_owned();
        while let Some((old, new)) = replacements.iter().find(|(old, _)| text.contains(old)) {
            text = text.replace(old, new);
        }
        text == goal
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(text).is_ok()
}

#[test]
fn the_thesis_brackets() {
    let grammar = assert_learned("ab abab aabb aababb", "ab", 10, reducible(&[("ab", "")], ""));
    assert!(grammar.rules().count() <= 5, "{grammar}");
}

#[test]
fn the_thesis_sums() {
    assert_learned("x y x+y", "xy+", 7, reducible(&[("y", "x"), ("x+x", "x")], "x"));
    let terms = reducible(&[("y", "x"), ("z", "x"), ("x+x", "x"), ("x*x", "x"), ("x/x", "x"), ("x-x", "x")], "x");
    let grammar = assert_learned("x y x+y x*y x/y x-z x+y*x x/y-z", "xyz+*/-", 5, terms);
    assert!(grammar.rules().count() <= 8, "{grammar}");
}

#[test]
fn the_thesis_line_of_php() {
    let echo = fancy_regex::Regex::new("^<\\?php (?:echo '[a-z]*';)+$").unwrap();
    let grammar = learn_soundly(&["<?php echo 'hello';"], |text| echo.is_match(text).unwrap(), Options::default());
    assert!(derives(&grammar, "<?php echo 'oleole';") && derives(&grammar, "<?php echo '';"), "{grammar}");
}

#[test]
fn with_no_oracle_the_language_is_the_examples() {
    let thesis = ["ab abab aabb aababb", "x y x+y", "x y x+y x*y x/y x-z x+y*x x/y-z"];
    let mut sets: Vec<BTreeSet<_>> = thesis.iter().map(|set| set.split(' ').map(String::from).collect()).collect();
    sets.extend(["", "hi", "hello"].map(|text| [format!("<?php echo '{text}';")].into()));
    let mut rng = Rng::with_seed(1);
    sets.extend((0..200).map(|_| (0..rng.usize(1..30)).map(|_| random_text("ab()", 1..=5, &mut rng)).collect()));
    for set in sets {
        let examples: Vec<_> = set.iter().map(String::as_str).collect();
        let grammar = learn_soundly(&examples, |text| set.contains(text), Options::default());
        assert!(grammar.samples(2).all(|sample| set.contains(&sample)), "{grammar}");
    }
}

#[test]
fn nesting_without_brackets() {
    assert_learned("000111", "01", 10, reducible(&[("0011", "01")], "01"));
    assert_learned("- x-x y-y", "xy-", 7, reducible(&[("x-x", "-"), ("y-y", "-")], "-"));
}

#[test]
fn tokens_stand_for_their_kind_and_keywords_do_not() {
    let file = "{\n  \"name\": \"demo\",\n  \"sizes\": [1.5, 20],\n  \"on\": true\n}\n";
    let grammar = learn_soundly(&[file], is_json, TOKENS);
    let open = grammar.nonterminals().iter().filter(|nonterminal| nonterminal.is_open);
    assert_eq!(open.map(|open| &open.name[..]).collect::<BTreeSet<_>>(), ["NUMBER", "STRING"].into());
    assert!(derives(&grammar, r#"[{"on":[[true],{"demo":20,"name":"on"}]},[]]"#), "{grammar}");
}

#[test]
fn the_oracle_says_what_a_comment_is() {
    let without_comments =
        |text: &str| text.lines().map(|line| line.split('#').next().unwrap()).collect::<Vec<_>>().join("\n");
    let grammar = learn_soundly(&["[1, # it's (one\n 2]\n"], |text| is_json(&without_comments(text)), TOKENS);
    assert!(grammar.to_string().contains(r##"COMMENT ::= "# it's (one""##), "{grammar}");
}

#[test]
fn order_and_repeats_make_no_difference() {
    let examples = ["[1,2]", "{\"a\":[]}", "null", "[1,2]"];
    let reversed: Vec<_> = examples[..3].iter().rev().copied().collect();
    assert_eq!(learn_soundly(&examples, is_json, TOKENS), learn_soundly(&reversed, is_json, TOKENS));
}

#[test]
fn no_string_is_asked_twice() {
    let mut asked = BTreeSet::new();
    let oracle = |text: &str| {
        assert!(asked.insert(text.to_owned()), "{text:?}");
        is_json(text)
    };
    let learned = learn_within(&["[1,[22]]", "{\"a\":1}"], oracle, Options::default(), &Budget::default());
    assert_eq!(learned.tally.queries, asked.len());
}

#[test]
fn stopped_at_any_point_it_derives_every_example() {
    let long = format!("[{}1]", "{\"k\": [2, null]}, ".repeat(9));
    let examples = ["1", "[1, \"a\"]", "{\"a\": {\"b\": []}}", &long];
    for queries in (0..400).step_by(7) {
        let learned = learn_within(&examples, is_json, Options { queries, ..TOKENS }, &Budget::default());
        assert!(learned.tally.queries <= queries + 80 && (learned.stop == StopReason::Steps || queries > 100));

        let (budget, mut left) = (Budget::default(), queries);
        let oracle = |text: &str| {
            left = left.checked_sub(1).unwrap_or_else(|| {
                budget.cancel();
                0
            });
            is_json(text)
        };
        assert_eq!(
            learn_within(&examples, oracle, TOKENS, &budget).stop == StopReason::Cancelled,
            budget.is_cancelled()
        );
    }
}

#[test]
fn an_oracle_with_no_pattern_to_it_still_gets_an_answer() {
    let mut rng = Rng::with_seed(2);
    for round in 0..40 {
        let texts: Vec<_> = (0..3).map(|_| random_text("ab 1([{)]}'\"\\\n#/*é", 1..=90, &mut rng)).collect();
        let examples: Vec<_> = texts.iter().map(String::as_str).collect();
        let oracle = |text: &str| examples.contains(&text) || rng.u8(..8) <= round / 5;
        learn_within(&examples, oracle, Options { tokens: round % 2 == 0, queries: 2000 }, &Budget::default());
    }
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let nested = format!("{}{}", "(".repeat(3000), ")".repeat(3000));
    let is_nested =
        |text: &str| text.trim_start_matches('(') == ")".repeat(text.len() / 2) && text.len().is_multiple_of(2);
    let learned = learn(&[&nested], &mut { is_nested }, Options::default(), &Budget::default(), &mut |_| {}).unwrap();
    assert!(derives(&learned.grammar, "(((())))") && learned.grammar.rules().count() <= 3, "{}", learned.grammar);
}
