//! Random requests through the binary: it answers or refuses, and what it prints does what was asked.
//!
//! `REXAMPLE_FUZZ=5000..9000` runs those seeds instead of the usual few.

use std::ops::Range;

use fastrand::Rng;
use rexample::preview::Finder;
use rexample::render::Flavor;
use serde_json::Value;

use crate::support::TestDirectory;

const SEEDS: Range<u64> = 0..150;

#[rustfmt::skip]
const SUBSTRINGS: [&str; 60] = [
    " ", " ", " ", "  ", "\t", ",", "=", ":", ".", "-", "_", "/", "\\", "\"", "'", "(", ")", "[", "]", "{", "}", "^",
    "$", "|", "*+?", "&&", "<", "#", "a", "b", "ab", "key", "GET", "Word", "x1", "0", "7", "42", "-3.50", "0xff",
    "192.0.2.1", "2024-02-29", "23:59:59", "ann@example.com", "https://example.com/a?b=c", "/var/log/a.txt", "::1",
    "é", "e\u{301}", "ß", "Жук", "東京", "٣", "²", "🙂", "\u{a0}", "\u{200d}", "\u{2028}", "\x1b[0m", "\x7f",
];

#[derive(Debug)]
struct FuzzCase {
    examples: Vec<String>,
    rejected: Vec<String>,
    context: Vec<String>,
    fragments: bool,
    flavor: Flavor,
    options: Vec<&'static str>,
}

impl FuzzCase {
    /// Lines that are variations on one theme, as real ones are.
    fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let theme: Vec<_> = (0..random.usize(1..12)).map(|_| generate_substring(random)).collect();
        let examples = generate_variations(random, &theme, 1..7);
        let mut rejected = if random.bool() { generate_variations(random, &theme, 1..5) } else { Vec::new() };
        rejected.retain(|text| !examples.contains(text));
        let fragments = random.usize(..3) == 0;
        let mut context = Vec::new();
        if random.bool() {
            context = [generate_variations(random, &theme, 0..40), examples.clone(), rejected.clone()].concat();
            random.shuffle(&mut context);
        }
        if fragments {
            context.iter_mut().for_each(|line| {
                *line = format!("{} {line} {}", generate_substring(random), generate_substring(random))
            });
        }
        let algorithm =
            random.choice(["patterns", "patterns", "patterns", "patterns", "fast", "chars", "edsm", "exbar"]);
        let mut options =
            vec!["--algorithm", algorithm.unwrap(), "--alpha", random.choice(["0", "0.5", "0.5", "1"]).unwrap()];
        for option in
            [&["--captures"][..], &["--timeout-ms", "0"], &["--top", "6"], &["--pattern", "pair=[a-z]+=[0-9]*"]]
        {
            options.extend(if random.usize(..5) == 0 { option } else { &[] });
        }
        Self { examples, rejected, context, fragments, flavor: random.choice(Flavor::ALL).unwrap(), options }
    }

    fn check(&self) -> Result<(), String> {
        let mut args = [&["infer", "--json", "--flavor", self.flavor.name()], &self.options[..]].concat();
        args.extend(self.examples.iter().flat_map(|text| ["-e", text]));
        args.extend(self.rejected.iter().flat_map(|text| ["-x", text]));
        args.extend(self.fragments.then_some("--fragments"));
        args.extend((!self.context.is_empty()).then_some("--context=log"));
        let output = TestDirectory::new().with_file("log", self.context.join("\n")).run(&args);
        let merges_states = self.options.contains(&"edsm") || self.options.contains(&"exbar");
        match output.status {
            Some(0) => output.parse_json()["candidates"]
                .as_array()
                .unwrap()
                .iter()
                .try_for_each(|found| self.check_candidate(found)),
            Some(2) if merges_states && output.stderr.contains("must not match") => Ok(()),
            // An example may be part of a counter-example, and a fragment is then found in both.
            Some(1) if merges_states || (self.fragments && !self.rejected.is_empty()) => Ok(()),
            _ => Err(format!("{output:?}")),
        }
    }

    fn check_candidate(&self, candidate: &Value) -> Result<(), String> {
        let regex = candidate["regex"].as_str().unwrap();
        let finder = Finder::parse(regex, self.flavor).map_err(|error| format!("{regex}: {error}"))?;
        let matches = |text: &String| finder.is_match(text) == Some(true);
        // A fragment's regex may ask for the text around it, so it is tried on the lines of the document.
        let needs_line = self.fragments && !self.context.is_empty();
        let is_found = |example: &String| {
            if needs_line {
                self.context.iter().any(|line| line.contains(example) && matches(line))
            } else {
                matches(example)
            }
        };
        let missed = self.examples.iter().find(|text| !is_found(text));
        if let Some(text) = missed.or(self.rejected.iter().find(|text| !self.fragments && matches(text))) {
            return Err(format!("{regex} is wrong on {text:?}"));
        }
        // A regex with a group consumes the neighbours of a fragment, and so can find fewer.
        let count: usize = self.context.iter().map(|line| finder.find_all(line).unwrap().len()).sum();
        match candidate.get("matches") {
            Some(stated) if stated != count && candidate["group"] == 0 => {
                Err(format!("{regex} has {count} matches, not {stated}"))
            }
            _ => Ok(()),
        }
    }
}

fn generate_substring(random: &mut Rng) -> &'static str {
    random.choice(SUBSTRINGS).unwrap()
}

fn generate_variations(random: &mut Rng, theme: &[&str], count: Range<usize>) -> Vec<String> {
    let vary = |random: &mut Rng, kept: &str| match random.usize(..12) {
        0 => String::new(),
        1 => kept.repeat(random.usize(2..5)),
        2 => generate_substring(random).to_owned(),
        3 => random.u32(..2000).to_string(),
        _ => kept.to_owned(),
    };
    let line = |random: &mut Rng| theme.iter().map(|kept| vary(random, kept)).collect::<String>();
    let count = random.usize(count);
    (0..count).map(|_| line(random)).map(|line| if line.trim().is_empty() { line + "z" } else { line }).collect()
}

fn get_seeds(usual: Range<u64>) -> Range<u64> {
    std::env::var("REXAMPLE_FUZZ").map_or(usual, |range| {
        let (first, end) = range.split_once("..").expect("a range of seeds");
        first.parse().unwrap()..end.parse().unwrap()
    })
}

#[test]
fn random_requests_get_right_answers() {
    let fault = |seed| {
        let case = FuzzCase::new(seed);
        case.check().err().map(|fault| format!("seed {seed}: {fault}\n  {case:?}"))
    };
    let faults: Vec<_> = get_seeds(SEEDS).filter_map(fault).collect();
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn the_other_commands_answer_or_refuse_on_random_text() {
    for seed in get_seeds(0..15) {
        let random = &mut Rng::with_seed(seed);
        let mut theme: Vec<_> = (0..random.usize(1..12)).map(|_| generate_substring(random)).collect();
        let line = theme.concat() + "z";
        let lines = [vec![line.clone()], generate_variations(random, &theme, 0..30)].concat();
        let directory = TestDirectory::new().with_file("log", lines.join("\n"));
        let run = |args: &[&str]| {
            let output = directory.run(args);
            assert!(matches!(output.status, Some(0..=2)), "seed {seed}: {args:?}: {output:?}");
            output
        };
        let cut: String = line.chars().skip(random.usize(..line.chars().count())).take(random.usize(1..9)).collect();
        run(&["table", "log", "-e", &line, "--field", &format!("part={cut}")]);
        let kinds = run(&["kinds", "log", "--captures"]);
        assert_eq!(kinds.status, Some(0), "seed {seed}: {kinds:?}");
        random.shuffle(&mut theme);
        let edited = theme.concat();
        let output = run(&["replace", "log", "--from", &line, "--to", &edited]);
        assert!(
            output.status != Some(0) || output.stdout.split('\n').next() == Some(&edited),
            "seed {seed}: {output:?}"
        );
    }
}

#[test]
fn a_field_may_start_or_end_beside_a_wide_character() {
    let directory = TestDirectory::new().with_file("log", "東京7東京\n東京42東京\n大阪9大阪\n");
    let output = directory.run(&["table", "log", "-e", "東京7東京", "-e", "大阪9大阪", "--field", "n=7"]);
    assert_eq!(output.expect_stdout(), "n\n7\n42\n9\n");
}
