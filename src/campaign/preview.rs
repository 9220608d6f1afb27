//! What a campaign would do, why, and what that is likely to cost.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::Campaign;
use crate::{
    id::Id,
    plan::{self, Plan, Planned, Reason},
    store::StoreError,
};

#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    /// The runs in the order in which they would start, then the grades of stored runs.
    pub steps: Vec<Step>,
    pub to_run: usize,
    pub to_grade: usize,
    pub reused: usize,
    /// The sum over the steps, if each has an estimate.
    pub expected_cost_usd: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// `run` or `grade`.
    pub action: &'static str,
    pub model_id: Id,
    pub case_id: Id,
    pub arm_id: Id,
    /// From 1.
    pub repetition: u32,
    pub reason: String,
    pub expected_cost_usd: Option<f64>,
}

pub(super) fn preview(campaign: &Campaign, plan: &Plan) -> Result<Preview, StoreError> {
    let design = &plan.design;
    let runs = plan::schedule(design, &plan.trials)
        .into_iter()
        .map(|at| &plan.trials[at]);
    let grades = plan
        .trials
        .iter()
        .filter(|trial| campaign.grades() && trial.due.is_none() && trial.needs_grade());
    let costs = Costs::stored(campaign, plan)?;
    let judged = design
        .selection
        .evaluation_profile
        .as_ref()
        .is_some_and(|it| !it.judge_runs.is_empty());
    let mut steps = Vec::new();
    for trial in runs.chain(grades) {
        let key = trial.key;
        let free = Some(0.0);
        let grade_cost = if campaign.grades() && judged {
            costs.grades.expected(trial)
        } else {
            free
        };
        let run_cost = if design.model(key).is_scripted() {
            free
        } else {
            costs.runs.expected(trial)
        };
        let (action, reason, run_cost) = match trial.due {
            Some(Reason::Changed) => ("run", changes(campaign, plan, trial)?, run_cost),
            Some(reason) => ("run", reason.to_string(), run_cost),
            None if trial.grade.is_some() => ("grade", Reason::Fault.to_string(), free),
            None => (
                "grade",
                "no grade by today's checks and judges".to_owned(),
                free,
            ),
        };
        steps.push(Step {
            action,
            model_id: design.model(key).id.clone(),
            case_id: design.case(key).id.clone(),
            arm_id: design.arm(key).id.clone(),
            repetition: key.repetition + 1,
            reason,
            expected_cost_usd: run_cost.zip(grade_cost).map(|(run, grade)| run + grade),
        });
    }
    let to_run = plan
        .trials
        .iter()
        .filter(|trial| trial.due.is_some())
        .count();
    Ok(Preview {
        to_run,
        to_grade: steps.len() - to_run,
        reused: plan.trials.len() - steps.len(),
        expected_cost_usd: steps
            .iter()
            .try_fold(0.0, |sum, step| Some(sum + step.expected_cost_usd?)),
        steps,
    })
}

/// Names the parts of the fingerprint that differ from the stored run's.
fn changes(campaign: &Campaign, plan: &Plan, trial: &Planned) -> Result<String, StoreError> {
    fn differing<'a>(name: &'a str, then: &Value, now: &'a Value, names: &mut Vec<&'a str>) {
        match now {
            Value::Object(fields) if matches!(name, "" | "runner_config" | "setting") => {
                fields
                    .iter()
                    .for_each(|(name, now)| differing(name, &then[name], now, names));
            }
            _ if then != now => names.push(name.trim_end_matches("_fingerprint")),
            _ => {}
        }
    }
    let then = campaign
        .store
        .run_slot(plan.design.address(trial.key))
        .payload()?;
    let now = plan.fingerprints.payload(trial.key);
    let mut names = Vec::new();
    differing("", &then, &now, &mut names);
    Ok(format!("{}: {}", Reason::Changed, names.join(", ")))
}

/// What this suite's stored runs and grades cost, whether or not they can be reused.
#[derive(Default)]
struct Costs {
    runs: Means,
    grades: Means,
}

impl Costs {
    fn stored(campaign: &Campaign, plan: &Plan) -> Result<Self, StoreError> {
        let (store, design) = (&campaign.store, &plan.design);
        let profiles = store.profiles(&design.selection.suite.id)?;
        let mut costs = Self::default();
        for trial in plan.trials.iter().filter(|trial| trial.key.arm == 0) {
            for profile in &profiles {
                let address = crate::store::Address {
                    profile,
                    ..design.address(trial.key)
                };
                let run = store
                    .run_slot(address)
                    .index()?
                    .ours()
                    .filter(|run| run.fault().is_none());
                costs.runs.add(
                    trial,
                    run.and_then(|run| (run.usage + run.learner_usage).cost_usd),
                );
                let grade = store
                    .grade_slot(address, &design.evaluation)
                    .index()?
                    .ours();
                let grade = grade.filter(|grade| grade.fault.is_none());
                costs
                    .grades
                    .add(trial, grade.and_then(|grade| grade.usage.cost_usd));
            }
        }
        Ok(costs)
    }
}

/// Sums and counts by model and case, and by model alone.
#[derive(Default)]
struct Means(HashMap<(usize, Option<usize>), (f64, f64)>);

impl Means {
    fn add(&mut self, trial: &Planned, cost: Option<f64>) {
        for (cost, case) in cost
            .into_iter()
            .flat_map(|cost| [(cost, Some(trial.key.case)), (cost, None)])
        {
            let (sum, count) = self.0.entry((trial.key.model, case)).or_default();
            (*sum, *count) = (*sum + cost, *count + 1.0);
        }
    }

    fn expected(&self, trial: &Planned) -> Option<f64> {
        let of = |case| self.0.get(&(trial.key.model, case));
        of(Some(trial.key.case))
            .or(of(None))
            .map(|(sum, count)| sum / count)
    }
}
