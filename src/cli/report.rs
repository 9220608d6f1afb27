//! `clawlab report`: the stored results, without an engine or a key.

use super::{Exit, Result, campaign::Choice, gate::GateArgs, note, output::OutputArgs};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    gate: GateArgs,
}

impl Args {
    pub fn run(self) -> Result {
        let demands = self.gate.demands()?;
        let outcome = self.choice.read()?;
        let gated = self.gate.finish(&demands, &outcome, None, &self.output)?;
        if outcome.is_complete() {
            return Ok(gated);
        }
        note(
            "error: some trials have no result for today's files; `clawlab run-eval --dry-run` says why",
        );
        Ok(Exit::Incomplete)
    }
}
