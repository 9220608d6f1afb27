//! What a trial leaves. Runners make it, the store keeps it, and grading reads nothing else.

mod trace;
mod usage;

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use trace::{Event, EventKind, Invocation, Role, ToolStatus, final_output, number_events};
pub use usage::Usage;

use crate::workspace::Tree;

/// How a trial ended, in pae's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Success,
    Failed,
    TimedOut,
    Invalid,
    ProviderError,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failed => "failed",
            Self::TimedOut => "timed_out",
            Self::Invalid => "invalid",
            Self::ProviderError => "provider_error",
        }
    }
}

/// Whose fault a failed trial is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blame {
    /// The trial scores 0 and is kept.
    Agent,
    /// The trial has no score, and the next command tries it again.
    Infrastructure,
    /// As `Infrastructure`, and every other trial would fail too, as with a refused key.
    Fatal,
}

/// Why a trial did not succeed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunError {
    pub status: Status,
    pub blame: Blame,
    /// Stable and fit for counting, such as `openclaw_timeout`.
    pub code: String,
    pub message: String,
}

impl RunError {
    pub fn new(status: Status, blame: Blame, code: &str, message: impl ToString) -> Self {
        Self {
            status,
            blame,
            code: code.to_owned(),
            message: message.to_string(),
        }
    }

    /// A trial that was cancelled. It is never stored.
    pub fn interrupted() -> Self {
        Self::new(
            Status::Failed,
            Blame::Infrastructure,
            "interrupted",
            "the campaign was stopped",
        )
    }
}

#[derive(Clone, Debug)]
pub struct Evidence {
    /// `None` exactly on success.
    pub error: Option<RunError>,
    pub started_at: Timestamp,
    pub completed_at: Timestamp,
    /// The agent's clock, which stops during boot, warm-up and backoff.
    pub duration: Duration,
    pub trace: Vec<Event>,
    pub usage: Usage,
    /// The fields of pae's `provider` record that the replies gave, such as `finish_reason`.
    pub provider: Map<String, Value>,
    /// The workspace after the last turn, unless there is none or it was lost with its container.
    pub workspace: Option<Tree>,
    /// The files that checks name by an absolute path, under that path without its first `/`.
    pub outside: Tree,
    /// What `workspace` and `outside` leave out, each with its reason.
    pub omissions: Vec<String>,
    /// The rules that reached the model.
    pub guidelines: Vec<String>,
    /// What a learning arm's learner spent on this trial.
    pub learner_usage: Usage,
    pub openclaw: Option<OpenClawEvidence>,
}

#[derive(Clone, Debug, Default)]
pub struct OpenClawEvidence {
    pub version: String,
    /// The generated `openclaw.json`.
    pub config: Value,
    /// The gateway's answer to each turn.
    pub raw_trace: Value,
    pub logs: String,
    /// Which runtime served the trial, and the time of each phase, for `runner_metadata`.
    pub runtime: Value,
}

impl Evidence {
    /// Evidence of a trial that starts now and has done nothing yet.
    pub fn begin() -> Self {
        let now = Timestamp::now();
        Self {
            error: None,
            started_at: now,
            completed_at: now,
            duration: Duration::ZERO,
            trace: Vec::new(),
            usage: Usage::default(),
            provider: Map::new(),
            workspace: None,
            outside: Tree::default(),
            omissions: Vec::new(),
            guidelines: Vec::new(),
            learner_usage: Usage::default(),
            openclaw: None,
        }
    }

    /// Evidence of a trial that could not start.
    pub fn failed(error: RunError) -> Self {
        Self {
            error: Some(error),
            ..Self::begin()
        }
    }

    pub fn status(&self) -> Status {
        self.error
            .as_ref()
            .map_or(Status::Success, |error| error.status)
    }
}
