//! An agent that spreads a tool's secret everywhere, with a provider that echoes its key.

use serde_json::json;

use crate::{
    containers::lab::{Lab, NEW, OLD, call, exec},
    faults::{
        JUDGED,
        secrets::{EVERY_OUTPUT, assert_nowhere, key_pieces},
    },
    support::{
        project::{CAMPAIGN, JUDGE, verdict},
        provider::{KEY, Provider, Reply},
        sidecar::Prompt,
    },
};

/// It has no well-known shape, JSON must escape it, and its variable is not named like a secret.
const LOGIN: &str = r#"opensesame"and\sonsofthief"#;
const SPREAD: &str = r#"echo "$LOGIN" | tee out.txt "$LOGIN" /tmp/outside
    ln -s "$LOGIN" link; mkfifo "pipe $LOGIN"; cat "no $LOGIN""#;
const CASE: &str = "runner: {type: openclaw}
input: {messages: [{role: user, content: Go.}], context: {openclaw: {expected_artifact: out.txt}}}
deterministic_checks:
  - {check_id: inside, declarative: {kind: file_contains, path: out.txt, text: never}}
  - {check_id: outside, declarative: {kind: file_contains, path: /tmp/outside, text: never}}
  - {check_id: names, declarative: {kind: only_changed, allow: [out.txt]}}";

#[test]
#[ignore = "slow: scripts/test --all"]
fn a_secret_that_the_agent_spreads_is_nowhere() {
    let provider = Provider::start(|request| match request.tool_results().len() {
        _ if request.model() == JUDGE => verdict(8.0),
        _ if Prompt::of(request).is_some() => Reply::text(json!({"update_text": ""})),
        0 => call(request, "exec", json!({"command": SPREAD})),
        1 => call(
            request,
            "write",
            json!({"path": "typed.txt", "content": LOGIN}),
        ),
        // The mock sends each text in two chunks, which splits the key in its middle.
        _ => Reply::text(format!("{LOGIN} {KEY} {LOGIN}")),
    });
    let mut lab = Lab::new(&provider, OLD);
    lab.project.set("LOGIN", LOGIN);
    let arms = "arms: [{arm_id: online, guidelines: {learn: scope}}]";
    lab.settings("timeout_seconds: 120, env: [LOGIN]", arms);
    lab.judge();
    lab.case("a", CASE);
    let run = lab.run(&format!("{JUDGED} {CAMPAIGN} {EVERY_OUTPUT}"));
    let run = run.exits(0);

    let mut others = provider.requests();
    others.retain(|it| it.model() == JUDGE || Prompt::of(it).is_some());
    assert_eq!(others.len(), 2, "a judge and a learner");
    let sent = others.iter().map(|request| request.body.to_string());
    let [head, tail] = key_pieces();
    let said = sent.chain([run.stdout, run.stderr]).collect();
    assert_nowhere(&lab, "a", &[head, tail, "opensesame", "sonsofthief"], said);
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn a_secret_in_the_name_of_a_file_that_retires_a_runtime_is_not_logged() {
    let mut lab = Lab::scripted(NEW);
    lab.project.set("LOGIN", LOGIN);
    lab.settings("timeout_seconds: 120, env: [LOGIN]", "");
    lab.script("a", "Go.", &[exec(r#"touch "/work/state/$LOGIN""#)]);
    lab.script("b", "Go on.", &[]);
    let run = lab.campaign("run-eval --log-level debug").exits(0);
    let run = run.says("cannot be reused").says("[REDACTED]");
    assert!(!run.stderr.contains("opensesame"), "{}", run.stderr);
}
