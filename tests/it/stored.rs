//! Opens `tests/stored`, a project as release 0.1 left it, with one sample of each format.
//!
//! Users keep such files, so a failure here is a fault of the release. Never make the samples
//! again: add a new one beside them.

use std::{fs, path::Path};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{
    project::{Project, read_json},
    provider::Provider,
    sidecar::Sidecar,
};

const AGENT: &str = "--suite demo --image localhost/openclaw:2026.9.6";
const LIVE: &str =
    "--suite live --run-profile arms --evaluation-profile e --no-chart --output json";
const RULE: &str = "Always end with a salute.";

fn copy_to(folder: &Path) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for entry in WalkDir::new(samples).min_depth(1) {
        let entry = entry.unwrap();
        let to = folder.join(entry.relative_path());
        match entry.file_type().is_dir() {
            true => fs::create_dir(to).unwrap(),
            false => _ = fs::copy(entry.path(), to).unwrap(),
        }
    }
}

/// Gives `test` a copy, without an engine. No sample may need a model to be opened.
fn with_samples(test: impl FnOnce(&Project)) {
    let provider = Provider::saying("unused");
    let project = Project::new(&provider);
    copy_to(&project.path(""));
    test(&project);
    assert_eq!(provider.count(), 0);
}

#[test]
fn results_open_with_their_grades_trace_and_snapshot() {
    with_samples(|project| {
        let report = project
            .run(&format!(
                "report {AGENT} --evaluation-profile e --no-chart --output json"
            ))
            .exits(0);
        assert_eq!(report.column("final_score"), json!([8.0]));
        assert_eq!(report.column("score"), json!([0.8]));
        project
            .run("show shopping_list --full")
            .exits(0)
            .prints("I need rice")
            .prints("+- [ ] lemons")
            .prints("The three items are in shopping.md.");
        project.run(&format!("export {AGENT} --out atif")).exits(0);
        assert!(
            read_json(&project.find("atif", ".json")[0])
                .to_string()
                .contains("shopping.md")
        );

        // Without their grades, the checks read the snapshot.
        fs::remove_dir_all(project.path("outputs/evaluations")).unwrap();
        let graded = project
            .run(&format!("eval {AGENT} --no-chart --output json"))
            .exits(0);
        assert_eq!(graded.column("run_action"), json!(["reused"]));
        assert_eq!(graded.column("score"), json!([1.0]));
    });
}

#[test]
fn a_summary_and_a_baseline_are_compared() {
    with_samples(|project| {
        let compared = project
            .run("compare baseline.json summary.json --output json")
            .exits(0)
            .json();
        let pairs = compared["comparisons"].as_array().unwrap().iter();
        let figures = pairs.map(|pair| json!([pair["units"], pair["mean_difference"]]));
        assert_eq!(figures.collect::<Value>(), json!([[1, 0.0], [1, 0.0]]));
    });
}

#[test]
fn a_recording_replays_under_its_guideline_file_and_passes_the_baseline() {
    with_samples(|project| {
        let command = format!("run-eval {LIVE} --replay recording --baseline baseline.json");
        let replay = project.run(&command).exits(0);
        assert_eq!(replay.column("arm_id"), json!(["static", "guided"]));
        assert_eq!(replay.column("score"), json!([0.0, 0.8]));
    });
}

#[test]
fn evolve_reuses_its_trials_and_its_rules_are_imported() {
    with_samples(|project| {
        let rules = "outputs/evolve/lessons/p_checked_seed1.md";
        project
            .run(&format!("guidelines import {rules} --data other"))
            .exits(0);
        project
            .run("guidelines list --data other")
            .exits(0)
            .prints(RULE);

        // The journal is a cache by prompt, so a release that rewords one rightly asks again.
        let command = "evolve --suite lessons --run-profile p --dry-run --output json --learner-model mock/learner";
        let preview = project.run(command).exits(0).json();
        assert_eq!(preview["first_campaign"]["reused"], 2);
    });
}

#[tokio::test]
async fn the_sidecars_memory_is_served_with_its_counts_and_rejections() {
    let home = tempfile::tempdir().unwrap();
    copy_to(home.path());
    let sidecar = Sidecar::start_in(home.into(), Vec::new());
    assert_eq!(sidecar.get("/health").await["warnings"], Value::Null);
    assert_eq!(sidecar.rules().await, [RULE]);
    assert_eq!(sidecar.get("/stats/a").await["rejected_count"], 1);
    let id = sidecar.get("/rules/a").await["items"][0]["id"].take();
    let feedback = json!({"agent_name": "a", "guideline_id": id, "verdict": "helpful"});
    assert_eq!(sidecar.post("/feedback", feedback).await["helpful"], 2);
}
