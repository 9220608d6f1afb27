//! `clawlab compare`: a verdict on two stored results.

use std::path::PathBuf;

use serde_json::json;

use super::{Exit, Result, note, output::Format, print};
use crate::report::{
    scores::{Metric, Scores},
    terminal,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The results to beat: an `--output json` summary (pae's too) or a saved baseline
    baseline: PathBuf,
    /// The results to judge, in any of the same formats
    candidate: PathBuf,
    /// How to print the verdict
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

impl Args {
    pub fn run(self) -> Result {
        let (baseline, candidate) = (
            Scores::load(&self.baseline)?,
            Scores::load(&self.candidate)?,
        );
        let comparisons = baseline.compare(&candidate)?;
        if baseline.metric(&candidate) == Metric::Judge {
            note("note: comparing the judge's final_score / 10, the only score that pae records");
        }
        match self.output {
            Format::Text => print(terminal::render_comparisons(&comparisons))?,
            Format::Json => print(format_args!("{:#}", json!({ "comparisons": comparisons })))?,
        }
        Ok(Exit::Success)
    }
}
