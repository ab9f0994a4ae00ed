//! What users might select, at random: in invented documents, in the fixtures, and in the folder `DOCUMENTS`.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use regex_automata::meta::Regex;
use rexample::budget::Budget;
use rexample::document::{Document, Span};
use rexample::infer::{Example, Request, infer};
use rexample::matcher::Matcher;
use rexample::render::RenderStyle;

/// What fragments are selected: numbers, words, quoted text and fields.
const TOKENS: [&str; 6] = [r"\d+(?:\.\d+)+", r"\d+", r"\w+", r#"[^",]+"#, r"\S+", r"[^\s=,;:]+"];
const VALUES: [&[&str]; 7] = [
    &["10.0.0.1", "10.0.0.22", "192.168.4.7", "1.2.3.4.5", "10.0.0.1:80"],
    &["7", "42", "1879", "003", "٤٢", "3.5"],
    &["not", "ready", "done", "not not", "ab_1", "cd_2"],
    &["ABC", "XYZ", "ÉTÉ", "OK", "ok", "Ok"],
    &["café", "Zoë", "plain", "Жук", "東京", "น้ำ", "cafe\u{301}", "hi😀"],
    &["\"Lee, Ann\"", "\"Rome\"", "\"\"", "\"a b\"", "\"São Paulo\""],
    &["/var/log", "a-b", "[x]", "$5", "a\u{a0}b", ""],
];
const KEYS: [&str; 8] = ["", "", "", "if not ", "id=", "port ", "allow ", "user: "];
const SEPARATORS: [&str; 6] = [" ", " ", ",", ", ", "\t", ";"];
/// How much of a file is taken.
const MOST_LINES: usize = 150;

pub struct Selection {
    pub document: Document,
    pub fragments: bool,
    pub wanted: Vec<Span>,
    pub unwanted: Vec<Span>,
    pub captures: bool,
    pub anchors: bool,
}

impl Selection {
    pub fn new(rng: &mut Rng, files: &[PathBuf]) -> Option<Self> {
        let mut lines = if rng.bool() { invented(rng) } else { excerpt(rng.choice(files)?, rng) };
        if rng.u8(..4) == 0 {
            lines.push("# café ²".to_owned());
        }
        let returns = [0, 0, 0, 5, 10, 10][rng.usize(..6)];
        let text = lines.iter().map(|line| line.clone() + if rng.u8(..10) < returns { "\r\n" } else { "\n" }).collect();
        let (document, fragments) = (Document::new(text).unwrap(), rng.u8(..3) > 0);
        let token = Regex::new(if fragments { rng.choice(TOKENS)? } else { ".+" }).unwrap();
        let (first, column) = (rng.usize(..lines.len().max(1)), rng.usize(..6));
        let places = (first..lines.len().min(first + rng.usize(1..=4))).filter_map(|line| {
            Some(Span { line, bytes: token.find_iter(document.line(line)).take(column + 1).last()?.range() })
        });
        let wanted = places.collect();
        let (captures, anchors) = (rng.u8(..3) == 0, rng.u8(..8) > 0);
        let mut selection = Self { document, fragments, wanted, unwanted: Vec::new(), captures, anchors };
        for _ in 0..rng.usize(..3) {
            selection.correct(rng)?;
        }
        (!selection.wanted.is_empty()).then_some(selection)
    }

    pub fn request(&self, style: RenderStyle) -> Request<'_> {
        let marks = |places: &[Span]| {
            places.iter().filter_map(|place| Example::from_span(&self.document, place.clone())).collect()
        };
        Request {
            examples: marks(&self.wanted),
            counter_examples: marks(&self.unwanted),
            document: Some(&self.document),
            fragments: self.fragments,
            style: RenderStyle { captures: self.captures, anchors: self.anchors, ..style },
            ..Request::default()
        }
    }

    /// Rejects something that the answer finds.
    fn correct(&mut self, rng: &mut Rng) -> Option<()> {
        let request = Request { style: RenderStyle::default(), ..self.request(RenderStyle::default()) };
        let matcher = Matcher::new(&infer(&request, &Budget::default()).ok()?.candidates[0].regex)?;
        let in_line = |(line, text)| matcher.find_iter(text).map(move |bytes| Span { line, bytes });
        let found = self.document.lines().enumerate().flat_map(in_line);
        let others: Vec<Span> = found.filter(|place| !place.bytes.is_empty() && !self.wanted.contains(place)).collect();
        self.unwanted.extend(rng.choice(others));
        Some(())
    }
}

pub fn files() -> Vec<PathBuf> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let (mut files, mut folders) = (Vec::new(), vec![std::env::var_os("DOCUMENTS").map_or(fixtures, PathBuf::from)]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { folders.push(path) } else { files.push(path) }
        }
    }
    files.sort();
    files
}

/// Lines of a few kinds, whose values repeat and touch.
fn invented(rng: &mut Rng) -> Vec<String> {
    let separator = rng.choice(SEPARATORS).unwrap();
    let mut kind = || -> Vec<_> {
        (0..rng.usize(1..=3))
            .map(|_| (rng.choice(KEYS).unwrap(), rng.choice(VALUES).unwrap(), rng.usize(1..=3)))
            .collect()
    };
    let kinds = [kind(), kind()];
    let line = |_| {
        let fields = kinds[usize::from(rng.u8(..4) == 0)].iter().map(|&(key, values, most)| {
            // The first values of each list are the common ones.
            let known = if rng.u8(..4) == 0 { values.len() } else { 3 };
            let values: Vec<_> = (0..rng.usize(1..=most)).map(|_| values[rng.usize(..known)]).collect();
            key.to_owned() + &values.join(separator)
        });
        fields.collect::<Vec<_>>().join(separator)
    };
    (0..24).map(line).collect()
}

/// Some lines in a row, less those that the drivers could not pass on.
fn excerpt(path: &Path, rng: &mut Rng) -> Vec<String> {
    let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let lines: Vec<_> =
        text.lines().filter(|line| line.len() < 1000 && !line.contains(['\0', '\x01', '\x02', '\r'])).collect();
    let first = rng.usize(..=lines.len().saturating_sub(MOST_LINES));
    lines[first..].iter().take(MOST_LINES).map(|&line| line.to_owned()).collect()
}
