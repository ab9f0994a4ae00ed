//! Changes the regex of a literal with minimal edits, which keep its quotes, concatenation, layout and escapes.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{InsertionError, Site};
use crate::regex::render::Language;
use crate::regex::render::protect::pieces;
use crate::regex::syntax::translate;

/// A byte range of the source code, and its replacement.
pub(crate) type SourceEdit = (Range<usize>, String);

/// The regex literal at an offset of source code.
#[derive(Debug)]
pub(crate) struct RegexLiteral<'a> {
    source: &'a str,
    language: Option<Language>,
    pub site: Site,
}

impl<'a> RegexLiteral<'a> {
    /// Returns the literal at `offset`, if it is a constant regex.
    pub fn find_at(source: &'a str, language: Option<Language>, offset: usize) -> Option<Self> {
        let site = Site::at(source, language, offset);
        (site.is_regex && !site.text.is_empty()).then_some(Self { source, language, site })
    }

    /// Returns the edits, in ascending order, after which the engine receives `regex`. They are verified by parsing the
    /// edited source code.
    pub fn build_edits(&self, regex: &str) -> Result<Vec<SourceEdit>, InsertionError> {
        let hunks = diff_regexes(&self.site.text, regex).into_iter();
        let edits: Vec<_> = hunks.map(|(old, new)| self.build_edit(old, &new)).collect::<Result<_, _>>()?;
        let mut edited = self.source.to_owned();
        for (range, text) in edits.iter().rev() {
            edited.replace_range(range.clone(), text);
        }
        let is_verified = edits.first().is_none_or(|(range, _)| {
            let site = Site::at(&edited, self.language, range.start);
            site.is_regex && site.flags == self.site.flags && self.are_equivalent(&site.text, regex)
        });
        if is_verified { Ok(edits) } else { Err(InsertionError::NotRepresentable) }
    }

    /// Converts the replacement of the regex's bytes `old` by `new` to an edit of the source code.
    fn build_edit(&self, old: Range<usize>, new: &str) -> Result<SourceEdit, InsertionError> {
        // Between concatenated strings, a regex offset has two source offsets. The innermost pair is used.
        let (end, end_site) = self.find_sites(old.end).next().ok_or(InsertionError::NotRepresentable)?;
        let start = if old.is_empty() { Some((end, end_site)) } else { self.find_sites(old.start).last() };
        let (start, site) = start.filter(|(start, _)| *start <= end).ok_or(InsertionError::NotRepresentable)?;
        Ok((start..end, site.write(new)?))
    }

    /// Returns the source offsets that correspond to `regex_offset` and accept an insertion, with their sites.
    fn find_sites(&self, regex_offset: usize) -> impl Iterator<Item = (usize, Site)> {
        let offsets: Vec<usize> = (self.site.range.start..=self.site.range.end).collect();
        let is_before =
            |&offset: &usize| self.iter_sites(offset).next().is_some_and(|(_, it)| it.cursor < regex_offset);
        self.iter_sites(self.site.range.start + offsets.partition_point(is_before))
            .take_while(move |(_, site)| site.cursor == regex_offset)
            .filter(|(_, site)| site.write("").is_ok())
    }

    /// Returns the sites in this regex from the source offset `start` on.
    fn iter_sites(&self, start: usize) -> impl Iterator<Item = (usize, Site)> {
        (start..=self.site.range.end)
            .filter(|&offset| self.source.is_char_boundary(offset))
            .map(|offset| (offset, Site::at(self.source, self.language, offset)))
            .filter(|(_, site)| site.range == self.site.range && site.text == self.site.text)
    }

    /// Whether the regexes differ only in spelling, as `/` and `\/` do.
    fn are_equivalent(&self, left: &str, right: &str) -> bool {
        let [left, right] = [left, right].map(|regex| translate(regex, self.site.flavor, &self.site.flags));
        let (Ok(left), Ok(right)) = (left, right) else { return false };
        left == right || regex_syntax::parse(&left.text).is_ok_and(|hir| Ok(hir) == regex_syntax::parse(&right.text))
    }
}

/// Returns the byte ranges of `old` that differ from `new`, with their replacements.
fn diff_regexes(old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    let (old, new) = (split_atoms(old), split_atoms(new));
    let to_offset = |index: usize| old[..index].iter().map(|atom| atom.len()).sum::<usize>();
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    changes
        .map(|it| (to_offset(it.old_range().start)..to_offset(it.old_range().end), new[it.new_range()].concat()))
        .collect()
}

/// Splits `regex` into characters, escapes and bracket expressions, which are escaped as units.
fn split_atoms(regex: &str) -> Vec<&str> {
    let is_in_class = |offset: usize| {
        pieces(&format!("{}..", &regex[..offset])).find(|piece| piece.rest == ".").is_some_and(|piece| piece.in_class)
    };
    let ends = pieces(regex).map(|piece| regex.len() - piece.rest.len());
    let mut start = 0;
    ends.filter(|&end| end == regex.len() || !is_in_class(end))
        .map(|end| &regex[std::mem::replace(&mut start, end)..end])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::regex::render::Language::*;

    #[test]
    fn edits_keep_the_spelling_and_escape_the_new_text() {
        let cases = [
            (Python, r#"re.compile(r'^job \d$')"#, r"^job \d+(?:\.\d)?$", r#"re.compile(r'^job \d+(?:\.\d)?$')"#),
            (Java, r#"Pattern.compile("job\\d");"#, r#"job"\w"#, r#"Pattern.compile("job\"\\w");"#),
            (Java, r#"Pattern.compile("job" + "[a-c]x");"#, "jobs?[a-f]x", r#"Pattern.compile("job" + "s?[a-f]x");"#),
            (JavaScript, r"x = /job\/a/i;", r"job\/a(?:/b)?", r"x = /job\/a(?:\/b)?/i;"),
            (Php, r"preg_match('#^job$#i', $s);", "^job#?$", r"preg_match('#^job\#?$#i', $s);"),
            (Shell, "grep -E 'job s' log", "job '?s", r"grep -E 'job '\''?s' log"),
            (Shell, "sed 's/job/x/' log", "job/*", r"sed 's/job\/*/x/' log"),
            (
                Python,
                "re.compile(r'''job  # id\n  \\d''', re.X)",
                "jobs?  # id\n  \\d+",
                "re.compile(r'''jobs?  # id\n  \\d+''', re.X)",
            ),
        ];
        for (language, source, regex, expected) in cases {
            let literal = RegexLiteral::find_at(source, Some(language), source.find("job").unwrap() + 1).unwrap();
            let mut edited = source.to_owned();
            for (range, text) in literal.build_edits(regex).expect(source).into_iter().rev() {
                edited.replace_range(range, &text);
            }
            assert_eq!(edited, expected);
        }
    }
}
