//! `clawlab export`: stored trials in the formats of other tools.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Exit, Failure, Result, campaign::Choice, note, output::announce, print};
use crate::{
    campaign::{Outcome, TrialResult},
    files::{write_atomic, write_output},
    report::{atif, csv, format::count},
};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// Harbor's Agent Trajectory Interchange Format, a file for each trial
    Atif,
    /// One row for each trial
    Csv,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// What to write
    #[arg(long, default_value = "atif")]
    format: Format,
    /// A folder for ATIF [default: under outputs/exports], or a file for CSV [default: stdout]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result {
        let outcome = self.choice.read(self.choice.options())?;
        let missing = outcome
            .trials
            .iter()
            .filter(|trial| trial.status.is_none())
            .count();
        if missing == outcome.trials.len() {
            return Err(Failure::incomplete(
                "no trial is stored for today's files; `clawlab run-eval` makes them",
            ));
        }

        match (self.format, self.out) {
            (Format::Csv, None) => print(csv::render(&outcome)?.trim_end())?,
            (Format::Csv, Some(path)) => {
                announce("table", &path, write_output(&path, csv::render(&outcome)?))?
            }
            (Format::Atif, out) => {
                let default = format!(
                    "outputs/exports/{}/{}",
                    outcome.suite_id, outcome.run_profile_id
                );
                write_trajectories(&outcome, &out.unwrap_or(outcome.root.join(default)))?;
            }
        }
        if missing == 0 {
            return Ok(Exit::Success);
        }
        note(format_args!(
            "error: {} not stored for today's files",
            count(missing, "trial")
        ));
        Ok(Exit::Incomplete)
    }
}

/// Prints the path of each file, for a validator or an uploader to take.
fn write_trajectories(outcome: &Outcome, folder: &Path) -> Result<()> {
    let write = |trial: &TrialResult| -> Result<Option<String>> {
        let transcript = outcome.transcript(trial).map_err(Failure::incomplete)?;
        let Some(trajectory) = atif::trajectory(outcome, trial, &transcript) else {
            return Ok(None);
        };
        let TrialResult {
            model_id,
            arm_id,
            case_id,
            repetition,
            ..
        } = trial;
        let path = folder.join(format!(
            "{model_id}/{arm_id}/{case_id}/trajectory_{}.json",
            repetition + 1
        ));
        write_atomic(&path, format!("{trajectory:#}\n")).map_err(|error| {
            Failure::incomplete(format!("cannot write {}: {error}", path.display()))
        })?;
        Ok(Some(path.display().to_string()))
    };
    let paths: Vec<_> = outcome
        .trials
        .par_iter()
        .map(write)
        .collect::<Result<_>>()?;
    paths.into_iter().flatten().try_for_each(print)
}
