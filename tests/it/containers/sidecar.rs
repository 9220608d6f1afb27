//! Learning in a real OpenClaw: a user's own, and a campaign's.

use std::time::Duration;

use clawlab::{
    config::Network,
    runner::sandbox::{Sandbox, WORKSPACE},
    workspace::{Entry, Tree},
};
use serde_json::json;

use crate::support::{
    project::Project,
    provider::{Provider, Reply},
    sidecar::{Prompt, obedient},
};

/// Runs `live/scenario.js`, which holds the assertions, beside this build of the program.
async fn a_users_openclaw_learns(version: &str) {
    let mut files = Tree::default();
    let scripts = [
        "package.json",
        "relay/rpc.js",
        "tests/it/containers/live/model.js",
        "tests/it/containers/live/scenario.js",
    ];
    for path in scripts {
        files.insert_file(path, std::fs::read(path).unwrap());
    }
    let bytes = std::fs::read(env!("CARGO_BIN_EXE_clawlab")).unwrap().into();
    files.insert(
        "clawlab",
        Entry::File {
            bytes,
            executable: true,
        },
    );

    let engine = clawlab::engine::connect(&Default::default()).await.unwrap();
    let image = engine
        .image(&format!("localhost/openclaw:{version}"))
        .await
        .unwrap();
    let sandbox = Sandbox::start(&*engine, &image, Network::None, &files)
        .await
        .unwrap();
    let command = ["node", scripts[3], &format!("{WORKSPACE}/clawlab")];
    let finished = sandbox
        .exec(&command, Default::default(), Duration::from_secs(1200))
        .await;
    engine.shutdown().await;
    let finished = finished.unwrap();
    assert_eq!(finished.stdout, "passed\n", "{}", finished.stderr);
}

#[tokio::test]
#[ignore = "slow: scripts/test --all"]
async fn a_users_openclaw_2026_4_15_learns() {
    a_users_openclaw_learns("2026.4.15").await;
}

#[tokio::test]
#[ignore = "slow: scripts/test --all"]
async fn a_users_openclaw_2026_9_6_learns() {
    a_users_openclaw_learns("2026.9.6").await;
}

/// Each of two cases teaches a tactical rule in its first turn and a strategic one in its second.
fn a_warm_arm_learns(version: &str) {
    let provider = Provider::start(|request| {
        if Prompt::of(request).is_some() {
            return obedient(request);
        }
        let text = request.text();
        let count = |rule: &str| text.lines().filter(|line| line.starts_with(rule)).count();
        Reply::text(format!(
            "tactical {} strategic {}",
            count("- Here "),
            count("- Everywhere ")
        ))
    });
    let mut project = Project::new(&provider);
    project.use_engine();
    project.suite("[{model_id: m, requested_model: mock/model}]");
    project.profile(&format!(
        "openclaw: {{agent_id: basic_agent, image: 'localhost/openclaw:{version}', timeout_seconds: 300, network: none}}\n\
         arms: [{{arm_id: online, guidelines: {{learn: scope, quality_frequency: 1}}}}]"
    ));
    for id in ["a", "b"] {
        let turns = [
            format!("teach <<Here {id}.|tactical>>"),
            format!("teach <<Everywhere {id}.>>"),
        ];
        let turns = json!(turns.map(|content| json!({"role": "user", "content": content})));
        let check =
            "{check_id: c, declarative: {kind: reply_matches, pattern: 'tactical 1 strategic 1'}}";
        project.case(id, &format!("runner: {{type: openclaw}}\ninput: {{turns: {turns}}}\ndeterministic_checks: [{check}]"));
    }

    let run = project.campaign("run-eval").exits(0);
    let passed = run.column("passed");
    assert!(
        passed == json!([false, true]) || passed == json!([true, false]),
        "{run:#?}"
    );
    let learned = provider.requests().iter().filter_map(Prompt::of).count();
    assert_eq!(learned, 8, "four turns teach, and the warm-up does not");
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn a_warm_arm_learns_on_2026_4_15() {
    a_warm_arm_learns("2026.4.15");
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn a_warm_arm_learns_on_2026_9_6() {
    a_warm_arm_learns("2026.9.6");
}
