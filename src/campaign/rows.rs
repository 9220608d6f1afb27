//! Turns the store's light records of one trial into its [`TrialResult`].

use std::path::PathBuf;

use super::{Action, Campaign, FailedCheck, Fault, FaultSource, TrialResult};
use crate::{
    digest::Digest,
    evidence::{Blame, Status},
    grade::CheckOutcome,
    plan::{Plan, Planned, Stored},
    store::{GradeIndex, GradeSlot, RunIndex, RunSlot},
};

impl Campaign {
    /// The row of a trial that has not run.
    pub(super) fn blank_row(&self, plan: &Plan, trial: &Planned) -> TrialResult {
        let (design, key) = (&plan.design, trial.key);
        let (model, case, arm) = (design.model(key), design.case(key), design.arm(key));
        let (input, grading) = (plan.fingerprints.input(key), design.grading[key.case]);
        TrialResult {
            family: case.family.clone(),
            position: design.position(key),
            runner: case.runner,
            agent_id: design.agent(key).map(|agent| agent.id.clone()),
            case_digest: Digest::of(format!("{input} {grading}")),
            run_fingerprint: trial.fingerprint.whole,
            evaluation_fingerprint: self.grades().then_some(design.evaluation_fingerprint),
            ..TrialResult::missing(
                model.id.clone(),
                case.id.clone(),
                arm.id.clone(),
                key.repetition,
            )
        }
    }

    pub(super) fn stored_row(&self, plan: &Plan, trial: &Planned) -> TrialResult {
        let mut row = self.blank_row(plan, trial);
        if let Some(run) = &trial.run {
            self.add_run(&mut row, run, Action::Reused);
        }
        if let Some(grade) = &trial.grade {
            self.add_grade(&mut row, grade, Action::Reused);
        }
        row
    }

    pub(super) fn add_run(
        &self,
        row: &mut TrialResult,
        run: &Stored<RunSlot, RunIndex>,
        action: Action,
    ) {
        let index = &run.index;
        row.run_action = action;
        row.run_id = Some(index.run_id.clone());
        row.status = Some(index.status());
        (row.run_usage, row.learner_usage) = (index.usage, index.learner_usage);
        row.rule_count = index.rule_count;
        row.latency_seconds = index.duration_seconds.filter(|_| index.fault().is_none());
        row.completed_at = Some(index.completed_at);
        row.run_path = Some(self.relative(run.slot.record()));
        row.artifacts = index.artifacts.keys().cloned().collect();
        row.warnings.clone_from(&index.warnings);
        if let Some(origin) = &index.origin {
            row.run_fingerprint = origin.fingerprint.whole;
        }
        match &index.error {
            Some(error) if error.blame == Blame::Agent => {
                row.warnings
                    .insert(0, format!("{}: {}", error.code, error.message));
            }
            Some(error) => {
                let source = match error.status {
                    Status::ProviderError => FaultSource::Provider,
                    _ => FaultSource::Engine,
                };
                row.fault = Some(Fault {
                    source,
                    code: error.code.clone(),
                    message: error.message.clone(),
                });
            }
            None => {}
        }
    }

    pub(super) fn add_grade(
        &self,
        row: &mut TrialResult,
        grade: &Stored<GradeSlot, GradeIndex>,
        action: Action,
    ) {
        let index = &grade.index;
        row.grade_action = action;
        (row.score, row.passed, row.final_score) = (index.score, index.passed, index.final_score);
        let dimensions = index.final_dimensions.iter();
        row.dimensions = dimensions
            .filter_map(|(&name, &score)| Some((name, score?)))
            .collect();
        let failed = index
            .checks
            .iter()
            .filter(|check| check.outcome == CheckOutcome::Failed);
        row.failed_checks = failed
            .map(|check| FailedCheck {
                check_id: check.check_id.clone(),
                message: check.message.clone().unwrap_or_default(),
            })
            .collect();
        row.grade_usage = index.usage;
        row.grade_path = Some(self.relative(grade.slot.record()));
        row.warnings.extend_from_slice(&index.warnings);
        row.fault = index.fault.clone().map(|fault| Fault {
            source: fault.source,
            code: fault.code,
            message: fault.message,
        });
    }

    fn relative(&self, path: PathBuf) -> PathBuf {
        path.strip_prefix(self.project.root())
            .map(PathBuf::from)
            .unwrap_or(path)
    }
}
