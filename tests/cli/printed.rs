//! What is printed is what was checked. `tests/dialects` shows that in the engines; these are the cases that users met.

use fancy_regex::Regex;

use crate::support::{CommandOutput, TestDirectory, assert_matches_and_rejects, run_rexample};

fn infer_regex(document: &str, args: &[&str]) -> CommandOutput {
    TestDirectory::new().with_file("log", document).run(&[&["infer", "--context", "log", "--json"], args].concat())
}

/// What the first candidate finds, which must be as much as it says.
#[track_caller]
fn find_matches<'a>(document: &'a str, args: &[&str]) -> Vec<&'a str> {
    let best = &infer_regex(document, args).parse_json()["candidates"][0];
    let (regex, group) = (Regex::new(best["regex"].as_str().unwrap()).unwrap(), best["group"].as_u64().unwrap());
    let matches = document.split_terminator('\n').flat_map(|line| regex.captures_iter(line));
    let found: Vec<_> = matches.map(|groups| groups.unwrap().get(group as usize).unwrap().as_str()).collect();
    assert_eq!(best["matches"], found.len(), "{best}");
    found
}

#[test]
fn touching_fragments_are_all_found_without_lookaround() {
    for other in ["# café", "version 1.2.3.4.5"] {
        let document = format!("allow 10.0.0.1 10.0.0.2 10.0.0.3 10.0.0.4\n{other}\n");
        let found = find_matches(&document, &["--fragments", "-e", "10.0.0.1", "-e", "10.0.0.2", "--flavor", "go"]);
        assert!(found.starts_with(&["10.0.0.1", "10.0.0.2", "10.0.0.3", "10.0.0.4"]), "{found:?}");
    }
}

#[test]
fn any_number_of_fragments_are_found_at_their_offsets() {
    let document: String = (0..400).map(|row| format!("{},{},x\n", 1000 + row, 5000 + 7 * row)).collect();
    let column: Vec<_> = document.lines().map(|line| &line[5..9]).collect();
    assert_eq!(find_matches(&document, &["--fragments", "-e", &column[..301].join("\n")]), column);
    let names = find_matches("getUserName()\ngetGroupName()\n", &["--fragments", "-e", "User", "-e", "Group"]);
    assert!(names.contains(&"User") && names.contains(&"Group"), "{names:?}");
}

#[test]
fn no_occurrence_of_a_counter_example_matches() {
    let document = "x 77\n".repeat(6000) + "id=12\nid=34\nid=77\nid=56\nid=908\n";
    assert_eq!(
        find_matches(&document, &["--fragments", "-e", "12", "-e", "34", "-x", "77"]),
        ["12", "34", "56", "908"]
    );
}

#[test]
fn a_regex_is_checked_without_its_anchors() {
    let args = ["-e", "id 12", "-e", "id 34", "-x", "id 123", "--no-anchors"];
    assert_eq!(find_matches("id 12\nid 34\nid 123\nold id 12\n", &args), ["id 12", "id 34", "id 12"]);
    assert_matches_and_rejects(
        &run_rexample(&[&["infer"], &args[..]].concat(), "").compile_regex(),
        &["id 12"],
        &["id 123"],
    );
    let refused = run_rexample(&["infer", "-e", "a b", "-x", "a b a b", "--no-anchors"], "");
    assert!(refused.status == Some(1) && refused.stderr.contains("needs its anchors"), "{refused:?}");
}

#[test]
fn a_carriage_return_hides_no_line_and_is_in_no_fragment() {
    let document = "job 1 done,a b\r\njob 22 done,c\r\njob 3 done,d-e f\r\n";
    assert_eq!(
        find_matches(document, &["-e", "job 1 done,a b", "-e", "job 22 done,c", "-e", "job 3 done,d-e f"]).len(),
        3
    );
    assert_eq!(find_matches(document, &["--fragments", "-e", "a b", "-e", "c", "-e", "d-e f"]), ["a b", "c", "d-e f"]);
}

#[test]
fn an_accent_elsewhere_changes_no_rendering() {
    for flavor in ["pcre", "python", "rust", "posix-ere", "vim"] {
        let args = ["--fragments", "-e", "id=ab_1", "-e", "id=cd_2", "--top", "1", "--flavor", flavor];
        let [plain, accented] =
            ["cafe", "café"].map(|word| infer_regex(&format!("id=ab_1\nid=cd_2\n# {word}\n"), &args));
        assert_eq!(accented, plain);
    }
}

#[test]
fn a_regex_too_large_for_its_engine_is_refused_with_the_flavors_that_take_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut words =
        || (0..3000).map(|_| (0..16).map(|_| rng.lowercase()).chain(['\n']).collect::<String>()).collect::<String>();
    let directory = TestDirectory::new().with_file("good", words()).with_file("bad", words());
    let refused = directory.run(&["infer", "good", "--reject", "bad"]);
    assert_eq!((refused.status, refused.stdout.as_str()), (Some(1), ""));
    assert!(refused.stderr.contains("too large to compile; these flavors can: python"), "{refused:?}");
    assert_eq!(directory.run(&["infer", "good", "--reject", "bad", "--flavor", "python"]).status, Some(0));
}
