//! The whole path: configuration, OpenClaw, evidence, grades and reuse.

use std::fs;

use clawlab::workspace::{self, Entry};
use serde_json::json;

use super::lab::{Lab, NEW, call, containers_of, events, exec, on_both, tool};
use crate::support::{
    project::{JUDGE, Run, read_json, verdict},
    provider::{COST, KEY, Provider, Reply, Request},
};

const PROMPT: &str = "You are the tester's own agent.";
const RULE: &str = "Sign every report with a fern.";
const REPORT_CASE: &str = "
runner: {type: openclaw}
input:
  workspace: files
  messages: [{role: system, content: Keep it short.}]
  attachments: [note.txt]
  turns:
    - {role: user, content: Write the report.}
    - {role: user, content: And now?}
    - {role: user, content: Who are you?, new_conversation: true}
  context: {openclaw: {expected_artifact: report.md}}
deterministic_checks:
  - {check_id: calls, declarative: {kind: tool_call_count, count: 3}}
  - {check_id: scratch, declarative: {kind: file_contains, path: /tmp/scratch.txt, text: scrap}}
  - check_id: report
    declarative: {kind: openclaw_workspace_file_present, relative_path: report.md, contains: total}
";

fn report_writer(request: &Request) -> Reply {
    let command = "echo scrap > /tmp/scratch.txt; ln -s /etc/passwd link; mkfifo pipe; mkdir empty tmp; \
                   echo kept > tmp/kept; chmod +x tmp/kept; cat data.txt; env; cat /work/openclaw.json";
    match request.tool_results().len() {
        _ if request.model() == JUDGE => verdict(8.0),
        _ if request.text().contains("Who are you?") => Reply::text("A stranger."),
        0 => call(request, "exec", json!({"command": command})),
        1 => call(
            request,
            "write",
            json!({"path": "report.md", "content": "total: 7\n"}),
        ),
        2 => call(request, "sessions_list", json!({})),
        _ => Reply::text("Written."),
    }
}

on_both!(a_campaign_runs_both_arms_and_is_then_reused);
fn a_campaign_runs_both_arms_and_is_then_reused(version: &'static str) {
    let provider = Provider::start(report_writer);
    let lab = Lab::new(&provider, version);
    // As pae's shipped agent is: with a prompt, and the state file of an older OpenClaw.
    lab.agent(&format!("{{agents_defaults: {{sandbox: workspace-write}}, agent: {{id: My Agent, prompt: {PROMPT}}}}}"));
    let state = r#"{"version": 1, "bootstrapSeededAt": "2026-04-22T21:47:32.611Z"}"#;
    lab.write(
        "configs/agents/a/workspace/.openclaw/workspace-state.json",
        state,
    );
    lab.settings(
        "timeout_seconds: 120",
        "arms: [{arm_id: static}, {arm_id: guided, guidelines: {file: rules.md}}]",
    );
    lab.write("configs/run_profiles/rules.md", format!("- {RULE}\n"));
    lab.case("report", REPORT_CASE);
    lab.write("configs/cases/report/files/data.txt", "seven sevens");
    lab.write("configs/cases/report/note.txt", "an attached note");
    lab.judge();

    let command = lab.start("run-eval --evaluation-profile e");
    let pid = command.id();
    let run = Run::from(command.wait_with_output().unwrap()).exits(0);
    assert_eq!(run.column("arm_id"), json!(["static", "guided"]));
    assert_eq!(run.column("score"), json!([0.8, 0.8]));
    assert_eq!(containers_of(pid), [""; 0]);

    // Six calls a trial and one of the judge: the warm-ups reached no provider.
    let (judged, asked): (Vec<_>, Vec<_>) = provider
        .requests()
        .into_iter()
        .partition(|request| request.model() == JUDGE);
    assert_eq!((asked.len(), judged.len()), (12, 2));
    assert_eq!(run.json()["run_cost_usd"], 12.0 * COST);
    let guided: Vec<_> = asked
        .iter()
        .map(|request| request.text().contains(RULE))
        .collect();
    assert_eq!(guided.iter().filter(|guided| **guided).count(), 6);
    for request in &asked {
        let text = request.text();
        assert!(
            text.starts_with(PROMPT) && !text.contains("Be of use"),
            "{text}"
        );
        assert_eq!(
            text.contains("[attachment] note.txt\nan attached note"),
            !text.contains("Who are you?")
        );
        assert_eq!(request.tools().contains(&"web_search"), version != NEW);
    }
    for text in judged.iter().map(Request::text) {
        assert!(
            ["And now?", "seven sevens", "+total: 7"]
                .iter()
                .all(|seen| text.contains(seen)),
            "{text}"
        );
        assert!(
            !text.contains(RULE) && !text.contains("mock/model"),
            "{text}"
        );
    }

    let records: Vec<_> = lab
        .find("outputs/runs", "/run_1.json")
        .iter()
        .map(|path| read_json(path))
        .collect();
    assert_eq!(
        records
            .iter()
            .filter(|record| record.to_string().contains(RULE))
            .count(),
        1
    );
    for record in &records {
        assert_eq!(
            events(record, "tool_call", "tool_name"),
            ["exec", "write", "sessions_list"]
        );
        assert_eq!(events(record, "tool_result", "status"), ["success"; 3]);
        assert_eq!(
            events(record, "final_output", "content"),
            ["Written.", "Written.", "A stranger."]
        );
    }
    assert_evidence_is_the_agents_work_alone(&lab);
    let results = asked.iter().flat_map(Request::tool_results);
    assert!(
        results.into_iter().all(|result| !result.contains(KEY)),
        "the key reached the container"
    );
    assert!(
        lab.find("outputs", "")
            .iter()
            .all(|file| !String::from_utf8_lossy(&fs::read(file).unwrap()).contains(KEY))
    );

    // With the engine out of reach, nothing below can start a container.
    let mut project = lab.project;
    project.set("DOCKER_HOST", "unix:///no/engine.sock");
    let again = project.campaign("run-eval --evaluation-profile e").exits(0);
    assert_eq!(
        (again.column("run_action"), provider.count()),
        (json!(["reused", "reused"]), 14)
    );
    project.case(
        "report",
        &REPORT_CASE.replace("contains: total", "contains: absent"),
    );
    assert_eq!(
        project.campaign("run-eval").exits(0).column("passed"),
        json!([false, false])
    );
}

fn assert_evidence_is_the_agents_work_alone(lab: &Lab) {
    let text = |name| String::from_utf8(lab.artifact("report", name)).unwrap();
    let diff = text("openclaw_workspace_diff--workspace.diff");
    let changed: Vec<_> = diff
        .lines()
        .filter_map(|line| line.strip_prefix("+++ "))
        .collect();
    assert_eq!(
        changed,
        ["workspace/report.md", "workspace/tmp/kept"],
        "{diff}"
    );
    assert_eq!(text("openclaw_key_output_1--report.md"), "total: 7\n");
    assert!(text("openclaw_logs--openclaw.log").contains("[gateway]"));
    assert!(text("openclaw_raw_trace--raw_session_trace.json").contains("A stranger."));
    assert!(text("openclaw_config--openclaw.json").contains("openrouter/mock/model"));

    let archive = lab.artifact(
        "report",
        "openclaw_workspace_snapshot--workspace_snapshot.tar.gz",
    );
    let tree = workspace::from_tar_gz(&archive, "workspace").unwrap().tree;
    assert_eq!(
        (tree.get("empty"), tree.get("link"), tree.get("pipe")),
        (Some(&Entry::Dir), None, None)
    );
    assert!(matches!(
        tree.get("tmp/kept"),
        Some(Entry::File {
            executable: true,
            ..
        })
    ));
    let record = lab.record("report").to_string();
    assert!(
        record.contains("link: left out") && record.contains("pipe: left out"),
        "{record}"
    );
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn one_changed_byte_reruns_and_undoing_it_does_not() {
    let lab = Lab::scripted(NEW);
    lab.script("one", "Go.", &[]);
    lab.script("two", "Go on.", &[]);
    let actions = |text: &str| {
        lab.write("configs/agents/a/workspace/AGENTS.md", text);
        let actions = lab.campaign("run-eval").exits(0).column("run_action");
        (actions, lab.record("one")["identity"]["run_id"].clone())
    };
    let (first, changed, undone) = (actions("a"), actions("b"), actions("a"));
    assert_eq!(changed.0, json!(["executed", "executed"]));
    assert_ne!(changed.1, first.1);
    assert_eq!(undone, (json!(["reused", "reused"]), first.1));
}

on_both!(
    #[ignore = "slow: scripts/test --all"]
    an_agents_own_settings_take_effect
);
fn an_agents_own_settings_take_effect(version: &'static str) {
    let mut lab = Lab::scripted(version);
    lab.agent("{identity: {name: Fern}, agents_defaults: {sandbox: workspace-read}, config: {tools: {deny: [sessions_list]}}}");
    lab.settings("timeout_seconds: 120, env: [TOOL_SETTING]", "");
    lab.project.set("TOOL_SETTING", "named");
    lab.project.set("OTHER_SETTING", "unnamed");
    let steps = [
        exec("echo [$TOOL_SETTING$OTHER_SETTING]; echo x > new.txt; echo x >> AGENTS.md"),
        tool("write", json!({"path": "new.txt", "content": "x"})),
        tool("sessions_list", json!({})),
        tool("agents_list", json!({})),
    ];
    lab.script("one", "Go.", &steps);
    lab.script("two", "Again.", &steps);
    lab.campaign("run-eval").exits(0);
    for case in ["one", "two"] {
        let record = lab.record(case);
        assert!(events(&record, "tool_result", "output")[0].contains("[named]"));
        assert!(events(&record, "tool_result", "output")[0].contains("Permission denied"));
        // 2026.4.15 gives no result at all for a tool that the agent lacks.
        let expected: &[_] = if version == NEW {
            &["error", "error", "success"]
        } else {
            &["success"]
        };
        assert_eq!(events(&record, "tool_result", "status")[1..], *expected);
        assert_eq!(
            lab.artifact(case, "openclaw_workspace_diff--workspace.diff"),
            b""
        );
    }
    assert!(
        String::from_utf8(lab.artifact("one", "openclaw_config--openclaw.json"))
            .unwrap()
            .contains("Fern")
    );
}

on_both!(
    #[ignore = "slow: scripts/test --all"]
    settings_that_openclaw_refuses_stop_the_campaign
);
fn settings_that_openclaw_refuses_stop_the_campaign(version: &'static str) {
    let lab = Lab::scripted(version);
    lab.agent("{agents_defaults: {noSuchKey: 1}}");
    lab.script("one", "Go.", &[]);
    let run = lab
        .campaign("run-eval")
        .exits(3)
        .says("agent.yaml")
        .says("noSuchKey");
    assert_eq!(run.column("score"), json!([null]));
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn guidelines_that_do_not_arrive_are_an_error_and_not_a_static_run() {
    let lab = Lab::scripted(NEW);
    lab.agent("{config: {plugins: {deny: [clawlab]}}}");
    lab.settings(
        "timeout_seconds: 120",
        "arms: [{arm_id: guided, guidelines: {file: rules.md}}]",
    );
    lab.write("configs/run_profiles/rules.md", format!("- {RULE}\n"));
    lab.script("one", "Go.", &[]);
    assert_eq!(
        lab.campaign("run-eval").exits(3).column("score"),
        json!([null])
    );
    assert_eq!(lab.record("one")["error"]["code"], "guidelines_missing");
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn trials_overlap_up_to_the_limit_and_each_repetition_runs() {
    // Neither of the first two trials is answered until both have asked.
    let both = std::sync::Barrier::new(2);
    let provider = Provider::start(move |request| {
        if request.index < 2 {
            both.wait();
        }
        Reply::text("Done.")
    });
    let lab = Lab::new(&provider, NEW);
    let openclaw = format!(
        "{{agent_id: a, image: 'localhost/openclaw:{NEW}', network: none, timeout_seconds: 120}}"
    );
    lab.profile(&format!(
        "openclaw: {openclaw}\nexecution_policy: {{max_concurrency: 2, run_repetitions: 5}}"
    ));
    lab.script("one", "Go.", &[]);
    let run = lab.campaign("run-eval").exits(0);
    assert_eq!(
        (provider.count(), &run.json()["runtimes"]["booted"]),
        (5, &json!(2))
    );
}
