use super::*;

/// Returns the source text of each node that satisfies `predicate`, in preorder.
fn select_sources(regex: &str, flavor: Flavor, predicate: fn(&SourceKind) -> bool) -> Vec<&str> {
    let tree = parse_source_tree(regex, flavor, "").unwrap();
    tree.descendants().filter(|node| predicate(&node.kind)).map(|node| &regex[node.range.clone()]).collect()
}

#[test]
fn repeats_have_source_ranges_in_every_syntax() {
    let is_repeat = |kind: &SourceKind| matches!(kind, SourceKind::Repeat { .. });
    for flavor in [Flavor::Pcre, Flavor::Python, Flavor::Rust, Flavor::Go] {
        assert_eq!(select_sources(r"é(a|\d+?){2,3}", flavor, is_repeat), [r"(a|\d+?){2,3}", r"\d+?"]);
    }
    for flavor in [Flavor::PosixBre, Flavor::Vim] {
        assert_eq!(select_sources(r"+\(a\|b*\)\{2\}", flavor, is_repeat), [r"\(a\|b*\)\{2\}", "b*"]);
    }
}

#[test]
fn groups_keep_their_index_name_and_case_mode() {
    for flavor in [Flavor::Pcre, Flavor::Rust] {
        let tree = parse_source_tree("(a)(?i:(?P<unit>b))c", flavor, "").unwrap();
        let expected = GroupKind::Capture { index: 2, name: Some("unit".to_owned()) };
        assert!(
            tree.descendants().any(|node| matches!(&node.kind, SourceKind::Group { kind, .. } if *kind == expected))
        );
        let sizes: Vec<_> = tree.descendants().filter_map(SourceNode::to_char_set).map(|set| set.len()).collect();
        assert_eq!(sizes, [1, 2, 1]);
    }
}

#[test]
fn untranslatable_constructs_are_opaque() {
    let is_opaque = |kind: &SourceKind| *kind == SourceKind::Opaque;
    assert_eq!(select_sources(r"(<)?a(?(1)>|;)\Q.*\E\X+", Flavor::Pcre, is_opaque), ["(?(1)>|;)", r"\Q.*\E", r"\X"]);
}

#[test]
fn malformed_regexes_are_errors() {
    for regex in ["(a", "a)", "[a", "*a", r"\q"] {
        assert!(parse_source_tree(regex, Flavor::Python, "").is_err(), "{regex}");
    }
}
