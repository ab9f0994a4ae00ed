//! Prints a [`RecordRegex`], with the flag that makes `^` and `$` match at line boundaries.

use super::case::is_cased;
use super::printer::{Precedence, RegexPrinter};
use super::{Flavor, RenderOptions, UnsupportedFeature};
use crate::regex::expr::record::{Indentation, LineQuantifier, LineRun, RecordRegex};
use crate::regex::expr::{CharSet, Expr, Regex};

/// The properties of a text on which a rendered record regex depends.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RecordText<'a> {
    pub alphabet: &'a CharSet,
    pub has_crlf: bool,
    /// The distinct indentations of the records. A flavor without backreferences gets a branch for each.
    pub indentations: &'a [&'a str],
}

/// The operators of a flavor that only multi-line regexes use.
struct MultilineSyntax {
    /// The text around the regex that enables multi-line anchors.
    flag: (&'static str, &'static str),
    lazy_star: &'static str,
    has_backreferences: bool,
}

struct RecordPrinter<'a> {
    printer: RegexPrinter<'a>,
    syntax: MultilineSyntax,
    /// `\r?` if lines may end in CRLF, or else empty.
    carriage_return: Expr,
}

impl Flavor {
    /// Whether its tools can match across lines.
    pub(crate) fn supports_multiline(self) -> bool {
        get_multiline_syntax(self).is_some()
    }
}

fn get_multiline_syntax(flavor: Flavor) -> Option<MultilineSyntax> {
    let perl = MultilineSyntax { flag: ("(?m)", ""), lazy_star: "*?", has_backreferences: true };
    Some(match flavor {
        Flavor::PosixEre | Flavor::PosixBre => return None,
        Flavor::Pcre | Flavor::Python | Flavor::Java | Flavor::DotNet => perl,
        Flavor::Rust | Flavor::Go => MultilineSyntax { has_backreferences: false, ..perl },
        Flavor::JavaScript | Flavor::LegacyJavaScript => MultilineSyntax { flag: ("(?m:", ")"), ..perl },
        Flavor::Ruby | Flavor::VsCodeFind | Flavor::VsCodeSearch => MultilineSyntax { flag: ("", ""), ..perl },
        Flavor::Vim => MultilineSyntax { flag: ("", ""), lazy_star: r"\{-}", ..perl },
    })
}

/// Renders `regex` in `flavor`, for `text`. It does not verify the result.
///
/// # Errors
/// If `flavor` cannot match across lines, or lacks the lookahead that `regex` has.
pub(crate) fn render_record(
    regex: &RecordRegex,
    flavor: Flavor,
    text: RecordText<'_>,
) -> Result<String, UnsupportedFeature> {
    let syntax = get_multiline_syntax(flavor).ok_or(UnsupportedFeature::Multiline)?;
    if !flavor.has_lookahead() && regex.has_lookahead() {
        return Err(UnsupportedFeature::Veto);
    }
    let has_crlf = text.has_crlf && !flavor.dialect().is_editor_search;
    // No class of Vim matches a line break.
    let terminators = [(flavor != Flavor::Vim).then_some('\n'), has_crlf.then_some('\r')];
    let alphabet = text.alphabet.union(&terminators.into_iter().flatten().collect());
    let options = RenderOptions::new(Regex::line(regex.to_expr("")), flavor.into(), alphabet);
    let carriage_return = if has_crlf { Expr::literal('\r').optional() } else { Expr::empty() };
    let mut printer = RecordPrinter { printer: RegexPrinter::new(&options), syntax, carriage_return };
    printer.write_regex(regex, text.indentations);
    options.find_unsupported_feature(&printer.printer.out).map_or(Ok(printer.printer.out), Err)
}

impl RecordPrinter<'_> {
    fn write_regex(&mut self, regex: &RecordRegex, indentations: &[&str]) {
        let (flag_start, flag_end) = self.syntax.flag;
        let match_case = self.printer.dialect.match_case.filter(|_| is_cased(&self.printer.spelling.regex));
        self.printer.out += &format!("{flag_start}{}^", match_case.unwrap_or_default());
        if regex.has_backreference() && !self.syntax.has_backreferences {
            self.write_group(indentations.len() > 1, |printer| {
                for (index, &indentation) in indentations.iter().enumerate() {
                    printer.printer.out += if index > 0 { printer.printer.dialect.operators.or } else { "" };
                    let indentation = Indentation::Fixed(indentation.to_owned());
                    printer.write_record(&RecordRegex { indentation, ..regex.clone() });
                }
            });
        } else {
            self.write_record(regex);
        }
        self.write_line_end();
        self.printer.out += flag_end;
    }

    fn write_record(&mut self, regex: &RecordRegex) {
        let operators = &self.printer.dialect.operators;
        match regex.indentation {
            Indentation::Fixed(_) => self.write_indentation(regex),
            Indentation::Variable { min_width } => {
                let blanks = Expr::class(CharSet::blanks()).repeat(min_width, None);
                if regex.has_backreference() { self.printer.capture(None, &blanks) } else { self.write_expr(&blanks) }
            }
        }
        if let Some(lead) = &regex.lead {
            self.write_group(true, |printer| {
                printer.write_expr(&Expr::concat([lead.text.clone(), printer.build_line_break()]));
                printer.write_indentation(regex);
            });
            self.printer.out += if lead.is_repeated { "*" } else { operators.optional };
        }
        if let Some(prefix) = &regex.excluded_start {
            self.write_negative_lookahead(|printer| printer.printer.expr(prefix, Precedence::Whole));
        }
        self.write_expr(&regex.head);
        self.write_group(regex.single_line_tail.is_some(), |printer| {
            if let Some(tail) = &regex.single_line_tail {
                printer.write_expr(tail);
                printer.printer.out += operators.or;
            }
            printer.write_expr(&regex.tail);
            printer.write_group(regex.is_body_optional, |printer| {
                regex.body.iter().for_each(|run| printer.write_run(run, regex));
                if let Some(run) = &regex.excluded_next {
                    printer.write_negative_lookahead(|printer| printer.write_run(run, regex));
                }
            });
            printer.printer.out += if regex.is_body_optional { operators.optional } else { "" };
        });
    }

    fn write_run(&mut self, run: &LineRun, regex: &RecordRegex) {
        let operators = &self.printer.dialect.operators;
        self.write_group(run.quantifier != LineQuantifier::One, |printer| {
            printer.write_expr(&run.gap.to_expr(&printer.build_line_break()));
            if run.is_indented {
                printer.write_indentation(regex);
            }
            if let Some(prefix) = &run.negative_lookahead {
                printer.write_negative_lookahead(|printer| printer.printer.expr(prefix, Precedence::Whole));
            }
            printer.write_expr(&run.text);
        });
        self.printer.out += match run.quantifier {
            LineQuantifier::One => "",
            LineQuantifier::ZeroOrMore => "*",
            LineQuantifier::OneOrMore => operators.plus,
            LineQuantifier::LazyZeroOrMore => self.syntax.lazy_star,
        };
    }

    fn write_negative_lookahead(&mut self, write: impl FnOnce(&mut Self)) {
        let (open, close) = self.printer.dialect.operators.look.as_ref().map_or_default(|look| look.veto);
        self.printer.out += open;
        write(self);
        self.printer.out += close;
    }

    fn write_indentation(&mut self, regex: &RecordRegex) {
        match &regex.indentation {
            Indentation::Fixed(indentation) => self.write_expr(&Expr::literal(indentation)),
            Indentation::Variable { .. } => self.printer.out += r"\1",
        }
    }

    fn write_line_end(&mut self) {
        self.write_expr(&self.carriage_return.clone());
        self.printer.out += "$";
    }

    /// Writes `expr`. No class may match the carriage return of a line break, or `.*\r?\n` would be ambiguous.
    fn write_expr(&mut self, expr: &Expr) {
        let excluded = CharSet::from_iter((self.carriage_return != Expr::empty()).then_some('\r'));
        self.printer.expr(&expr.map_sets(&|set| set.difference(&excluded)), Precedence::Part);
    }

    fn write_group(&mut self, is_needed: bool, write: impl FnOnce(&mut Self)) {
        let (open, close) = if is_needed { self.printer.dialect.operators.group } else { ("", "") };
        self.printer.out += open;
        write(self);
        self.printer.out += close;
    }

    fn build_line_break(&self) -> Expr {
        Expr::concat([self.carriage_return.clone(), Expr::literal('\n')])
    }
}
