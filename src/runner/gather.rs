//! Takes a finished trial's files out of its container.

use serde::Deserialize;
use serde_json::json;

use super::container::{Container, ContainerError, WORKSPACE};
use crate::{
    config::Case,
    evidence::{Blame, Evidence, RunError, Status},
    workspace::tallied_folder,
};

/// Marks the processes that run now as no trial's.
pub async fn spare_processes(container: &Container) -> Result<(), ContainerError> {
    container.call("spare", json!({})).await
}

/// Ends the trial's processes, which would change files as they are copied, and counts them.
pub async fn end_processes(container: &Container) -> Result<usize, ContainerError> {
    container.call("kill", json!({})).await
}

/// Fills in the workspace, and the files outside it that `case` checks.
pub async fn files(
    container: &Container,
    case: &Case,
    evidence: &mut Evidence,
) -> Result<(), ContainerError> {
    let checks = case.checks.iter();
    let paths: Vec<_> = checks.flat_map(|check| check.outside_paths()).collect();
    let workspace = container.get(WORKSPACE, &["."]).await?;
    let outside = container.get("/", &paths).await?;
    (evidence.workspace, evidence.outside) = (Some(workspace.tree), outside.tree);
    evidence.omissions = workspace.omissions;
    for line in outside.omissions {
        // Checks know these by their absolute paths.
        let root = if tallied_folder(&line).is_none() {
            "/"
        } else {
            ""
        };
        evidence.omissions.push(format!("{root}{line}"));
    }
    Ok(())
}

/// Why the kernel has killed one of a container's processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Shortage {
    /// The container reached its own limit on memory.
    #[error("the agent used up the container's memory")]
    Container,
    /// The engine's machine ran out first, which other programs may have caused.
    #[error(
        "the engine's machine ran out of memory, and killed a process of this trial\n\
         help: lower --jobs, or give the engine more memory"
    )]
    Machine,
}

impl From<Shortage> for RunError {
    fn from(shortage: Shortage) -> Self {
        let (blame, code) = match shortage {
            Shortage::Container => (Blame::Agent, "out_of_memory"),
            Shortage::Machine => (Blame::Infrastructure, "engine_out_of_memory"),
        };
        Self::new(Status::Failed, blame, code, shortage)
    }
}

/// `None` if no process was killed for memory.
pub async fn shortage(container: &Container) -> Result<Option<Shortage>, ContainerError> {
    container.call("shortage", json!({})).await
}
