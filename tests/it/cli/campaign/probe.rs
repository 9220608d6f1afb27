//! Probes without tools, which need no engine.

use serde_json::json;

use crate::support::{
    project::Project,
    provider::{Provider, Reply},
};

#[test]
fn settings_attachments_and_guidelines_reach_the_model() {
    let provider = Provider::saying("ok");
    let project = Project::probes(&provider, &[]);
    project.write("configs/cases/a/notes.txt", "Remember the milk.");
    let messages = "[{role: system, content: Be kind.}, {role: user, content: Hello, name: sam}]";
    project.case("a", &format!("runner: {{type: llm_probe, seed: 7}}\ninput: {{messages: {messages}, attachments: [notes.txt]}}"));
    project.write("configs/run_profiles/rules.md", "- Be brief.\n");
    project.profile(
        "runner_defaults: {temperature: 0.5, max_tokens: 10, seed: 1}\nmodel_overrides: {m: {max_tokens: 20}}\n\
         arms: [{arm_id: guided, guidelines: {file: rules.md}}]",
    );
    project.campaign("run").exits(0);

    let body = &provider.requests()[0].body;
    assert_eq!(
        json!([body["temperature"], body["max_tokens"], body["seed"]]),
        json!([0.5, 20, 7])
    );
    assert!(
        ["top_p", "tools", "tool_choice"]
            .iter()
            .all(|field| body.get(field).is_none())
    );
    let text = |index: usize| body["messages"][index]["content"].as_str().unwrap();
    assert!(text(0).starts_with("Be kind.") && text(0).ends_with("- Be brief."));
    assert!(text(1).contains("--- BEGIN ATTACHMENT notes.txt ---\nRemember the milk."));
    assert_eq!(
        body["messages"][2],
        json!({"role": "user", "content": "Hello", "name": "sam"})
    );
}

#[test]
fn an_empty_answer_scores_0_and_a_providers_error_has_no_score() {
    let provider = Provider::playing([Reply::text(""), Reply::status(500, "boom")]);
    let project = Project::probes(&provider, &["a", "b"]);
    project.profile("runner_defaults: {retries: 1}\nexecution_policy: {max_concurrency: 1}");
    let run = project.campaign("run-eval").exits(3);
    assert_eq!(
        run.column("run_status"),
        json!(["invalid", "provider_error"])
    );
    assert_eq!(
        (run.column("score"), provider.count()),
        (json!([0.0, null]), 3)
    );
}
