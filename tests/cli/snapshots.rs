//! Snapshots of the command line's interface. `INSTA_UPDATE=always cargo test --test cli snapshots::` updates them.

use crate::support::{BINARY, TestDirectory, wait_for_output};

#[test]
fn help_of_each_command() {
    let (directory, mut help) = (TestDirectory::new(), String::new());
    for command in [
        "",
        "infer",
        "table",
        "replace",
        "repair",
        "preview",
        "explain",
        "kinds",
        "dfa",
        "grammar",
        "lsp",
        "completions",
    ] {
        let arguments: Vec<&str> = command.split_whitespace().chain(["--help"]).collect();
        let child = directory.create_command(BINARY).args(&arguments).env("COLUMNS", "100").spawn().unwrap();
        let output = wait_for_output(child, b"");
        help += &format!("$ rexample {}\n{}\n", arguments.join(" "), output.expect_stdout());
    }
    insta::assert_snapshot!("help", help.replace("rexample.exe", "rexample"));
}

#[test]
fn json_output_of_infer() {
    let directory = TestDirectory::new().with_file("log", "job 1 done\njob 22 done\ndisk full\njob 305 done\n");
    let output =
        directory.run(&["infer", "-e", "job 1 done", "-e", "job 22 done", "--context", "log", "--top", "1", "--json"]);
    insta::assert_snapshot!("infer_json", format!("{:#}", output.parse_json()));
}
