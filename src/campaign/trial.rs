//! One trial: run it, store it, then grade what was stored.

use std::sync::Arc;

use bytes::Bytes;
use serde_json::{Value, json};
use tokio::{sync::OwnedSemaphorePermit, task::block_in_place};

use super::{
    Action, Fault, FaultSource, TrialResult,
    execute::{Execution, Turn, acquire},
    image_reference,
};
use crate::{
    config::RunnerKind,
    evidence::{Blame, Evidence, RunError},
    grade, model,
    plan::{Key, Planned, Stored},
    redact::Redactor,
    store::{self, NewRun, RunIndex, RunSlot, StoreError},
    workspace::Tree,
};

impl Execution {
    pub(super) async fn run_trial(self: Arc<Self>, at: usize, turn: Turn) {
        let trial = &self.plan.trials[at];
        let before = self.workspace(trial.key);
        let run = |tape| {
            self.runners
                .run(&self.campaign, at, trial.key, &before, tape, &self.cancel)
        };
        let redactor = || self.redactor(trial.key, &before);
        let evidence = self
            .campaign
            .tapes
            .around(&self.plan.design, trial.key, redactor, run)
            .await;
        self.charge(evidence.usage + evidence.learner_usage);
        let fault = evidence
            .error
            .as_ref()
            .filter(|error| error.blame != Blame::Agent);
        match fault {
            Some(fault) if fault.code == RunError::interrupted().code => return,
            Some(fault) => self.meet_runner_fault(trial.key, fault),
            None => {}
        }
        turn.end(fault.is_none());

        let run = match block_in_place(|| self.save(trial, &evidence, &before)) {
            Ok(run) => run,
            Err(error) => return self.lose(error),
        };
        drop(evidence);
        let mut row = self.row(at);
        self.campaign.add_run(&mut row, &run, Action::Executed);
        if self.campaign.grades() && row.fault.is_none() {
            let _permit = acquire(&self.graders).await;
            self.grade(trial.key, &run.slot, &mut row).await;
        }
        self.finish(at, row);
    }

    pub(super) async fn grade_stored(self: Arc<Self>, at: usize, _permit: OwnedSemaphorePermit) {
        let key = self.plan.trials[at].key;
        let slot = self.campaign.store.run_slot(self.plan.design.address(key));
        let mut row = self.row(at);
        self.grade(key, &slot, &mut row).await;
        self.finish(at, row);
    }

    fn meet_runner_fault(&self, key: Key, fault: &RunError) {
        // A case too large for the model says nothing about the next one.
        if fault.code == model::Fault::PROMPT_TOO_LONG {
            return;
        }
        let profile = &self.plan.design.selection.run_profile;
        if fault.blame == Blame::Fatal {
            self.abort(fault.message.clone());
        } else if profile.fail_fast {
            self.stop_by("fail_fast", key, &fault.message);
        } else if profile.stop_on_runner_error {
            self.stop_by("stop_on_runner_error", key, &fault.message);
        }
    }

    fn stop_by(&self, policy: &str, key: Key, fault: &str) {
        let case = &self.plan.design.case(key).id;
        self.stop(format!(
            "`{case}` met a fault: {fault}\nhelp: to go on past faults, set `execution_policy.{policy}: false` in the run profile"
        ));
    }

    /// The workspace that the trial starts from.
    fn workspace(&self, key: Key) -> Tree {
        self.plan.design.selection.cases[key.case].workspace(key.arm)
    }

    /// Leaves alone the key-shaped text that the trial was given: a case may be about one, and a
    /// check that it was not repeated must be able to see it.
    fn redactor(&self, key: Key, before: &Tree) -> Redactor {
        let case = self.plan.design.case(key);
        let said = case
            .messages
            .iter()
            .chain(&case.turns)
            .map(|message| &message.content);
        let said = said.chain(case.attachments.iter().map(|attachment| &attachment.text));
        let said: Vec<Bytes> = said.map(|text| text.clone().into()).collect();
        let given = before.files().map(|(_, bytes)| bytes).chain(&said);
        self.campaign.secrets.sparing(given.map(|bytes| &bytes[..]))
    }

    fn save(
        &self,
        trial: &Planned,
        evidence: &Evidence,
        before: &Tree,
    ) -> Result<Stored<RunSlot, RunIndex>, StoreError> {
        let (store, design, key) = (&self.campaign.store, &self.plan.design, trial.key);
        let (address, command) = (design.address(key), self.campaign.started_at);
        let run = NewRun {
            suite_id: address.suite,
            run_profile_id: &design.selection.run_profile.id,
            arm_id: &design.arm(key).id,
            case: design.case(key),
            agent_id: design.agent(key).map(|agent| &agent.id),
            request: self.request(key),
            payload: self.plan.fingerprints.payload(key),
            origin: self.plan.origin(trial, command),
            evidence,
            before,
            redactor: &self.redactor(key, before),
        };
        let slot = store.run_slot(address);
        let index = store.save_run(&slot, run)?;
        // The old grade no longer counts, but other readers of the folder could not tell.
        store.supersede(&store.grade_slot(address, &design.evaluation))?;
        Ok(Stored { slot, index })
    }

    /// pae's `request`.
    fn request(&self, key: Key) -> Value {
        let design = &self.plan.design;
        let (model, case) = (design.model(key), design.case(key));
        let (gateway, mut parameters) = match case.runner {
            RunnerKind::Openclaw => ("openclaw", Default::default()),
            RunnerKind::LlmProbe => (
                &*model.endpoint.id,
                design.selection.run_profile.probe_settings(model, case),
            ),
        };
        parameters.timeout_seconds = design.timeout_seconds(key);
        let attachments: Vec<_> = case.attachments.iter().map(|it| &it.name).collect();
        json!({
            "requested_model": model.name,
            "gateway": gateway,
            "execution_parameters": parameters,
            "metadata": {
                "attachments": attachments,
                "case_metadata": case.metadata,
                "input_context": case.context,
                "model_selection": {
                    "model_id": model.id,
                    "label": model.label,
                    "requested_model": model.name,
                    "endpoint": model.endpoint.id,
                },
                "repetition_index": key.repetition,
            },
        })
    }

    async fn grade(&self, key: Key, run: &RunSlot, row: &mut TrialResult) {
        match self
            .cancel
            .run_until_cancelled(self.try_grade(key, run, row))
            .await
        {
            None | Some(Ok(())) => {}
            Some(Err(error @ StoreError::Damaged { .. })) => {
                let message = error.to_string();
                row.fault = Some(Fault {
                    source: FaultSource::Engine,
                    code: "damaged_evidence".into(),
                    message,
                });
                run.disown().unwrap_or_else(|error| self.lose(error));
            }
            Some(Err(error)) => self.lose(error),
        }
    }

    /// Grades the files, not the evidence in memory, so that a later regrade sees the same.
    async fn try_grade(
        &self,
        key: Key,
        run: &RunSlot,
        row: &mut TrialResult,
    ) -> Result<(), StoreError> {
        let (campaign, design) = (&self.campaign, &self.plan.design);
        let stored = block_in_place(|| run.load())?;
        let before = self.workspace(key);
        let redactor = self.redactor(key, &before);
        let trial = grade::Trial {
            case: design.case(key),
            model: design.model(key),
            run_id: &stored.run_id,
            evidence: &stored.evidence,
            before: &store::masked(&before, &redactor),
            record: &stored.record,
            image: Some(image_reference(design, key)),
        };
        let taped = campaign
            .tapes
            .judge(&campaign.client, design, key)
            .map(|client| campaign.grader.with_client(client));
        let grade = taped
            .as_ref()
            .unwrap_or(&campaign.grader)
            .grade(&trial)
            .await;
        self.charge(grade.result.usage);

        let slot = campaign
            .store
            .grade_slot(design.address(key), &design.evaluation);
        let case_digest = design.grading[key.case];
        let fingerprint = campaign.grader.fingerprint(case_digest, &stored.run_id);
        let save = || {
            campaign
                .store
                .save_grade(&slot, &grade, fingerprint, case_digest, &campaign.secrets)
        };
        let index = block_in_place(save)?;
        campaign.add_grade(row, &Stored { slot, index }, Action::Executed);
        match &grade.result.fault {
            Some(fault) if fault.fatal => self.abort(fault.message.clone()),
            Some(fault) if design.selection.run_profile.fail_fast => {
                self.stop_by("fail_fast", key, &fault.message)
            }
            _ => {}
        }
        Ok(())
    }
}
