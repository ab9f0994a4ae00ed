//! Lets a rule add, remove and join lines. A record is folded into one line, which the rule edits as any other.
//!
//! A folded record has no indentation, and has a marker for each line break. A nested block that the pairs copy is
//! folded into a marker too, so that it can have any number of lines. The input and the output have different markers
//! for a line break, so a rule that reproduces a pair must match across all of its lines.

use std::ops::Range;

use super::Pair;
use crate::error::Error;
use crate::infer::candidates::edits::text::{RECORD_MARKERS, is_record_marker};
use crate::limits::MAX_RECORD_LINES;
use crate::text::document::Document;
use crate::text::indentation::{get_indentation, is_blank, is_nested};
use crate::text::lexer::is_word_char;
use crate::text::lines::split_lines;

// The members of `RECORD_MARKERS`.
const INPUT_BREAK: char = '\u{fdd0}';
const OUTPUT_BREAK: char = '\u{fdd1}';
/// The output of a record that is removed with its line terminator.
const NO_LINES: char = '\u{fdd2}';
const BLOCK_MARKERS: [char; 4] = ['\u{fdd3}', '\u{fdd4}', '\u{fdd5}', '\u{fdd6}'];

/// The structure that the inputs of all pairs have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RecordShape {
    /// The indentation of the first line beyond that of the record, which is common to its input and output.
    first_indentation: String,
    slots: Vec<Slot>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Slot {
    Line,
    /// All lines that are nested in the previous one, which lose `old_indentation` and gain `new_indentation`.
    Block {
        old_indentation: String,
        new_indentation: String,
    },
}

/// Pairs of several lines, each folded into one.
#[derive(Debug)]
pub(crate) struct FoldedPairs {
    pub shape: RecordShape,
    texts: Vec<[String; 2]>,
    /// For each slot, the leading word or punctuation that it has in the inputs of all edits, or else an empty string.
    line_keys: Vec<String>,
}

/// The record that starts at some line.
pub(crate) struct FoldedRecord<'l> {
    pub text: String,
    pub line_count: usize,
    indentation: &'l str,
    /// The lines of each block.
    blocks: Vec<&'l [&'l str]>,
}

/// The result of folding the first of some lines.
pub(crate) enum FoldResult<'l> {
    Record(FoldedRecord<'l>),
    Mismatch,
    /// The result depends on later lines. The text has the slots up to the open one.
    Incomplete(String),
}

/// The lines of a pair without the indentation of its record.
struct PairLines<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

/// A run of nested lines of an input that the output has too.
struct CopiedBlock {
    old_lines: Range<usize>,
    new_lines: Range<usize>,
}

impl FoldedPairs {
    /// Returns `None` if no pair has a line break.
    pub fn new(pairs: &[Pair<'_>]) -> Result<Option<Self>, Error> {
        if !pairs.iter().any(|pair| pair.from.contains('\n') || pair.to.contains('\n')) {
            return Ok(None);
        }
        let all_lines: Vec<PairLines<'_>> = pairs.iter().map(PairLines::new).collect::<Result<_, _>>()?;
        let edits = || all_lines.iter().filter(|lines| lines.old != lines.new);
        let first = edits().next().ok_or_else(|| Error::Pair("no pair changes its input".to_owned()))?;
        // A block that keeps its indentation, and has the same text in all pairs, is part of what to find.
        let mut blocks = first.find_copied_blocks();
        blocks.retain(|block| {
            let lines = &first.old[block.old_lines.clone()];
            *lines != first.new[block.new_lines.clone()] || edits().any(|other| find_lines(&other.old, lines).is_none())
        });
        blocks.truncate(BLOCK_MARKERS.len());
        let fold_all = |blocks: &[CopiedBlock]| {
            let shape = first.build_shape(blocks);
            let texts: Vec<_> = all_lines.iter().map(|lines| shape.fold_pair(lines)).collect::<Option<_>>()?;
            Some(Self { shape, line_keys: list_line_keys(&texts), texts })
        };
        let message = "all inputs must have the same number of lines, apart from nested lines that the outputs copy";
        fold_all(&blocks).or_else(|| fold_all(&[])).map(Some).ok_or_else(|| Error::Pair(message.to_owned()))
    }

    pub fn list_pairs(&self) -> Vec<Pair<'_>> {
        self.texts.iter().map(|[from, to]| Pair { from, to }).collect()
    }

    /// Whether each line of the folded `text` starts as it does in all pairs. Only such a record is edited, so that a rule
    /// which names little of it cannot remove or join unrelated lines.
    pub fn has_line_keys(&self, text: &str) -> bool {
        text.split(INPUT_BREAK).zip(&self.line_keys).all(|(line, key)| key.is_empty() || get_line_key(line) == key)
    }

    /// Returns the starts that the lines of an edited record must have.
    pub fn iter_line_keys(&self) -> impl Iterator<Item = &str> {
        self.line_keys.iter().map(String::as_str).filter(|key| !key.is_empty() && !key.contains(is_record_marker))
    }

    /// Returns the folded record at each line of `document` that starts one.
    pub fn fold_document(&self, document: &Document) -> Result<Document, Error> {
        let (lines, mut text) = (Vec::from_iter(document.lines()), String::new());
        for start in 0..lines.len() {
            if let FoldResult::Record(record) = self.shape.fold_record(&lines[start..], true)
                && self.has_line_keys(&record.text)
            {
                text.extend([&record.text, "\n"]);
            }
        }
        Document::new(text)
    }

    /// Returns the lines of the folded record `text` or of its output, with a placeholder for each block.
    pub fn format_record(&self, text: &str) -> String {
        let mut text = if text.contains(NO_LINES) { String::new() } else { text.to_owned() };
        for ((old_indentation, new_indentation), marker) in self.shape.iter_block_indentations().zip(BLOCK_MARKERS) {
            let indentation = if text.contains(INPUT_BREAK) { old_indentation } else { new_indentation };
            text = text.replace(marker, &format!("{indentation}{marker}"));
        }
        replace_markers(&text, "\n")
    }

    /// Returns `prefix`, which has the first slots of a folded record, completed with the later slots of a pair.
    pub fn complete_record(&self, prefix: &str) -> String {
        let later_slots = self.texts[0][0].split(INPUT_BREAK).skip(prefix.split(INPUT_BREAK).count());
        [prefix].into_iter().chain(later_slots).collect::<Vec<_>>().join(&INPUT_BREAK.to_string())
    }
}

impl<'a> PairLines<'a> {
    /// A pair whose input ends in a line break and whose output is empty removes its lines.
    fn new(pair: &Pair<'a>) -> Result<Self, Error> {
        let (old, mut new): (Vec<&str>, Vec<&str>) = (split_lines(pair.from).collect(), split_lines(pair.to).collect());
        if !pair.from.ends_with('\n') && (pair.to.is_empty() || pair.to.ends_with('\n')) {
            new.push("");
        }
        if old.first().is_none_or(|first| is_blank(first)) {
            return Err(Error::Pair(format!("the first line of input {:?} is blank", pair.from)));
        }
        let indentations = old.iter().chain(&new).filter(|line| !is_blank(line)).map(|line| get_indentation(line));
        let width = indentations.fold(get_indentation(old[0]).len(), |width, indentation| {
            indentation.bytes().zip(old[0].bytes()).take(width).take_while(|(a, b)| a == b).count()
        });
        let dedent_lines = |lines: Vec<&'a str>| lines.into_iter().map(|line| &line[width.min(line.len())..]).collect();
        Ok(Self { old: dedent_lines(old), new: dedent_lines(new) })
    }

    /// Returns the outermost copied blocks, in order.
    fn find_copied_blocks(&self) -> Vec<CopiedBlock> {
        let (mut blocks, mut start) = (Vec::new(), 1);
        while start < self.old.len() {
            let old_lines = start..start + measure_block(&self.old[start..], self.old[start - 1]).0;
            let is_copy =
                |new_lines: &Range<usize>| is_reindented(&self.old[old_lines.clone()], &self.new[new_lines.clone()]);
            let mut new_ranges = (old_lines.len()..=self.new.len()).map(|end| end - old_lines.len()..end);
            match new_ranges.find(|range| !range.is_empty() && is_copy(range)) {
                Some(new_lines) => {
                    start = old_lines.end + 1;
                    blocks.push(CopiedBlock { old_lines, new_lines });
                }
                None => start += 1,
            }
        }
        blocks
    }

    fn build_shape(&self, blocks: &[CopiedBlock]) -> RecordShape {
        let create_slot = |index: usize| match blocks.iter().find(|block| block.old_lines.contains(&index)) {
            None => Some(Slot::Line),
            Some(block) => (index == block.old_lines.start).then(|| Slot::Block {
                old_indentation: get_block_indentation(&self.old[block.old_lines.clone()]).to_owned(),
                new_indentation: get_block_indentation(&self.new[block.new_lines.clone()]).to_owned(),
            }),
        };
        let slots = (0..self.old.len()).filter_map(create_slot).collect();
        RecordShape { first_indentation: get_indentation(self.old[0]).to_owned(), slots }
    }
}

impl RecordShape {
    /// Folds the record that starts at the first of `lines`, which end the text if `is_last`.
    pub fn fold_record<'l>(&self, lines: &'l [&'l str], is_last: bool) -> FoldResult<'l> {
        let indentation = get_indentation(lines[0]).strip_suffix(&self.first_indentation);
        let Some(indentation) = indentation.filter(|_| !is_blank(lines[0])) else { return FoldResult::Mismatch };
        let mut record = FoldedRecord { text: String::new(), line_count: 0, indentation, blocks: Vec::new() };
        for slot in &self.slots {
            let rest = &lines[record.line_count..lines.len().min(MAX_RECORD_LINES + 1)];
            let (line_count, has_hit_end) = match slot {
                Slot::Line => (rest.len().min(1), rest.is_empty()),
                Slot::Block { .. } => measure_block(rest, lines[record.line_count - 1]),
            };
            if has_hit_end && (!is_last || lines.len() > MAX_RECORD_LINES + 1) {
                return FoldResult::Incomplete(record.text);
            }
            if line_count == 0 || record.push_slot(slot, &rest[..line_count]).is_none() {
                return FoldResult::Mismatch;
            }
        }
        FoldResult::Record(record)
    }

    /// Returns the lines of `record` after its text became `new_text`, without terminators. Returns `None` unless the
    /// edit covers all of its lines.
    pub fn unfold_record(&self, record: &FoldedRecord<'_>, new_text: &str) -> Option<Vec<String>> {
        if new_text.trim_start().strip_prefix(NO_LINES) == Some("") {
            return Some(Vec::new());
        }
        let mut lines = Vec::new();
        for text in new_text.split(OUTPUT_BREAK) {
            match BLOCK_MARKERS.iter().position(|&marker| text.strip_prefix(marker) == Some("")) {
                Some(index) => lines.extend(self.reindent_block(record, index)),
                None if text.contains(is_record_marker) => return None,
                None => lines.push(if text.is_empty() { String::new() } else { [record.indentation, text].concat() }),
            }
        }
        Some(lines)
    }

    /// Returns the old and the new indentation of each block.
    fn iter_block_indentations(&self) -> impl Iterator<Item = (&str, &str)> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Block { old_indentation, new_indentation } => Some((&**old_indentation, &**new_indentation)),
            Slot::Line => None,
        })
    }

    /// Returns the lines of the block at `index` of `record`, as the output has them.
    fn reindent_block(&self, record: &FoldedRecord<'_>, index: usize) -> Vec<String> {
        let Some((old_indentation, new_indentation)) = self.iter_block_indentations().nth(index) else {
            return Vec::new();
        };
        let reindent_line = |line: &&str| match is_blank(line) {
            true => (*line).to_owned(),
            false => [record.indentation, new_indentation, &line[record.indentation.len() + old_indentation.len()..]]
                .concat(),
        };
        record.blocks[index].iter().map(reindent_line).collect()
    }

    /// Returns `None` if the input of `pair` lacks this shape, or its output lacks one of the blocks.
    fn fold_pair(&self, pair: &PairLines<'_>) -> Option<[String; 2]> {
        let FoldResult::Record(record) = self.fold_record(&pair.old, true) else { return None };
        if record.line_count != pair.old.len() {
            return None;
        }
        if pair.old == pair.new {
            return Some([record.text.clone(), record.text]);
        }
        let mut new_lines: Vec<String> =
            pair.new.iter().map(|line| line.strip_prefix(record.indentation).unwrap_or(line).to_owned()).collect();
        for (index, marker) in BLOCK_MARKERS.iter().enumerate().take(record.blocks.len()) {
            let block = self.reindent_block(&record, index);
            let start = find_lines(&new_lines, &block)?;
            new_lines.splice(start..start + block.len(), [marker.to_string()]);
        }
        let new_text =
            if new_lines.is_empty() { NO_LINES.to_string() } else { new_lines.join(&OUTPUT_BREAK.to_string()) };
        Some([record.text, new_text])
    }
}

impl<'l> FoldedRecord<'l> {
    /// Appends `lines`, which fill `slot`. Returns `None` if they lack its indentation, or contain a marker.
    fn push_slot(&mut self, slot: &Slot, lines: &'l [&'l str]) -> Option<()> {
        self.text.extend((self.line_count > 0).then_some(INPUT_BREAK));
        self.line_count += lines.len();
        let dedent_line = |line: &'l str| line.strip_prefix(self.indentation).or(is_blank(line).then_some(""));
        match slot {
            Slot::Line => self.text.push_str(dedent_line(lines[0]).filter(|text| !text.contains(is_record_marker))?),
            Slot::Block { old_indentation, .. } => {
                let is_indented = |line: &&'l str| {
                    is_blank(line) || dedent_line(line).is_some_and(|text| text.starts_with(old_indentation))
                };
                lines.iter().all(is_indented).then_some(())?;
                self.text.push(BLOCK_MARKERS[self.blocks.len()]);
                self.blocks.push(lines);
            }
        }
        Some(())
    }
}

/// Returns `text`, which is part of a folded rule or record, with `line_break` and `…` in place of its markers.
pub(crate) fn replace_markers(text: &str, line_break: &str) -> String {
    let describe_marker = |marker: char| match marker {
        INPUT_BREAK | OUTPUT_BREAK => line_break,
        NO_LINES => "",
        _ => "…",
    };
    RECORD_MARKERS.fold(text.to_owned(), |text, marker| {
        let spellings =
            [marker.to_string(), marker.escape_unicode().to_string(), format!(r"\x{{{:x}}}", u32::from(marker))];
        spellings.iter().fold(text, |text, spelling| text.replace(spelling, describe_marker(marker)))
    })
}

/// Returns `error` with the folded pairs that it quotes unfolded.
pub(crate) fn unfold_error(error: Error) -> Error {
    match error {
        Error::Pair(message) => Error::Pair(replace_markers(&message, r"\n")),
        Error::NoRule(message) => Error::NoRule(replace_markers(&message, r"\n")),
        _ => error,
    }
}

/// Returns the key of each slot in the folded pairs `texts`. A single pair that only adds lines to one line has none.
fn list_line_keys(texts: &[[String; 2]]) -> Vec<String> {
    let edits = || texts.iter().filter(|[from, to]| from != to);
    let has_several_edits = edits().count() > 1;
    let keyed = edits().filter(|[from, to]| has_several_edits || from.contains(INPUT_BREAK) || to.contains(NO_LINES));
    let inputs = keyed.map(|[from, _]| from.split(INPUT_BREAK).map(get_line_key).collect());
    let intersect_keys =
        |keys: Vec<_>, others: Vec<_>| keys.into_iter().zip(others).map(|(a, b)| if a == b { a } else { "" }).collect();
    inputs.reduce(intersect_keys).unwrap_or_default().into_iter().map(str::to_owned).collect()
}

/// Returns `line` from its indentation to the end of its first word, or to its first space if that comes earlier.
fn get_line_key(line: &str) -> &str {
    let text = line.split_whitespace().next().unwrap_or_default();
    let rest = text.trim_start_matches(|c| !is_word_char(c)).trim_start_matches(is_word_char);
    &text[..text.len() - rest.len()]
}

/// Returns the number of leading `lines` that are nested in `parent`, without trailing blank ones, and whether a line
/// after `lines` could extend them.
fn measure_block(lines: &[&str], parent: &str) -> (usize, bool) {
    let indentation = get_indentation(parent);
    let end = lines.iter().position(|line| !is_blank(line) && !is_nested(line, indentation));
    let last_index = lines[..end.unwrap_or(lines.len())].iter().rposition(|line| !is_blank(line));
    (last_index.map_or(0, |index| index + 1), end.is_none())
}

/// Returns the least indentation of `lines` that are not blank.
fn get_block_indentation<'a>(lines: &[&'a str]) -> &'a str {
    let indentations = lines.iter().filter(|line| !is_blank(line)).map(|line| get_indentation(line));
    indentations.min_by_key(|indentation| indentation.len()).unwrap_or_default()
}

/// Whether `old` and `new` differ at most in the indentation of the whole block.
fn is_reindented(old: &[&str], new: &[&str]) -> bool {
    let [old_width, new_width] = [old, new].map(|lines| get_block_indentation(lines).len());
    old.iter()
        .zip(new)
        .all(|(old, new)| old.get(old_width..).unwrap_or_default() == new.get(new_width..).unwrap_or_default())
}

/// Returns the index at which `lines` contains the non-empty `run`.
fn find_lines<T: PartialEq>(lines: &[T], run: &[T]) -> Option<usize> {
    lines.windows(run.len()).position(|window| window == run)
}
