//! Everything that differs between flavors, as data.

use std::sync::OnceLock;

use super::Flavor;
use super::shorthand::{ASCII_DIGIT, ASCII_SPACE, ASCII_WORD, BLANK, Shorthand, ShorthandScope, categories, scripts};

/// How one flavor spells things, and what its engines can do.
pub(crate) struct Dialect {
    pub(super) operators: Operators,
    /// What needs a backslash outside brackets.
    pub(super) special: &'static str,
    /// What needs a backslash inside brackets.
    pub(super) special_in_brackets: &'static str,
    pub(super) escapes: Escapes,
    /// In the order in which they are tried.
    pub(crate) shorthands: Vec<Shorthand>,
    /// The characters that make a word for the word edges, in the engines and in the preview.
    pub(super) word: Shorthand,
    /// A word edge that knows only ASCII, for a flavor that could not say so with lookaround.
    pub(super) ascii_word_edge: Option<&'static str>,
    /// What `.` refuses, besides a line feed.
    pub(crate) dot_refuses: &'static [char],
    /// The edges of the line, where `^` or `$` would also match beside a character that `.` refuses.
    pub(super) strict_edges: DelimiterPair,
    /// Whether `\S`, `\D` and `\W` miss all that is not ASCII, as in `grep -P` with PCRE2 10.42. `[^\s]` does not.
    pub(super) negations_are_ascii: bool,
    /// Whether a character past U+FFFF is two units to the engine.
    pub(super) splits_astral: bool,
    /// Whether a class takes the combining marks after a character with it.
    pub(super) joins_marks: bool,
    pub(super) groups: GroupSyntax,
    pub(super) largest_count: u32,
    /// Whether nested counts multiply towards the largest count.
    pub(super) counts_multiply: bool,
    /// How many copies of a Unicode shorthand fit in the engine's default size limit.
    pub(super) most_shorthands: u32,
    pub(super) lookbehind: Lookbehind,
    /// What makes the match start here, as `\K` does.
    pub(super) match_start: Option<&'static str>,
    /// What shields a regex from a setting to ignore case.
    pub(super) match_case: Option<&'static str>,
    pub(super) any_case: AnyCase,
    /// Whether a range follows the locale's order, in which `É` lies between `A` and `Z`.
    pub(super) collates: bool,
    /// Whether it is VS Code's. That sees no carriage return, and searches across lines once a regex has `\n`, `\r` or `\W`.
    pub(super) is_editor_search: bool,
    pub(super) capacity: Capacity,
}

/// Where `(?i:…)` may be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AnyCase {
    Nowhere,
    /// Since `ss` then matches `ß`, and has no fixed width.
    NotBehind,
    Anywhere,
}

/// The largest regex that its engines take.
#[derive(Clone, Copy)]
pub(super) enum Capacity {
    Unlimited,
    /// In the bytes of its text.
    Bytes(usize),
    /// In the UTF-16 units of one literal.
    Literal(usize),
    /// In the code units that PCRE2 compiles it to.
    PcreUnits(usize),
}

/// Linux passes a command no argument past 128 KB.
const ONE_ARGUMENT: Capacity = Capacity::Bytes(100_000);
/// 65,535, less what the groups around the parts take.
const PCRE2: Capacity = Capacity::PcreUnits(65_000);

/// An opening and a closing text.
type DelimiterPair = (&'static str, &'static str);

pub(super) struct Operators {
    pub(super) group: DelimiterPair,
    pub(super) capture: DelimiterPair,
    pub(super) count: DelimiterPair,
    pub(super) or: &'static str,
    pub(super) plus: &'static str,
    pub(super) optional: &'static str,
    /// The start and the end of a word.
    pub(super) word_edges: DelimiterPair,
    /// Lookaround, if there is any.
    pub(super) look: Option<LookaroundSyntax>,
}

pub(super) struct LookaroundSyntax {
    pub(super) ahead: DelimiterPair,
    pub(super) not_ahead: DelimiterPair,
    pub(super) not_behind: DelimiterPair,
    /// Like `not_ahead`, around more than one class.
    pub(super) veto: DelimiterPair,
}

/// How an invisible character is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    /// `\x{a0}`.
    Braces,
    /// `\u00a0`, and past U+FFFF this text around eight digits or, if it closes, as few as needed.
    FourDigits(DelimiterPair),
    /// `\%u00a0`, and `\u00a0` in brackets.
    Vim,
    /// As itself. In brackets, members are told from syntax by their position.
    None,
}

#[derive(Clone, Copy)]
pub(super) enum GroupSyntax {
    /// Named in snake case, after this opening.
    Named(&'static str),
    /// Named in camel case, since `_` is not allowed.
    CamelCase,
    /// Without names, and at most this many.
    Numbered(usize),
}

/// What a lookbehind may hold.
#[derive(Clone, Copy)]
pub(super) enum Lookbehind {
    Nothing,
    FixedWidth,
    /// As in Java, which cannot work out the width of a repeated group.
    BoundedWidth,
    Anything,
}

const PERL: Operators = Operators {
    group: ("(?:", ")"),
    capture: ("(", ")"),
    count: ("{", "}"),
    or: "|",
    plus: "+",
    optional: "?",
    word_edges: (r"\b", r"\b"),
    look: Some(LookaroundSyntax {
        ahead: ("(?=", ")"),
        not_ahead: ("(?!", ")"),
        not_behind: ("(?<!", ")"),
        veto: ("(?!", ")"),
    }),
};

const VIM: Operators = Operators {
    group: (r"\%(", r"\)"),
    capture: (r"\(", r"\)"),
    count: (r"\{", "}"),
    or: r"\|",
    plus: r"\+",
    optional: r"\=",
    word_edges: (r"\<", r"\>"),
    look: Some(LookaroundSyntax {
        ahead: (r"\ze", ""),
        not_ahead: ("", r"\@!"),
        not_behind: ("", r"\@1<!"),
        veto: (r"\%(", r"\)\@!"),
    }),
};

/// Whatever any engine takes for part of a word.
const ANY_WORD: &str = r"\w\p{N}";
const LETTER_OR_DIGIT: &str = r"\p{L}\p{Nd}_";

/// `\w`, `\d` and `\s` with these meanings, then `more`.
fn perl_classes([word, digit, space]: [&str; 3], more: impl Iterator<Item = Shorthand>) -> Vec<Shorthand> {
    let classes = [(r"\w", ASCII_WORD, word), (r"\d", ASCII_DIGIT, digit), (r"\s", BLANK, space)];
    classes.into_iter().map(|(text, core, meaning)| Shorthand::agreed(text, core, meaning)).chain(more).collect()
}

fn properties(script_prefix: &str) -> impl Iterator<Item = Shorthand> {
    categories("").chain(scripts(script_prefix))
}

fn word(surely: &str, possibly: &str) -> Shorthand {
    Shorthand::new(r"\w", ASCII_WORD, surely, possibly)
}

/// What most flavors have in common.
fn common(shorthands: Vec<Shorthand>, word: Shorthand) -> Dialect {
    Dialect {
        operators: PERL,
        special: r"\.*+?()[]{}|^$",
        special_in_brackets: r"\[]",
        escapes: Escapes::Braces,
        shorthands,
        word,
        ascii_word_edge: None,
        dot_refuses: &[],
        strict_edges: ("^", "$"),
        negations_are_ascii: false,
        splits_astral: false,
        joins_marks: false,
        groups: GroupSyntax::Named("(?<"),
        largest_count: 65_534,
        counts_multiply: false,
        most_shorthands: u32::MAX,
        lookbehind: Lookbehind::FixedWidth,
        match_start: None,
        match_case: None,
        any_case: AnyCase::Anywhere,
        collates: false,
        is_editor_search: false,
        capacity: Capacity::Unlimited,
    }
}

/// Perl and PHP read the shorthands as Unicode, and `grep -P` as ASCII.
fn pcre() -> Dialect {
    let classes = [
        word(ASCII_WORD, ANY_WORD),
        Shorthand::new(r"\d", ASCII_DIGIT, ASCII_DIGIT, r"\d"),
        Shorthand::new(r"\s", BLANK, ASCII_SPACE, r"\s\x{180e}"),
    ];
    let shorthands = classes.into_iter().chain(properties("")).collect();
    Dialect {
        negations_are_ascii: true,
        any_case: AnyCase::NotBehind,
        capacity: PCRE2,
        match_start: Some(r"\K"),
        ..common(shorthands, word(ASCII_WORD, ANY_WORD))
    }
}

fn python() -> Dialect {
    let letters = [
        Shorthand::agreed(r"[^\W_]", r"\p{L}0-9", r"\p{L}\p{N}").only(ShorthandScope::Branch),
        Shorthand::agreed(r"[^\W\d_]", r"\p{L}", r"\p{L}\p{N}--\d").only(ShorthandScope::Branch),
    ];
    Dialect {
        escapes: Escapes::FourDigits((r"\U", "")),
        groups: GroupSyntax::Named("(?P<"),
        ..common(
            perl_classes([r"\p{L}\p{N}_", r"\d", r"\s\x1c-\x1f"], letters.into_iter()),
            word(LETTER_OR_DIGIT, ANY_WORD),
        )
    }
}

fn javascript() -> Dialect {
    let shorthands = perl_classes([ASCII_WORD, ASCII_DIGIT, r"\s\x{feff}--\x85"], properties("Script="));
    Dialect {
        escapes: Escapes::FourDigits((r"\u{", "}")),
        dot_refuses: &['\r', '\u{2028}', '\u{2029}'],
        lookbehind: Lookbehind::Anything,
        any_case: AnyCase::Nowhere,
        capacity: Capacity::Literal(32_767),
        ..common(shorthands, word(ASCII_WORD, ASCII_WORD))
    }
}

fn vscode_find() -> Dialect {
    let strict_edges = (r"(?<![\u2028\u2029])^", r"$(?![\u2028\u2029])");
    Dialect { is_editor_search: true, strict_edges, ..javascript() }
}

/// What JavaScript has in common with ripgrep's two engines, which read the shorthands as Unicode.
fn vscode_search() -> Dialect {
    let classes = [
        word(ASCII_WORD, ANY_WORD),
        Shorthand::new(r"\d", ASCII_DIGIT, ASCII_DIGIT, r"\d"),
        Shorthand::new(r"\s", BLANK, r"\s--\x85", r"\s\x{180e}\x{feff}"),
    ];
    Dialect {
        shorthands: classes.into_iter().chain(categories("")).collect(),
        word: word(ASCII_WORD, ANY_WORD),
        lookbehind: Lookbehind::FixedWidth,
        capacity: PCRE2,
        ..vscode_find()
    }
}

fn legacy_javascript() -> Dialect {
    let mut dialect = Dialect { splits_astral: true, ..javascript() };
    dialect.shorthands.retain(|name| !name.is_wide);
    dialect
}

fn rust() -> Dialect {
    Dialect {
        operators: Operators { look: None, ..PERL },
        groups: GroupSyntax::Named("(?P<"),
        ascii_word_edge: Some(r"(?-u:\b)"),
        most_shorthands: 150,
        capacity: ONE_ARGUMENT,
        lookbehind: Lookbehind::Nothing,
        ..common(perl_classes([r"\w", r"\d", r"\s"], properties("")), word(r"\w", r"\w"))
    }
}

fn go() -> Dialect {
    Dialect {
        operators: Operators { look: None, ..PERL },
        groups: GroupSyntax::Named("(?P<"),
        largest_count: 1000,
        counts_multiply: true,
        lookbehind: Lookbehind::Nothing,
        ..common(perl_classes([ASCII_WORD, ASCII_DIGIT, r"\t\n\f\r "], properties("")), word(ASCII_WORD, ASCII_WORD))
    }
}

/// `\b` knows Unicode up to Java 18, and only ASCII since.
fn java() -> Dialect {
    Dialect {
        escapes: Escapes::FourDigits((r"\x{", "}")),
        dot_refuses: &['\r', '\u{85}', '\u{2028}', '\u{2029}'],
        strict_edges: ("^", r"\z"),
        groups: GroupSyntax::CamelCase,
        lookbehind: Lookbehind::BoundedWidth,
        ..common(perl_classes([ASCII_WORD, ASCII_DIGIT, ASCII_SPACE], properties("Is")), word(ASCII_WORD, ANY_WORD))
    }
}

fn dotnet() -> Dialect {
    const ONE_UNIT: &str = r"&&\x00-\x{ffff}";
    let word_units = format!(r"\p{{L}}\p{{Mn}}\p{{Nd}}\p{{Pc}}{ONE_UNIT}");
    let classes = [
        word(&word_units, &format!(r"\w{ONE_UNIT}")),
        Shorthand::agreed(r"\d", ASCII_DIGIT, &format!(r"\d{ONE_UNIT}")),
        Shorthand::agreed(r"\s", BLANK, r"\s"),
    ];
    Dialect {
        escapes: Escapes::FourDigits(("", "")),
        splits_astral: true,
        lookbehind: Lookbehind::Anything,
        ..common(classes.into_iter().chain(categories(ONE_UNIT)).collect(), word(&word_units, ANY_WORD))
    }
}

fn ruby() -> Dialect {
    Dialect {
        escapes: Escapes::FourDigits((r"\u{", "}")),
        match_start: Some(r"\K"),
        any_case: AnyCase::NotBehind,
        ..common(perl_classes([ASCII_WORD, ASCII_DIGIT, ASCII_SPACE], properties("")), word(LETTER_OR_DIGIT, ANY_WORD))
    }
}

fn posix() -> Dialect {
    let classes = [
        Shorthand::new("[:alnum:]", r"\p{L}0-9", r"\p{L}\p{Nd}", r"\w\p{N}--_"),
        Shorthand::new("[:alpha:]", r"\p{L}", r"\p{L}", r"\w\p{N}--0-9_"),
        Shorthand::new("[:space:]", BLANK, ASCII_SPACE, r"\s\x1c-\x1f\x{180e}"),
        Shorthand::new("[:graph:]", "!-~", "!-~", r"!-~\x80-\x{10ffff}"),
    ];
    Dialect {
        operators: Operators { group: ("(", ")"), word_edges: (r"\<", r"\>"), look: None, ..PERL },
        special: r"\.*+?()[{|^$",
        special_in_brackets: r"\",
        escapes: Escapes::None,
        groups: GroupSyntax::Numbered(usize::MAX),
        largest_count: 255,
        any_case: AnyCase::Nowhere,
        collates: true,
        capacity: ONE_ARGUMENT,
        lookbehind: Lookbehind::Nothing,
        ..common(classes.map(|class| class.only(ShorthandScope::InBrackets)).into(), word(LETTER_OR_DIGIT, ANY_WORD))
    }
}

/// `\+` and `\?` are GNU's, and match themselves in BSD's `sed`. Counts work everywhere.
fn posix_basic() -> Dialect {
    let extended = posix();
    let operators = Operators {
        group: (r"\(", r"\)"),
        capture: (r"\(", r"\)"),
        count: (r"\{", r"\}"),
        or: r"\|",
        plus: r"\{1,\}",
        optional: r"\{0,1\}",
        ..extended.operators
    };
    Dialect { operators, special: r"\.*[^$", ..extended }
}

fn vim() -> Dialect {
    let classes = [(r"\w", ASCII_WORD), (r"\d", ASCII_DIGIT), (r"\s", BLANK), (r"\a", "A-Za-z"), (r"\x", "0-9A-Fa-f")];
    let shorthands =
        classes.map(|(text, members)| Shorthand::agreed(text, members, members).only(ShorthandScope::Alone));
    Dialect {
        operators: VIM,
        special: r"\.*[~^$",
        special_in_brackets: r"\]",
        escapes: Escapes::Vim,
        joins_marks: true,
        groups: GroupSyntax::Numbered(9),
        // Past this Vim falls back on its old engine, which rejects wide ranges.
        largest_count: 200,
        lookbehind: Lookbehind::Nothing,
        match_start: Some(r"\zs"),
        match_case: Some(r"\C"),
        any_case: AnyCase::Nowhere,
        capacity: Capacity::Bytes(60_000),
        ..common(shorthands.into(), word(ASCII_WORD, r"\w\x{a1}-\x{10ffff}"))
    }
}

impl Flavor {
    pub(crate) fn dialect(self) -> &'static Dialect {
        const COUNT: usize = Flavor::VsCodeSearch as usize + 1;
        static DIALECTS: [OnceLock<Dialect>; COUNT] = [const { OnceLock::new() }; COUNT];
        DIALECTS[self as usize].get_or_init(match self {
            Self::Pcre => pcre,
            Self::Python => python,
            Self::JavaScript => javascript,
            Self::Rust => rust,
            Self::Go => go,
            Self::Java => java,
            Self::DotNet => dotnet,
            Self::Ruby => ruby,
            Self::PosixEre => posix,
            Self::PosixBre => posix_basic,
            Self::Vim => vim,
            Self::LegacyJavaScript => legacy_javascript,
            Self::VsCodeFind => vscode_find,
            Self::VsCodeSearch => vscode_search,
        })
    }
}
