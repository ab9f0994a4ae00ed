//! The English word lists of inference. The built-in patterns and the timestamp regex are built from them.

pub(crate) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(crate) const MONTH_ABBREVIATIONS: [&str; 12] = abbreviate_names(MONTHS);
pub(crate) const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub(crate) const WEEKDAY_ABBREVIATIONS: [&str; 7] = abbreviate_names(WEEKDAYS);
pub(crate) const MERIDIEMS: [&str; 2] = ["AM", "PM"];

/// In ascending order.
pub(crate) const TIME_UNITS: [&str; 7] = ["ns", "us", "ms", "s", "m", "h", "d"];
pub(crate) const SIZE_UNITS: [&str; 5] = ["B", "KB", "MB", "GB", "TB"];
/// Less common spellings of units, which the built-in patterns omit to keep their regexes short.
const UNIT_VARIANTS: [&str; 7] = ["µs", "sec", "kB", "KiB", "MiB", "GiB", "TiB"];

pub(crate) const LOG_LEVELS: [&str; 13] = [
    "TRACE", "DEBUG", "INFO", "NOTICE", "WARNING", "WARN", "ERROR", "ERR", "SEVERE", "CRITICAL", "CRIT", "FATAL",
    "ALERT",
];
pub(crate) const HTTP_METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
pub(crate) const BOOLEANS: [&str; 2] = ["true", "false"];
pub(crate) const CAPITALIZED_BOOLEANS: [&str; 2] = ["True", "False"];
pub(crate) const YES_NO: [&str; 2] = ["yes", "no"];
pub(crate) const TOP_LEVEL_DOMAINS: [&str; 15] =
    ["com", "org", "net", "edu", "gov", "io", "dev", "info", "uk", "de", "fr", "jp", "cn", "local", "internal"];

/// Returns the first 3 letters of each of `names`.
const fn abbreviate_names<const N: usize>(mut names: [&'static str; N]) -> [&'static str; N] {
    let mut index = 0;
    while index < N {
        names[index] = names[index].split_at(3).0;
        index += 1;
    }
    names
}

/// Whether `word` is the full or three-letter name of a month or a weekday. The test is case-sensitive.
pub(crate) fn is_month_or_weekday(word: &str) -> bool {
    match word.len() {
        3 => MONTH_ABBREVIATIONS.contains(&word) || WEEKDAY_ABBREVIATIONS.contains(&word),
        _ => MONTHS.contains(&word) || WEEKDAYS.contains(&word),
    }
}

/// Whether `word` is a unit of size, or of time up to seconds. A unit varies with the preceding number.
pub(crate) fn is_unit(word: &str) -> bool {
    // `m`, `h` and `d` are ambiguous as separate words.
    let unambiguous_time_units = &TIME_UNITS[..4];
    word.len() <= 3 && [unambiguous_time_units, &SIZE_UNITS, &UNIT_VARIANTS].iter().any(|units| units.contains(&word))
}

/// Whether `word` is the name of a unit of size or time, in the singular or the plural.
pub(crate) fn is_unit_name(word: &str) -> bool {
    matches!(word.strip_suffix('s').unwrap_or(word), "byte" | "second" | "minute" | "hour" | "day" | "week")
}

/// Whether `word` is a log level or its initial.
pub(crate) fn is_severity(word: &str) -> bool {
    let is_initial = matches!(word, "V" | "D" | "I" | "W" | "E" | "F");
    is_initial || LOG_LEVELS.iter().any(|level| level.eq_ignore_ascii_case(word))
}

/// Whether `word` is a verb, a state, a log level or a function word. Such words distinguish message types.
pub(crate) fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "true false yes no not on off up down in out to from for of at by with and or is was has ok \
        start stop begin end open close read write send sent get put post delete patch head add remove create update \
        set done lost found success failure fail enter exit login logout allow deny hit miss valid invalid \
        startup shutdown good bad new old pass abort commit rollback accept reject connect disconnect enable disable \
        lock unlock push pull request response timeout retry";
    let is_inflected = word.len() > 4 && (word.ends_with("ed") || word.ends_with("ing"));
    is_inflected || is_severity(word) || is_in_word_list(word, KEYWORDS)
}

/// Whether `word` qualifies a declaration in common programming languages, or is one of their primitive types.
pub(crate) fn is_modifier(word: &str) -> bool {
    const MODIFIERS: &str = "public private protected internal pub export default local static final abstract sealed \
        virtual override extern inline async unsafe const readonly synchronized partial unsigned signed void bool \
        boolean char int long short float double";
    word.starts_with(char::is_lowercase) && is_in_word_list(word, MODIFIERS)
}

/// Groups of keywords that introduce the same kind of statement in common programming languages.
const KEYWORD_FAMILIES: [&[&str]; 8] = [
    &["if", "elif", "elsif", "elseif", "unless"],
    &["for", "foreach", "while", "until"],
    &["const", "let", "var"],
    &["from", "import"],
    &["public", "protected", "private"],
    &["require", "require_once", "require_relative"],
    &["it", "test"],
    &["true", "false"],
];

/// Returns the keywords that are alternatives of `word`, including itself, or none.
pub(crate) fn get_keyword_family(word: &str) -> &'static [&'static str] {
    KEYWORD_FAMILIES.into_iter().find(|family| family.contains(&word)).unwrap_or_default()
}

/// Whether `word` introduces a statement, a declaration or a member access in common programming languages.
pub(crate) fn is_statement_keyword(word: &str) -> bool {
    let is_listed = matches!(
        word,
        "assert"
            | "await"
            | "case"
            | "catch"
            | "class"
            | "def"
            | "defer"
            | "define"
            | "else"
            | "enum"
            | "except"
            | "export"
            | "extends"
            | "fn"
            | "func"
            | "function"
            | "impl"
            | "in"
            | "include"
            | "interface"
            | "local"
            | "match"
            | "new"
            | "raise"
            | "return"
            | "self"
            | "struct"
            | "switch"
            | "this"
            | "throw"
            | "type"
            | "use"
            | "when"
            | "with"
            | "yield"
    );
    is_listed || !get_keyword_family(word).is_empty()
}

/// Whether `word` is a preposition that often precedes a name.
pub(crate) fn is_preposition(word: &str) -> bool {
    is_in_word_list(word, "for from by as on at via")
}

/// Whether `word` is a noun that typically precedes a name, as in "user alice" or `hostname=alpha`.
pub(crate) fn precedes_name(word: &str) -> bool {
    const NOUNS: &str = "user name host server node file dir directory path id group account domain owner client \
        device table queue topic package class key tag called";
    let ends_with = |noun: &str| {
        let start = word.len().checked_sub(noun.len());
        let suffix = start.and_then(|start| word.get(start..));
        // A noun of up to 3 letters is a suffix of too many words by chance, so it must be the whole word.
        suffix.is_some_and(|suffix| suffix.eq_ignore_ascii_case(noun) && (noun.len() > 3 || suffix.len() == word.len()))
    };
    NOUNS.split(' ').any(ends_with)
}

/// Whether `word` is a function word or a past participle, which does not describe the value after it.
pub(crate) fn is_stop_word(word: &str) -> bool {
    const STOP_WORDS: &str =
        "a after an and are as at be before by for from has in is of on or the to took was were with";
    // Nouns such as `speed`, `seed` and `bed` are not participles.
    let is_participle = word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed");
    is_participle || is_in_word_list(word, STOP_WORDS)
}

/// Whether `extension` is the file name extension of a programming language. The test is case-sensitive.
pub(crate) fn is_source_extension(extension: &str) -> bool {
    const EXTENSIONS: &str = "c h cc cpp hpp cs go java kt scala js jsx ts tsx lua php pl py rb rs sh swift";
    !extension.contains(char::is_uppercase) && is_in_word_list(extension, EXTENSIONS)
}

/// Whether `word`, in any case, is one of the lowercase `words`, which are separated by spaces.
fn is_in_word_list(word: &str, words: &str) -> bool {
    let Some(first) = word.bytes().next() else { return false };
    let words = words.as_bytes();
    let is_at = |start: usize| {
        let end = start + word.len();
        (start == 0 || words[start - 1] == b' ')
            && words.get(end).is_none_or(|&byte| byte == b' ')
            && words.get(start..end).is_some_and(|known| known.eq_ignore_ascii_case(word.as_bytes()))
    };
    !word.contains(' ') && memchr::memchr_iter(first.to_ascii_lowercase(), words).any(is_at)
}
