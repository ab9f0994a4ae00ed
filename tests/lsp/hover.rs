//! Hovers: where they appear, and what they say.

use serde_json::json;

use crate::client::Client;
use crate::text::*;

const SCRIPT: &str = "file:///parser.py";

#[test]
fn the_examples_show_the_regex_its_matches_and_its_nearest_misses() {
    let expected = r"```regex
^job \d+ done$
```

5 of 8 lines match

```text
1: job 17 done
2: job 203 done
3: job 4 done
6: job 9001 done
8: job 66 done
```

Nearest misses, which stop matching at ▸

```text
5: job 58 d▸ied
```

Values

```text
line  2    1   3
job   203  17  4
```";
    let mut client = create_client_with_session();
    assert_eq!(client.hover(LOG, 1, 5).as_deref(), Some(expected));
    assert_eq!(client.hover(LOG, 3, 0), None);
    assert_eq!(client.hover(LOG, 5, 0), None);
}

#[test]
fn a_long_near_miss_is_truncated_around_its_failure() {
    let line = |end: &str| format!("{} {end} {}\n", "the head ".repeat(30), "the tail ".repeat(30));
    let mut client = Client::new();
    client.open(LOG, "log", &[line("17"), line("203"), line("4"), line("!")].concat());
    client.infer(LOG, &[lines(0, 2)]);
    let hover = client.hover(LOG, 0, 0).unwrap();
    let miss = hover.lines().find(|row| row.starts_with("4: ")).expect(&hover);
    assert!(miss.contains("head  ▸! the tail") && miss.chars().count() <= 88, "{miss}");
}

#[test]
fn an_inserted_regex_has_a_hover_that_follows_the_text() {
    let mut client = open_jobs_log(Client::new());
    let menu = client.request_code_actions(LOG, lines(0, 2));
    client.accept_action(&menu[0]);
    assert!(client.hover(LOG, 3, 4).unwrap().contains("5 of 9 lines match"));
    client.change(LOG, 3, cursor(0, 0), "job 1 done\n");
    assert!(client.hover(LOG, 4, 4).unwrap().contains("6 of 10 lines match"));
    client.change(LOG, 4, range(4, 10, 4, 13), "...");
    assert!(client.hover(LOG, 4, 4).unwrap().contains("7 of 10 lines match"));
}

#[test]
fn a_pasted_candidate_has_a_hover() {
    let mut client = open_jobs_log(Client::new());
    let session = client.infer(LOG, &[range(0, 4, 0, 6), range(1, 4, 1, 7)]);
    client.change(LOG, 2, cursor(8, 0), get_best_regex(&session));
    let hover = client.hover(LOG, 8, 1).unwrap();
    assert!(hover.contains(get_best_regex(&session)) && hover.contains("1: job «17» done"), "{hover}");
}

#[test]
fn a_typed_regex_is_tried_on_the_document_of_the_last_examples_or_else_its_own() {
    let mut client = open_jobs_log(Client::new());
    client.open(SCRIPT, "python", "import re\nre.compile(r'JOB \\d+ died', re.I)\nprint('job 1 died')\n");
    assert!(client.hover(SCRIPT, 1, 15).unwrap().contains("1 of 3 lines match in `"));
    assert_eq!((client.hover(SCRIPT, 1, 3), client.hover(SCRIPT, 2, 9)), (None, None));

    client.infer(LOG, &[lines(0, 2)]);
    let hover = client.hover(SCRIPT, 1, 15).unwrap();
    assert!(hover.contains("1 of 8 lines match in `jobs.log`") && hover.contains("5: job 58 died"), "{hover}");

    client.request("rexample/clear", json!({"uri": LOG}));
    client.close(LOG);
    assert!(client.hover(SCRIPT, 1, 15).unwrap().contains("1 of 3 lines match in `"));
}

#[test]
fn a_half_typed_regex_is_no_error() {
    let mut client = Client::new();
    let line = r"re.compile(r'^(?P<job>[a-z]{2,}\d+|\bé)$')";
    for (end, _) in line.char_indices().skip(12) {
        client.open(SCRIPT, "python", &line[..end]);
        let hover = client.hover(SCRIPT, 0, 12);
        assert!(hover.is_none_or(|hover| hover.contains("of 1 line")));
    }
}

#[test]
fn a_regex_that_backtracks_without_end_gets_an_answer() {
    let mut client = Client::new();
    let text = format!("re.compile(r'^(a+)+\\1(?=b)')\n{}", format!("{}!b\n", "a".repeat(60)).repeat(5000));
    client.open(SCRIPT, "python", &text);
    let hover = client.hover(SCRIPT, 0, 15).unwrap();
    assert!(hover.contains("too long to decide") && hover.contains("5,001"), "{hover}");
}

#[test]
fn markup_in_the_document_stays_in_code_blocks() {
    let line = |n| format!("``` ```` [x](command:quit) <img src=x> \x1b[31m $1 {n}\n");
    let mut client = Client::new();
    client.open(LOG, "log", &[line("17"), line("203"), line("4"), line("")].concat());
    client.infer(LOG, &[lines(0, 2)]);
    let hover = client.hover(LOG, 0, 0).unwrap();
    assert!(hover.contains(r"1: ``` ```` [x](command:quit) <img src=x> \x1b[31m $1 17"), "{hover}");
    assert!(!hover.contains('\x1b'));
    let mut fence = None;
    for line in hover.lines() {
        let backticks = line.len() - line.trim_start_matches('`').len();
        match fence {
            None if backticks > 0 => fence = Some(backticks),
            None => assert!(!line.contains(['[', '<', '$']), "{line}"),
            Some(opening) if backticks >= opening => fence = None,
            Some(opening) => assert!(!line.contains(&"`".repeat(opening)), "{line}"),
        }
    }
    assert_eq!(fence, None);
}

#[test]
fn a_message_makes_no_link_of_the_users_text() {
    let mut client = Client::new();
    client.open(LOG, "log", "[x](command:quit)\n");
    let id = client.start_infer(json!({"uri": LOG, "ranges": [lines(0, 0)], "rejectRanges": [lines(0, 0)]}));
    let message = client.wait_for_response(id).unwrap_err()["message"].to_string();
    assert!(message.contains("[x] (command:quit)"), "{message}");
}

#[test]
fn a_client_without_markdown_gets_plain_text() {
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["plaintext"]}}});
    let mut client = open_jobs_log(Client::with_initialize_params(json!({"capabilities": capabilities})));
    client.infer(LOG, &[lines(0, 2)]);
    assert!(client.hover(LOG, 0, 0).unwrap().starts_with("^job \\d+ done$\n\n5 of 8"));
}

/// The hover at the `§` of a source, with examples in [`JOBS`].
fn request_hover_in(language: &str, marked: &str) -> Option<String> {
    let mut client = create_client_with_session();
    let (line, character) = find_cursor(marked);
    client.open(SCRIPT, language, &marked.replace('§', ""));
    client.hover(SCRIPT, line, character)
}

#[test]
fn a_typed_regex_is_counted_as_its_call_or_command_runs_it() {
    for (language, marked, expected) in [
        ("python", r"re.search(r'\d+ d§one', s)", "5 of 8 lines match"),
        ("python", r"re.match(r'\d+ d§one', s)", "start of each line, as the code does.\n\n0 of 8"),
        ("python", r"re.fullmatch(r'job \d§\d done', s)", "2 of 8"),
        ("python", "re.compile(\r\n    r'job \\d+ '\r\n    r'd§ied'\r\n)", "job \\d+ died\n```\n\n1 of 8"),
        ("python", "re.compile(r'''\n  job\\ \\d+  # a §job\n  \\ died\n''', re.X)", "job\n\\ died\n```\n\n1 of 8"),
        ("java", r#"line.matches("job§")"#, "0 of 8"),
        ("shellscript", "grep -x 'job [0-9]\\{2\\} §.*' f", "3 of 8"),
        ("shellscript", "grep -v j§ob f", "2 of 8 lines do not match in `jobs.log`\n\n```text\n4: server started"),
    ] {
        let hover = request_hover_in(language, marked).expect(marked);
        assert!(hover.contains(expected), "{marked}: {hover}");
    }
}

#[test]
fn an_error_is_shown_where_the_engine_is_known() {
    let hover = request_hover_in("python", "re.compile('(?<=a+)§b')").unwrap();
    assert!(hover.contains("python has no lookbehind of varying width") && !hover.contains("lines"), "{hover}");
    assert_eq!(request_hover_in("python", "print('(?<=a+)§b')"), None);
}

#[test]
fn bad_backtracking_gets_a_warning_where_the_engine_backtracks() {
    assert!(request_hover_in("python", r"re.compile(r'^(\w+ ?)+§$')").unwrap().contains("exponential time"));
    assert!(!request_hover_in("go", r"regexp.MustCompile(`^(\w+ ?)+§$`)").unwrap().contains("Warning"));
}

#[test]
fn the_time_limit_holds_inside_one_long_line() {
    let mut random = fastrand::Rng::with_seed(1);
    let long: String = (0..5_000_000).map(|_| if random.bool() { 'A' } else { 'B' }).collect();
    // To finish would take minutes for the first and hours for the second.
    for regex in ["A[AB]{900}[CD]", ".*[^A-Z]|[A-Z]"] {
        let mut client = Client::new();
        client.open(SCRIPT, "python", &format!("re.compile('{regex}')\n{long}\n"));
        let hover = client.hover(SCRIPT, 0, 13).unwrap();
        assert!(hover.contains("1 more took too long") || hover.contains("stopped early"), "{hover}");
    }
}
