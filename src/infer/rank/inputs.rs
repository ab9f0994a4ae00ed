//! The inputs of the ranking network: the features of the log-linear model, and those that only the network reads.

use super::model::{FEATURE_COUNT, list_feature_names};

macro_rules! define_names {
    ($(#[$attribute:meta])* $name:ident { $($variant:ident $doc:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum $name { $(#[doc = $doc] $variant),* }

        impl $name {
            const NAMES: &[&str] = &[$(stringify!($variant)),*];
        }
    };
}

define_names! {
    /// A property of the document or of the examples. It is equal for all candidates, and modulates their features.
    TaskFeature {
        DocumentLineCount "`ln(1 + lines of the sample)`.",
        MeanLineLength "`ln(1 + mean bytes per line)`.",
        IndentedLines "The fraction of lines that are indented.",
        TimestampedLines "The fraction of lines that contain a time of day.",
        DigitLines "The fraction of lines that contain a digit.",
        TerminatedLines "The fraction of lines that end in `;`, `{` or `}`.",
        CommaLines "The fraction of lines that end in `,`.",
        TagLines "The fraction of lines that end in `>`.",
        CommentLines "The fraction of lines that are comments.",
        AssignmentLines "The fraction of lines that contain `=`.",
        KeyLines "The fraction of lines that contain `: `.",
        ParenthesisLines "The fraction of lines that contain `(`.",
        ExampleCount "The independent sample count of the positive examples.",
        NegativeCount "`ln(1 + negative examples)`, at most 2.",
        ExampleDiversity "How much the examples differ, from 0 to 1.",
        ExampleLength "`ln(1 + mean bytes per example)`, at most 6.",
        WordExamples "The fraction of examples that have only word characters.",
        DigitExamples "The fraction of examples that contain a digit.",
        SpacedExamples "The fraction of examples that contain a space.",
        UppercaseExamples "The fraction of examples that start with an uppercase letter.",
        CommentExamples "The fraction of examples that start in a comment.",
        StringExamples "The fraction of examples that start in a string.",
    }
}

define_names! {
    /// A categorical property of a line or a fragment, by which people may select it.
    Attribute {
        Indentation "The indentation of the line.",
        FirstWord "The first word or symbol of the line.",
        LastSymbol "The last character of the line; all word characters are equal.",
        Region "Whether the text starts in code, a string or a comment.",
        IsReservedWord "Whether the fragment, or the line's first word, is a statement keyword or a modifier.",
        // Lines only.
        IsIndented "Whether the line is indented.",
        FirstCharClass "The class of the line's first character.",
        FirstSymbol "The first character that is neither a word character nor a space.",
        LeadingShape "The classes of the first three runs of the line.",
        TrailingShape "The classes of the last three runs of the line.",
        Punctuation "The sequence of the line's punctuation.",
        BracketBalance "Whether the line opens brackets, closes them, or neither.",
        HasAssignment "Whether the line has a single `=` before any bracket or quote.",
        WordCount "The binary logarithm of the number of words.",
        NextIndentation "Whether the next line is indented more, less or equally.",
        IsContinuation "Whether the previous line ends in a comma or an opening bracket.",
        FollowsBlankLine "Whether the previous line is blank.",
        // Fragments only.
        SymbolBefore "The nearest character before the fragment, except spaces; all word characters are equal.",
        SymbolAfter "`SymbolBefore` for the text after the fragment.",
        ShapeBefore "The classes of the three runs before the fragment.",
        ShapeAfter "The classes of the three runs after the fragment.",
        WordBefore "The nearest word before the fragment.",
        WordAfter "The nearest word after the fragment.",
        PunctuationBefore "The sequence of punctuation from the line start to the fragment.",
        CellIndex "The number of whitespace-separated cells before the fragment.",
        InnermostBracket "The innermost bracket that is open at the fragment.",
        BracketDepth "The number of brackets that are open at the fragment.",
        LetterCase "Whether the fragment starts with an uppercase letter, and whether it has a lowercase one.",
    }
}

define_names! {
    /// How the matches of a candidate compare with the examples in one [`Attribute`].
    Statistic {
        IsShared "All examples have one value.",
        Mismatch "If they do, the square root of the fraction of matches with another value.",
        Surprisal "If they do, the surprisal of that.",
        Novelty "If they do not, the fraction of matches with a value that no example has.",
        Recall "The matched fraction of the lines with a value that an example has.",
    }
}

define_names! {
    /// Where a [`SymbolClass`] occurs.
    SymbolPosition {
        SharedBefore "Nearest before all examples of fragments, or first in all examples of lines.",
        SharedAfter "Nearest after all examples of fragments, or last in all examples of lines.",
        OutermostBefore "First in the left context of a fragment, or in the tail or the phrase of a line.",
        OutermostAfter "Last in the right context of a fragment, or in the head of a line.",
        Required "In a required predicate of a line.",
        Dropped "In a dropped predicate of a line.",
    }
}

define_names! {
    /// A class of characters with similar roles in most formats.
    SymbolClass {
        OpeningParenthesis "`(`",
        ClosingParenthesis "`)`",
        OpeningBracket "`[`",
        ClosingBracket "`]`",
        OpeningBrace "`{`",
        ClosingBrace "`}`",
        Equals "`=`",
        Colon "`:`",
        Period "`.`",
        Comma "`,`",
        Semicolon "`;`",
        Quote "A quotation mark.",
        Less "`<`",
        Greater "`>`",
        Sigil "`$`, `@`, `#`, `%` or `&`",
        Space "A space or a tab.",
        Word "A word character.",
        LineBoundary "The start or the end of the line.",
        Other "Any other character.",
    }
}

impl SymbolClass {
    /// `None` is the line boundary.
    pub fn from_char(c: Option<char>) -> Self {
        match c {
            None => Self::LineBoundary,
            Some('(') => Self::OpeningParenthesis,
            Some(')') => Self::ClosingParenthesis,
            Some('[') => Self::OpeningBracket,
            Some(']') => Self::ClosingBracket,
            Some('{') => Self::OpeningBrace,
            Some('}') => Self::ClosingBrace,
            Some('=') => Self::Equals,
            Some(':') => Self::Colon,
            Some('.') => Self::Period,
            Some(',') => Self::Comma,
            Some(';') => Self::Semicolon,
            Some('"' | '\'' | '`') => Self::Quote,
            Some('<') => Self::Less,
            Some('>') => Self::Greater,
            Some('$' | '@' | '#' | '%' | '&') => Self::Sigil,
            Some(' ' | '\t') => Self::Space,
            Some(c) if c.is_alphanumeric() || c == '_' => Self::Word,
            Some(_) => Self::Other,
        }
    }
}

/// An input that is not a feature of the log-linear model.
#[derive(Debug, Clone, Copy)]
pub(crate) enum NetworkInput {
    Task(TaskFeature),
    Attribute(Attribute, Statistic),
    Symbol(SymbolPosition, SymbolClass),
}

const ATTRIBUTE_OFFSET: usize = FEATURE_COUNT + TaskFeature::NAMES.len();
const SYMBOL_OFFSET: usize = ATTRIBUTE_OFFSET + Attribute::NAMES.len() * Statistic::NAMES.len();
pub(crate) const INPUT_COUNT: usize = SYMBOL_OFFSET + SymbolPosition::NAMES.len() * SymbolClass::NAMES.len();

impl NetworkInput {
    /// Returns the index in the input vector.
    pub fn to_index(self) -> usize {
        match self {
            Self::Task(feature) => FEATURE_COUNT + feature as usize,
            Self::Attribute(attribute, statistic) => {
                ATTRIBUTE_OFFSET + attribute as usize * Statistic::NAMES.len() + statistic as usize
            }
            Self::Symbol(position, class) => {
                SYMBOL_OFFSET + position as usize * SymbolClass::NAMES.len() + class as usize
            }
        }
    }
}

/// Returns the name of each input, in index order.
pub fn list_input_names() -> impl Iterator<Item = String> {
    let join_names = |outer: &'static [&str], inner: &'static [&str]| {
        outer.iter().flat_map(move |outer| inner.iter().map(move |inner| format!("{outer}.{inner}")))
    };
    list_feature_names()
        .chain(TaskFeature::NAMES.iter().copied())
        .map(str::to_owned)
        .chain(join_names(Attribute::NAMES, Statistic::NAMES))
        .chain(join_names(SymbolPosition::NAMES, SymbolClass::NAMES))
}
