//! Prints a preview as text: matching lines on stdout, the counts and the near misses on stderr.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use anstream::AutoStream;
use anstream::stream::RawStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;

use super::{FileLocation, PreviewArgs, PreviewPrinter};
use crate::io::input::LossyText;
use crate::jobs::preview::{EscapedText, Finder, NearMiss, ScanSummary, format_prefix, format_suffix};

/// Marks the offset at which a line stops matching.
const MISMATCH_MARKER: char = '▶';
/// The maximum number of characters of a near miss shown on each side of the marker.
const MAX_EXCERPT_CHARS: usize = 100;

pub(super) struct TextPrinter<'a> {
    finder: &'a Finder,
    args: &'a PreviewArgs,
    writer: LineWriter<'a>,
}

/// Writes lines with their location and their highlighted matches.
pub(super) struct LineWriter<'a> {
    args: &'a PreviewArgs,
    /// Whether stdout is a terminal or colored. Otherwise lines are written with their original bytes.
    is_human_readable: bool,
    shows_line_numbers: bool,
    palette: Palette,
}

#[derive(Clone, Copy, Default)]
struct Palette {
    location: Style,
    matched: Style,
    marker: Style,
}

impl Palette {
    fn new(choice: ColorChoice, stream: &impl RawStream) -> Self {
        let is_colored = match choice {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            _ => choice == ColorChoice::Always,
        };
        if !is_colored {
            return Self::default();
        }
        Self {
            location: Style::new().dimmed(),
            matched: AnsiColor::Green.on_default().bold(),
            marker: AnsiColor::Red.on_default().bold(),
        }
    }
}

impl<'a> LineWriter<'a> {
    pub(super) fn new(args: &'a PreviewArgs) -> Self {
        let (palette, is_terminal) = (Palette::new(args.color, &io::stdout()), io::stdout().is_terminal());
        let is_human_readable = is_terminal || !palette.matched.is_plain();
        Self { args, is_human_readable, shows_line_numbers: args.line_number || is_terminal, palette }
    }

    fn write_location(
        &self,
        out: &mut dyn Write,
        location: FileLocation<'_>,
        shows_line_number: bool,
        style: Style,
    ) -> io::Result<()> {
        if self.args.files.len() > 1 {
            write!(out, "{style}{}:{style:#}", EscapedText(&location.file.to_string()))?;
        }
        if shows_line_number {
            write!(out, "{style}{}:{style:#}", location.line_number)?;
        }
        Ok(())
    }

    /// Writes `text`, a slice of `block`. `find_spans` is called only if the matches are highlighted.
    pub(super) fn write_line<I: Iterator<Item = Range<usize>>>(
        &self,
        out: &mut dyn Write,
        location: FileLocation<'_>,
        text: &str,
        find_spans: impl FnOnce() -> I,
        block: &LossyText<'_>,
    ) -> io::Result<()> {
        self.write_location(out, location, self.shows_line_numbers, self.palette.location)?;
        if !self.is_human_readable {
            return write_original_line(out, text, block);
        }
        let matched = self.palette.matched;
        let mut written = 0;
        for span in find_spans().filter(|span| !span.is_empty()) {
            let (before, inside) = (&text[written..span.start], &text[span.clone()]);
            write!(out, "{}{matched}{}{matched:#}", EscapedText(before), EscapedText(inside))?;
            written = span.end;
        }
        writeln!(out, "{}", EscapedText(&text[written..]))
    }
}

impl<'a> TextPrinter<'a> {
    pub(super) fn new(finder: &'a Finder, args: &'a PreviewArgs) -> Self {
        Self { finder, args, writer: LineWriter::new(args) }
    }

    /// As in grep, an empty match prints nothing.
    fn write_matches(
        &self,
        out: &mut dyn Write,
        location: FileLocation<'_>,
        text: &str,
        block: &LossyText<'_>,
    ) -> io::Result<()> {
        for span in self.finder.find_in_selected_line(text).filter(|span| !span.is_empty()) {
            self.writer.write_line(out, location, &text[span.clone()], || std::iter::once(0..span.len()), block)?;
        }
        Ok(())
    }

    fn write_misses(
        &self,
        out: &mut dyn Write,
        summary: &ScanSummary,
        misses: &[(FileLocation<'_>, &NearMiss)],
    ) -> io::Result<()> {
        let Palette { location: location_style, marker, .. } = Palette::new(self.args.color, &io::stderr());
        write!(out, "nearest misses")?;
        if summary.lines_searched_for_misses < summary.lines {
            write!(out, " in the first {} lines", summary.lines_searched_for_misses)?;
        }
        writeln!(out, ", which stop matching at {marker}{MISMATCH_MARKER}{marker:#}")?;
        for &(location, miss) in misses {
            let (before, after) = miss.text.split_at(miss.stops_at);
            write!(out, "  ")?;
            self.writer.write_location(out, location, true, location_style)?;
            writeln!(
                out,
                "{}{marker}{MISMATCH_MARKER}{marker:#}{}",
                format_suffix(before, MAX_EXCERPT_CHARS),
                format_prefix(after, MAX_EXCERPT_CHARS)
            )?;
        }
        Ok(())
    }
}

impl PreviewPrinter for TextPrinter<'_> {
    fn print_matching_line(
        &mut self,
        out: &mut dyn Write,
        location: FileLocation<'_>,
        text: &str,
        block: &LossyText<'_>,
    ) -> io::Result<()> {
        if self.args.count {
            return Ok(());
        }
        if self.args.only_matching {
            return self.write_matches(out, location, text, block);
        }
        self.writer.write_line(out, location, text, || self.finder.find_in_selected_line(text), block)
    }

    fn print_summary(
        &mut self,
        out: &mut dyn Write,
        summary: &ScanSummary,
        misses: &[(FileLocation<'_>, &NearMiss)],
    ) -> io::Result<()> {
        if self.args.count {
            writeln!(out, "{}", summary.matching_lines)?;
        }
        out.flush()?;
        let verb = if self.args.invert_match { "do not match" } else { "match" };
        let mut notes = format!("{} of {} lines {verb}\n", summary.matching_lines, summary.lines).into_bytes();
        if !misses.is_empty() {
            self.write_misses(&mut notes, summary, misses)?;
        }
        io::stderr().write_all(&notes)
    }
}

/// Writes `text`, a slice of `block`, with its invalid bytes restored, and a line feed.
fn write_original_line(out: &mut dyn Write, text: &str, block: &LossyText<'_>) -> io::Result<()> {
    out.write_all(block.restore_bytes(text))?;
    out.write_all(b"\n")
}
