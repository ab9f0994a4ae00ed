//! The errors of editor requests.

/// Each message is one line, and is shown to the user.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum RequestError {
    #[error(transparent)]
    Search(#[from] crate::error::Error),
    #[error("the document is not open")]
    NotOpen,
    #[error("there is no regex yet: select some examples and infer one first")]
    NoSession,
    #[error("there is no candidate {0}")]
    NoCandidate(usize),
    #[error("`{parameter}` is {line}, but the last line of the document is {last_line}")]
    LineOutOfRange { parameter: &'static str, line: usize, last_line: usize },
    #[error("`{parameter}` {requirement}")]
    InvalidArgument { parameter: &'static str, requirement: &'static str },
    #[error("`roots` must contain file URIs of directories, but contains {0:?}")]
    InvalidRoot(String),
    #[error("the workspace edit exceeds the limit of {0}: run `rexample replace` on the directory instead")]
    WorkspaceEditTooLarge(String),
    #[error("there is nothing to mark on a blank line or an inserted regex")]
    BlankLine,
    #[error("the examples are line fragments: select the fragment to mark")]
    NoFragment,
    #[error("the examples are records: select all lines of the record to add")]
    NoRecord,
    #[error("the examples are records: a field must be inside an example or a match")]
    OutsideRecord,
    #[error("select the part of one line to name as a field")]
    NoFieldSelection,
    #[error("the examples are line fragments: a field must be inside an example or a match")]
    OutsideFragment,
    #[error("the regex is not inserted: {0}")]
    Insertion(#[from] crate::source_code::InsertionError),
    #[error("the regex is too large to run")]
    RegexTooLarge,
    /// The message of a typed regex that does not compile.
    #[error("{0}")]
    InvalidRegex(String),
    #[error("the regex exceeds the limit of backtracking")]
    BacktrackingLimit,
    #[error("this search cannot run the tried regex with the same matches: select or list its matches instead")]
    UnconvertibleRegex,
    #[error("no regex is at that position now: edit the source, or try another regex")]
    TriedRegexDeleted,
    #[error("the tried regex spans several lines, and only a regex for one line can be repaired")]
    MultilineRepair,
    #[error("there is no mark here")]
    NoMark,
    #[error("the examples have been deleted: undo that, or mark others")]
    ExamplesDeleted,
    #[error("there is no mark to undo")]
    NothingToUndo,
    #[error("there is no hiding of lines to undo")]
    NothingHidden,
    #[error("a new line could break this file: put the cursor where the regex belongs, and insert it there")]
    NoInsertionPoint,
    #[error("there is no regex under the cursor")]
    NoRegex,
    #[error("no regex is being tried on this document")]
    NoTrial,
    #[error("the tried regex is not a constant literal in source code, so it cannot be repaired in place")]
    NoRegexLiteral,
    #[error(transparent)]
    Repair(#[from] crate::jobs::repair::RepairError),
    #[error("this line has not been edited: change it as the others should be changed, and ask again")]
    NoEdit,
    #[error("there is no other occurrence to apply this edit to")]
    NoOtherOccurrence,
    #[error("learning the rule exceeded `timeoutMs`: raise it, or set it to 0")]
    RuleTimeout,
    #[error("the request was stopped before it had a result")]
    Cancelled,
    #[error("this editor does not take edits from a language server (`workspace/applyEdit`)")]
    NoApplyEdit,
    #[error("the text has changed since: try again")]
    DocumentChanged,
}
