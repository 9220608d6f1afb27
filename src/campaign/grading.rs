//! Grades one stored trial, and stores its grade.

use std::sync::Arc;

use tokio::{sync::OwnedSemaphorePermit, task::block_in_place};

use super::{Action, Fault, FaultSource, TrialResult, execute::Execution, image_reference};
use crate::{
    grade,
    plan::{Key, Stored},
    store::{self, RunSlot, StoreError},
};

impl Execution {
    pub(super) async fn grade_stored(self: Arc<Self>, at: usize, _permit: OwnedSemaphorePermit) {
        let key = self.plan.trials[at].key;
        let slot = self.campaign.store.run_slot(self.plan.design.address(key));
        let mut row = self.row(at);
        self.grade(key, &slot, &mut row).await;
        self.finish(at, row);
    }

    pub(super) async fn grade(&self, key: Key, run: &RunSlot, row: &mut TrialResult) {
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
        let slot = campaign
            .store
            .grade_slot(design.address(key), &design.evaluation);
        if !self.can_store(&slot) {
            return Ok(());
        }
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

        let case_digest = design.grading[key.case];
        let fingerprint = campaign.grader.fingerprint(case_digest, &stored.run_id);
        let save = || {
            campaign
                .store
                .save_grade(&slot, &grade, fingerprint, case_digest, &campaign.secrets)
        };
        let Some(index) = self.keep(save) else {
            return Ok(());
        };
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
