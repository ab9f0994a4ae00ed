//! The `rexample` binary.

fn main() -> std::process::ExitCode {
    rexample::cli::run()
}
