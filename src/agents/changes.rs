//! What an agent was when it last ran, and how it differs now.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{AgentError, Result};
use crate::{
    config::{Agent, Version},
    digest::Digest,
    files,
    id::Id,
};

/// `outputs/agents/<id>.json`. It holds hashes only, so no setting's value is stored.
#[derive(Debug, Serialize, Deserialize)]
pub struct LastRun {
    format_version: Version,
    pub fingerprint: Digest,
    pub ran_at: Timestamp,
    /// By path from the agent's folder.
    files: BTreeMap<String, Digest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Changed,
    Removed,
}

impl Change {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

impl LastRun {
    /// `agent` as it is now.
    pub fn of(agent: &Agent) -> Self {
        Self {
            format_version: Version,
            fingerprint: agent.fingerprint,
            ran_at: Timestamp::now(),
            files: digests(agent),
        }
    }

    pub fn path(outputs: &Path, agent: &Id) -> PathBuf {
        outputs.join(format!("agents/{agent}.json"))
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        files::write_atomic(path, format!("{:#}\n", serde_json::json!(self)))
    }

    /// `None` if the agent has never run, or if a power cut tore the note of it.
    pub fn read(outputs: &Path, agent: &Id) -> Result<Option<Self>> {
        let path = Self::path(outputs, agent);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(AgentError::read(&path))?,
        };
        match serde_json::from_slice(&bytes) {
            Err(error) if error.is_data() => Err(AgentError::read(path)(error.into())),
            parsed => Ok(parsed.ok()),
        }
    }

    /// Each file that differs in `agent`, in path order.
    pub fn changes(&self, agent: &Agent) -> Vec<(Change, String)> {
        let now = digests(agent);
        let change = |path: &String| match (self.files.get(path), now.get(path)) {
            (None, _) => Some((Change::Added, path.clone())),
            (_, None) => Some((Change::Removed, path.clone())),
            (then, now) => (then != now).then(|| (Change::Changed, path.clone())),
        };
        BTreeSet::from_iter(self.files.keys().chain(now.keys()))
            .into_iter()
            .filter_map(change)
            .collect()
    }
}

fn digests(agent: &Agent) -> BTreeMap<String, Digest> {
    let input = &agent.fingerprint_input;
    let entries = input["workspace_entries"].as_array().into_iter().flatten();
    let on_disk = entries.filter(|entry| entry["source"] != "placeholder");
    let name = |entry: &Value| {
        format!(
            "workspace/{}",
            entry["relative_path"].as_str().unwrap_or_default()
        )
    };
    let settings = (
        "agent.yaml".to_owned(),
        Digest::of_json(&input["agent_config"]),
    );
    on_disk
        .map(|entry| (name(entry), Digest::of_json(entry)))
        .chain([settings])
        .collect()
}
