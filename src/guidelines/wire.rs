//! The JSON bodies of the sidecar's HTTP API. EvolveClaw's fields keep their names and values.

use serde::{Deserialize, Serialize};

use super::rule::RuleId;

/// The version of EvolveClaw's API that these bodies match.
const API_VERSION: &str = "0.3.0";

/// One whole turn of an agent: the body of `POST /step`. Empty text means that there was none.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Step {
    pub agent_name: String,
    pub agent_role: String,
    /// What the user asked.
    pub task: String,
    /// Names the conversation, within which tactical rules hold.
    pub task_id: String,
    pub current_system_prompt: String,
    pub conversation_history: String,
    pub model_output: String,
    pub tool_calls: String,
    pub observations: String,
    pub error: String,
    /// What the user said about the turn afterwards.
    pub feedback: String,
}

#[derive(Debug, Serialize)]
pub struct Health {
    status: &'static str,
    version: &'static str,
    configured: bool,
}

impl Health {
    pub fn new(configured: bool) -> Self {
        Self {
            status: "ok",
            version: API_VERSION,
            configured,
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RulesReply {
    /// Markdown, for EvolveClaw's plugin.
    pub rules: String,
    #[serde(default)]
    pub rule_count: usize,
    /// The same rules one by one, oldest first. EvolveClaw's server has none.
    pub items: Option<Vec<Item>>,
    /// So that the plugin drops a tactical rule that was rejected elsewhere.
    #[serde(default)]
    pub rejected_ids: Vec<RuleId>,
    /// Whether a step is worth sending.
    #[serde(default)]
    pub learning: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    pub id: RuleId,
    pub text: String,
    pub personal: bool,
    pub tactical: bool,
}
