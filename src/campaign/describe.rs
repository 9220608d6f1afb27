//! Turns a plan and the store's light records into an [`Outcome`].

use std::{collections::BTreeSet, path::PathBuf};

use jiff::Timestamp;

use super::{
    Action, ArmInfo, Campaign, Ending, FailedCheck, Fault, FaultSource, ModelInfo, Outcome,
    TrialResult,
};
use crate::{
    digest::Digest,
    evidence::{Blame, Status, Usage},
    grade::CheckOutcome,
    plan::{Key, Plan, Planned, Stored},
    store::{GradeIndex, GradeSlot, Origin, RunIndex, RunSlot, Slot, StoreError},
};

impl Campaign {
    /// The outcome of reading: each trial as the store has it.
    pub(super) fn describe_stored(&self, plan: &Plan) -> Result<Outcome, StoreError> {
        let rows = plan
            .trials
            .iter()
            .map(|trial| self.stored_row(plan, trial))
            .collect();
        let mut outcome = self.outcome(rows);
        let runs = || {
            plan.trials
                .iter()
                .filter_map(|trial| Some((trial.key, &trial.run.as_ref()?.index)))
        };

        // The flags of the command that ran the trials hold, not this command's.
        for (at, arm) in outcome
            .arms
            .iter_mut()
            .enumerate()
            .filter(|(_, arm)| arm.image.is_some())
        {
            let origins = runs()
                .filter(|(key, _)| key.arm == at)
                .filter_map(|(_, run)| run.origin.as_ref());
            let origins: Vec<&Origin> = origins.filter(|origin| origin.network.is_some()).collect();
            let Some(latest) = origins.iter().max_by_key(|origin| origin.command) else {
                continue;
            };
            let id = |origin: &Origin| origin.image.as_ref().map(|image| image.id.clone());
            arm.image = latest.image.as_ref().map(|image| image.reference.clone());
            (arm.image_id, arm.network) = (id(latest), latest.network);
        }
        outcome.warnings.extend(super::mixed::warnings(plan)?);
        let paes = runs().filter(|(_, run)| run.origin.is_none()).count();
        if paes > 0 {
            outcome.warnings.push(format!(
                "pae stored {paes} of these trials; they are shown as pae graded them, and were not checked against today's files"
            ));
        }
        if runs().next().is_some() && plan.trials.iter().all(|trial| trial.grade.is_none()) {
            outcome.warnings.push(self.where_grades_are()?);
        }
        Ok(outcome)
    }

    fn where_grades_are(&self) -> Result<String, StoreError> {
        let design = &self.design;
        let folders = self
            .store
            .evaluations(&design.selection.suite.id, &design.arms[0].profile)?;
        let id = |folder: &str| folder.rsplit_once('_').map(|(id, _)| id.to_owned());
        let mut others: BTreeSet<_> = folders.iter().filter_map(|folder| id(folder)).collect();
        others.retain(|other| Some(other) != id(&design.evaluation).as_ref());
        let mut warning =
            "these trials have no such grades yet; `clawlab eval` makes them".to_owned();
        if !others.is_empty() {
            let others = Vec::from_iter(others).join(", ");
            warning += &format!(" (there are grades by: {others}; see --evaluation-profile)");
        }
        Ok(warning)
    }

    pub(super) fn outcome(&self, trials: Vec<TrialResult>) -> Outcome {
        let selection = &self.design.selection;
        let models = selection.suite.models.iter().map(|model| ModelInfo {
            id: model.id.clone(),
            label: model.label.clone(),
            name: model.name.clone(),
            scripted: model.is_scripted(),
        });
        Outcome {
            root: self.project.root().to_owned(),
            suite_id: selection.suite.id.clone(),
            run_profile_id: selection.run_profile.id.clone(),
            evaluation_profile_id: selection
                .evaluation_profile
                .as_ref()
                .map(|it| it.id.clone()),
            graded: self.grades(),
            models: models.collect(),
            arms: (0..self.design.arms.len())
                .map(|arm| self.arm_info(arm))
                .collect(),
            repetitions: selection.run_profile.repetitions,
            trials,
            started_at: self.started_at,
            finished_at: Timestamp::now(),
            spent: Usage::default(),
            replayed: self.tapes.replay() || self.options.replayed,
            shard: self.options.shard,
            pool: None,
            ending: Ending::Finished,
            warnings: super::unmet::explain(&self.not_run),
            not_run: self.not_run.clone(),
        }
    }

    fn arm_info(&self, arm: usize) -> ArmInfo {
        let design = &self.design;
        let keys = (0..design.selection.cases.len()).map(|case| Key {
            model: 0,
            case,
            repetition: 0,
            arm,
        });
        let keys: Vec<_> = keys.filter(|&key| design.agent(key).is_some()).collect();
        let agents = keys.iter().filter_map(|&key| design.agent(key));
        let image = keys.first().and_then(|&key| design.image(key));
        let settings = design
            .selection
            .run_profile
            .openclaw
            .as_ref()
            .filter(|_| !keys.is_empty());
        // One agent with a network is enough for the arm to have it.
        let networks = keys.iter().filter_map(|&key| design.network(key));
        ArmInfo {
            id: design.selection.run_profile.arms[arm].id.clone(),
            agents: agents
                .map(|agent| (agent.id.clone(), agent.fingerprint))
                .collect(),
            image: image.map(|image| image.reference.clone()),
            image_id: image
                .map(|image| image.id.clone())
                .filter(|id| !id.is_empty()),
            network: networks.max_by_key(|&network| Some(network) == settings.map(|it| it.network)),
            isolation: settings.map(|settings| settings.isolation),
            guidelines: self.guides.info(arm),
        }
    }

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
