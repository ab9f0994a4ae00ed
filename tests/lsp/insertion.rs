//! The text that the last regex becomes at a cursor. `tests/dialects` runs such texts in their languages.

use serde_json::json;

use crate::client::Client;
use crate::text::*;

const SOURCE: &str = "file:///source";

/// What is inserted at the `§` of a source, or why nothing is.
fn get_inserted_text(client: &mut Client, language: &str, marked: &str) -> Result<String, String> {
    let (line, character) = find_cursor(marked);
    client.open(SOURCE, language, &marked.replace('§', ""));
    let params = json!({"uri": SOURCE, "positions": [{"line": line, "character": character}]});
    let edit = client.try_request("rexample/insert", params).map_err(|error| error["message"].to_string())?;
    Ok(edit["edits"][0]["newText"].as_str().unwrap().to_owned())
}

#[test]
fn the_call_site_determines_the_flavor_and_the_escaping() {
    let mut client = create_client_with_session();
    for (language, marked, expected) in [
        ("shellscript", "grep -P § log", r"'^job \d+ done$'"),
        ("shellscript", "sed -n \\\r\n  '/§/p' log", r"^job [0-9]\{1,\} done$"),
        ("shellscript", "[[ $x =~ § ]]", r"^job\ [0-9]+\ done$"),
        ("python", "re.compile(r\"\"\"\n§\n\"\"\", re.X)", r"^job\ \d+\ done$"),
        ("typescript", "const p = `\n§\n`", r"^job \\d+ done$"),
        ("cpp", "std::regex r(\"§\");", r"^job \\d+ done$"),
        ("toml", "pattern = \"§\"", r"^job \\d+ done$"),
        ("php", "<?php preg_match('§', $s);", r"/^job \d+ done$/u"),
        ("plaintext", "see \"§\"", JOB_DONE),
    ] {
        assert_eq!(get_inserted_text(&mut client, language, marked).as_deref(), Ok(expected), "{marked}");
    }
}

#[test]
fn an_insertion_error_names_its_cause_in_the_response_and_in_the_menu() {
    let mut client = create_client_with_session();
    assert!(get_inserted_text(&mut client, "haskell", "x =~ \"§\"").unwrap_err().contains("are not known"));
    let message = get_inserted_text(&mut client, "shellscript", "grep -F '§' log").unwrap_err();
    assert!(message.contains("not inserted") && message.contains("plain text"), "{message}");
    let menu = client.request_code_actions(SOURCE, cursor(0, 9));
    assert!(find_action(&menu, "Cannot insert the last regex: this searches").get("edit").is_none());
}

#[test]
fn a_regex_that_needs_unicode_is_not_put_where_bytes_are_read() {
    let mut client = Client::new();
    client.open(LOG, "log", "user José left\nuser Zoë left\nuser Ann left\nuser Łukasz left\nuser ?! left\n");
    let id = client.start_infer(json!({"uri": LOG, "ranges": [lines(0, 3)], "rejectRanges": [lines(4, 4)]}));
    client.wait_for_response(id).unwrap();
    assert!(get_inserted_text(&mut client, "php", "preg_match('/§/u', $s);").is_ok());
    assert!(get_inserted_text(&mut client, "php", "preg_match('/§/', $s);").unwrap_err().contains("needs Unicode"));
    assert!(get_inserted_text(&mut client, "python", "re.compile('§', re.A)").unwrap_err().contains("needs Unicode"));
}
