//! An oracle that keeps one command running.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::group::ProcessGroup;
use super::{Oracle, OracleAnswer, OracleError, POLL};
use crate::budget::Budget;

/// How long a command gets to end by itself once its input or output is closed.
const GRACE: Duration = Duration::from_millis(200);
/// No answer is longer.
const LINE_BYTES: u64 = 80;

/// Keeps a shell command running, writes it one JSON string per line, and reads `1` or `0` per line.
pub struct LineOracle {
    command: String,
    patience: Duration,
    session: Option<OracleSession>,
}

impl LineOracle {
    /// The command starts with the first query, and again whenever an answer takes longer than `patience`.
    pub fn new(command: String, patience: Duration) -> Self {
        Self { command, patience, session: None }
    }
}

impl Oracle for LineOracle {
    fn ask(&mut self, candidates: &[&str], budget: &Budget) -> Result<Vec<OracleAnswer>, OracleError> {
        let mut session = self.session.take().map_or_else(|| OracleSession::start(&self.command), Ok)?;
        let lines = candidates.iter().map(|&candidate| format!("{}\n", serde_json::Value::from(candidate)));
        // If nobody reads them, the lack of answers tells.
        let _ = session.questions.send(lines.collect());
        let mut answers = Vec::new();
        while answers.len() < candidates.len() {
            let answer = session.answer(self.patience, budget)?;
            answers.extend(answer);
            if matches!(answer, None | Some(OracleAnswer::Hung)) {
                // Late answers would be taken for those of the next questions, so the session ends here.
                return Ok(answers);
            }
        }
        self.session = Some(session);
        Ok(answers)
    }
}

impl Drop for LineOracle {
    fn drop(&mut self) {
        if let Some(OracleSession { questions, mut group, .. }) = self.session.take() {
            drop(questions);
            let _ = group.wait(GRACE, &Budget::default());
        }
    }
}

/// One run of the command. A thread serves each pipe, so that neither can block the learner.
struct OracleSession {
    group: ProcessGroup,
    questions: Sender<String>,
    answers: Receiver<String>,
}

impl OracleSession {
    fn start(command: &str) -> Result<Self, OracleError> {
        let mut group = ProcessGroup::start(command, Stdio::piped(), Stdio::inherit())?;
        let (questions, unwritten) = mpsc::channel::<String>();
        let (read, answers) = mpsc::sync_channel(1024);
        if let Some((mut stdin, stdout)) = group.leader.stdin.take().zip(group.leader.stdout.take()) {
            thread::spawn(move || unwritten.iter().try_for_each(|lines| stdin.write_all(lines.as_bytes())));
            let mut stdout = BufReader::new(stdout);
            thread::spawn(move || std::iter::from_fn(|| read_line(&mut stdout)).try_for_each(|line| read.send(line)));
        }
        Ok(Self { group, questions, answers })
    }

    /// The next answer; `None` if the budget runs out first.
    fn answer(&mut self, patience: Duration, budget: &Budget) -> Result<Option<OracleAnswer>, OracleError> {
        let started = Instant::now();
        while budget.check().is_ok() {
            match self.answers.recv_timeout(POLL).as_deref().map(str::trim) {
                Ok("1") => return Ok(Some(OracleAnswer::Valid)),
                Ok("0") => return Ok(Some(OracleAnswer::Invalid)),
                Ok(other) => return Err(OracleError::Garbled(other.to_owned())),
                Err(RecvTimeoutError::Timeout) if started.elapsed() < patience => {}
                Err(RecvTimeoutError::Timeout) => return Ok(Some(OracleAnswer::Hung)),
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.group.wait(GRACE, budget)?;
                    return Err(OracleError::Died(status.map_or("it closed its output".into(), |end| end.to_string())));
                }
            }
        }
        Ok(None)
    }
}

fn read_line(output: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    let length = output.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    (length > 0).then(|| String::from_utf8_lossy(&line).into_owned())
}
