//! The server's text stays equal to the client's.

use serde_json::{Value, json};

use crate::client::Client;
use crate::text::*;

/// How many columns a character takes.
type Width = fn(char) -> usize;

const ENCODINGS: [(&str, Width); 3] = [("utf-8", char::len_utf8), ("utf-16", char::len_utf16), ("utf-32", |_| 1)];

fn create_client_with_encoding(encoding: &str) -> Client {
    let client = Client::with_initialize_params(
        json!({"capabilities": {"general": {"positionEncodings": ["utf-7", encoding]}}}),
    );
    assert_eq!(client.capabilities["positionEncoding"], encoding);
    client
}

/// The byte at a position or, if there is none, the nearest before it.
fn to_offset(text: &str, width: Width, position: (u32, u32)) -> usize {
    let (mut line, mut column) = (0, 0);
    for (at, c) in text.char_indices() {
        if line == position.0 {
            column += width(c) as u32;
            if column > position.1 || matches!(c, '\n' | '\r') {
                return at;
            }
        } else if c == '\n' || c == '\r' && !text[at..].starts_with("\r\n") {
            line += 1;
        }
    }
    text.len()
}

#[test]
fn thousands_of_random_edits_leave_both_texts_equal() {
    let pieces =
        ["a", "job 7", " ", "é", "e\u{301}", "語", "😀", "\n", "\n", "\r\n", "\r", "\u{2028}", "\x0c", "\u{85}", "\0"];
    for (encoding, width) in ENCODINGS {
        let mut random = fastrand::Rng::with_seed(5);
        let mut client = create_client_with_encoding(encoding);
        let mut text = JOBS.repeat(40);
        client.open(LOG, "log", &text);
        for version in 2..3000 {
            if version % 500 == 2 {
                client.infer(LOG, &[lines(0, 5)]);
            }
            let mut changes = Vec::new();
            for _ in 0..random.usize(1..3) {
                let line = random.u32(..text.matches(['\n', '\r']).count() as u32 + 3);
                let ends = [line, line + u32::from(random.u8(..3) == 0)].map(|line| (line, random.u32(..16)));
                let [from, to] = if random.bool() { ends } else { [ends[1], ends[0]] };
                let new: String = (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect();
                let (start, end) = (to_offset(&text, width, from), to_offset(&text, width, to));
                text.replace_range(start.min(end)..start.max(end), &new);
                changes.push(match random.u8(..20) {
                    0 => json!({"text": text}),
                    _ => json!({"range": range(from.0, from.1, to.0, to.1), "text": new}),
                });
            }
            let document = json!({"uri": LOG, "version": version});
            client.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
            if version % 25 == 24 {
                assert_eq!(client.get_text(LOG), text, "{encoding}, version {version}");
                client.request("rexample/session", json!({"uri": LOG}));
            }
        }
    }
}

#[test]
fn earlier_sessions_of_a_large_document_block_no_search_and_can_still_be_rendered() {
    let mut client = Client::new();
    client.open(LOG, "log", &format!("{JOBS}{}", format!("{}\n", "x".repeat(999)).repeat(9000)));
    for version in 2..12 {
        client.infer(LOG, &[lines(0, 1 + version % 2)]);
        client.change(LOG, version.into(), cursor(8, 0), "x");
    }
    client.hover(LOG, 0, 0).unwrap();
    let spelled = client.request("rexample/render", json!({"uri": LOG, "flavor": "posix-ere"}));
    assert_eq!(spelled["text"], "^job [0-9]+ done$");
}

#[test]
fn ranges_go_both_ways_in_each_encoding() {
    for (encoding, width) in ENCODINGS {
        let mut client = create_client_with_encoding(encoding);
        client.open(LOG, "log", "😀é 10.0.0.7 x\r\n語 192.168.1.20 y\r\n😀😀 10.1.2.3\r\n");
        let after = |line, before: &str, length| {
            let start = before.chars().map(width).sum::<usize>() as u32;
            range(line, start, line, start + length)
        };
        let addresses = [after(0, "😀é ", 8), after(1, "語 ", 12), after(2, "😀😀 ", 8)];
        client.infer(LOG, &addresses[..2]);
        for visible in [Value::Null, lines(0, 2)] {
            let found = client.request("rexample/matches", json!({"uri": LOG, "range": visible}));
            assert_eq!(found["matches"], json!(addresses), "{encoding}");
        }
    }
}

#[test]
fn a_request_sees_the_edit_just_before_it_and_not_the_one_just_after() {
    let mut client = open_jobs_log(Client::new());
    let ids: Vec<_> = (1..=50)
        .map(|added| {
            client.change(LOG, added + 1, cursor(99, 0), "job 5 done\n");
            (client.start_infer(json!({"uri": LOG, "ranges": [lines(0, 2)]})), added)
        })
        .collect();
    for (id, added) in ids {
        let summary = format!("{} of {} lines match", 5 + added, 8 + added);
        assert_eq!(client.wait_for_response(id).unwrap()["candidates"][0]["summary"], summary);
    }
}
