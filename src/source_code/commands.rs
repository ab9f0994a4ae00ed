//! The commands that take a regex or a script, and how they read it.

use super::arguments::{ArgumentRole, Arguments};
use super::words::{CursorContext, EXPANSION, Script, ShellWord, Spot};
use super::writing::{EscapingStep, InsertionError};
use super::{DEEPEST, Site};
use crate::regex::render::{Flavor, Language};

/// Words after which another command may follow.
const WRAPPERS: &str = "if then elif else while until do ! { time sudo doas env exec command nice nohup timeout \
    xargs parallel find git watch ssh docker kubectl busybox stdbuf RUN $";

#[derive(Clone, Copy, PartialEq, Eq)]
enum ShellTool {
    /// With this flavor unless an option says otherwise; `None` for plain text.
    Grep(Option<Flavor>),
    Ripgrep,
    /// One whose first operand is a regex, and these options take a value.
    Finder(Flavor, &'static str),
    Sed,
    Awk,
    Jq,
    /// One that runs the value of these options as a program.
    Interpreter(Language, &'static str),
}

/// The name of the program, without its folder.
fn program(word: &ShellWord) -> &str {
    word.value.rsplit('/').next().unwrap_or_default().trim_end_matches(".exe")
}

fn tool(word: &ShellWord) -> Option<ShellTool> {
    Some(match program(word) {
        "grep" | "ggrep" | "zgrep" | "bzgrep" | "xzgrep" | "zstdgrep" => ShellTool::Grep(Some(Flavor::PosixBre)),
        "egrep" | "zegrep" => ShellTool::Grep(Some(Flavor::PosixEre)),
        "fgrep" | "zfgrep" => ShellTool::Grep(None),
        "pcregrep" | "pcre2grep" | "ack" | "ag" => ShellTool::Grep(Some(Flavor::Pcre)),
        "rg" => ShellTool::Ripgrep,
        "fd" | "fdfind" => ShellTool::Finder(Flavor::Rust, "e t d E extension type max-depth exclude"),
        "pgrep" | "pkill" => ShellTool::Finder(Flavor::PosixEre, "u U g G P s t d signal"),
        "sed" | "gsed" => ShellTool::Sed,
        "awk" | "gawk" | "mawk" | "nawk" => ShellTool::Awk,
        "jq" => ShellTool::Jq,
        "perl" => ShellTool::Interpreter(Language::Perl, "e E"),
        "ruby" => ShellTool::Interpreter(Language::Ruby, "e"),
        "python" | "python3" => ShellTool::Interpreter(Language::Python, "c"),
        "node" => ShellTool::Interpreter(Language::JavaScript, "e p eval print"),
        "php" => ShellTool::Interpreter(Language::Php, "r"),
        "sh" | "bash" | "zsh" | "dash" => ShellTool::Interpreter(Language::Shell, "c"),
        _ => return None,
    })
}

/// The site in the value of the word `current`, if its command is one of those that we know.
pub(super) fn site(words: &[ShellWord], current: usize, cursor: usize, depth: usize) -> Option<Site> {
    let value = &words[current].value;
    if current > 0 && words[current - 1].value == "=~" {
        return Some(certain(Flavor::PosixEre).holding(value, cursor));
    }
    let name = words.iter().position(|word| !word.value.contains('=')).filter(|&name| name <= current)?;
    let is_wrapped = WRAPPERS.split_whitespace().any(|wrapper| wrapper == program(&words[name]));
    if let Some(site) = of_option(&words[name..], current - name, cursor) {
        return Some(site);
    }
    let mut names = name..if is_wrapped { current } else { current.min(name + 1) };
    let Some((name, tool)) = names.find_map(|name| Some((name, tool(&words[name])?))) else {
        let is_command = is_wrapped && value.contains(' ');
        return is_command.then(|| of_known_command(value, cursor, depth + 1))?;
    };
    let read = |valued| Arguments::read(&words[name + 1..], current - name - 1, valued);
    let from = |start: Option<usize>| Some((&value[start?..], cursor.checked_sub(start?)?));
    let within = |(script, cursor), language| Site::within(script, language, cursor, depth + 1);
    let site = match tool {
        ShellTool::Grep(flavor) => {
            let arguments = read("e f m A B C d D regexp file max-count context include exclude exclude-dir");
            from(arguments.script("e regexp", "f file"))
                .map(|pattern| grep(&arguments, grep_flavor(&arguments, flavor), pattern))
        }
        ShellTool::Ripgrep => {
            let arguments = read("e f m A B C E M g j r t T regexp file max-count context glob type replace engine");
            let flavor = if arguments.has("P pcre2") { Flavor::Pcre } else { Flavor::Rust };
            from(arguments.script("e regexp", "f file")).map(|pattern| {
                let mut site = grep(&arguments, (!arguments.has("F fixed-strings")).then_some(flavor), pattern);
                site.flags.extend((flavor == Flavor::Pcre).then_some('u'));
                site.flags.extend((arguments.has("S smart-case") && !has_capitals(pattern.0)).then_some('i'));
                site
            })
        }
        ShellTool::Finder(flavor, valued) => {
            from(read(valued).script("", "")).map(|(text, cursor)| operand(certain(flavor), text, cursor))
        }
        ShellTool::Sed => {
            let arguments = read("e f l expression file");
            let flavor = if arguments.has("E r regexp-extended") { Flavor::PosixEre } else { Flavor::PosixBre };
            from(arguments.script("e expression", "f file"))
                .map(|script| Site { flavor, ..within(script, Language::Sed) })
        }
        ShellTool::Awk => {
            let arguments = read("e f v F source file assign field-separator");
            match arguments.role {
                // Such a value is read as the inside of a string.
                ArgumentRole::Value("v" | "F", start) if cursor >= start => {
                    Some(Site::new(Flavor::PosixEre, 0).then(EscapingStep::Double("\\")))
                }
                _ => from(arguments.script("e source", "f file")).map(|script| within(script, Language::Awk)),
            }
        }
        ShellTool::Jq => Some(within(from(read("").script("", ""))?, Language::from_name("jq")?)),
        ShellTool::Interpreter(language, options) => {
            let arguments = read(options);
            let mut site = within(from(arguments.script(options, "")).filter(|_| arguments.has(options))?, language);
            let decodes = arguments.has("C") || words.iter().any(|word| word.value.contains("utf8"));
            site.flags.extend((language == Language::Perl && !decodes).then_some('b'));
            Some(site)
        }
    };
    Some(site.unwrap_or_else(|| refusal(InsertionError::NoPattern)))
}

/// The site in a command that does much else, but takes a regex in one place.
fn of_option(words: &[ShellWord], current: usize, cursor: usize) -> Option<Site> {
    let (value, previous) = (&words[current].value, &*words[current.checked_sub(1)?].value);
    let has = |word: &str| words.iter().any(|it| it.value == word);
    let (site, start) = match (program(&words[0]), previous) {
        ("expr", ":") => (Site { flags: "^".to_owned(), ..certain(Flavor::PosixBre) }, 0),
        ("find", "-regex" | "-iregex") if has("posix-extended") || has("-E") => (Site::new(Flavor::PosixEre, 0), 0),
        ("find", "-regex" | "-iregex" | "-name" | "-iname" | "-path") => (refusal(InsertionError::NoRegexes), 0),
        ("git", _) => {
            let arguments = Arguments::read(&words[1..], current - 1, "grep author");
            let start =
                arguments.script("grep author", "").filter(|_| matches!(arguments.role, ArgumentRole::Value(..)))?;
            let flavor = grep_flavor(&arguments, Some(Flavor::PosixBre));
            (flavor.map_or(refusal(InsertionError::NoRegexes), |flavor| Site::new(flavor, 0)), start)
        }
        _ => return None,
    };
    Some(site.holding(&value[start..], cursor.checked_sub(start)?))
}

fn refusal(reason: InsertionError) -> Site {
    Site::new(Flavor::PosixEre, 0).then(EscapingStep::Refuse(reason))
}

fn certain(flavor: Flavor) -> Site {
    Site { is_certain: true, ..Site::new(flavor, 0) }
}

fn grep_flavor(arguments: &Arguments<'_>, usual: Option<Flavor>) -> Option<Flavor> {
    let choices = [
        ("P perl-regexp", Some(Flavor::Pcre)),
        ("E extended-regexp", Some(Flavor::PosixEre)),
        ("F fixed-strings", None),
    ];
    choices.into_iter().find(|(names, _)| arguments.has(names)).map_or(usual, |(_, flavor)| flavor)
}

fn grep(arguments: &Arguments<'_>, flavor: Option<Flavor>, (text, cursor): (&str, usize)) -> Site {
    let Some(flavor) = flavor else { return refusal(InsertionError::NoRegexes) };
    let flags = [("i ignore-case", "i"), ("x line-regexp", "^$"), ("w word-regexp", "w"), ("v invert-match", "!")];
    let flags = flags.into_iter().filter(|(names, _)| arguments.has(names)).map(|(_, flags)| flags).collect();
    let site = Site { flags, ..certain(flavor) };
    if matches!(arguments.role, ArgumentRole::Operand(_)) {
        operand(site, text, cursor)
    } else {
        site.holding(text, cursor)
    }
}

fn operand(site: Site, text: &str, cursor: usize) -> Site {
    let site = site.holding(text, cursor);
    if cursor == 0 { site.then(EscapingStep::NoLeadingHyphen) } else { site }
}

fn has_capitals(regex: &str) -> bool {
    crate::regex::render::protect::pieces(regex).any(|piece| piece.c.is_uppercase() && !piece.is_escaped)
}

/// The site in a text that may be anything, if there it is a command that takes a regex.
pub(super) fn of_known_command(text: &str, offset: usize, depth: usize) -> Option<Site> {
    let Some(CursorContext::Word { words, current, spot }) =
        (depth <= DEEPEST).then(|| Script::read(text, offset).place)?
    else {
        return None;
    };
    // Other languages have `=~` too.
    let site = site(&words, current, spot.cursor, depth)
        .filter(|_| text.contains("[[") || !text[..offset].contains(" =~ "))?;
    Some(in_word(site, &words, current, &spot, &text[offset..]))
}

/// Adds the shell's own quoting to the site in a word's value.
pub(super) fn in_word(site: Site, words: &[ShellWord], current: usize, spot: &Spot, after: &str) -> Site {
    let is_operand = current > 0 && words[current - 1].value == "=~";
    let is_known = !site.text.contains(EXPANSION);
    Site { range: words[current].range.clone(), ..site.known_if(is_known) }.then(match &spot.quote {
        _ if spot.is_in_escape => EscapingStep::Refuse(InsertionError::InsidePiece),
        Some(_) if is_operand => EscapingStep::Refuse(InsertionError::QuotedOperand),
        Some(quote) => EscapingStep::quoted(quote, after),
        None if is_operand => EscapingStep::Operand,
        None => EscapingStep::Literal(Language::Shell),
    })
}
