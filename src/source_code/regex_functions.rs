//! The functions that take a regex, and how they run it.

use std::ops::Range;

use super::Site;
use super::calls::{Call, Code};
use super::writing::{EscapingStep, InsertionError};
use crate::regex::render::Language::*;
use crate::regex::render::{Flavor, Language};

/// Names of functions, which of their arguments is the regex, and the flags that they imply.
type RegexFunctions = (&'static str, usize, &'static str);

fn takers(language: Language) -> &'static [RegexFunctions] {
    match language {
        Python => &[
            ("re.compile re.search re.findall re.finditer re.sub re.subn re.split .str.contains .str.extract", 0, ""),
            ("re.match .str.match", 0, "^"),
            ("re.fullmatch .str.fullmatch", 0, "^$"),
            ("regex.compile regex.search regex.findall regex.finditer regex.sub regex.split", 0, ""),
            ("regex.match", 0, "^"),
            ("regex.fullmatch", 0, "^$"),
        ],
        JavaScript | TypeScript => &[("RegExp", 0, "")],
        Rust => &[("Regex::new RegexBuilder::new regex!", 0, "")],
        Go => &[
            ("regexp.MustCompile regexp.Compile regexp.MatchString regexp.Match", 0, ""),
            ("regexp.MustCompilePOSIX regexp.CompilePOSIX", 0, ""),
        ],
        Java => &[("Pattern.compile .replaceAll .replaceFirst .split", 0, ""), (".matches Pattern", 0, "^$")],
        CSharp => &[
            ("Regex GeneratedRegex", 0, ""),
            ("Regex.IsMatch Regex.Match Regex.Matches Regex.Replace Regex.Split Regex.Count", 1, ""),
            ("RegularExpression", 0, "^$"),
        ],
        Ruby => &[("Regexp.new Regexp.compile", 0, "")],
        Php => &[("preg_match preg_match_all preg_replace preg_replace_callback preg_split preg_grep", 0, "")],
        Cpp => &[
            ("regex wregex RE2 QRegularExpression pcre_compile pcre2_compile", 0, ""),
            ("regcomp RE2::PartialMatch", 1, ""),
            ("RE2::FullMatch", 1, "^$"),
        ],
        Awk => &[("sub gsub gensub", 0, ""), ("match", 1, ""), ("split", 2, "")],
        Unlisted(_) => &[("Regex RegExp Pattern.compile", 0, "")],
        _ => &[],
    }
}

/// The site of the value that `tokens` make, if a function takes it as a regex: there, or later by its name.
pub(super) fn site(code: &Code<'_>, tokens: Range<usize>, offset: usize) -> Option<Site> {
    let name = code.key(tokens.start);
    let mut uses = code.uses(name).filter(|_| !name.is_empty());
    taken(code, tokens, offset).or_else(|| uses.find_map(|index| taken(code, index..index + 1, offset)))
}

fn taken(code: &Code<'_>, tokens: Range<usize>, offset: usize) -> Option<Site> {
    let call = code.call(tokens.clone())?;
    // C++ declares as it calls: `std::regex name(…)`.
    let declared = Some(code.path(call.callee.start)).filter(|path| code.language == Cpp && !path.is_empty());
    let keyword = code.key(tokens.start);
    let is_regex = |position| match keyword {
        "" => position == call.position,
        _ => matches!(keyword, "pattern" | "pat" | "regex" | "regexp"),
    };
    let (callee, flags) = [call.callee.clone()].into_iter().chain(declared).find_map(|path| {
        let callee = code.spell(path);
        let is_named = |name: &str| {
            callee
                .strip_suffix(name)
                .is_some_and(|rest| name.starts_with('.') || !rest.ends_with(char::is_alphanumeric))
        };
        let taker = takers(code.language).iter().find(|taker| is_regex(taker.1) && taker.0.split(' ').any(is_named))?;
        Some((callee, taker.2))
    })?;
    let mut site = Site { is_certain: true, flags: flags.to_owned(), ..Site::new(code.language.flavor(), offset) };
    choose_engine(&mut site, code, &callee, &call);
    add_flags(&mut site, code.language, &options(code, &call, &tokens));
    site.flags += extent(code, &call);
    site.steps.extend(site.flags.contains('F').then_some(EscapingStep::Refuse(InsertionError::NoRegexes)));
    site.is_certain &= !site.flags.contains('F');
    Some(site)
}

/// Adds the letters of flags as the language writes them.
pub(super) fn add_flags(site: &mut Site, language: Language, letters: &str) {
    site.flags += &letters.replace('y', "^");
    site.flags.extend((language == Awk).then_some('c'));
    if site.flavor == Flavor::JavaScript && !letters.contains(['u', 'v']) {
        site.flavor = Flavor::LegacyJavaScript;
    }
}

/// Some languages have several engines.
fn choose_engine(site: &mut Site, code: &Code<'_>, callee: &str, call: &Call) {
    let mentions = |word| call.arguments.clone().any(|index| code.text(index) == word);
    let is_wider = match code.language {
        Python => callee.starts_with("regex.") || code.source.contains("import regex as re"),
        Rust => code.source.contains("fancy_regex"),
        _ => false,
    };
    match code.language {
        _ if is_wider => {
            (site.flavor, site.subset) = (Flavor::Pcre, Some(site.flavor));
            site.flags += "up";
        }
        Go if callee.ends_with("POSIX") => {
            site.flavor = Flavor::PosixEre;
            site.steps.push(EscapingStep::Forbid(&[r"\<", r"\>", r"\B"], InsertionError::Lacking));
        }
        Cpp if callee == "regcomp" => {
            site.flavor = if mentions("REG_EXTENDED") { Flavor::PosixEre } else { Flavor::PosixBre };
        }
        Cpp if callee.ends_with("regex") => {
            (site.flavor, site.subset) = (Flavor::LegacyJavaScript, Some(Flavor::Go));
            site.steps.push(EscapingStep::Forbid(&["(?P<", r"\p{", r"\P{", r"\x{"], InsertionError::Lacking));
            site.flags.push('b');
        }
        Cpp if !callee.contains("RE2") => site.flavor = Flavor::Pcre,
        _ => {}
    }
}

/// The flags among the other arguments, and those that a builder sets.
fn options(code: &Code<'_>, call: &Call, regex: &Range<usize>) -> String {
    let mut others = call.arguments.clone().filter(|index| !regex.contains(index));
    if matches!(code.language, JavaScript | TypeScript) {
        let flags = others.rfind(|&index| code.before(index) == "," && code.tokens[index].literal().is_some());
        return flags.map(|index| code.text(index).replace(['"', '\'', '`'], "")).unwrap_or_default();
    }
    let named =
        others.filter(|&index| code.text(index).len() > 1 || code.before(index) == ".").map(|index| code.text(index));
    let built = code.chain(call.arguments.end + 1).filter(|&(_, value)| value == "true").map(|(method, _)| method);
    let flag = |word| match word {
        "I" | "IGNORECASE" | "IGNORE_CASE" | "CASE_INSENSITIVE" | "IgnoreCase" | "case_insensitive" | "icase"
        | "REG_ICASE" => Some('i'),
        "X" | "VERBOSE" | "COMMENTS" | "EXTENDED" | "IgnorePatternWhitespace" | "ignore_whitespace" => Some('x'),
        "A" | "ASCII" | "ECMAScript" => Some('a'),
        "UNICODE_CHARACTER_CLASS" => Some('u'),
        "swap_greed" => Some('U'),
        "LITERAL" => Some('F'),
        _ => None,
    };
    named.chain(built).filter_map(flag).collect()
}

/// How much of a text a compiled regex must match: what the methods that run it agree on.
fn extent(code: &Code<'_>, call: &Call) -> &'static str {
    let of_method = |(method, _)| match (code.language, method) {
        (Python, "match") | (Java, "lookingAt") => Some("^"),
        (Python, "fullmatch") | (Java, "matches" | "asMatchPredicate") => Some("^$"),
        (Python, "search" | "findall" | "finditer" | "sub" | "subn" | "split") => Some(""),
        (Java, "find" | "split" | "results" | "replaceAll" | "replaceFirst" | "asPredicate") => Some(""),
        _ => None,
    };
    if code.text(call.callee.end.wrapping_sub(1)) != "compile" {
        return "";
    }
    // In Java a matcher may get a name of its own in between.
    let through = |start: usize, end: usize| -> Vec<_> {
        let name = code.key(start);
        match code.chain(end).find_map(of_method) {
            None if !name.is_empty() => {
                code.uses(name).filter_map(|at| code.chain(at + 1).find_map(of_method)).collect()
            }
            direct => direct.into_iter().collect(),
        }
    };
    let mut extents = through(call.callee.start, call.arguments.end + 1);
    let matchers = code.uses(code.key(call.callee.start)).filter(|&at| code.text(at + 2) == "matcher");
    extents.extend(matchers.flat_map(|at| through(at, at + 1)));
    extents.first().filter(|first| extents.iter().all(|extent| extent == *first)).unwrap_or(&"")
}
