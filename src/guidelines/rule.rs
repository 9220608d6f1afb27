//! One rule, and the layout in which SCOPE stores rules.
//!
//! The first five fields are SCOPE's, so either program opens the other's memory.

use std::{collections::HashSet, fmt, sync::Arc};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::digest::Digest;

/// One agent's strategic rules by domain, each list from the highest confidence down.
pub type Domains = IndexMap<String, Vec<Rule>>;

/// `global_rules.json`. Agents are shared between copies, so a change copies one agent only.
pub type Agents = IndexMap<String, Arc<Domains>>;

pub const GENERAL: &str = "general";

/// Names a rule for as long as it exists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RuleId(String);

impl RuleId {
    /// For a rule that came without an id: the same text always gets the same one.
    pub fn of_text(text: &str) -> Self {
        Self(Digest::of(text).to_string()[..8].to_owned())
    }
}

impl From<String> for RuleId {
    fn from(id: String) -> Self {
        Self(id)
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Where a rule came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Reflection on a turn that had an error.
    Error,
    /// Reflection on a turn that went well.
    Quality,
    /// Reflection on what the user said about a turn.
    Feedback,
    /// The memory optimiser, from other rules.
    Optimiser,
    /// A file, or a memory that another program wrote.
    #[default]
    Imported,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    #[serde(rename = "rule")]
    pub text: String,
    #[serde(default)]
    pub rationale: Option<String>,
    #[serde(default)]
    pub confidence: f64,
    /// Local time without a zone, as SCOPE writes it.
    #[serde(default)]
    pub added_timestamp: Option<String>,
    #[serde(default)]
    pub source_task_id: Option<String>,
    #[serde(default)]
    pub id: RuleId,
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub helpful: u32,
    #[serde(default)]
    pub harmful: u32,
    /// The user wrote or approved it, so no learner may change or drop it.
    #[serde(default)]
    pub approved: bool,
    /// Whether it tells something about the owner, if anybody has judged that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub personal: Option<bool>,
    /// On each rule, because SCOPE reads every key at the top of the file as an agent.
    #[serde(default = "format_version")]
    pub format_version: u32,
    /// Fields of other programs, kept as they are.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

pub(super) const fn format_version() -> u32 {
    1
}

impl Rule {
    /// A rule made now, at full confidence.
    pub fn new(text: impl Into<String>, source: Source) -> Self {
        let text = text.into();
        let now = jiff::ZonedDateTime::now().datetime();
        Self {
            id: RuleId::of_text(&text),
            text,
            rationale: Some(String::new()),
            confidence: 1.0,
            added_timestamp: Some(format!("{now:.6}")),
            source_task_id: None,
            source,
            helpful: 0,
            harmful: 0,
            approved: false,
            personal: None,
            format_version: format_version(),
            other: Map::new(),
        }
    }
}

/// Reads `global_rules.json`, and gives each rule that lacks one an id of its own.
pub fn parse_agents(json: &str) -> Result<Agents, serde_json::Error> {
    let mut agents: Agents = serde_json::from_str(json)?;
    for domains in agents.values_mut() {
        let mut taken = HashSet::new();
        for rule in Arc::make_mut(domains).values_mut().flatten() {
            if rule.id.0.is_empty() {
                rule.id = RuleId::of_text(&rule.text);
            }
            while !taken.insert(rule.id.clone()) {
                rule.id = RuleId::of_text(&rule.id.0);
            }
        }
    }
    Ok(agents)
}
