//! `rexample replace --write` loses nothing.

use std::fs;
use std::process::Output;

use crate::replace::build_arguments;
use crate::support::{BINARY, CommandOutput, TestDirectory};

const PETS: [(&str, &str); 1] = [("cat", "tiger")];

fn run_write(directory: &TestDirectory, more: &[&str]) -> CommandOutput {
    directory.run(&build_arguments(&PETS, &[more, &["--write"]].concat()))
}

fn read_file(directory: &TestDirectory, name: &str) -> Vec<u8> {
    fs::read(directory.path().join(name)).unwrap()
}

fn list_file_names(directory: &TestDirectory) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(directory.path()).unwrap().map(|own| own.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn every_byte_outside_the_matches_stays() {
    let wide = |word: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        let text = format!("\u{feff}{word} 🚀\r\nĊ one {word}");
        text.encode_utf16().flat_map(bytes).collect()
    };
    let around = |word: &str, parts: &[&[u8]]| parts.join(word.as_bytes());
    let files = |word: &str| {
        [
            (around(word, &[b"\xef\xbb\xbf", b"\r\na ", b"\ra ", b"\n\n\r\nlast ", b""]), "utf-8"),
            (around(word, &[b"caf\xe9 ", b" \x81\n"]), "windows-1252"),
            (around(word, &[b"\x83\x5c ", b"\n\x87\x90\n"]), "shift_jis"),
            (wide(word, u16::to_le_bytes), "utf-8"),
            (wide(word, u16::to_be_bytes), "utf-8"),
            (wide(word, u16::to_le_bytes)[2..].to_vec(), "utf-16le"),
        ]
    };
    for ((old, encoding), (new, _)) in files("cat").into_iter().zip(files("tiger")) {
        let directory = TestDirectory::new().with_file("a.txt", &old);
        run_write(&directory, &["a.txt", "--encoding", encoding]).expect_stdout();
        assert_eq!(
            (read_file(&directory, "a.txt"), list_file_names(&directory)),
            (new, vec!["a.txt".to_owned()]),
            "{old:?}"
        );
    }
}

#[test]
fn a_large_file_is_edited_to_its_end() {
    let text = format!("{}{}", "no pet\r\n".repeat(400_000), "a cat, a cat\n".repeat(300_000));
    let directory = TestDirectory::new().with_file("a.txt", &text);
    assert!(run_write(&directory, &["a.txt"]).stderr.contains("600000 matches"));
    assert!(read_file(&directory, "a.txt") == text.replace("cat", "tiger").as_bytes());
}

/// Runs `replace` with `input` on stdin. Stdout may be any bytes.
fn run_filter(pairs: &[(&str, &str)], options: &[&str], input: &[u8]) -> Output {
    let directory = TestDirectory::new().with_file("input", input);
    let stdin = fs::File::open(directory.path().join("input")).unwrap();
    directory.create_command(BINARY).args(build_arguments(pairs, options)).stdin(stdin).output().unwrap()
}

/// Returns `tail` after 3 MB of text with matches, which is past the sample and the first block.
fn prepend_text(tail: &[u8]) -> Vec<u8> {
    ["here is a cat\n".repeat(220_000).as_bytes(), tail].concat()
}

fn encode_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_file_that_is_binary_or_invalid_anywhere_is_named_and_gets_no_edit_or_diff() {
    let cases = [
        (b"a cat\n\0\0".to_vec(), "utf-8", "binary"),
        (prepend_text(b"\0"), "utf-8", "binary"),
        (prepend_text(b"\0"), "windows-1252", "binary"),
        (b"a cat\n\x83\x5c\n".to_vec(), "utf-8", "line 2 is not UTF-8"),
        (prepend_text(b"\xc3"), "utf-8", "line 220001 is not UTF-8"),
        (prepend_text(b"\x83\n"), "shift_jis", "line 220001 is not Shift_JIS"),
        (b"a cat \xe9\n".to_vec(), "ascii", "line 1 is not ASCII"),
        ([encode_utf16("\u{feff}a cat\n"), vec![0, 0xd8]].concat(), "utf-8", "line 2 is not UTF-16"),
    ];
    for (bytes, encoding, cause) in cases {
        let directory = TestDirectory::new().with_file("bad", &bytes).with_file("good", "a cat\n");
        for mode in ["--diff", "--write"] {
            directory
                .run(&build_arguments(&PETS, &["bad", mode, "--encoding", encoding]))
                .assert_error(&["bad: ", cause]);
        }
        let diff = directory.run(&build_arguments(&PETS, &["bad", "good", "--encoding", encoding]));
        assert_eq!(diff.stdout, "--- ./good\n+++ ./good\n@@ -1,1 +1,1 @@\n-a cat\n+a tiger\n", "{cause}");
        assert_eq!(diff.status, Some(2));

        let output = run_write(&directory, &[".", "--encoding", encoding]);
        assert!(output.stderr.contains("bad: skipped") && output.stderr.contains(cause), "{output:?}");
        assert_eq!(output.status, Some(if cause == "binary" { 0 } else { 2 }));
        assert!(read_file(&directory, "bad") == bytes && read_file(&directory, "good") == b"a tiger\n", "{cause}");
    }
}

#[test]
fn a_diff_of_stdin_requires_text_to_the_end() {
    let output = run_filter(&PETS, &["--diff"], &prepend_text(b"\xff\n"));
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(run_filter(&PETS, &["--diff"], b"a cat\n").stdout.ends_with(b"-a cat\n+a tiger\n"));
}

#[test]
fn a_filter_keeps_invalid_bytes_and_treats_them_as_letters() {
    let output = run_filter(&PETS, &[], b"a cat\nun cat\xe9chisme\n\xe2\x82 cat \xff cat\n\xc3");
    assert_eq!(output.stdout, b"a tiger\nun cat\xe9chisme\n\xe2\x82 tiger \xff tiger\n\xc3");
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 2 is not UTF-8"), "{output:?}");

    let build_utf16 = |word| [encode_utf16(&format!("\u{feff}a {word} ")), vec![0, 0xdc, b'\n', 0]].concat();
    assert_eq!(run_filter(&PETS, &[], &build_utf16("cat")).stdout, build_utf16("tiger"));
}

#[test]
fn a_filter_reports_a_match_that_may_be_part_of_a_multibyte_character() {
    // 0x83 0x5C is one character in Shift_JIS.
    let output = run_filter(&[("\\", "/")], &[], b"a\\b\n\x83\x5c\n");
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b"a/b\n\x83\x5c\n"[..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("because of invalid bytes: 1"), "{output:?}");
}

#[test]
fn new_text_must_decode_to_itself_in_the_named_encoding() {
    let cases: [(_, _, Option<&[u8]>); 14] = [
        ("latin1", "猫", None),
        ("ISO-8859-1", "€", None),
        ("iso-8859-9", "€", None),
        ("us-ascii", "é", None),
        ("shift_jis", "¥", None),
        ("euc-jp", "‾", None),
        ("shift_jis", "①", None),
        ("gb2312", "貓", None),
        ("euc-kr", "똠", None),
        ("iso-8859-1", "é", Some(b"\xe9")),
        ("windows-1252", "€", Some(b"\x80")),
        ("shift_jis", "猫", Some(b"\x94\x4c")),
        ("windows-31j", "①", Some(b"\x87\x40")),
        ("gbk", "貓", Some(b"\xd8\x88")),
    ];
    for (encoding, replacement, expected) in cases {
        let directory = TestDirectory::new().with_file("a.txt", "a cat\n");
        let output =
            directory.run(&build_arguments(&[("cat", replacement)], &["a.txt", "--write", "--encoding", encoding]));
        if expected.is_none() {
            output.assert_error(&["a.txt", "cannot represent", replacement]);
        }
        assert_eq!(read_file(&directory, "a.txt"), [b"a ", expected.unwrap_or(b"cat"), b"\n"].concat(), "{encoding}");
    }
}

#[test]
fn a_line_whose_unedited_bytes_would_change_gets_no_edit_and_no_partial_diff() {
    // 0x87 0x90 and 0x81 0xE0 are the same character.
    let bytes = prepend_text(
        &[&b"no pet\n".repeat(40_000)[..], b"a cat\n", &b"-\n".repeat(99_000), b"\x87\x90 cat\n"].concat(),
    );
    let directory = TestDirectory::new().with_file("a.txt", &bytes);
    for mode in ["--diff", "--write"] {
        directory
            .run(&build_arguments(&PETS, &["a.txt", mode, "--encoding", "ms932"]))
            .assert_error(&["unedited bytes"]);
    }
    assert!(read_file(&directory, "a.txt") == bytes && list_file_names(&directory) == ["a.txt"]);
}

#[test]
fn a_missing_file_is_named_and_the_others_are_changed() {
    let directory = TestDirectory::new().with_file("a.txt", "a cat\n");
    for mode in ["--json", "--write"] {
        let output = directory.run(&build_arguments(&PETS, &["missing", "a.txt", mode]));
        assert!(output.status == Some(2) && output.stderr.contains("missing: "), "{output:?}");
    }
    assert_eq!(read_file(&directory, "a.txt"), b"a tiger\n");
}

#[test]
fn hard_links_are_edited_once() {
    let directory = TestDirectory::new().with_file("a.txt", "a cat\n");
    fs::hard_link(directory.path().join("a.txt"), directory.path().join("b.txt")).unwrap();
    directory.run(&build_arguments(&[("cat", "cat cat")], &[".", "--write"])).expect_stdout();
    assert_eq!([read_file(&directory, "a.txt"), read_file(&directory, "b.txt")], [b"a cat cat\n"; 2]);
}

/// Creates a directory with `files`, whose names may have parent directories.
fn create_tree(files: &[(&str, &[u8])]) -> TestDirectory {
    files.iter().fold(TestDirectory::new(), |directory, (name, bytes)| {
        fs::create_dir_all(directory.path().join(name).parent().unwrap()).unwrap();
        directory.with_file(name, bytes)
    })
}

#[test]
fn gitignore_applies_without_a_repository_and_despite_an_invalid_pattern() {
    for root in [".", "src"] {
        let directory =
            create_tree(&[(".gitignore", b"[z-a]\nvendor\n"), ("src/a", b"a cat\n"), ("src/vendor/b", b"a cat\n")]);
        let output = run_write(&directory, &[root]);
        assert!(output.status == Some(0) && output.stderr.contains(".gitignore: line 1"), "{output:?}");
        assert_eq!(
            [read_file(&directory, "src/a"), read_file(&directory, "src/vendor/b")],
            [&b"a tiger\n"[..], b"a cat\n"]
        );
    }
}

#[test]
fn gitignore_above_a_repository_does_not_apply() {
    let directory = create_tree(&[(".gitignore", b"*\n"), ("project/.git/HEAD", b""), ("project/a", b"a cat\n")]);
    run_write(&directory, &["project"]).expect_stdout();
    assert_eq!(read_file(&directory, "project/a"), b"a tiger\n");
}

#[test]
fn a_directory_with_an_unreadable_ignore_file_is_skipped() {
    let directory = create_tree(&[("a", b"a cat\n"), ("src/.gitignore", b"# d\xe9j\xe0\nb\n"), ("src/b", b"a cat\n")]);
    for root in ["src", "."] {
        let output = run_write(&directory, &[root]);
        assert!(output.status == Some(2) && output.stderr.contains(".gitignore"), "{output:?}");
    }
    assert_eq!([read_file(&directory, "a"), read_file(&directory, "src/b")], [&b"a tiger\n"[..], b"a cat\n"]);
}

#[test]
fn diff_headers_are_relative_with_forward_slashes_or_refused() {
    let (directory, other_directory) = (create_tree(&[("src/a", b"a cat\n")]), TestDirectory::new());
    let absolute_path = directory.path().join("src");
    let options = build_arguments(&PETS, &[absolute_path.to_str().unwrap()]);
    assert!(directory.run(&options).expect_stdout().starts_with("--- ./src/a\n+++ ./src/a\n"));
    let output = other_directory.run(&options);
    assert_eq!((output.status, output.stdout.as_str()), (Some(2), ""));
    assert!(output.stderr.contains("outside the current directory"), "{output:?}");
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_file_with_another_writer_is_named_and_the_others_are_changed() {
    let directory = TestDirectory::new().with_file("a.log", "a cat\n").with_file("b.log", "a cat\n");
    let mut writer = fs::File::options().append(true).open(directory.path().join("a.log")).unwrap();
    // On Windows the share mode allows readers too.
    let _reader = fs::File::open(directory.path().join("b.log")).unwrap();
    let output = run_write(&directory, &["."]);
    assert!(output.status == Some(2) && output.stderr.contains("a.log: not changed: another process"), "{output:?}");
    std::io::Write::write_all(&mut writer, b"later\n").unwrap();
    assert_eq!(
        [read_file(&directory, "a.log"), read_file(&directory, "b.log")],
        [&b"a cat\nlater\n"[..], b"a tiger\n"]
    );
    assert_eq!(list_file_names(&directory), ["a.log", "b.log"]);
}

#[test]
fn a_directory_is_walked_as_ripgrep_does_and_only_write_changes_it() {
    let skipped = [(".hidden", "a cat\n"), ("built.txt", "a cat\n"), ("picture", "a cat\0\n")];
    let directory = TestDirectory::new()
        .with_file(".ignore", "built.*\n")
        .with_file("a.txt", "a cat\n")
        .with_file("b.txt", "no pet\n");
    let directory = skipped.iter().fold(directory, |directory, (name, text)| directory.with_file(name, text));
    assert_eq!(
        directory.run(&build_arguments(&PETS, &["."])).expect_stdout(),
        "--- ./a.txt\n+++ ./a.txt\n@@ -1,1 +1,1 @@\n-a cat\n+a tiger\n"
    );
    assert_eq!(read_file(&directory, "a.txt"), b"a cat\n");
    let untouched = || fs::metadata(directory.path().join("b.txt")).unwrap().modified().unwrap();
    let before = untouched();
    run_write(&directory, &["."]).expect_stdout();
    assert_eq!((read_file(&directory, "a.txt"), untouched()), (b"a tiger\n".to_vec(), before));
    skipped.iter().for_each(|(name, text)| assert_eq!(read_file(&directory, name), text.as_bytes()));
}

#[test]
fn a_read_only_file_is_named_and_the_others_are_changed() {
    let directory = TestDirectory::new().with_file("a.txt", "a cat\n").with_file("b.txt", "a cat\n");
    let mut permissions = fs::metadata(directory.path().join("a.txt")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(directory.path().join("a.txt"), permissions).unwrap();
    let output = run_write(&directory, &["."]);
    assert!(output.status == Some(2) && output.stderr.contains("a.txt: not changed: it is read-only"), "{output:?}");
    assert_eq!([read_file(&directory, "a.txt"), read_file(&directory, "b.txt")], [&b"a cat\n"[..], b"a tiger\n"]);
    assert_eq!(list_file_names(&directory), ["a.txt", "b.txt"]);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Child;

    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

    use super::{PETS, list_file_names, read_file, run_write};
    use crate::replace::build_arguments;
    use crate::support::{BINARY, TestDirectory, wait_for_output};

    #[test]
    fn links_and_permissions_stay_and_each_file_is_edited_once() {
        let directory = TestDirectory::new().with_file("a.txt", "a cat\n").with_file("b.txt", "a cat\n");
        let path = |name| directory.path().join(name);
        symlink("a.txt", path("soft")).unwrap();
        fs::hard_link(path("b.txt"), path("hard")).unwrap();
        fs::set_permissions(path("a.txt"), Permissions::from_mode(0o751)).unwrap();
        directory
            .run(&build_arguments(&[("cat", "cat cat")], &["soft", "a.txt", "b.txt", "hard", "--write"]))
            .expect_stdout();
        ["a.txt", "b.txt", "hard"].iter().for_each(|name| assert_eq!(read_file(&directory, name), b"a cat cat\n"));
        assert!(path("soft").is_symlink());
        assert_eq!(fs::metadata(path("a.txt")).unwrap().permissions().mode() & 0o777, 0o751);
        run_write(&directory, &["-"]).assert_error(&["stdin"]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn an_inherited_descriptor_counts_as_a_writer() {
        let directory = TestDirectory::new().with_file("a.log", "a cat\n");
        let shell_arguments = ["-c", r#"exec "$@" 7>>a.log"#, "sh", BINARY];
        let child = directory
            .create_command("sh")
            .args(shell_arguments)
            .args(build_arguments(&PETS, &["a.log", "--write"]))
            .spawn();
        wait_for_output(child.unwrap(), b"").assert_error(&["a.log", "open for writing"]);
    }

    #[test]
    fn patch_and_git_apply_change_the_file_that_was_named() {
        use std::ffi::OsStr;
        use std::os::unix::ffi::OsStrExt;

        let mut file_names: Vec<&[u8]> = vec![b"a", b"two words", "é \"q\" \\".as_bytes()];
        if cfg!(target_os = "linux") {
            file_names.extend([&b"caf\xe9"[..], b"tab\there\n\x1b", b"trailing "]);
        }
        for tool in ["patch -s -p0", "git apply", "git init -q && git apply"] {
            for root in ["src", "./src/../src", "link", "ABSOLUTE"] {
                let directory = super::create_tree(&[("a", b"a cat\n"), ("src/a", b"")]);
                let paths = file_names.iter().map(|name| directory.path().join("src").join(OsStr::from_bytes(name)));
                paths.clone().for_each(|path| fs::write(path, "a cat\n").unwrap());
                symlink("src", directory.path().join("link")).unwrap();
                symlink("src/a", directory.path().join("file_link")).unwrap();
                let root = root.replace("ABSOLUTE", directory.path().join("src").to_str().unwrap());
                let diff = directory.run(&build_arguments(&PETS, &["file_link", &root]));
                wait_for_output(
                    directory.create_command("sh").args(["-c", tool]).spawn().unwrap(),
                    diff.expect_stdout().as_bytes(),
                )
                .expect_stdout();
                paths.for_each(|path| assert_eq!(fs::read(&path).unwrap(), b"a tiger\n", "{tool}: {path:?}"));
                assert_eq!(read_file(&directory, "a"), b"a cat\n");
                assert!(directory.path().join("file_link").is_symlink());
            }
        }
    }

    #[test]
    fn a_full_disk_leaves_the_file_unchanged() {
        let text = "a cat\n".repeat(10_000);
        let directory = TestDirectory::new().with_file("a.txt", &text);
        let limited = ["-c", r#"ulimit -f 16; exec "$@""#, "sh", BINARY];
        let child =
            directory.create_command("sh").args(limited).args(build_arguments(&PETS, &["a.txt", "--write"])).spawn();
        wait_for_output(child.unwrap(), b"").assert_error(&["a.txt", "not changed"]);
        assert_eq!(
            (read_file(&directory, "a.txt"), list_file_names(&directory)),
            (text.into_bytes(), vec!["a.txt".to_owned()])
        );
    }

    /// A run that has been stopped while its draft is far from done.
    fn interrupt_write(text: &str) -> (TestDirectory, Child) {
        loop {
            let directory = TestDirectory::new().with_file("a.txt", text);
            let mut child = directory.spawn(&build_arguments(&PETS, &["a.txt", "--write"]));
            while list_file_names(&directory).len() == 1 && child.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            let pid = Pid::from_child(&child);
            if child.try_wait().unwrap().is_none() && kill_process(pid, Signal::STOP).is_ok() {
                let is_stopped = waitpid(Some(pid), WaitOptions::UNTRACED).unwrap().is_some_and(|own| own.1.stopped());
                if is_stopped && read_file(&directory, &list_file_names(&directory)[0]).len() < text.len() / 2 {
                    return (directory, child);
                }
                let _ = kill_process(pid, Signal::CONT);
            }
            let _ = child.wait();
        }
    }

    #[test]
    fn an_interrupt_or_another_writer_leaves_the_file_alone() {
        let text = "a cat\n".repeat(3_000_000);
        let (directory, child) = interrupt_write(&text);
        [Signal::INT, Signal::CONT].into_iter().for_each(|own| kill_process(Pid::from_child(&child), own).unwrap());
        assert_eq!(wait_for_output(child, b"").status, Some(130));
        assert!(read_file(&directory, "a.txt") == text.as_bytes() && list_file_names(&directory) == ["a.txt"]);

        let (directory, child) = interrupt_write(&text);
        fs::OpenOptions::new().append(true).open(directory.path().join("a.txt")).unwrap().write_all(b"more\n").unwrap();
        kill_process(Pid::from_child(&child), Signal::CONT).unwrap();
        wait_for_output(child, b"").assert_error(&["a.txt", "modified it during the edit"]);
        assert!(
            read_file(&directory, "a.txt") == format!("{text}more\n").as_bytes()
                && list_file_names(&directory) == ["a.txt"]
        );
    }
}
