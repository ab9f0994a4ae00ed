//! Repeating an edit in all files of a workspace.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

use crate::client::Client;
use crate::text::*;

const METHOD: &str = "rexample/repeatInWorkspace";

/// A directory, and a client that has edited the first line of `origin.txt` in it.
struct Workspace {
    directory: TempDir,
    client: Client,
}

impl Workspace {
    fn new(client: Client, origin_text: &str, edited_line: &str) -> Self {
        let mut workspace = Self { directory: TempDir::with_prefix("workspace é").unwrap(), client };
        let uri = workspace.open_file("origin.txt", origin_text);
        workspace.client.change(&uri, 2, range(0, 0, 0, u32::MAX), edited_line);
        workspace
    }

    /// The edit is `load` to `db.load`, whose result contains its own match.
    fn with_qualified_call(client: Client) -> Self {
        Self::new(client, "x = load(a)\ny = 1 + load(b)\nreturn [load(c)]\n", "x = db.load(a)")
    }

    fn get_uri(&self, name: &str) -> String {
        Url::from_file_path(self.directory.path().join(name)).unwrap().into()
    }

    fn write_file(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn open_file(&mut self, name: &str, text: &str) -> String {
        self.write_file(name, text);
        let uri = self.get_uri(name);
        self.client.open(&uri, "plaintext", text);
        uri
    }

    fn build_params(&self) -> Value {
        json!({"uri": self.get_uri("origin.txt"), "line": 0, "roots": [self.get_uri("")]})
    }

    fn request_edits(&mut self) -> Value {
        self.client.request(METHOD, self.build_params())
    }
}

fn get_file_name(file: &Value) -> &str {
    file["uri"].as_str().unwrap().rsplit('/').next().unwrap()
}

/// Applies the UTF-16 edits of `result` to its original lines, and formats each as `name:line: new text`.
fn format_changed_lines(result: &Value) -> Vec<String> {
    let mut changed_lines = Vec::new();
    for file in result["files"].as_array().unwrap() {
        for original in file["lines"].as_array().unwrap() {
            let mut units: Vec<u16> = original["text"].as_str().unwrap().encode_utf16().collect();
            let edits = file["edits"].as_array().unwrap().iter();
            for edit in edits.rev().filter(|edit| edit["range"]["start"]["line"] == original["line"]) {
                let get_column = |end: &str| edit["range"][end]["character"].as_u64().unwrap() as usize;
                units.splice(get_column("start")..get_column("end"), edit["newText"].as_str().unwrap().encode_utf16());
            }
            let text = String::from_utf16(&units).unwrap();
            changed_lines.push(format!("{}:{}: {text}", get_file_name(file), original["line"]));
        }
    }
    changed_lines
}

#[test]
fn a_swap_reaches_accented_names_in_an_unopened_file() {
    let mut workspace = Workspace::new(Client::new(), "Ada Lovelace\nAlan Turing\n", "Lovelace, Ada");
    workspace.write_file("people/more.txt", "\u{feff}Émilie Châtelet\r\nKurt Gödel\r\n");
    let result = workspace.request_edits();
    let expected = ["origin.txt:1: Turing, Alan", "more.txt:0: Châtelet, Émilie", "more.txt:1: Gödel, Kurt"];
    assert_eq!(format_changed_lines(&result), expected);
    assert_eq!(result["summary"], "3 changes in 2 files");
    assert_eq!((&result["files"][0]["version"], &result["files"][1]["version"]), (&json!(2), &Value::Null));
}

#[test]
fn replacement_text_is_literal() {
    for (name, expected) in [("$", "other.js:0: $(c)"), (r"\U$1", r"other.js:0: \U$1(c)")] {
        let mut workspace = Workspace::new(Client::new(), "select(a)\nx = select(b)\n", &format!("{name}(a)"));
        workspace.write_file("other.js", "select(c)\n");
        assert_eq!(format_changed_lines(&workspace.request_edits())[1], expected);
    }
}

#[test]
fn edited_lines_and_skipped_matches_are_excluded() {
    let mut workspace = Workspace::with_qualified_call(Client::new());
    let other_uri = workspace.open_file("other.txt", "z = load(d)\nz = load(e)\n");
    workspace.client.change(&other_uri, 2, cursor(0, 4), "db.");
    let expected =
        ["origin.txt:1: y = 1 + db.load(b)", "origin.txt:2: return [db.load(c)]", "other.txt:1: z = db.load(e)"];
    let result = workspace.request_edits();
    assert_eq!(format_changed_lines(&result), expected);

    let mut params = workspace.build_params();
    params["skip"] = json!([result["files"][0]["edits"][1]["range"]]);
    let preview = workspace.client.request("rexample/repeat", params.clone());
    let result = workspace.client.request(METHOD, params);
    assert_eq!(format_changed_lines(&result), [expected[0], expected[2]]);
    assert_eq!(result["files"][0]["edits"], preview["edits"]);
}

#[test]
fn lines_edited_by_hand_are_excluded_beyond_the_examples() {
    let names =
        ["Ada Lovelace", "Alan Turing", "Grace Hopper", "John Backus", "Ken Iverson", "Jean Sammet", "Tony Hoare"];
    let mut workspace = Workspace::new(Client::new(), &names.join("\n"), "Lovelace Ada");
    let uri = workspace.get_uri("origin.txt");
    for line in 1..6 {
        let (first_name, last_name) = names[line as usize].split_once(' ').unwrap();
        let text = format!("{last_name} {first_name}");
        workspace.client.change(&uri, 2 + i64::from(line), range(line, 0, line, u32::MAX), &text);
    }
    assert_eq!(format_changed_lines(&workspace.request_edits()), ["origin.txt:6: Hoare Tony"]);
}

#[test]
fn an_open_document_is_read_from_its_buffer() {
    let mut workspace = Workspace::with_qualified_call(Client::new());
    let uri = workspace.open_file("other.txt", "z = load(saved)\n");
    workspace.client.change(&uri, 7, range(0, 0, 1, 0), "\n\nz = load(unsaved)\n");
    let result = workspace.request_edits();
    assert_eq!(format_changed_lines(&result)[2..], ["other.txt:2: z = db.load(unsaved)"]);
    assert_eq!(result["files"][1]["version"], 7);
}

#[cfg(unix)]
#[test]
fn a_file_is_edited_once_through_linked_and_overlapping_roots() {
    let mut workspace = Workspace::with_qualified_call(Client::new());
    workspace.write_file("nested/other.txt", "z = load(d)\n");
    let link = workspace.directory.path().join("link");
    std::os::unix::fs::symlink(workspace.directory.path(), link).unwrap();
    let mut params = workspace.build_params();
    params["roots"] = json!([workspace.get_uri("link"), workspace.get_uri("nested")]);
    assert_eq!(workspace.client.request(METHOD, params)["summary"], "3 changes in 2 files");
}

#[test]
fn columns_use_the_negotiated_encoding_and_exclude_the_bom() {
    for (encoding, expected_column) in [("utf-8", 9), ("utf-16", 6), ("utf-32", 5)] {
        let client =
            Client::with_initialize_params(json!({"capabilities": {"general": {"positionEncodings": [encoding]}}}));
        let mut workspace = Workspace::with_qualified_call(client);
        workspace.write_file("other.txt", "\u{feff}é🚀 = load(d)\r\n");
        let start = &workspace.request_edits()["files"][1]["edits"][0]["range"]["start"];
        assert_eq!(*start, json!({"line": 0, "character": expected_column}), "{encoding}");
    }
}

#[test]
fn unsafe_files_are_skipped_and_named_and_ignored_files_are_not_read() {
    let mut workspace = Workspace::with_qualified_call(Client::new());
    let padding = "padding\n".repeat(100_000);
    workspace.write_file("archive.bin", format!("z = load(d)\n{padding}\0"));
    workspace.write_file("latin1.txt", [b"z = load(d)\n", padding.as_bytes(), b"\xe9\n"].concat());
    workspace.open_file("lossy.txt", "z = load(d)\n\u{fffd}\n");
    workspace.write_file("lossy.txt", b"z = load(d)\n\xe9\n");
    workspace.write_file("mixed.txt", "z = load(d)\r\nend\n");
    workspace.write_file(".ignore", "vendor\n");
    workspace.write_file("vendor/ignored.txt", "z = load(d)\n");
    let result = workspace.request_edits();
    assert_eq!(result["summary"], "2 changes in 1 file");
    let skipped = result["skipped"].as_array().unwrap().iter();
    let actual: Vec<_> = skipped.map(|file| (get_file_name(file), file["reason"].as_str().unwrap())).collect();
    let expected = [
        ("archive.bin", "binary"),
        ("latin1.txt", "not valid UTF-8"),
        ("lossy.txt", "not valid UTF-8"),
        ("mixed.txt", "mixed or CR line endings"),
    ];
    assert_eq!(actual, expected);
}

#[test]
fn an_edit_past_a_limit_is_refused() {
    for (file_count, lines_per_file, limit) in [(1, 9_999, "10,000 changes"), (1_000, 1, "1,000 changed files")] {
        let mut workspace = Workspace::with_qualified_call(Client::new());
        for index in 0..file_count {
            workspace.write_file(&format!("{index}.txt"), "z = load(d)\n".repeat(lines_per_file));
        }
        let error = workspace.client.try_request(METHOD, workspace.build_params()).unwrap_err();
        assert!(error["message"].as_str().unwrap().contains(limit), "{error}");
    }
}

#[test]
fn a_stopped_request_returns_no_partial_edit() {
    let mut workspace = Workspace::with_qualified_call(Client::new());
    for index in 0..20 {
        workspace.write_file(&format!("{index}.txt"), "\n".repeat(1_000_000));
    }
    let id = workspace.client.start_request(METHOD, workspace.build_params());
    // The first worker learns the rule, and the second reads the files.
    (0..2).for_each(|_| workspace.client.wait_for_log("worker started"));
    workspace.client.notify("rexample/stop", json!({}));
    assert_eq!(
        workspace.client.wait_for_response(id).unwrap_err()["message"],
        "the request was stopped before it had a result"
    );
}

#[test]
fn invalid_lines_and_roots_are_invalid_params() {
    let mut workspace = Workspace::with_qualified_call(Client::new());
    let cases = [
        ("rexample/repeat", "earlier", json!([{"line": 900, "text": "a"}]), "`earlier[].line` is 900"),
        ("rexample/repeat", "line", json!(900), "`line` is 900"),
        (METHOD, "earlier", json!([{"line": 900, "text": "a"}]), "`earlier[].line` is 900"),
        (METHOD, "roots", json!([workspace.get_uri("missing")]), "`roots` must"),
        (METHOD, "roots", json!(["untitled:/"]), "`roots` must"),
    ];
    for (method, key, value, expected_message) in cases {
        let mut params = workspace.build_params();
        params[key] = value;
        let error = workspace.client.try_request(method, params).unwrap_err();
        assert_eq!(error["code"], -32602, "{error}");
        assert!(error["message"].as_str().unwrap().starts_with(expected_message), "{error}");
    }
    assert_eq!(workspace.request_edits()["summary"], "2 changes in 1 file");
}
