//! What providers, sidecars and a sidecar's callers send.

use std::io::{BufRead, BufReader};

use serde_json::json;

use super::{capped, capped_command, project};
use crate::support::{
    project::{CAMPAIGN, Project},
    provider::{Provider, Reply},
    sidecar::http,
};

fn answered_with(body: String, message: &str) {
    let provider = Provider::playing([Reply::raw(200, body)]);
    let project = Project::probes(&provider, &["a"]);
    project.profile("runner_defaults: {retries: 0}");
    capped(&project, &format!("run-eval {CAMPAIGN}"))
        .exits(3)
        .says(message);
}

#[test]
fn a_reply_that_is_too_deep_or_holds_too_many_values_is_a_fault() {
    let reply = |extra: String| {
        format!(r#"{{"choices": [{{"message": {{"content": "ok"}}}}], "x": {extra}}}"#)
    };
    answered_with(
        reply("[".repeat(100_000) + &"]".repeat(100_000)),
        "unreadable",
    );
    answered_with(
        reply(format!("[{}0]", "0,".repeat(1_000_000))),
        "unreadable",
    );
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn a_reply_that_is_too_large_or_calls_too_many_tools_is_a_fault() {
    answered_with("x".repeat(129 << 20), "more than 128 MiB");
    let call = |n| json!({"choices": [{"delta": {"tool_calls": [{"index": n}]}}]});
    let calls: String = (0..100_000)
        .map(|n| format!("data: {}\n\n", call(n)))
        .collect();
    answered_with(calls + "data: [DONE]\n\n", "unreadable");
}

#[test]
fn a_sidecar_elsewhere_that_answers_with_too_much_is_refused() {
    let sidecar = Provider::playing([Reply::raw(200, " ".repeat(17 << 20))]);
    let project = project();
    project.profile(&format!(
        "arms: [{{arm_id: a, guidelines: {{url: '{}'}}}}]",
        sidecar.url()
    ));
    capped(&project, &format!("run-eval {CAMPAIGN}"))
        .exits(3)
        .says("more than 16 MiB");
}

#[tokio::test]
async fn the_sidecar_refuses_a_body_that_is_too_large_or_too_deep_and_goes_on() {
    let project = project();
    let mut command = tokio::process::Command::from(capped_command(&project, "serve --port 0"));
    let (address, output) = std::io::pipe().unwrap();
    let _sidecar = command.stdout(output).kill_on_drop(true).spawn().unwrap();
    drop(command);
    let url = BufReader::new(address).lines().next().unwrap().unwrap();
    for (body, status) in [
        (" ".repeat((2 << 20) + 1), 413),
        ("[".repeat(1 << 20), 422),
        (
            json!({"agent_name": "a", "task": "x".repeat(1 << 20)}).to_string(),
            200,
        ),
    ] {
        let response = http().post(format!("{url}/step")).body(body).send().await;
        assert_eq!(response.unwrap().status(), status);
    }
}
