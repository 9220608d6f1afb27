//! Undoes a trial and inspects the runtime. Whatever cannot be undone retires it: a wrong guess
//! must cost a boot, never a result.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::runtime::Runtime;
use crate::{
    evidence::{Event, EventKind},
    runner::ContainerError,
};

/// Tools that leave nothing in the gateway's memory. Any other, such as `cron`, `sessions_spawn`,
/// `process`, `web_fetch` with its cache or `memory_search` with its index, retires the runtime.
const FORGETFUL_TOOLS: [&str; 13] = [
    "agents_list",
    "apply_patch",
    "edit",
    "exec",
    "ls",
    "memory_get",
    "read",
    "sessions_history",
    "sessions_list",
    "session_status",
    "tool_describe",
    "tool_search",
    "write",
];

/// How `exec` says that the gateway now tracks a command in the background.
const BACKGROUNDED: &str = "Command still running";

/// Why a runtime served no further trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retirement {
    Fresh,
    UnknownRelease,
    Timeout,
    Failure,
    Died,
    Tool,
    Process,
    Session,
    File,
    Database,
    Marker,
    Grew,
    Slowed,
    Aged,
}

impl Retirement {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fresh => "isolation is fresh",
            Self::UnknownRelease => "unknown OpenClaw release",
            Self::Timeout => "a turn timed out",
            Self::Failure => "a turn failed",
            Self::Died => "it died",
            Self::Tool => "a tool keeps state in the gateway",
            Self::Process => "a process was left running",
            Self::Session => "a conversation could not be deleted",
            Self::File => "a file of OpenClaw's changed",
            Self::Database => "a table of OpenClaw's changed",
            Self::Marker => "a trace of the trial remained",
            Self::Grew => "it grew",
            Self::Slowed => "it slowed down",
            Self::Aged => "its deadline drew near",
        }
    }
}

/// What a finished trial tells the reset.
#[derive(Debug)]
pub struct Aftermath {
    pub sessions: Vec<String>,
    pub lead_in: Duration,
    pub resident_bytes: u64,
    /// An error if the trial has already ruled out reuse.
    pub verdict: Result<(), Retirement>,
}

impl Default for Aftermath {
    fn default() -> Self {
        Self {
            sessions: Vec::new(),
            lead_in: Duration::ZERO,
            resident_bytes: 0,
            verdict: Ok(()),
        }
    }
}

impl Aftermath {
    /// The first cause is kept.
    pub fn retire(&mut self, cause: Retirement) {
        self.verdict = self.verdict.and(Err(cause));
    }

    pub fn note_tools(&mut self, trace: &[Event]) {
        let remembered = |event: &Event| match &event.kind {
            EventKind::ToolCall { tool_name, .. } => !FORGETFUL_TOOLS.contains(&tool_name.as_str()),
            EventKind::ToolResult { output, .. } => output.to_string().contains(BACKGROUNDED),
            _ => false,
        };
        if trace.iter().any(remembered) {
            self.retire(Retirement::Tool);
        }
    }
}

#[derive(Deserialize)]
struct Finding {
    kind: Retirement,
    detail: String,
}

pub async fn reset(runtime: &mut Runtime, aftermath: Aftermath) -> Result<(), Retirement> {
    // Lets the isolation tests show that they can fail. A release build has no such switch.
    if cfg!(debug_assertions) && std::env::var_os("CLAWLAB_TEST_SKIP_RESET").is_some() {
        return Ok(());
    }
    runtime.release.layout().ok_or(Retirement::UnknownRelease)?;
    aftermath.verdict?;
    runtime
        .health
        .note(aftermath.lead_in, aftermath.resident_bytes)?;
    let container = &runtime.gateway.container;
    let retire = |cause, detail: &str| {
        // The agent may have chosen the name of a file in it.
        let detail = runtime.redactor.text(detail);
        tracing::debug!("{} cannot be reused: {detail}", container.name);
        cause
    };
    let died = |error: ContainerError| retire(Retirement::Died, &error.to_string());
    let began = Instant::now();
    for session in &aftermath.sessions {
        if runtime.gateway.delete(session).await.map_err(died)?.payload["deleted"] != true {
            return Err(Retirement::Session);
        }
    }
    let deleted = began.elapsed();
    let inspected = container.call("reset", json!({"marker": runtime.marker}));
    if let Some(Finding { kind, detail }) = inspected.await.map_err(died)? {
        return Err(retire(kind, &detail));
    }
    runtime.last_reset = Some([deleted, began.elapsed() - deleted]);
    Ok(())
}
