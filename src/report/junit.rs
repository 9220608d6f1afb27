//! JUnit XML: a test suite for each model and arm, and a test for each trial.
//!
//! What the agent got wrong is a `failure`. A fault of the engine, provider or judge is an `error`.

use std::{io, time::Duration};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Summary, format};
use crate::{campaign::TrialResult, terminal::printable_line};

pub fn render(summary: &Summary) -> io::Result<String> {
    let mut report = Report::new(summary.suite_id.as_str());
    let notices: Vec<_> = summary
        .notices()
        .iter()
        .map(|notice| printable_line(notice).into_owned())
        .collect();
    for row in &summary.model_summaries {
        let name = format!("{}.{}.{}", summary.suite_id, row.model_id, row.arm_id);
        let mut suite = TestSuite::new(&name);
        let trials = summary.outcome.trials.iter();
        for trial in
            trials.filter(|trial| trial.model_id == *row.model_id && trial.arm_id == *row.arm_id)
        {
            let mut test = test(trial, summary.outcome.repetitions);
            test.set_classname(&name);
            suite.add_test_case(test);
        }
        suite.set_time(suite.test_cases.iter().filter_map(|test| test.time).sum());
        if !notices.is_empty() {
            suite.set_system_out(notices.join("\n"));
        }
        report.add_test_suite(suite);
    }
    report.to_string().map_err(io::Error::other)
}

fn test(trial: &TrialResult, repetitions: u32) -> TestCase {
    let name = match repetitions {
        1 => trial.case_id.to_string(),
        _ => format!("{} #{}", trial.case_id, trial.repetition + 1),
    };
    let mut test = TestCase::new(name, status(trial));
    test.time = trial
        .latency_seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    if let Some(score) = trial.score {
        test.add_property(("score", score.to_string().as_str()));
    }
    test
}

fn status(trial: &TrialResult) -> TestCaseStatus {
    let (kind, name) = match (&trial.fault, trial.passed) {
        (Some(fault), _) => (NonSuccessKind::Error, &*fault.code),
        (None, Some(false)) => (NonSuccessKind::Failure, "failed"),
        (None, Some(true)) => return TestCaseStatus::success(),
        (None, None) => {
            let mut skipped = TestCaseStatus::skipped();
            skipped.set_message(if trial.status.is_some() {
                "not graded"
            } else {
                "not run"
            });
            return skipped;
        }
    };
    let reasons: Vec<_> = trial
        .reasons()
        .iter()
        .map(|reason| printable_line(reason).into_owned())
        .collect();
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_description(reasons.join("\n"));
    status.set_message(format::clip(
        reasons.first().map_or(name, String::as_str),
        200,
    ));
    status
}
