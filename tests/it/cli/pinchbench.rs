//! Reading a PinchBench checkout, and setting aside the tasks that cannot run.

use clawlab::config::{self, Request};
use serde_json::json;

use crate::support::{pinchbench, project::CAMPAIGN, provider::Provider};

#[test]
fn a_task_becomes_a_case() {
    let project = pinchbench::project(&Provider::saying("unused"));
    let request = Request {
        suite: "s",
        cases: &["task_sum".to_owned()],
        ..Request::default()
    };
    let selection = config::Project::open(&project.path(""))
        .unwrap()
        .select(&request)
        .unwrap();
    let case = &selection.cases[0].case;
    assert_eq!(case.tags, ["core", "tables"]);
    let turns: Vec<_> = case
        .turns
        .iter()
        .map(|turn| (turn.content.as_str(), turn.new_conversation))
        .collect();
    assert_eq!(
        turns,
        [
            ("Add up in/sales.csv.", false),
            ("Put it in sum.txt.", true)
        ]
    );
    assert_eq!(case.overlay.file("in/sales.csv").unwrap(), "2\n3\n");
    assert_eq!(
        selection
            .run_profile
            .openclaw
            .unwrap()
            .timeout_for(case)
            .as_secs(),
        77
    );
    assert!(json!(case.rubric).to_string().contains("The sum is 5."));
}

#[test]
fn tasks_that_lack_something_are_not_run_and_have_no_score() {
    let project = pinchbench::project(&Provider::saying("unused"));
    let report = project.campaign("report");
    assert_eq!(
        report.column("case_id"),
        json!(["task_lenient", "task_sum"])
    );
    assert_eq!(
        report.json()["not_run"],
        json!({
            "task_large": "needs assets/large.pdf, which the checkout lacks",
            "task_mail": "needs cli:mail",
            "task_news": "needs the web (`network: public`)",
        })
    );
    let preview = format!("run {CAMPAIGN} --dry-run --case task_news");
    project
        .run(&preview)
        .exits(2)
        .says("no selected case can run");
    project
        .run(&format!("{preview} --network public"))
        .exits(0)
        .prints("Would run 1 trial");
}

#[test]
fn a_wrong_path_and_a_task_that_reaches_out_of_the_checkout_are_refused() {
    let project = pinchbench::project(&Provider::saying("unused"));
    project.write("private.txt", "secret");
    let front = "name: T\ngrading_type: llm_judge\ntimeout_seconds: 9\nworkspace_files: [{source: ../../private.txt, dest: a}]";
    project.write(
        "bench/tasks/task_lenient.md",
        format!("---\n{front}\n---\n"),
    );
    project
        .run("validate --suite s")
        .exits(2)
        .says("task_lenient.md:5")
        .says("outside");
    project.suite("[{model_id: m}]\npinchbench: bench");
    project
        .run("validate --suite s")
        .exits(2)
        .says("`bench` has no tasks/manifest.yaml");
}
