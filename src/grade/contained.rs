//! Runs code over a trial's final workspace, in a clean container without a network.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use bytes::Bytes;

use super::checks::{Finding, Miss};
use super::excerpt::clip;
use super::result::{FaultSource, GradeFault};
use crate::config::Network;
use crate::config::check::FilePath;
use crate::engine::LazyEngine;
use crate::runner::ContainerError;
use crate::runner::sandbox::{Finished, Sandbox};
use crate::workspace::Tree;

const DEFAULT_SECONDS: u32 = 60;

/// What a container for grading is made of. Each run has a new one, so no run affects another.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    pub engine: &'a LazyEngine,
    pub image: Option<&'a str>,
    pub workspace: &'a Tree,
}

impl Container<'_> {
    pub async fn run(
        self,
        argv: &[&str],
        stdin: String,
        limit: Duration,
    ) -> Result<Finished, GradeFault> {
        let image = self
            .image
            .ok_or_else(|| fault("grading this case needs an image; name one with --image"))?;
        let engine = self.engine.get().await.map_err(fault)?;
        let image = engine.image(image).await.map_err(fault)?;
        let (workspace, stdin) = (without_bytecode(self.workspace), Bytes::from(stdin));
        let mut losses = 0;
        loop {
            let ran = async {
                let sandbox = Sandbox::start(&*engine, &image, Network::None, &workspace).await?;
                sandbox.exec(argv, stdin.clone(), limit).await
            };
            match ran.await {
                Err(ContainerError::Lost(_)) if losses < ContainerError::LOSSES_TOLERATED => {
                    losses += 1
                }
                // The program was killed, as it is where the kernel spares the rest of the container.
                Err(ContainerError::OutOfMemory) => return Ok(Finished::default()),
                ran => return ran.map_err(fault),
            }
        }
    }

    /// A `command` check.
    pub async fn command(
        self,
        script: &str,
        files: &BTreeMap<FilePath, String>,
        seconds: Option<NonZeroU32>,
    ) -> Result<Finding, GradeFault> {
        let workspace = &mut self.workspace.clone();
        for (path, text) in files {
            workspace.insert_file(path.as_str(), text.clone());
        }
        let seconds = seconds.map_or(DEFAULT_SECONDS, NonZeroU32::get);
        let argv = ["bash", "-e", "-c", &format!("exec 2>&1; {script}")];
        let ran = Container { workspace, ..self }
            .run(&argv, String::new(), Duration::from_secs(seconds.into()))
            .await?;
        let ending = match ran.code {
            _ if ran.timed_out => format!("it still running after {seconds} s"),
            Some(0) => return Ok(Ok(())),
            Some(code) => format!("status {code}"),
            None => "it killed by a signal".to_owned(),
        };
        let output = String::from_utf8_lossy(&ran.stdout) + &*ran.stderr;
        let found = format!("{ending}, with the output {:?}", clip(output.trim(), 1200));
        Ok(Err(Miss::failed(
            "the command to exit with status 0",
            found,
        )))
    }
}

/// Python trusts bytecode whose source has the same time and size. A snapshot gives all files one
/// time, so after an edit that kept the size, the old code would run.
fn without_bytecode(workspace: &Tree) -> Tree {
    let mut tree = workspace.clone();
    for (path, _) in workspace
        .iter()
        .filter(|(path, _)| path.rsplit('/').next() == Some("__pycache__"))
    {
        tree.remove(path);
    }
    tree
}

fn fault(error: impl ToString) -> GradeFault {
    GradeFault::new(FaultSource::Engine, "container_failed", error)
}
