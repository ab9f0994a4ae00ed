//! Sessions that outlive the closing, renaming and saving of their document.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

const UNTITLED: &str = "untitled:Untitled-1";

#[test]
fn marks_return_with_their_document_even_if_it_has_changed() {
    let mut client = create_client_with_session();
    let cases = [
        ("log", JOBS.to_owned(), json!([range(0, 0, 2, 10)])),
        ("python", format!("rotated\n{JOBS}job 1 done\n"), json!([range(1, 0, 3, 10)])),
        ("log", "other text\n".to_owned(), Value::Null),
    ];
    for (language, text, expected_examples) in cases {
        client.close(LOG);
        client.open(LOG, language, &text);
        let session = client.get_session(LOG);
        assert_eq!(session["examples"], expected_examples);
        assert!(session.is_null() || session["candidates"][0]["matches"] == text.matches("done").count(), "{session}");
    }
}

#[test]
fn marks_move_to_the_file_that_an_untitled_document_is_saved_as() {
    for closes_first in [true, false] {
        let mut client = Client::new();
        client.open(UNTITLED, "plaintext", JOBS.trim_end());
        client.infer(UNTITLED, &[lines(0, 2)]);
        if !closes_first {
            client.open(LOG, "log", JOBS);
        }
        client.close(UNTITLED);
        if closes_first {
            client.open(LOG, "log", JOBS);
        }
        assert_eq!(client.get_session(LOG)["examples"], json!([range(0, 0, 2, 10)]));
        client.open(UNTITLED, "plaintext", "");
        assert_eq!(client.get_session(UNTITLED), Value::Null);
    }
}

#[test]
fn an_inserted_regex_is_previewed_on_its_closed_document() {
    let mut client = create_client_with_session();
    client.close(LOG);
    client.open("file:///a.py", "python", "re.compile()");
    let edit = client.request("rexample/insert", json!({"uri": "file:///a.py", "ranges": [cursor(0, 11)]}));
    client.apply(&edit);
    let hover = client.hover("file:///a.py", 0, 16).unwrap();
    assert!(hover.contains("5 of 8 lines match in `jobs.log`"), "{hover}");
}
