//! The file format of the Abbadingo competition.
//!
//! The header gives the number of words and the size of the alphabet. Each further line gives a word's label, its
//! length and its symbols.

use super::sample::{Sample, SampleBuilder, SampleError};

/// Why a text is not an Abbadingo file. The message names the line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct AbbadingoError {
    /// The line, from 1.
    pub line: usize,
    reason: String,
}

impl Sample {
    /// Reads the lines of an Abbadingo file. Blank lines, and words with the label -1 for unknown, are skipped.
    pub fn from_abbadingo<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Self, AbbadingoError> {
        let mut lines = (1..).zip(lines).filter(|(_, text)| !text.trim().is_empty());
        let (header_line, header) = lines.next().unwrap_or((1, ""));
        let at_header = |reason: String| AbbadingoError { line: header_line, reason };
        let (promised_words, alphabet_size) = parse_header(header).ok_or_else(|| {
            at_header("expected an Abbadingo header: the number of words, then the size of the alphabet".into())
        })?;

        let mut builder = SampleBuilder::default();
        let mut words = 0;
        for (line, text) in lines {
            add_word(&mut builder, text, line, alphabet_size).map_err(|reason| AbbadingoError { line, reason })?;
            words += 1;
        }
        if words != promised_words {
            return Err(at_header(format!("the header counts {promised_words} words, but the file has {words}")));
        }
        builder.finish().map_err(|error| match error {
            SampleError::Contradiction { earlier, later } => {
                AbbadingoError { line: later, reason: format!("this word has the other label on line {earlier}") }
            }
            SampleError::TooLarge => at_header(error.to_string()),
        })
    }
}

fn parse_header(header: &str) -> Option<(usize, usize)> {
    let mut fields = header.split_ascii_whitespace().map(|field| field.parse().ok());
    let numbers = (fields.next()??, fields.next()??);
    fields.next().is_none().then_some(numbers)
}

fn add_word<'a>(
    builder: &mut SampleBuilder<'a, usize>,
    text: &'a str,
    line: usize,
    alphabet_size: usize,
) -> Result<(), String> {
    let mut fields = text.split_ascii_whitespace();
    let label = match fields.next() {
        Some("1") => Some(true),
        Some("0") => Some(false),
        Some("-1") => None,
        _ => return Err("expected a label: 1 to accept the word, or 0 to reject it".into()),
    };
    let length = fields.next().and_then(|field| field.parse::<usize>().ok());
    let length = length.ok_or("expected the length of the word after its label")?;
    let found = match label {
        Some(accepted) => builder.add(fields, accepted, line),
        None => fields.count(),
    };
    if found != length {
        return Err(format!("the length is given as {length}, but the word has {found} symbols between spaces"));
    }
    if builder.alphabet_size() > alphabet_size {
        return Err(format!("more distinct symbols than the {alphabet_size} that the header gives"));
    }
    Ok(())
}
