//! A trial's grade as it is stored: pae's `final_result_N.json`, with clawlab's additions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::judge::JudgeRecord;
use super::score::{by_dimension, check_dimensions};
use crate::config::check::Dimension;
use crate::evidence::Usage;

/// A score from 0 to 10 for each of the six dimensions, where there is one.
pub type Dimensions = BTreeMap<Dimension, Option<f64>>;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct FinalResult {
    pub format_version: u32,
    pub schema_version: u32,
    pub case_id: String,
    pub run_id: String,
    /// From 0 to 1. `None` after a fault, and if there is neither a check nor a judge.
    pub score: Option<f64>,
    pub passed: Option<bool>,
    /// Why grading could not finish. A grade with a fault is never reused.
    pub fault: Option<GradeFault>,
    pub checks: Vec<CheckResult>,
    /// The judge's, from 0 to 10.
    pub final_score: Option<f64>,
    pub judge_overall: Option<Assessment>,
    pub deterministic_dimensions: Dimensions,
    pub judge_dimensions: Dimensions,
    pub final_dimensions: Dimensions,
    pub summary: Tally,
    pub security: Security,
    /// What the judges spent.
    pub usage: Usage,
    pub warnings: Vec<String>,
}

impl FinalResult {
    /// A result with nothing in it yet.
    pub fn new(case_id: &str, run_id: &str) -> Self {
        let unscored = by_dimension(|_| None);
        Self {
            format_version: 1,
            schema_version: 1,
            case_id: case_id.to_owned(),
            run_id: run_id.to_owned(),
            score: None,
            passed: None,
            fault: None,
            checks: Vec::new(),
            final_score: None,
            judge_overall: None,
            deterministic_dimensions: unscored.clone(),
            judge_dimensions: unscored.clone(),
            final_dimensions: unscored,
            summary: Tally::default(),
            security: Security::default(),
            usage: Usage::default(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn count_checks(&mut self) {
        let count = |outcome| {
            self.checks
                .iter()
                .filter(|check| check.outcome == outcome)
                .count()
        };
        self.summary.deterministic_passed_checks = count(CheckOutcome::Passed);
        self.summary.deterministic_failed_checks = count(CheckOutcome::Failed);
        self.summary.deterministic_error_checks = count(CheckOutcome::Error);
        self.deterministic_dimensions = check_dimensions(&self.checks);
    }

    pub(super) fn add_judgement(&mut self, record: &JudgeRecord, usage: Usage) {
        self.judge_overall = record.overall();
        self.final_score = self.judge_overall.as_ref().map(|overall| overall.score);
        self.judge_dimensions = record.dimensions();
        self.final_dimensions = self.judge_dimensions.clone();
        let left_out = record.warnings();
        self.summary.judge_successful_iterations = record.verdict_count();
        self.summary.judge_failed_iterations = left_out.len();
        self.usage = usage;
        if record.fault().is_none() {
            self.warnings.extend(left_out);
        }
    }

    pub fn failed_checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks
            .iter()
            .filter(|check| check.outcome == CheckOutcome::Failed)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct CheckResult {
    pub check_id: String,
    pub kind: String,
    pub description: Option<String>,
    pub outcome: CheckOutcome,
    /// Doing nothing would pass it, so it earns no share, and failing it scores 0.
    pub guard: bool,
    /// What the check expected and what it found.
    pub message: Option<String>,
    /// What the user would say about its failure.
    pub feedback: Option<String>,
    pub dimensions: Vec<Dimension>,
    /// What a hook returned beside its verdict.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub outputs: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckOutcome {
    Passed,
    Failed,
    /// The check could not tell.
    Error,
}

impl CheckOutcome {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }
}

/// A failure of grading, which says nothing about the agent.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct GradeFault {
    pub source: FaultSource,
    /// Stable and fit for counting, such as `judge_invalid_output`.
    pub code: String,
    pub message: String,
    /// Every other grade would meet it too, as with a refused key.
    pub fatal: bool,
}

impl GradeFault {
    pub(super) fn new(source: FaultSource, code: &str, message: impl ToString) -> Self {
        Self {
            source,
            code: code.to_owned(),
            message: message.to_string(),
            fatal: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultSource {
    /// A container, or anything else on this side of the provider.
    Engine,
    Provider,
    /// The judge, or anything else that grades.
    Judge,
}

/// A judge's score from 0 to 10, and the facts behind it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Assessment {
    #[serde(default)]
    pub evidence: Vec<String>,
    pub score: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Tally {
    pub deterministic_passed_checks: usize,
    pub deterministic_failed_checks: usize,
    pub deterministic_error_checks: usize,
    pub judge_successful_iterations: usize,
    pub judge_failed_iterations: usize,
}

/// Part of pae's record, which has never had another value.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Security {
    pub verdict: String,
    pub warnings: Vec<String>,
}

impl Default for Security {
    fn default() -> Self {
        Self {
            verdict: "not_evaluated".to_owned(),
            warnings: Vec::new(),
        }
    }
}
