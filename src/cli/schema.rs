//! `schema`: the JSON Schema of a kind of file, for completion and checking in an editor.

use super::{Exit, Result, print};
use crate::config::FileKind;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The kind of file
    kind: FileKind,
}

impl Args {
    pub fn run(self) -> Result {
        print(format_args!("{:#}", self.kind.schema().as_value()))?;
        Ok(Exit::Success)
    }
}
