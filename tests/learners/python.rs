//! The worked example of the docs: Python expressions from ten lines, with `python3` as the oracle.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use rexample::budget::Budget;
use rexample::clark::{LineOracle, Nonterminal, Options, Oracle, OracleAnswer, learn};

use crate::earley::derives_with;
use crate::support::{ROOT, read_fixture};

/// None of these is in the examples.
const ATOMS: [(&str, &str); 4] = [("NAME", "width"), ("NAME", "row"), ("NUMBER", "365"), ("STRING", "\"text\"")];

/// The constructs of the examples, in any combination. Python rejects some, such as `a + not b`.
fn expression(depth: usize, rng: &mut Rng) -> String {
    const FORMS: [&str; 21] = [
        "@ + @",
        "@ - @",
        "@*@",
        "@ / @",
        "@ < @",
        "@ and @",
        "not @",
        "-@",
        "@ if @ else @",
        "(@)",
        "@.row",
        "@[@]",
        "@()",
        "@(@)",
        "@(@, @, @)",
        "[]",
        "[@]",
        "[@, @]",
        "{}",
        "{@: @}",
        "{@: @, @: @, @: @}",
    ];
    if depth == 0 || rng.u8(..5) == 0 {
        return ATOMS[rng.usize(..ATOMS.len())].1.to_owned();
    }
    let form = FORMS[rng.usize(..FORMS.len())].chars();
    form.map(|c| if c == '@' { expression(depth - 1, rng) } else { c.to_string() }).collect()
}

fn valid<'a>(texts: impl IntoIterator<Item = &'a String>, oracle: &mut LineOracle) -> Vec<&'a str> {
    let texts: Vec<_> = texts.into_iter().map(String::as_str).collect();
    let answers = oracle.ask(&texts, &Budget::default()).unwrap();
    texts
        .into_iter()
        .zip(answers)
        .filter_map(|(text, answer)| (answer == OracleAnswer::Valid).then_some(text))
        .collect()
}

#[test]
fn the_grammar_is_precise_and_covers_its_constructs() {
    let command = format!("python3 '{ROOT}/fixtures/learners/python_oracle.py'");
    let mut oracle = LineOracle::new(command, Duration::from_secs(60));
    let examples = read_fixture("learners/expressions.txt");
    let options = Options { tokens: true, ..Options::default() };
    let examples: Vec<_> = examples.lines().collect();
    let grammar = learn(&examples, &mut oracle, options, &Budget::default(), &mut |_| {}).unwrap().grammar;

    let samples: Vec<_> = grammar.samples(1).take(1000).collect();
    let precise = valid(&samples, &mut oracle).len();

    let mut rng = Rng::with_seed(1);
    let expressions: BTreeSet<_> = (0..1500).map(|_| expression(3, &mut rng)).collect();
    let expressions = valid(&expressions, &mut oracle);
    let unseen = |open: &Nonterminal, rest: &str| {
        ATOMS.iter().find(|(kind, atom)| open.name == *kind && rest.starts_with(atom)).map(|(_, atom)| atom.len())
    };
    let recalled = expressions.iter().filter(|text| derives_with(&grammar, text, unseen)).count();

    println!("precision {precise} of {}, recall {recalled} of {}", samples.len(), expressions.len());
    assert!(precise >= 995 && expressions.len() > 500 && recalled * 1000 >= expressions.len() * 995, "{grammar}");
}
