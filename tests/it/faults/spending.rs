//! Calls that were paid for count, whatever became of their trial.

use std::time::Duration;

use serde_json::json;

use super::{signal, wait};
use crate::support::{
    project::{CAMPAIGN, Project, wait_until},
    provider::{Provider, Reply},
};

/// One trial makes three calls: the agent's, whose empty reply is an error to learn from, and two
/// of its learner's. At first, the last gets `third`.
fn learning(third: Reply) -> (Provider, Project) {
    let rule = json!({"update_text": "Count twice.", "confidence": "high"});
    let (said, rule) = (Reply::text("").cost(1.0), Reply::text(rule).cost(2.0));
    let class = Reply::text(json!({"is_duplicate": true})).cost(4.0);
    let provider = Provider::playing([said.clone(), rule.clone(), third, said, rule, class]);
    let project = Project::probes(&provider, &["a"]);
    project.profile("arms: [{arm_id: online, guidelines: {learn: scope}}]");
    (provider, project)
}

/// The next command pays 7 for the trial, on top of the 3 that the first attempt cost.
fn assert_both_attempts_count(project: &Project) {
    let summary = project.campaign("run-eval").exits(0).json();
    let costs = ["spent_usd", "total_cost_usd", "suite_spent_usd"].map(|name| &summary[name]);
    assert_eq!(json!(costs), json!([7.0, 7.0, 10.0]));
    project.run("clean --history").exits(0);
    let report = project.run(&format!("report {CAMPAIGN} --no-chart"));
    report.exits(0).prints("$10.00 paid for this suite");
}

#[test]
fn the_finished_calls_of_a_killed_or_interrupted_trial_count() {
    for name in ["KILL", "INT"] {
        let (provider, project) = learning(Reply::text("").after(Duration::from_secs(3600)));
        let command = project.start("run-eval");
        wait_until(|| provider.count() == 3);
        signal(&command, name);
        let run = wait(command);
        if name == "INT" {
            assert_eq!(run.exits(130).json()["spent_usd"], 3.0);
        }
        assert_both_attempts_count(&project);
    }
}

#[test]
fn the_calls_of_a_trial_that_met_a_fault_count() {
    let (_provider, project) = learning(Reply::status(402, "no credit"));
    assert_eq!(
        project.campaign("run-eval").exits(3).json()["spent_usd"],
        3.0
    );
    assert_both_attempts_count(&project);
}
