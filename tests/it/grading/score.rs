//! From checks and a judge to one score, and what makes a stored grade stale.

use clawlab::config::check::Dimension;
use clawlab::evidence::{Blame, RunError, Status};

use super::{Bench, ONE_JUDGE, verdict};
use crate::support::provider::Provider;

const TWO_FILES_AND_A_GUARD: &str = "deterministic_checks:
  - {check_id: a, declarative: {kind: file_exists, path: a}}
  - {check_id: b, feedback: I need b., declarative: {kind: file_exists, path: b}}
  - {check_id: tidy, declarative: {kind: file_absent, path: junk}}";

async fn scores(bench: &Bench) -> (Option<f64>, Option<bool>) {
    let result = bench.grade().await.result;
    (result.score, result.passed)
}

#[tokio::test]
async fn guards_earn_nothing_and_failing_one_scores_0() {
    let mut bench = Bench::new(TWO_FILES_AND_A_GUARD, "");
    assert_eq!(scores(&bench).await, (Some(0.0), Some(false)));
    bench.leave("a", "");
    assert_eq!(scores(&bench).await, (Some(0.5), Some(false)));
    bench.leave("b", "");
    assert_eq!(scores(&bench).await, (Some(1.0), Some(true)));
    bench.leave("junk", "");
    assert_eq!(scores(&bench).await, (Some(0.0), Some(false)));
}

#[tokio::test]
async fn the_score_is_the_lower_of_checks_and_judge() {
    for (files, judged, threshold, expected) in [
        (&["a"][..], 10.0, "", (Some(0.5), Some(false))),
        (&["a", "b"], 6.9, "", (Some(0.69), Some(false))),
        (&["a", "b"], 7.0, "", (Some(0.7), Some(true))),
        (
            &["a", "b"],
            7.0,
            "aggregation: {pass_threshold: 0.8}",
            (Some(0.7), Some(false)),
        ),
    ] {
        let judge = Provider::saying(&verdict(judged));
        let mut bench =
            Bench::new(TWO_FILES_AND_A_GUARD, &format!("{ONE_JUDGE}{threshold}")).judged_by(&judge);
        files.iter().for_each(|file| bench.leave(file, ""));
        let result = bench.grade().await.result;
        assert_eq!((result.score, result.passed), expected);
        assert_eq!(result.final_score, Some(judged));
    }
}

#[tokio::test]
async fn a_crash_never_passes_a_case_of_only_must_not_checks() {
    let judge = Provider::saying(&verdict(10.0));
    let case =
        "deterministic_checks: [{check_id: tidy, declarative: {kind: file_absent, path: junk}}]";
    let mut bench = Bench::new(case, ONE_JUDGE).judged_by(&judge);
    assert_eq!(scores(&bench).await, (Some(1.0), Some(true)));
    for status in [Status::Failed, Status::TimedOut] {
        bench.evidence.error = Some(RunError::new(status, Blame::Agent, "crash", "it stopped"));
        assert_eq!(scores(&bench).await, (Some(0.0), Some(false)));
    }
}

#[tokio::test]
async fn a_providers_failure_is_not_judged_as_an_answer() {
    let judge = Provider::saying(&verdict(1.0));
    let mut bench = Bench::new(TWO_FILES_AND_A_GUARD, ONE_JUDGE).judged_by(&judge);
    bench.evidence.error = Some(RunError::new(
        Status::ProviderError,
        Blame::Infrastructure,
        "down",
        "503",
    ));
    assert_eq!(scores(&bench).await, (None, None));
    assert_eq!(judge.count(), 0);
}

#[tokio::test]
async fn a_case_that_nothing_grades_has_no_score_and_says_so() {
    let result = Bench::new("", "").grade().await.result;
    assert_eq!(
        (result.score, result.passed, result.fault),
        (None, None, None)
    );
    assert!(result.warnings[0].contains("nothing grades"));
}

#[tokio::test]
async fn each_checks_result_is_stored() {
    let mut bench = Bench::new(TWO_FILES_AND_A_GUARD, "");
    bench.leave("a", "");
    let grade = bench.grade().await;
    let stored = serde_json::to_value(&grade.result).unwrap();
    assert_eq!(
        stored["checks"][1]["message"],
        "expected a file at b; found nothing there"
    );
    assert_eq!(stored["checks"][1]["feedback"], "I need b.");
    assert_eq!(stored["summary"]["deterministic_passed_checks"], 2);
    assert_eq!(
        grade.result.deterministic_dimensions[&Dimension::Task],
        Some(6.66667)
    );
    assert!(grade.markdown().contains("| `tidy` (guard) | passed |"));
    assert_eq!(serde_json::from_value(stored).ok(), Some(grade.result));
}

#[test]
fn a_grade_is_tied_to_its_run_and_to_all_that_grades_it() {
    let bench = Bench::new("", "");
    let mut seen = vec![bench.fingerprint("run_1"), bench.fingerprint("run_2")];
    assert_eq!(bench.fingerprint("run_1"), seen[0]);
    let hook = "deterministic_checks: [{check_id: h, python_hook: {path: h.py, callable_name: f}}]";
    bench.write("configs/cases/c/h.py", "f = lambda: True");
    for case in [
        TWO_FILES_AND_A_GUARD,
        &TWO_FILES_AND_A_GUARD.replace("junk", "trash"),
        "expectations: {hard_expectations: [{text: Be right.}]}",
        "expectations: {hard_expectations: [{text: Be right., weight: 2}]}",
        "rubric: {scoring_instructions: Be strict.}",
        hook,
    ] {
        bench.set_case(case);
        seen.push(bench.fingerprint("run_1"));
    }
    bench.write("configs/cases/c/h.py", "f = lambda: False");
    seen.push(bench.fingerprint("run_1"));
    for profile in [
        ONE_JUDGE,
        &format!("{ONE_JUDGE}judge_system_prompt: Be kind."),
    ] {
        bench.set_profile(profile);
        seen.push(bench.fingerprint("run_1"));
    }
    assert_eq!(
        std::collections::BTreeSet::from_iter(&seen).len(),
        seen.len()
    );
}
