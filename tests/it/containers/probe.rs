//! A probe's tools, in a container without a network.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{
    project::Project,
    provider::{Provider, Reply},
};

const RUN: &str = "run-eval --image localhost/openclaw:2026.9.6 --network none";

fn project(provider: &Provider, keys: &str) -> Project {
    let mut project = Project::probes(provider, &[]);
    project.use_engine();
    project.case("a", keys);
    project
}

#[test]
fn only_declared_tools_run_and_checks_read_the_trials_own_container() {
    let path = format!("/tmp/clawlab {}/é.txt", uuid::Uuid::new_v4());
    let provider = Provider::playing([
        Reply::tool("write_file", json!({"path": path, "content": "héllo"})),
        Reply::tool(
            "exec_shell",
            json!({"command": format!("cat '{path}' | tee copy.txt; echo $OPENROUTER_API_KEY >&2; exit 3")}),
        ),
        Reply::tool("read_file", json!({"path": path})),
        Reply::tool("web_search", json!({"query": "anything"})),
        Reply::tool("write_file", json!({"path": "/tmp", "content": ""})),
        Reply::tool("exec_shell", json!({"command": 5})),
        Reply::text("Done."),
    ]);
    let project = project(
        &provider,
        &format!(
            "runner: {{type: llm_probe}}
input:
  messages: [{{role: user, content: Go}}]
  context: {{llm_probe: {{tools: [exec_shell, write_file, web_search]}}}}
deterministic_checks:
  - {{check_id: outside, declarative: {{kind: file_contains, path: '{path}', text: héllo}}}}
  - {{check_id: inside, declarative: {{kind: file_contains, path: copy.txt, text: héllo}}}}
  - {{check_id: count, declarative: {{kind: tool_call_count, count: 6}}}}"
        ),
    );
    assert_eq!(
        project.campaign(RUN).exits(0).column("passed"),
        json!([true])
    );
    assert!(!Path::new(&path).exists());

    let last = provider.requests().pop().unwrap();
    assert_eq!(last.tools(), ["exec_shell", "write_file", "web_search"]);
    let results: Vec<Value> = last
        .tool_results()
        .iter()
        .map(|text| serde_json::from_str(text).unwrap())
        .collect();
    assert_eq!(results[0]["output"]["bytes_written"], 6);
    let shell = &results[1]["output"];
    assert_eq!(
        json!([shell["stdout"], shell["stderr"], shell["returncode"]]),
        json!(["héllo", "\n", 3])
    );
    for (result, says) in
        results[2..]
            .iter()
            .zip(["not one of", "no network", "directory", "needs the string"])
    {
        assert!(
            result["status"] == "error" && result.to_string().contains(says),
            "{result}"
        );
    }
}

#[test]
fn a_retried_request_repeats_no_tool_and_a_loop_ends_at_max_turns() {
    let append = Reply::tool("exec_shell", json!({"command": "echo x >> ~/log"}));
    let read = Reply::tool("read_file", json!({"path": "~/log"}));
    let provider = Provider::playing([append, Reply::status(503, "busy"), read]);
    let project = project(
        &provider,
        "runner: {type: llm_probe, max_turns: 3}
input: {messages: [{role: user, content: Go}], context: {llm_probe: {tools: [exec_shell, read_file]}}}
deterministic_checks: [{check_id: says, declarative: {kind: final_response_present}}]",
    );
    let run = project.campaign(RUN).exits(0);
    assert_eq!(
        (run.column("run_status"), run.column("score")),
        (json!(["failed"]), json!([0.0]))
    );
    assert_eq!(provider.count(), 4);
    assert!(provider.requests()[3].tool_results()[1].contains(r#""content":"x\n""#));
}
