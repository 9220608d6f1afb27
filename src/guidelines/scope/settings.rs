//! The `scope` learner's thresholds and caps. The defaults are EvolveClaw's.

use std::num::{NonZeroU32, NonZeroUsize};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::guidelines::excerpt::DEFAULT_BUDGET;

/// The most that [`Settings::best_of`] may be.
pub const MOST_CANDIDATES: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Settings {
    pub mode: Mode,
    /// Every how many turns without an error one is reflected on. `None` is never.
    pub quality_every: Option<NonZeroU32>,
    /// The confidence that any rule needs.
    pub accept_threshold: f64,
    /// The confidence that a rule needs to be stored.
    pub strategic_threshold: f64,
    pub rules_per_task: usize,
    pub rules_per_domain: NonZeroUsize,
    /// How many candidates are written for a selector to choose from.
    pub best_of: NonZeroUsize,
    /// Models at the learner's endpoint that take turns with it at writing candidates.
    pub candidate_models: Vec<String>,
    /// Characters of a turn that the reflector sees.
    pub trace_budget: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Efficiency,
            quality_every: NonZeroU32::new(3),
            accept_threshold: Threshold::Medium.into(),
            strategic_threshold: 0.85,
            rules_per_task: 20,
            rules_per_domain: NonZeroUsize::new(10).expect("ten is not zero"),
            best_of: NonZeroUsize::MIN,
            candidate_models: Vec::new(),
            trace_budget: DEFAULT_BUDGET,
        }
    }
}

/// What reflection on a turn without an error looks for.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Waste, unclear answers and the user's preferences
    Efficiency,
    /// Also intent, safety, checking the result and use of earlier context
    Thoroughness,
}

/// A named level of confidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Threshold {
    All,
    Low,
    Medium,
    High,
}

impl From<Threshold> for f64 {
    fn from(threshold: Threshold) -> Self {
        match threshold {
            Threshold::All => 0.0,
            Threshold::Low => 0.3,
            Threshold::Medium => 0.5,
            Threshold::High => 0.8,
        }
    }
}
