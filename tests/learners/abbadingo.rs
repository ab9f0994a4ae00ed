//! The reader of Abbadingo files.

use fastrand::Rng;
use rexample::budget::Budget;
use rexample::merge::{Learner, Sample, learn_dfa};

const FILE: &str = "5 2\n1 0\n0 1 a\n1 2 a b\n-1 1 b\n0 3 b b a\n";

fn read(text: &str) -> Result<Sample, String> {
    Sample::from_abbadingo(text.lines()).map_err(|error| error.to_string())
}

#[test]
fn words_come_out_sorted_and_unknown_ones_are_skipped() {
    let sample = read(FILE).unwrap();
    assert_eq!(sample.alphabet(), ["a", "b"]);
    let expected: [(&[u32], bool); 4] = [(&[], true), (&[0], false), (&[0, 1], true), (&[1, 1, 0], false)];
    assert_eq!(sample.words().collect::<Vec<_>>(), expected);
}

#[test]
fn each_fault_names_its_line() {
    let cases = [
        ("", "line 1: expected an Abbadingo header"),
        ("\n\nabc\n", "line 3: expected an Abbadingo header"),
        ("1 2 0 1\n", "line 1: expected an Abbadingo header"),
        ("-1 2\n", "line 1: expected an Abbadingo header"),
        ("99999999999999999999999 2\n", "line 1: expected an Abbadingo header"),
        ("2 2\n1 1 a\n", "line 1: the header counts 2 words, but the file has 1"),
        ("4000000000 4000000000\n1 1 a\n", "line 1: the header counts 4000000000 words"),
        ("1 2\n2 1 a\n", "line 2: expected a label"),
        ("1 2\n1\n", "line 2: expected the length"),
        ("1 2\n1 -1\n", "line 2: expected the length"),
        ("1 2\n1 4 0110\n", "line 2: the length is given as 4, but the word has 1"),
        ("1 2\n-1 4000000000 a\n", "line 2: the length is given as 4000000000"),
        ("2 2\n1 2 a b\n0 1 c\n", "line 3: more distinct symbols than the 2"),
        ("3 2\n1 1 a\n\n1 1 b\n0 1 a\n", "line 5: this word has the other label on line 2"),
    ];
    for (text, message) in cases {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
}

#[test]
fn a_damaged_file_is_learned_or_refused_with_a_line() {
    let pieces =
        [" ", "\n", "\t", "0", "1", "-1", "2", "a", "é", "\0", "\u{a0}", "+", "18446744073709551615", "1 0\n", ""];
    let rounds = std::env::var("REXAMPLE_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let mut learned = 0;
    for _ in 0..rounds {
        let mut text: Vec<_> = FILE.chars().collect();
        for _ in 0..rng.usize(1..=4) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..3));
            text.splice(start..end, pieces[rng.usize(..pieces.len())].chars());
        }
        let text = String::from_iter(text);
        match Sample::from_abbadingo(text.lines()) {
            Ok(sample) => {
                let dfa = learn_dfa(Learner::Exbar, &sample, &Budget::default()).dfa;
                assert!(sample.words().all(|(word, accepted)| dfa.accepts(word) == accepted), "{text:?}");
                learned += 1;
            }
            Err(error) => assert!((1..=text.lines().count()).contains(&error.line), "{text:?}: {error}"),
        }
    }
    assert!(learned > rounds / 100);
}
