//! Runs the binary in a directory of its own.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_rexample");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn read_fixture(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join("fixtures").join(name)).unwrap()
}

/// A directory for the files that a command reads.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::write(self.path().join(name), bytes).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn create_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, args: &[&str]) -> Child {
        self.create_command(BINARY).args(args).spawn().unwrap()
    }

    pub fn run(&self, args: &[&str]) -> CommandOutput {
        wait_for_output(self.spawn(args), b"")
    }
}

/// Runs the binary on `stdin`.
pub fn run_rexample(args: &[&str], stdin: impl AsRef<[u8]>) -> CommandOutput {
    wait_for_output(TestDirectory::new().spawn(args), stdin.as_ref())
}

/// Feeds `stdin` to a child, and waits for it.
pub fn wait_for_output(mut child: Child, stdin: &[u8]) -> CommandOutput {
    let pipe = child.stdin.take();
    thread::scope(|scope| {
        // The child may refuse its input before it has all of it.
        scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(stdin)));
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        CommandOutput { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    })
}

#[derive(Debug, PartialEq)]
pub struct CommandOutput {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Stdout, after a success.
    #[track_caller]
    pub fn expect_stdout(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(self.expect_stdout()).unwrap()
    }

    /// The one line of stdout, compiled.
    #[track_caller]
    pub fn compile_regex(&self) -> fancy_regex::Regex {
        assert_eq!(self.expect_stdout().lines().count(), 1, "{self:?}");
        fancy_regex::Regex::new(self.stdout.trim_end_matches('\n')).unwrap()
    }

    /// Checks for exit 2, and a message of one line that contains all of `causes`.
    #[track_caller]
    pub fn assert_error(&self, causes: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str(), self.stderr.lines().count()), (Some(2), "", 1), "{self:?}");
        assert!(causes.iter().all(|cause| self.stderr.contains(cause)), "{causes:?} in {self:?}");
    }
}

#[track_caller]
pub fn assert_matches_and_rejects(regex: &fancy_regex::Regex, accepted: &[&str], rejected: &[&str]) {
    for (texts, expected) in [(accepted, true), (rejected, false)] {
        for text in texts {
            assert_eq!(regex.is_match(text).unwrap(), expected, "{regex} on {text:?}");
        }
    }
}
