//! The expressions and schemas in a check.

use serde_json::{Value, json};

use super::{capped, project, refused};
use crate::support::project::Project;

fn with_check(check: Value) -> Project {
    let project = project();
    let checks = json!([{"check_id": "c", "declarative": check}]);
    project.case(
        "a",
        &format!("runner: {{type: llm_probe}}\ninput: {{}}\ndeterministic_checks: {checks}"),
    );
    project
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn an_expression_past_a_limit_is_refused_before_any_trial() {
    let pattern = |pattern: String| json!({"kind": "reply_matches", "pattern": pattern});
    let query = |query: String| json!({"kind": "json_path", "query": query});
    for (check, message) in [
        (
            pattern("((a{1000}){1000}){1000}".into()),
            "more than 500000 states",
        ),
        (pattern(r"\w{5000}".into()), "more than 500000 states"),
        (pattern(r"\w".repeat(100_000)), "longer than 16 KiB"),
        (pattern(nested("(", "a", ")", 5000)), "nested"),
        (
            json!({"kind": "file_exists", "glob": nested("{a,", "b", "}", 1000)}),
            "more than 10 deep",
        ),
        (
            query(format!("${}", nested("[?@", "", "]", 1000))),
            "more than 10 deep",
        ),
    ] {
        refused(&with_check(check), message);
    }
}

#[test]
fn an_expression_at_a_limit_is_accepted() {
    for check in [
        json!({"kind": "reply_matches", "pattern": r"\w{500}.{0,5000}"}),
        json!({"kind": "json_path", "query": format!("${}", nested("[?@", "", "]", 10))}),
    ] {
        capped(&with_check(check), "validate").exits(0);
    }
}

#[test]
fn a_schema_may_recur_into_its_value_but_not_multiply_in_place() {
    let with_schema = |schema| with_check(json!({"kind": "json_schema", "schema": schema}));
    let twice = |n: usize| {
        let next = json!({"$ref": format!("#/$defs/{}", n + 1)});
        (
            n.to_string(),
            if n < 40 {
                json!({"allOf": [next, next]})
            } else {
                json!({})
            },
        )
    };
    let definitions: Value = (0..=40).map(twice).collect();
    for schema in [
        json!({"$defs": definitions, "$ref": "#/$defs/0"}),
        json!({"not": {"$ref": "#"}}),
    ] {
        refused(&with_schema(schema), "more than 100000 schemas");
    }
    capped(&with_schema(json!({"items": {"$ref": "#"}})), "validate").exits(0);
}
