//! Builds the source tree of a regex in Rust's flavor, from the AST of `regex-syntax`.

use regex_syntax::ast::{self, AssertionKind, Ast, RepetitionKind, RepetitionRange};

use super::{Assertion, Greediness, GroupKind, SourceKind, SourceNode, parse_char_set};
use crate::regex::render::Flavor;
use crate::regex::syntax::{SyntaxError, translate};

pub(super) fn parse_rust(regex: &str, flags: &str) -> Result<SourceNode, SyntaxError> {
    translate(regex, Flavor::Rust, flags)?;
    let ast = ast::parse::ParserBuilder::new().ignore_whitespace(flags.contains('x')).build().parse(regex);
    let ast =
        ast.map_err(|error| SyntaxError { reason: error.kind().to_string(), column: error.span().start.column })?;
    Ok(Converter { ignores_case: flags.contains('i'), is_unicode: true }.convert_body(&ast))
}

/// The flags in effect at the current node.
#[derive(Clone, Copy)]
struct Converter {
    ignores_case: bool,
    is_unicode: bool,
}

impl Converter {
    /// Converts `ast` to a `Concat` or an `Alternation`.
    fn convert_body(&mut self, ast: &Ast) -> SourceNode {
        let node = self.convert_node(ast);
        match node.kind {
            SourceKind::Concat(_) | SourceKind::Alternation(_) => node,
            _ => self.create_node(ast, SourceKind::Concat(vec![node])),
        }
    }

    fn convert_node(&mut self, ast: &Ast) -> SourceNode {
        let kind = match ast {
            Ast::Empty(_) => SourceKind::Concat(Vec::new()),
            Ast::Flags(directive) => {
                self.apply_flags(&directive.flags);
                SourceKind::Directive
            }
            Ast::Literal(literal) => SourceKind::Literal(literal.c),
            Ast::Dot(_) | Ast::ClassUnicode(_) | Ast::ClassPerl(_) | Ast::ClassBracketed(_) => {
                let class = format!("(?{}u:{ast})", if self.is_unicode { "" } else { "-" });
                parse_char_set(&class, self.ignores_case).map_or(SourceKind::Opaque, SourceKind::Class)
            }
            Ast::Assertion(assertion) => convert_assertion(&assertion.kind),
            Ast::Repetition(repetition) => {
                let (min, max) = convert_bounds(&repetition.op.kind);
                let greediness = if repetition.greedy { Greediness::Greedy } else { Greediness::Lazy };
                SourceKind::Repeat { body: Box::new(self.convert_node(&repetition.ast)), min, max, greediness }
            }
            Ast::Group(group) => self.convert_group(group),
            Ast::Alternation(node) => {
                SourceKind::Alternation(node.asts.iter().map(|ast| self.convert_body(ast)).collect())
            }
            Ast::Concat(node) => SourceKind::Concat(node.asts.iter().map(|ast| self.convert_node(ast)).collect()),
        };
        self.create_node(ast, kind)
    }

    /// Takes `self` by value, because flags that are set in a group end with it.
    fn convert_group(mut self, group: &ast::Group) -> SourceKind {
        let kind = match &group.kind {
            ast::GroupKind::CaptureIndex(index) => GroupKind::Capture { index: *index as usize, name: None },
            ast::GroupKind::CaptureName { name, .. } => {
                GroupKind::Capture { index: name.index as usize, name: Some(name.name.clone()) }
            }
            ast::GroupKind::NonCapturing(flags) => {
                self.apply_flags(flags);
                GroupKind::NonCapturing
            }
        };
        SourceKind::Group { kind, body: Box::new(self.convert_body(&group.ast)) }
    }

    fn apply_flags(&mut self, flags: &ast::Flags) {
        self.ignores_case = flags.flag_state(ast::Flag::CaseInsensitive).unwrap_or(self.ignores_case);
        self.is_unicode = flags.flag_state(ast::Flag::Unicode).unwrap_or(self.is_unicode);
    }

    fn create_node(self, ast: &Ast, kind: SourceKind) -> SourceNode {
        SourceNode { range: ast.span().start.offset..ast.span().end.offset, kind, ignores_case: self.ignores_case }
    }
}

fn convert_assertion(kind: &AssertionKind) -> SourceKind {
    SourceKind::Assertion(match kind {
        AssertionKind::StartLine | AssertionKind::StartText => Assertion::Start,
        AssertionKind::EndLine | AssertionKind::EndText => Assertion::End,
        AssertionKind::WordBoundary => Assertion::WordBoundary,
        AssertionKind::NotWordBoundary => Assertion::NotWordBoundary,
        AssertionKind::WordBoundaryStart | AssertionKind::WordBoundaryStartAngle => Assertion::WordStart,
        AssertionKind::WordBoundaryEnd | AssertionKind::WordBoundaryEndAngle => Assertion::WordEnd,
        AssertionKind::WordBoundaryStartHalf | AssertionKind::WordBoundaryEndHalf => return SourceKind::Opaque,
    })
}

fn convert_bounds(kind: &RepetitionKind) -> (u32, Option<u32>) {
    match *kind {
        RepetitionKind::ZeroOrOne => (0, Some(1)),
        RepetitionKind::ZeroOrMore => (0, None),
        RepetitionKind::OneOrMore => (1, None),
        RepetitionKind::Range(RepetitionRange::Exactly(count)) => (count, Some(count)),
        RepetitionKind::Range(RepetitionRange::AtLeast(min)) => (min, None),
        RepetitionKind::Range(RepetitionRange::Bounded(min, max)) => (min, Some(max)),
    }
}
