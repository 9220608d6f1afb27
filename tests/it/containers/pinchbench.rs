//! PinchBench's graders, in real containers and without OpenClaw.

use clawlab::config::{self, Env, Request};
use clawlab::evidence::{Event, EventKind, Evidence};
use clawlab::grade::{Grader, Trial};
use clawlab::{engine::LazyEngine, model::Client, redact::Redactor};
use serde_json::json;

use crate::support::{pinchbench, project::verdict, provider::Provider};

#[tokio::test]
async fn a_task_is_scored_by_its_own_grader_and_weights() {
    let provider = Provider::playing([verdict(5.0)]);
    let project = pinchbench::project(&provider);
    project.judge();
    let env = Env::from_pairs(provider.env());
    let cases = &["task_sum".to_owned()];
    let request = Request {
        suite: "s",
        run_profile: Some("p"),
        evaluation_profile: Some("e"),
        cases,
    };
    let selection = config::Project::open(&project.path(""))
        .unwrap()
        .with_env(env.clone())
        .select(&request)
        .unwrap();
    let (before, engine) = (
        &selection.cases[0].workspace(0),
        LazyEngine::new(Default::default()),
    );

    let write = EventKind::ToolCall {
        call_id: "1".into(),
        tool_name: "write".into(),
        raw_arguments: json!(""),
        parsed_arguments: json!({"path": "sum.txt"}),
    };
    let trace = vec![
        Event::now(
            1,
            EventKind::FinalOutput {
                content: Some("5".into()),
            },
        ),
        Event::now(2, write),
    ];
    let judged = selection.evaluation_profile.as_ref();
    // The criteria are 1, 1 and 0.5; for `five`, the grader raises.
    for (sum, profile, score) in [
        ("5", None, 0.83333),
        ("5", judged, 0.7),
        ("five", judged, 0.2),
    ] {
        let mut after = before.clone();
        after.insert_file("sum.txt", sum);
        let trial = Trial {
            case: &selection.cases[0].case,
            model: &selection.suite.models[0],
            run_id: "run_1",
            evidence: &Evidence {
                workspace: Some(after),
                trace: trace.clone(),
                ..Evidence::begin()
            },
            before,
            record: &json!({}),
            image: selection.run_profile.arms[0].image.as_deref(),
        };
        let grader = Grader::new(
            profile,
            Client::new(env.clone()),
            Redactor::default(),
            engine.clone(),
        );
        let result = grader.grade(&trial).await.result;
        assert_eq!(
            (result.score, result.passed),
            (Some(score), Some(false)),
            "{result:?}"
        );
    }
    engine.shutdown().await;
}

#[test]
fn an_audit_finds_a_grader_that_rewards_an_untouched_workspace() {
    let mut project = pinchbench::project(&Provider::saying("unused"));
    project.use_engine();
    project
        .run("audit --suite s --run-profile p --case task_sum --case task_lenient")
        .exits(1)
        .prints("task_lenient: an agent that does nothing scores 0.50, by passing unharmed")
        .prints("2 cases of `s`: 1 finding.");
}
