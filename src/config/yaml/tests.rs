use proptest::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::from_str;
use crate::config::Problem;

#[derive(Debug, PartialEq, Deserialize)]
struct Sample {
    title: String,
    count: u32,
    #[serde(default)]
    tags: Vec<String>,
    enabled: Option<bool>,
    #[serde(default)]
    shapes: Vec<Shape>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Dot,
    Label { text: String },
}

fn problems<T: serde::de::DeserializeOwned + std::fmt::Debug>(text: &str) -> Vec<Problem> {
    from_str::<T>(text).unwrap_err().problems
}

fn summary(problems: &[Problem]) -> Vec<(usize, &str, &str)> {
    problems
        .iter()
        .map(|problem| {
            (
                problem.line.unwrap(),
                problem.key.as_str(),
                problem.help.as_str(),
            )
        })
        .collect()
}

#[test]
fn the_expected_type_decides_what_a_scalar_means() {
    let text = "title: 2027\ncount: '3'\ntags: [no, 1.10, 007, null, 2026-01-02]\nenabled: yes\nshapes: [{text: 1e3, kind: label}, {kind: dot}]";
    let expected = Sample {
        title: "2027".into(),
        count: 3,
        tags: ["no", "1.10", "007", "null", "2026-01-02"]
            .map(String::from)
            .into(),
        enabled: Some(true),
        shapes: vec![Shape::Label { text: "1e3".into() }, Shape::Dot],
    };
    assert_eq!(from_str::<Sample>(text).unwrap(), expected);
}

#[test]
fn a_free_value_loses_nothing() {
    let value: Value = from_str(
        "[0, 0.0, -2, '1', true, off, 007, 12:30, 99999999999999999999, .inf, nan, ~, !!str 5]",
    )
    .unwrap();
    assert_eq!(
        value,
        json!([
            0,
            0.0,
            -2,
            "1",
            true,
            "off",
            "007",
            "12:30",
            "99999999999999999999",
            ".inf",
            "nan",
            null,
            "5"
        ])
    );
}

#[test]
fn every_mistake_is_reported_once_with_its_line_key_and_fix() {
    let text = "titel: a\ncount: -1\ntags: one\nshapes:\n  - kind: lable\n  - kind: label\n    txet: b\n  - {kind: dot, size: 2}\n  - {}\n";
    let expected = [
        (1, "titel", "did you mean `title`?"),
        (
            2,
            "count",
            "use a whole number that is neither negative nor huge",
        ),
        (3, "tags", "start each item with `- `, or write `[a, b]`"),
        (5, "shapes[0].kind", "did you mean `label`?"),
        (7, "shapes[1].txet", "did you mean `text`?"),
        (8, "shapes[2].size", "remove it"),
        (9, "shapes[3]", "add `kind:` with a value"),
    ];
    assert_eq!(summary(&problems::<Sample>(text)), expected);
}

#[test]
fn an_empty_file_lacks_each_required_key() {
    let expected = [
        (1, "", "add `count:` with a value"),
        (1, "", "add `title:` with a value"),
    ];
    assert_eq!(summary(&problems::<Sample>("# nothing\n")), expected);
}

#[test]
fn a_key_without_a_value_is_not_text() {
    assert_eq!(
        problems::<Sample>("title:\ncount: 1")[0].message,
        "expected text, found nothing"
    );
}

#[test]
fn aliases_and_merges_are_expanded() {
    let value: Value = from_str("a: &a {x: 1, y: 2}\nb: {<<: [*a, {x: 9, z: 4}], y: 3}").unwrap();
    assert_eq!(value["b"], json!({"x": 1, "y": 3, "z": 4}));
}

#[test]
fn what_yaml_would_hide_is_refused() {
    for (text, line, message) in [
        ("a: 1\nb: 2\na: 3", 3, "already set on line 1"),
        ("a: 1\n---\nb: 2", 3, "second document"),
        ("a: !secret x", 1, "the tag `!secret`"),
        ("a: {{name}}", 1, "a key must be text"),
        ("a: 1\nb: c: d", 2, "invalid YAML"),
        ("a: &a [*a]", 1, "alias"),
    ] {
        let found = &problems::<Value>(text)[0];
        assert!(
            found.line == Some(line) && found.message.contains(message),
            "{text}: {found}"
        );
    }
}

#[test]
fn a_pasted_or_invisible_character_is_named() {
    for (text, line, help) in [
        ("```yaml\na: 1\n```", 1, "Markdown fence"),
        ("a:\n\tb: 1", 2, "not tabs"),
        ("a: 1\nb:\u{a0}2\nc: 3", 2, "no-break space"),
    ] {
        let found = &problems::<Value>(text)[0];
        assert!(
            found.line == Some(line) && found.help.contains(help),
            "{text}: {found}"
        );
    }
}

#[test]
fn nesting_and_aliases_are_limited() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(from_str::<Value>(&nested(64)).is_ok());
    assert!(
        problems::<Value>(&nested(100))[0]
            .message
            .contains("nested more than 64")
    );
    let chain: String = (1..100)
        .map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1))
        .collect();
    assert!(
        problems::<Value>(&format!("a0: &a0 x\n{chain}"))[0]
            .message
            .contains("nested more than 64")
    );
    let bomb: String = (1..40)
        .map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1))
        .collect();
    assert!(
        problems::<Value>(&format!("a0: &a0 x\n{bomb}"))[0]
            .message
            .contains("more than 32 MiB")
    );
}

#[test]
fn a_problem_cannot_drive_the_terminal() {
    let shown = problems::<Sample>("title: a\ncount: 1\n\"\\e[2J\": x")[0].to_string();
    assert!(
        shown.starts_with("<text>:3: \\u{1b}[2J: unknown key"),
        "{shown}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_refusal_always_gives_a_line_and_a_fix(text in r"((title|count|tags|shapes|kind|text|dot|<<): |[-\[\]{},1a ]|&a |\*a|\n| {2}){0,30}") {
        if let Err(error) = from_str::<Sample>(&text) {
            prop_assert!(!error.problems.is_empty());
            prop_assert!(error.problems.iter().all(|problem| problem.line.is_some() && !problem.help.is_empty()));
        }
    }

    #[test]
    fn json_reads_as_itself(text in r"\PC*", number: i64) {
        let value = json!({"text": text, "list": [number, null, true]});
        prop_assert_eq!(from_str::<Value>(&value.to_string()).unwrap(), value);
    }
}
