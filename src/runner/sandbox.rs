//! A clean container without a gateway, for a probe's tools and for checks that run code.

use std::time::Duration;

use bytes::Bytes;
use serde::Deserialize;
use serde_json::json;

pub use super::container::WORKSPACE;
use super::{
    container::{Container, ContainerError, Services},
    gather::{Shortage, shortage},
};
use crate::{
    config::Network,
    engine::{Engine, Image},
    workspace::Tree,
};

/// Of each of a command's two streams.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// `/work`, `/tmp` and `/home/node` are writable. Dropping it removes the container.
pub struct Sandbox(pub(super) Container);

/// How a command ended.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub timed_out: bool,
    #[serde(skip)]
    pub stdout: Bytes,
    pub stderr: String,
}

impl Sandbox {
    /// Starts with `workspace` in [`WORKSPACE`].
    pub async fn start(
        engine: &dyn Engine,
        image: &Image,
        network: Network,
        workspace: &Tree,
    ) -> Result<Self, ContainerError> {
        let container = Container::open(
            Container::place(engine, image).await?,
            Services {
                model: None,
                sidecar: None,
                network,
            },
        )
        .await?;
        container.put(WORKSPACE, workspace).await?;
        Ok(Self(container))
    }

    /// Runs a program in [`WORKSPACE`]. At the timeout it is killed with its children.
    pub async fn exec(
        &self,
        argv: &[&str],
        stdin: Bytes,
        timeout: Duration,
    ) -> Result<Finished, ContainerError> {
        let args = json!({"argv": argv, "cwd": WORKSPACE, "timeoutMs": timeout.as_millis() as u64, "limit": MAX_OUTPUT_BYTES});
        let (finished, stdout): (Finished, _) =
            self.0.exchange("exec", args, stdin, timeout).await?;
        // A check that failed for this reason would be held against the agent.
        if finished.code != Some(0) && shortage(&self.0).await? == Some(Shortage::Machine) {
            return Err(ContainerError::Refused(Shortage::Machine.to_string()));
        }
        Ok(Finished { stdout, ..finished })
    }
}
