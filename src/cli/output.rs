//! The flags that say how a campaign's results come out, shared by every command that has any.

use std::path::{Path, PathBuf};

use super::{Failure, Result, note, print};
use crate::{
    campaign::Outcome,
    report::{Summary, terminal},
    terminal::printable_line,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Results")]
pub struct OutputArgs {
    /// How to print the results
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub output: Format,
    /// Where to write the score-against-cost chart [default: under outputs/charts]
    #[arg(long, value_name = "PATH")]
    chart: Option<PathBuf>,
    /// Write no chart
    #[arg(long)]
    no_chart: bool,
    /// Text to put under the chart
    #[arg(long, value_name = "TEXT")]
    chart_footnote: Option<String>,
}

impl OutputArgs {
    /// Prints the results and writes their files.
    pub fn emit(&self, outcome: &Outcome) -> Result<()> {
        let summary = Summary::new(outcome);
        match self.output {
            Format::Text => print(terminal::render(&summary))?,
            Format::Json => print(serde_json::to_string_pretty(&summary)?)?,
        }
        if outcome.graded && !self.no_chart {
            self.write_chart(&summary)?;
        }
        Ok(())
    }

    fn write_chart(&self, summary: &Summary) -> Result<()> {
        let mut footnotes = summary.notices();
        footnotes.extend(self.chart_footnote.clone());
        let Some(chart) = summary.chart(&footnotes) else {
            note("warning: no chart, since nothing has a score");
            return Ok(());
        };
        let profile = summary
            .evaluation_profile_id
            .map_or("report", |id| id.as_str());
        let default = summary
            .outcome
            .root
            .join(format!("outputs/charts/{profile}/score_cost.png"));
        let path = self.chart.as_ref().unwrap_or(&default);
        announce("chart", path, chart.write_png(path))
    }
}

/// Says where a file is, or why it is not.
fn announce(what: &str, path: &Path, written: std::io::Result<()>) -> Result<()> {
    let shown = path.display().to_string();
    written.map_err(|error| {
        Failure::incomplete(format!("cannot write the {what} to {shown}: {error}"))
    })?;
    note(format_args!(
        "Wrote the {what} to {}",
        printable_line(&shown)
    ));
    Ok(())
}
