//! The learning that `evolve`, `ab` and an arm with `learn: checked` share.

use serde_json::json;

use super::{
    Exit, Failure, Result, block_on, campaign, note, on_interrupt, output::Format, print, progress,
};
use crate::{
    campaign::{Options, Outcome},
    config::{Learner, Project, Selection},
    evidence::Usage,
    evolve::{self, Evolution, EvolveError, Lab, Plan},
    report::format::{cost, count},
};

const STAND_IN: &str =
    "The learner is a simulation: with the scripted model, it only restates the user's feedback.";

/// What learning adds to the campaign that tests its rules.
#[derive(Default)]
pub struct Effort {
    /// By this command.
    pub spent: Usage,
    pub stand_in: bool,
}

impl Effort {
    pub fn add_to(&self, outcome: &mut Outcome) {
        outcome.spent += self.spent;
        outcome
            .warnings
            .extend(self.stand_in.then(|| STAND_IN.to_owned()));
    }
}

/// Each shard would arrive at rules of its own.
pub fn require_whole(options: &Options) -> Result<()> {
    match options.shard {
        Some(_) => Err(Failure::usage(
            "learning cannot be split into shards, since each step builds on the last\n\
             help: give an arm the file from `clawlab evolve`, and shard that with `clawlab run-eval`",
        )),
        None => Ok(()),
    }
}

pub fn preview(plan: &Plan, format: Format) -> Result {
    let first = block_on(async { plan.preview().await.map_err(failure) })?;
    let split = &plan.baseline.split;
    match format {
        Format::Json => print(format_args!(
            "{:#}",
            json!({"format_version": 1, "split": split, "first_campaign": first})
        ))?,
        Format::Text => print(format_args!(
            "{split}\nWould first run {}. Expected cost: {}. Each edit then runs the validation cases, and each round the training cases.",
            count(first.to_run, "trial"),
            cost(first.expected_cost_usd)
        ))?,
    }
    Ok(Exit::Success)
}

/// Gives what each learner arrives at or, in a replay, what it arrived at when it was recorded.
pub fn learn(plan: Plan, learners: &[Learner]) -> Result<(Vec<Evolution>, Effort)> {
    note(&plan.baseline.split);
    let mut effort = Effort {
        stand_in: plan.model.is_scripted(),
        ..Effort::default()
    };
    if effort.stand_in {
        note(STAND_IN);
    }
    if plan.replays() {
        let recorded = learners.iter().map(|&it| Evolution::stored(&plan, it));
        let recorded: std::result::Result<_, _> = recorded.collect();
        return Ok((recorded.map_err(failure)?, effort));
    }
    block_on(async {
        let cancel = on_interrupt()?;
        let learned = progress::watch(|observer| async {
            let mut lab = Lab::new(plan, observer, cancel)?;
            let mut evolutions = Vec::new();
            for &learner in learners {
                evolutions.push(evolve::evolve(&mut lab, learner).await?);
            }
            effort.spent = lab.spent;
            Ok((evolutions, effort))
        });
        learned.await.map_err(failure)
    })
}

/// The arms of a run profile that learn before the campaign.
pub struct CheckedArms(Vec<(usize, Plan)>);

impl CheckedArms {
    pub fn of(project: &Project, selection: &Selection, options: &Options) -> Result<Self> {
        let plans = evolve::checked_arms(project, selection, options).map_err(failure)?;
        if let Some((_, plan)) = plans.first() {
            require_whole(options)?;
            let comparisons = (selection.run_profile.arms.len() - 1).max(1);
            plan.baseline.split.require_verdict(comparisons)?;
        }
        Ok(Self(plans))
    }

    /// The first that has yet to learn.
    pub fn untrained(&self) -> Option<&Plan> {
        let mut plans = self.0.iter().map(|(_, plan)| plan);
        plans.find(|plan| Evolution::stored(plan, Learner::Checked).is_err())
    }

    /// Freezes in `selection` what they learn now.
    pub fn learn(self, selection: &mut Selection) -> Result<Effort> {
        let mut total = Effort::default();
        for (at, plan) in self.0 {
            let split = plan.baseline.split.clone();
            let (evolutions, effort) = learn(plan, &[Learner::Checked])?;
            evolve::freeze(selection, at, &evolutions[0], &split);
            note(format_args!(
                "The arm `{}` learned {}. Only the test families run.",
                selection.run_profile.arms[at].id,
                count(evolutions[0].rules.len(), "rule")
            ));
            total.spent += effort.spent;
            total.stand_in |= effort.stand_in;
        }
        Ok(total)
    }

    /// Freezes in `selection` what they learned last.
    pub fn recall(self, selection: &mut Selection) -> Result<Effort> {
        let mut total = Effort::default();
        for (at, plan) in self.0 {
            let evolution = Evolution::stored(&plan, Learner::Checked).map_err(failure)?;
            evolve::freeze(selection, at, &evolution, &plan.baseline.split);
            total.stand_in |= plan.model.is_scripted();
        }
        Ok(total)
    }
}

fn failure(error: EvolveError) -> Failure {
    let resumable = format!(
        "{error}\nTrials and the learner's answers are stored; run the command again, without --rerun, to go on."
    );
    match error {
        EvolveError::Campaign(error) => campaign::failure(error),
        EvolveError::Interrupted => Failure::interrupted(resumable),
        EvolveError::Learner(_) | EvolveError::Stopped(_) | EvolveError::Write { .. } => {
            Failure::incomplete(resumable)
        }
        EvolveError::Recording(_) | EvolveError::NotLearned(_) => Failure::incomplete(error),
        _ => Failure::usage(error),
    }
}
