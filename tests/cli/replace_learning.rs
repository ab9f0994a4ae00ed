//! `replace::learn`: which spans a rule edits, and how rules are ranked.

use proptest::prelude::*;
use rexample::budget::Budget;
use rexample::document::Document;
use rexample::patterns::UserPattern;
use rexample::replace::{Pair, Request, Rule, learn_literal, learn_with_patterns};

use crate::property::create_config;

fn learn_rules(pairs: &[(&str, &str)], text: &str, user_patterns: &[UserPattern], top: usize) -> Vec<Rule> {
    let pairs: Vec<Pair<'_>> = pairs.iter().map(|&(from, to)| Pair { from, to }).collect();
    let document = Document::new(text.to_owned()).unwrap();
    let request = Request { pairs: &pairs, document: &document, flavor: None, top };
    learn_with_patterns(&request, user_patterns, &Budget::default()).unwrap()
}

fn learn_rule(pairs: &[(&str, &str)], text: &str) -> Rule {
    learn_rules(pairs, text, &[], 1).remove(0)
}

fn apply_rule(rule: &Rule, text: &str) -> String {
    text.lines().map(|line| rule.rewriter().rewrite(line) + "\n").collect()
}

#[track_caller]
fn assert_output(pairs: &[(&str, &str)], text: &str, expected: &str) {
    let rule = learn_rule(pairs, text);
    assert_eq!(apply_rule(&rule, text), expected);
}

fn format_log_line(index: usize, user: &str) -> String {
    let (minute, duration) = (index % 60, index * 37 % 900);
    format!("2025-06-01 08:{minute:02}:17 gateway accepted a session for user={user} from=node{index} in {duration} ms")
}

#[test]
fn one_identifier_masks_its_type_in_any_context() {
    let text = "peer 192.0.2.7 left\n[198.51.100.23]:443, via_203.0.113.9\nversion 1.2.3\n";
    assert_output(&[("192.0.2.7", "<ip>")], text, "peer <ip> left\n[<ip>]:443, via_<ip>\nversion 1.2.3\n");
    let text = "To: kim@example.org\ncc <zoë+news@mail.example.com>, @team\n";
    assert_output(&[("To: kim@example.org", "To: hidden")], text, "To: hidden\ncc <hidden>, @team\n");
}

#[test]
fn an_address_that_becomes_another_address_is_a_literal_edit() {
    let text = "dns 192.0.2.7\n\ngateway is 192.0.2.1\n  fallback = 192.0.2.7;\n";
    let expected = "dns 198.51.100.4\n\ngateway is 192.0.2.1\n  fallback = 198.51.100.4;\n";
    assert_output(&[("192.0.2.7", "198.51.100.4")], text, expected);
}

#[test]
fn a_user_pattern_defines_the_masked_values() {
    let text = "ticket AB-12 is open\nsee QRS-7781x and AB 12\n";
    let patterns = [UserPattern::new("ticket", r"[A-Z]+-\d+x?").unwrap()];
    let rule = learn_rules(&[("AB-12", "#")], text, &patterns, 1).remove(0);
    assert_eq!(apply_rule(&rule, text), "ticket # is open\nsee # and AB 12\n");
}

#[test]
fn a_wrapped_field_is_found_by_its_context_in_any_script() {
    let users = ["ines", "tom", "oskar", "li", "marta", "jo"];
    let text: String = (0..60).map(|index| format_log_line(index, users[index % users.len()]) + "\n").collect();
    let lines = [0, 1, 2].map(|index| {
        [users[index].to_owned(), format!("<{}>", users[index])].map(|user| format_log_line(index, &user))
    });
    let rule = learn_rule(&lines.each_ref().map(|[from, to]| (from.as_str(), to.as_str())), &text);
    assert_eq!(rule.rewriter().rewrite(&format_log_line(5, "jo")), format_log_line(5, "<jo>"));
    assert_eq!(rule.rewriter().rewrite(&format_log_line(9, "søren")), format_log_line(9, "<søren>"));
}

#[test]
fn an_edit_of_a_cell_stays_in_its_column() {
    let text = "sku,made,sold\nA1,2021-07-09,2021-08-15\nB2,,2022-02-03\nC3,2020-11-30,\nD4,2019-05-06,2019-05-28\n";
    let expected =
        "sku,made,sold\nA1,09.07.2021,2021-08-15\nB2,,2022-02-03\nC3,30.11.2020,\nD4,06.05.2019,2019-05-28\n";
    assert_output(&[("A1,2021-07-09,2021-08-15", "A1,09.07.2021,2021-08-15")], text, expected);
    assert_output(&[("2021-07-09", "09.07.2021")], text, expected);
}

#[test]
fn an_edit_of_a_column_skips_the_header_and_keeps_quotes() {
    let text = "rank,town,area\n1,Port Ellen,12\n2,\"Ayr, south\",40\n3,Oban,7\n4,Fort William,31\n";
    let expected = "rank,town,area\n1,PORT ELLEN,12\n2,\"AYR, SOUTH\",40\n3,OBAN,7\n4,FORT WILLIAM,31\n";
    assert_output(&[("1,Port Ellen,12", "1,PORT ELLEN,12")], text, expected);
}

#[test]
fn every_match_in_a_cell_is_edited_and_none_in_another_column() {
    let text =
        "no,street name,owner\n1,Mill Lane,A Bell\n2,Old Kent Road,C Day\n3,Quay,E Fox\n4,The Long Hill Way,G Hay\n";
    let expected =
        "no,street name,owner\n1,Mill_Lane,A Bell\n2,Old_Kent_Road,C Day\n3,Quay,E Fox\n4,The_Long_Hill_Way,G Hay\n";
    let pairs = [("1,Mill Lane,A Bell", "1,Mill_Lane,A Bell"), ("2,Old Kent Road,C Day", "2,Old_Kent_Road,C Day")];
    assert_output(&pairs, text, expected);
}

#[test]
fn an_extended_identifier_is_renamed_alone() {
    let text = "retry = 1\ndelay = 5\nlimit = 9\nretry = 3\n";
    assert_output(
        &[("retry = 1", "retry_count = 1")],
        text,
        "retry_count = 1\ndelay = 5\nlimit = 9\nretry_count = 3\n",
    );
}

#[test]
fn typed_text_that_occurs_elsewhere_in_the_line_is_no_copy() {
    let text =
        "throw new LimitError(queue);\n\n  return wrapValue(options.raw);\nif (e instanceof LimitError) stop();\n";
    let expected = text.replace("LimitError", "QueueLimitError");
    assert_output(&[("throw new LimitError(queue);", "throw new QueueLimitError(queue);")], text, &expected);
}

#[test]
fn a_search_that_is_cancelled_or_out_of_time_still_reproduces_the_pair() {
    let pairs = [Pair { from: "set(left, 10)", to: "set(10, left)" }];
    let document = Document::new("set(left, 10)\nset(top, 25)\n".to_owned()).unwrap();
    let request = Request { pairs: &pairs, document: &document, flavor: None, top: 3 };
    let cancelled = Budget::default();
    cancelled.cancel();
    for budget in [cancelled, Budget::default().with_timeout(std::time::Duration::ZERO)] {
        let rules = learn_with_patterns(&request, &[], &budget).unwrap();
        assert_eq!((rules.len(), rules[0].rewriter().rewrite(pairs[0].from)), (1, pairs[0].to.to_owned()));
    }
}

#[test]
fn names_of_two_lengths_generalize_to_longer_names() {
    let text = "set(--font-size);

  set(--max-line-width);
reset(); set(--side-bar-min-item-height);
";
    let expected = "set(fontSize);

  set(maxLineWidth);
reset(); set(sideBarMinItemHeight);
";
    assert_output(&[("--font-size", "fontSize"), ("--max-line-width", "maxLineWidth")], text, expected);
}

#[test]
fn alternatives_have_probabilities_and_include_the_literal_rule() {
    let text = "ping 192.0.2.7\nping 192.0.2.8\ntrace 192.0.2.7\n";
    let rules = learn_rules(&[("192.0.2.7", "HOST")], text, &[], 3);
    let literal = rules.iter().find(|rule| rule.is_literal()).unwrap();
    assert_eq!(apply_rule(literal, text), "ping HOST\nping 192.0.2.8\ntrace HOST\n");
    assert!(rules[0].probability() > literal.probability());
    assert!((rules.iter().map(Rule::probability).sum::<f32>() - 1.0).abs() < 1e-4);
}

#[test]
fn the_literal_rule_replaces_whole_words() {
    let rule = learn_literal(&[Pair { from: "let sum = 0;", to: "let total = 0;" }]).unwrap();
    assert_eq!(rule.rewriter().rewrite("sum + checksum + sum2"), "total + checksum + sum2");
}

proptest! {
    #![proptest_config(create_config(6))]

    #[test]
    fn a_rule_is_the_same_in_a_file_ten_times_longer(
        users in prop::collection::btree_set("[a-z]{3,8}", 8..12).prop_map(Vec::from_iter),
        line_count in 12..30_usize,
    ) {
        let format_line = |index: usize| format_log_line(index, &users[index % users.len()]);
        let [short_text, long_text] = [line_count, 10 * line_count]
            .map(|count| (0..count).map(|index| format_line(index) + "\n").collect::<String>());
        let masks = [0, 1].map(|index| (format_line(index), format_log_line(index, "***")));
        let masks = masks.each_ref().map(|(from, to)| (from.as_str(), to.as_str()));
        for pairs in [&masks[..], &[("2025-06-01", "01/06/2025")], &[("gateway", "proxy")]] {
            let [short_output, long_output] =
                [&short_text, &long_text].map(|text| apply_rule(&learn_rule(pairs, text), &long_text));
            prop_assert_eq!(short_output, long_output);
        }
    }
}
