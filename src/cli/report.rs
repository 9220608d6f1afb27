//! `clawlab report`: the stored results, without an engine or a key.

use super::{
    Exit, Result,
    campaign::{Choice, failure},
    note,
    output::OutputArgs,
};
use crate::campaign::Campaign;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result {
        let (project, selection) = self.choice.load()?;
        let campaign = Campaign::new(&project, selection, self.choice.options());
        let outcome = campaign.and_then(Campaign::read).map_err(failure)?;
        self.output.emit(&outcome)?;
        if outcome.is_complete() {
            return Ok(Exit::Success);
        }
        note(
            "error: some trials have no result for today's files; `clawlab run-eval --dry-run` says why",
        );
        Ok(Exit::Incomplete)
    }
}
