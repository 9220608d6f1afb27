//! `clawlab evolve`, and the learning that `ab` shares with it.

use std::{num::NonZeroU32, path::PathBuf};

use serde_json::json;

use super::{
    Exit, Failure, Result, block_on,
    campaign::{self, Execution},
    note, on_interrupt,
    output::{Format, announce},
    print, progress,
};
use crate::{
    config::Learner,
    evidence::Usage,
    evolve::{self, Baseline, Evolution, EvolveError, Lab, Plan},
    files::write_output,
    report::format::{cost, count, tokens},
    terminal::printable_line,
};

pub const STAND_IN: &str =
    "The learner is a simulation: with the scripted model, it only restates the user's feedback.";

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    training: Training,
    /// How to learn
    #[arg(long, default_value = "checked")]
    learner: Learner,
    /// Also write the finished guideline file here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

/// The flags of a command that learns.
#[derive(Debug, clap::Args)]
pub struct Training {
    #[command(flatten)]
    execution: Execution,
    /// The learner's model: a model_id of the suite, or a provider's name [default: the suite's first]
    #[arg(long, value_name = "ID|NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    learner_model: Option<String>,
    /// Decides the split of untagged families, and the order of training
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// The most passes over the training cases
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: NonZeroU32,
    /// Show the split and the cost of the first trials, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Args {
    pub fn run(self) -> Result {
        let plan = self.training.plan()?;
        if self.training.dry_run {
            return preview(&plan, self.output);
        }
        let (evolutions, spent) = learn(plan, &[self.learner])?;
        let evolution = &evolutions[0];
        match self.output {
            Format::Json => print(serde_json::to_string_pretty(evolution)?)?,
            Format::Text => print(format_args!(
                "{}\n\nThis command spent {}. `clawlab ab` with the same suite and seed reuses this work, and tests it on held-out cases.",
                render(evolution),
                cost(spent.cost_usd)
            ))?,
        }
        match &self.out {
            Some(_) if evolution.rules.is_empty() => {
                note("warning: --out was not written, since no rule was learned")
            }
            Some(path) => announce("guidelines", path, write_output(path, evolution.markdown()))?,
            None => {}
        }
        Ok(Exit::Success)
    }
}

impl Training {
    /// Loads and splits the suite. This runs nothing.
    pub fn plan(&self) -> Result<Plan> {
        let options = self.execution.options();
        if options.recording.is_some() {
            return Err(Failure::usage(
                "learning cannot be recorded or replayed\n\
                 help: give an arm the learned guideline file, and record that with `clawlab run-eval`",
            ));
        }
        let (project, selection) = self.execution.choice.load()?;
        if let [first, _, ..] = selection.run_profile.arms.as_slice() {
            note(format_args!(
                "Of the run profile's arms, only `{}` is used.",
                first.id
            ));
        }
        if let [first, _, ..] = selection.suite.models.as_slice() {
            note(format_args!(
                "The rules are learned from the trials of `{}`.",
                first.id
            ));
        }
        Ok(Plan {
            model: evolve::learner_model(&project, &selection, self.learner_model.as_deref()),
            baseline: Baseline::new(selection, self.seed)?,
            rounds: self.rounds.get(),
            project,
            options,
        })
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

/// Gives what each learner arrived at, and what this command paid for it.
pub fn learn(plan: Plan, learners: &[Learner]) -> Result<(Vec<Evolution>, Usage)> {
    note(&plan.baseline.split);
    if plan.model.is_scripted() {
        note(STAND_IN);
    }
    block_on(async {
        let cancel = on_interrupt()?;
        let learned = progress::watch(|observer| async {
            let mut lab = Lab::new(plan, observer, cancel)?;
            let mut evolutions = Vec::new();
            for &learner in learners {
                evolutions.push(evolve::evolve(&mut lab, learner).await?);
            }
            Ok((evolutions, lab.spent))
        });
        learned.await.map_err(failure)
    })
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
        _ => Failure::usage(error),
    }
}

/// The rules with their sources, and where they are.
pub fn render(evolution: &Evolution) -> String {
    let usage = evolution.learner_usage;
    let mut lines = vec![format!(
        "{} learned {} in {}, for {} tokens of its own ({}){}",
        evolution.name(),
        count(evolution.rules.len(), "rule"),
        count(evolution.rounds as usize, "round"),
        tokens(usage.total_tokens),
        cost(usage.cost_usd),
        if evolution.simulation {
            ", in a simulation."
        } else {
            "."
        },
    )];
    for rule in &evolution.rules {
        lines.extend([
            format!("  - {}", rule.text),
            format!("    ({})", rule.source()),
        ]);
    }
    lines.push(match evolution.rules.is_empty() {
        true => format!(
            "  What it tried: {}",
            evolution.file.with_extension("json").display()
        ),
        false => format!("  File: {}", evolution.file.display()),
    });
    let lines: Vec<_> = lines.iter().map(|line| printable_line(line)).collect();
    lines.join("\n")
}
