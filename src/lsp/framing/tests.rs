use serde_json::json;

use super::*;

fn build_frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

fn read_all_messages(mut input: &[u8]) -> Vec<IncomingMessage> {
    std::iter::from_fn(|| read_message(&mut input)).collect()
}

const PING: &[u8] = br#"{"jsonrpc":"2.0","id":7,"method":"ping"}"#;

fn create_ping() -> IncomingMessage {
    IncomingMessage::Request(Request::build("ping").id(7).finish())
}

#[test]
fn invalid_text_keeps_its_width() {
    let cases: [(&[u8], &str); 6] = [
        (br"a\ud83db", "a\u{fffd}b"),
        (br"\ude00\ud83d\ude00\ud83d", "\u{fffd}😀\u{fffd}"),
        (br"\ud83d\ud83d\ude00", "\u{fffd}😀"),
        (br"\\ud83d\ud83d", "\\ud83d\u{fffd}"),
        (b"caf\xe9", "caf\x1a"),
        (b"\xf0\x9f\x98!\\\\\xff", "\x1a\x1a\x1a!\\\x1a"),
    ];
    for (text, expected) in cases {
        let body = [br#"{"method":"m","params":""#, text, br#""}"#].concat();
        assert_eq!(
            read_all_messages(&build_frame(&body)),
            [IncomingMessage::Request(Request::build("m").params(json!(expected)).finish())]
        );
    }
}

#[test]
fn invalid_bytes_before_a_message_are_skipped() {
    let prefixes: [&[u8]; 5] =
        [b"\r\n\r\n", b"hello", b"Content-Length: x\r\n\r\n{}", b"Content-Length: -1\r\n\r\n", b"\xff\n"];
    let long_lines = (0..3 * MAX_HEADER_BYTES).map(|length| vec![b'x'; length]);
    for prefix in prefixes.into_iter().map(Vec::from).chain(long_lines) {
        assert_eq!(read_all_messages(&[prefix, build_frame(PING)].concat()), [create_ping()]);
    }
}

#[test]
fn a_length_past_the_limit_is_rejected_immediately() {
    let messages = read_all_messages(&[b"Content-Length: 99999999999\r\n\r\n{}".to_vec(), build_frame(PING)].concat());
    let [IncomingMessage::Invalid(response), next] = &messages[..] else { panic!("{messages:?}") };
    assert!(response.error().unwrap().message.contains("512 MB"));
    assert_eq!(*next, create_ping());
}

/// Set `REXAMPLE_FUZZ_ROUNDS` to fuzz for longer.
#[test]
fn a_mutated_message_does_not_lose_the_next_one() {
    let seeds: [&[u8]; 3] = [
        PING,
        r#"{"method":"textDocument/didChange","params":{"text":"é\ud83d\ude00\\ 😀\n","at":[1,2.5]}}"#.as_bytes(),
        br#"{"id":"a","error":{"code":-1,"message":"no"}}"#,
    ];
    let splices: [&[u8]; 8] =
        [br"\ud800", br"\udc00", br"\u", b"\\", b"\xf0\x9f", b"\r\n\r\n", b"Content-Length: 3\r\n", b"[[[["];
    let mut random = fastrand::Rng::with_seed(1);
    let mutate = |random: &mut fastrand::Rng, mut bytes: Vec<u8>| {
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..=bytes.len());
            let end = (start + random.usize(..4)).min(bytes.len());
            let random_byte = [random.u8(..)];
            let splice = [&random_byte, &[][..], random.choice(splices).unwrap()][random.usize(..3)];
            bytes.splice(start..end, splice.iter().copied());
        }
        bytes
    };
    let rounds = std::env::var("REXAMPLE_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let seed = random.choice(seeds).unwrap();
        let body = mutate(&mut random, seed.to_vec());
        let messages = read_all_messages(&[build_frame(&body), build_frame(PING)].concat());
        assert!(messages.len() == 2 && messages[1] == create_ping(), "{}", body.escape_ascii());

        // A wrong length can swallow what follows, but no more than that length.
        let mutated = mutate(&mut random, build_frame(seed));
        let messages = read_all_messages(&[&mutated[..], &[b' '; 1000], &build_frame(PING)].concat());
        let length = read_headers(&mut [&mutated[..], b"\n\n"].concat().as_slice()).unwrap_or(0);
        assert!(length > 1000 || messages.last() == Some(&create_ping()), "{}", mutated.escape_ascii());
    }
}
