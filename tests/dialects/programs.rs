//! Runs other programs.

use std::io::{ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Command, Output};

/// What `command` makes of `input`. A program that is not installed gives `None` and a notice, or fails under CI.
pub fn run(command: &[&str], folder: &Path, input: &str) -> Option<Output> {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let settings = [("LC_ALL", "C.UTF-8"), ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_NOLOGO", "1")];
    match Command::new(command[0]).args(&command[1..]).current_dir(folder).envs(settings).stdin(stdin).output() {
        Err(error) if error.kind() == ErrorKind::NotFound && std::env::var_os("CI").is_none() => {
            // The test harness would hide `eprintln!`.
            let notice = format!("SKIPPED: {} is not installed; see .ci/install-engines\n", command[0]);
            std::io::stderr().write_all(notice.as_bytes()).unwrap();
            None
        }
        result => Some(result.unwrap_or_else(|error| panic!("cannot run {}: {error}", command[0]))),
    }
}

/// The lines that a program printed.
pub fn lines(output: &Output) -> Vec<String> {
    String::from_utf8_lossy(&output.stdout).split_terminator('\n').map(str::to_owned).collect()
}

/// The seed of generated cases: `SEED` in the environment, to try others.
pub fn seeded() -> fastrand::Rng {
    fastrand::Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()))
}
