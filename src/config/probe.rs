//! The settings and tools of the `llm_probe` runner.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Settings of `llm_probe` cases. OpenClaw cases ignore them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProbeSettings {
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub max_tokens: Option<u32>,
    pub seed: Option<i64>,
    /// `auto`, `none`, `required`, or a mapping that names a tool.
    pub tool_choice: Option<Value>,
    /// The limit on each request.
    pub timeout_seconds: Option<f64>,
    /// How often a failed request is sent again (5 unless set).
    pub retries: Option<u32>,
    /// The limit on model calls (8 with tools, otherwise 1, unless set).
    pub max_turns: Option<u32>,
}

impl ProbeSettings {
    /// These settings, with `base` filling those that are unset.
    pub fn over(&self, base: &Self) -> Self {
        Self {
            temperature: self.temperature.or(base.temperature),
            top_p: self.top_p.or(base.top_p),
            max_tokens: self.max_tokens.or(base.max_tokens),
            seed: self.seed.or(base.seed),
            tool_choice: self
                .tool_choice
                .clone()
                .or_else(|| base.tool_choice.clone()),
            timeout_seconds: self.timeout_seconds.or(base.timeout_seconds),
            retries: self.retries.or(base.retries),
            max_turns: self.max_turns.or(base.max_turns),
        }
    }
}

/// A tool that a case gives the model in `context.llm_probe.tools`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeTool {
    ExecShell,
    ReadFile,
    WriteFile,
    WebSearch,
}

impl ProbeTool {
    pub const ALL: [Self; 4] = [
        Self::ExecShell,
        Self::ReadFile,
        Self::WriteFile,
        Self::WebSearch,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::ExecShell => "exec_shell",
            Self::ReadFile => "read_file",
            Self::WriteFile => "write_file",
            Self::WebSearch => "web_search",
        }
    }
}
