//! What pae's four kinds of manifest say about a campaign.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Campaign, TrialResult};
use crate::{
    agents::LastRun,
    plan::{Design, Key, Plan},
    store::StoreError,
};

const MANIFEST: &str = "manifest.json";

/// The manifests at the top of each arm's folders. Being written first, they also show that the
/// store can be written before any trial is paid for.
pub(super) fn write_for_arms(campaign: &Campaign, plan: &Plan) -> Result<(), StoreError> {
    let (store, design) = (&campaign.store, &plan.design);
    let selection = &design.selection;
    let profile = selection.evaluation_profile.as_ref();
    for (at, arm) in design.arms.iter().enumerate() {
        let runs = json!({
            "runner_type": selection.cases.first().map(|selected| selected.case.runner),
            "run_repetitions": selection.run_profile.repetitions,
        });
        store.write_manifest(
            &store.runs(&selection.suite.id, &arm.profile),
            MANIFEST,
            headed(design, at, runs),
        )?;
        if !campaign.grades() {
            continue;
        }
        let folder = store.grades(&selection.suite.id, &arm.profile, &design.evaluation);
        let grades = json!({
            "evaluation_profile_id": profile.map(|profile| &profile.id),
            "evaluation_fingerprint": design.evaluation_fingerprint,
            "aggregation_method": profile.map(|profile| profile.aggregation),
            "judge_system_prompt": profile.map(|profile| &profile.system_prompt),
            "judge_system_prompt_source": profile.map(|profile| &profile.system_prompt_source),
        });
        store.write_manifest(&folder, MANIFEST, headed(design, at, grades))?;
        let input = json!({
            "fingerprint": design.evaluation_fingerprint,
            "fingerprint_version": 1,
            "hash_algorithm": "sha256",
            "kind": "evaluation",
            "payload": profile.map_or(json!({}), |profile| profile.fingerprint_input.clone()),
        });
        store.write_manifest(&folder, "fingerprint_input.json", input)?;
    }
    Ok(())
}

/// The manifest of each case that has a stored run or grade. `rows` are in the plan's order.
pub(super) fn write_for_cases(
    campaign: &Campaign,
    plan: &Plan,
    rows: &[TrialResult],
) -> Result<(), StoreError> {
    let (store, design) = (&campaign.store, &plan.design);
    let arms = design.arms.len();
    let per_case = arms * design.selection.run_profile.repetitions as usize;
    rows.par_chunks(per_case).zip(plan.trials.par_chunks(per_case)).try_for_each(|(rows, trials)| {
        for arm in 0..arms {
            let key = Key { arm, ..trials[0].key };
            let (address, rows) = (design.address(key), rows[arm..].iter().step_by(arms));
            let iteration = |row: &TrialResult| json!({"repetition_index": row.repetition, "run_fingerprint": row.run_fingerprint});

            let runs: Vec<_> = rows.clone().filter(|row| row.run_path.is_some()).map(iteration).collect();
            if !runs.is_empty() {
                let manifest = json!({
                    "model_id": address.model,
                    "case_id": address.case,
                    "runner_type": design.case(key).runner,
                    "openclaw_agent_id": design.agent(key).map(|agent| &agent.id),
                    "iterations": runs,
                });
                store.write_manifest(store.run_slot(address).folder(), MANIFEST, headed(design, arm, manifest))?;
            }

            let mut grades: Vec<_> = rows.filter(|row| row.grade_path.is_some()).map(iteration).collect();
            for grade in &mut grades {
                grade["evaluation_fingerprint"] = json!(design.evaluation_fingerprint);
            }
            if !grades.is_empty() {
                let manifest = json!({
                    "model_id": address.model,
                    "case_id": address.case,
                    "evaluation_profile_id": design.selection.evaluation_profile.as_ref().map(|it| &it.id),
                    "evaluation_fingerprint": design.evaluation_fingerprint,
                    "iterations": grades,
                });
                let slot = store.grade_slot(address, &design.evaluation);
                store.write_manifest(slot.folder(), MANIFEST, headed(design, arm, manifest))?;
            }
        }
        Ok(())
    })
}

/// `manifest` with the fields that every kind has.
fn headed(design: &Design, arm: usize, mut manifest: Value) -> Value {
    manifest["schema_version"] = 1.into();
    manifest["suite_id"] = json!(design.selection.suite.id);
    manifest["run_profile_id"] = json!(design.selection.run_profile.id);
    manifest["run_profile_fingerprint"] = json!(design.arms[arm].fingerprint);
    manifest
}

/// Notes each agent that has a stored trial as it is now, for `agent fingerprint`.
pub(super) fn write_for_agents(
    campaign: &Campaign,
    plan: &Plan,
    rows: &[TrialResult],
) -> Result<(), StoreError> {
    let mut agents = BTreeMap::new();
    for (trial, _) in plan
        .trials
        .iter()
        .zip(rows)
        .filter(|(_, row)| row.status.is_some())
    {
        if let Some(agent) = plan.design.agent(trial.key) {
            agents.entry(&agent.id).or_insert((agent, false)).1 |= trial.due.is_some();
        }
    }
    let outputs = campaign.store.outputs();
    for (agent, executed) in agents.into_values() {
        let noted = || {
            LastRun::read(outputs, &agent.id)
                .is_ok_and(|last| last.is_some_and(|last| last.fingerprint == agent.fingerprint))
        };
        if executed || !noted() {
            let path = LastRun::path(outputs, &agent.id);
            LastRun::of(agent)
                .write(&path)
                .map_err(|source| StoreError::Write { path, source })?;
        }
    }
    Ok(())
}
