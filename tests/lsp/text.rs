//! Documents and ranges that the tests share.

use serde_json::{Value, json};

use crate::client::Client;

pub const LOG: &str = "file:///logs/jobs.log";
/// Five of its eight lines are like the first three.
pub const JOBS: &str = "\
job 17 done
job 203 done
job 4 done
server started
job 58 died
job 9001 done
disk is full
job 66 done
";
pub const JOB_DONE: &str = r"^job \d+ done$";

pub fn range(start_line: u32, start: u32, end_line: u32, end: u32) -> Value {
    json!({"start": {"line": start_line, "character": start}, "end": {"line": end_line, "character": end}})
}

/// Whole lines, as VS Code selects them.
pub fn lines(first: u32, last: u32) -> Value {
    range(first, 0, last + 1, 0)
}

pub fn cursor(line: u32, character: u32) -> Value {
    range(line, character, line, character)
}

/// The line and the column of the `§` in an ASCII text.
pub fn find_cursor(marked: &str) -> (u32, u32) {
    let before = &marked[..marked.find('§').unwrap()];
    (before.matches('\n').count() as u32, before.rsplit('\n').next().unwrap().len() as u32)
}

/// `client`, with [`JOBS`] open.
pub fn open_jobs_log(mut client: Client) -> Client {
    client.open(LOG, "log", JOBS);
    client
}

/// A client with a session on the first three lines of [`JOBS`].
pub fn create_client_with_session() -> Client {
    let mut client = open_jobs_log(Client::new());
    assert_eq!(get_best_regex(&client.infer(LOG, &[lines(0, 2)])), JOB_DONE);
    client
}

pub fn get_best_regex(session: &Value) -> &str {
    session["candidates"][0]["regex"].as_str().unwrap()
}

pub fn is_match(regex: &str, line: &str) -> bool {
    fancy_regex::Regex::new(regex).unwrap().is_match(line).unwrap()
}

pub fn get_titles(actions: &[Value]) -> Vec<&str> {
    actions.iter().map(|action| action["title"].as_str().unwrap()).collect()
}

#[track_caller]
pub fn find_action<'a>(actions: &'a [Value], start: &str) -> &'a Value {
    let index = get_titles(actions).iter().position(|title| title.starts_with(start));
    &actions[index.unwrap_or_else(|| panic!("no {start:?} in {:?}", get_titles(actions)))]
}
