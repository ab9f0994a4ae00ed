//! Parses the regex of a pattern into an [`Expr`].

use regex_syntax::ast::{self, Ast, ClassPerl, ClassPerlKind, ClassSetItem};
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::limits;
use crate::regex::expr::{CharSet, Expr};

/// Parses `regex`. The error is a message that says why it is not a valid pattern.
pub(crate) fn parse_pattern(regex: &str) -> Result<Expr, String> {
    let mut parser = ast::parse::ParserBuilder::new().nest_limit(limits::MAX_PATTERN_NESTING).build();
    let ast = parser.parse(regex).map_err(|error| error.kind().to_string())?;
    let Ok(ascii) = ast::visit(&ast, AsciiClassRewriter { regex, copied_len: 0, rewritten: String::new() });
    let hir = regex_syntax::parse(&ascii).map_err(|error| match error {
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        _ => "invalid regex syntax".to_owned(),
    })?;
    convert_hir(&hir, PatternEnds { start: true, end: true })
}

/// Whether a node is at the start and at the end of the whole pattern.
#[derive(Clone, Copy, Default)]
struct PatternEnds {
    start: bool,
    end: bool,
}

fn convert_hir(hir: &Hir, ends: PatternEnds) -> Result<Expr, String> {
    let line_break_error = || "the regex requires a line break, but patterns match within one line".to_owned();
    Ok(match hir.kind() {
        HirKind::Empty => Expr::empty(),
        HirKind::Look(_) if ends.start || ends.end => Expr::empty(),
        HirKind::Look(_) => {
            return Err("an anchor or a word boundary is allowed only at the start or end of the regex".to_owned());
        }
        HirKind::Literal(bytes) if bytes.0.contains(&b'\n') => return Err(line_break_error()),
        HirKind::Literal(bytes) => Expr::literal(String::from_utf8_lossy(&bytes.0)),
        HirKind::Class(class) => {
            let set = match class {
                Class::Unicode(class) => CharSet::from(class),
                Class::Bytes(class) => class.to_unicode_class().as_ref().map(CharSet::from).unwrap_or_default(),
            };
            let set = if set.contains('\n') { set.intersection(&CharSet::any()) } else { set };
            if set.is_empty() {
                return Err("a character class matches nothing".to_owned());
            }
            Expr::class(set)
        }
        HirKind::Capture(group) => convert_hir(&group.sub, ends)?,
        HirKind::Repetition(repeat) => convert_hir(&repeat.sub, PatternEnds::default())?.repeat(repeat.min, repeat.max),
        HirKind::Alternation(branches) => {
            Expr::alternation(branches.iter().map(|branch| convert_hir(branch, ends)).collect::<Result<Vec<_>, _>>()?)
        }
        HirKind::Concat(parts) => {
            let ends_of =
                |index| PatternEnds { start: ends.start && index == 0, end: ends.end && index + 1 == parts.len() };
            let parts = parts.iter().enumerate().map(|(index, part)| convert_hir(part, ends_of(index)));
            Expr::concat(parts.collect::<Result<Vec<_>, _>>()?)
        }
    })
}

/// Rewrites `\d`, `\w` and `\s` as ASCII classes. Disabling Unicode in the parser would also reject `.` and `\p`.
struct AsciiClassRewriter<'a> {
    regex: &'a str,
    copied_len: usize,
    rewritten: String,
}

impl AsciiClassRewriter<'_> {
    fn rewrite_class(&mut self, class: &ClassPerl) {
        let name = match class.kind {
            ClassPerlKind::Digit => "digit",
            ClassPerlKind::Space => "blank",
            ClassPerlKind::Word => "word",
        };
        let before = &self.regex[self.copied_len..class.span.start.offset];
        self.rewritten.extend([before, "[[:", if class.negated { "^" } else { "" }, name, ":]]"]);
        self.copied_len = class.span.end.offset;
    }
}

impl ast::Visitor for AsciiClassRewriter<'_> {
    type Output = String;
    type Err = std::convert::Infallible;

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Self::Err> {
        if let Ast::ClassPerl(class) = ast {
            self.rewrite_class(class);
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        if let ClassSetItem::Perl(class) = item {
            self.rewrite_class(class);
        }
        Ok(())
    }

    fn finish(self) -> Result<String, Self::Err> {
        Ok(self.rewritten + &self.regex[self.copied_len..])
    }
}
