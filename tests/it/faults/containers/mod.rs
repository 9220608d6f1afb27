//! The faults that need an engine: `eval "$(scripts/setup)"`.
//!
//! Most run a probe with a shell, whose container is a runtime's without the cost of OpenClaw.

mod agent;
mod engine;
mod kills;
mod network;
mod openclaw;
mod secrets;

use std::process::Child;

use serde_json::{Value, json};

use crate::{
    containers::lab::{containers_of, tool},
    support::{
        project::{Project, Run},
        provider::Provider,
    },
};

const RUN: &str = "run-eval --image localhost/openclaw:2026.9.6 --network none";

/// A project without cases that goes on past faults, one trial at a time.
fn project(provider: &Provider) -> Project {
    let mut project = Project::probes(provider, &[]);
    project.use_engine();
    project.profile("execution_policy: {max_concurrency: 1, stop_on_runner_error: false}");
    project
}

/// As [`project`], with a model that plays each case's commands.
fn scripted() -> Project {
    let project = project(&Provider::saying("unused"));
    project.suite("[{model_id: m, endpoint: scripted}]");
    project
}

/// Writes a probe with a shell, which is asked `case ID`.
fn shell_case(project: &Project, id: &str, commands: &[&str], checks: &[Value]) {
    let calls = commands
        .iter()
        .map(|it| tool("exec_shell", json!({"command": it})));
    let solution: Value = calls.chain([json!({"reply": "Done."})]).collect();
    let input = json!({
        "messages": [{"role": "user", "content": format!("case {id}")}],
        "context": {"llm_probe": {"tools": ["exec_shell"]}},
    });
    let keys =
        format!("runner: {{type: llm_probe, max_turns: 40}}\ninput: {input}\nsolution: {solution}");
    project.case(
        id,
        &format!("{keys}\ndeterministic_checks: {}", named(checks)),
    );
}

fn named(checks: &[Value]) -> Value {
    let name = |(at, check)| json!({"check_id": format!("c{at}"), "declarative": check});
    checks.iter().enumerate().map(name).collect()
}

fn exists(path: &str) -> Value {
    json!({"kind": "file_exists", "path": path})
}

fn absent(path: &str) -> Value {
    json!({"kind": "file_absent", "path": path})
}

/// Waits for the command, which must leave no container.
fn finish(command: Child) -> Run {
    let pid = command.id();
    let run = super::wait(command);
    assert_eq!(containers_of(pid), [""; 0]);
    run
}
