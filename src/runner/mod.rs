//! Runs one trial and returns its evidence.

pub(crate) mod container;
mod gather;
pub mod openclaw;
pub mod probe;
pub mod sandbox;

use std::{sync::Arc, time::Duration};

pub use container::{ContainerError, WORKSPACE};
use secrecy::SecretString;

use crate::{
    config::{Agent, Case, Isolation, Model, Network},
    engine::Image,
    evidence::{Blame, RunError, Status},
    guidelines::{self, Guide, GuideError},
    model::{
        Play,
        proxy::{Call, Origin},
        recording::Tape,
    },
    workspace::Tree,
};

/// All that shapes a runtime. Trials share runtimes only if they share one `Arc` of it.
pub struct Subject {
    pub agent: Arc<Agent>,
    pub image: Image,
    /// As the suite gives it. The runner adds the agent's `primary_params`.
    pub model: Model,
    pub network: Network,
    pub isolation: Isolation,
    /// The variables that the agent's tools are given.
    pub env: Vec<(String, SecretString)>,
    pub guide: Option<Guide>,
}

pub struct Trial {
    pub subject: Arc<Subject>,
    pub case: Arc<Case>,
    /// What the agent starts from.
    pub workspace: Tree,
    /// For each turn.
    pub timeout: Duration,
    /// What the scripted model plays. Any other model ignores it.
    pub play: Play,
    /// Records the model's replies, or replays them.
    pub tape: Option<Tape>,
}

impl From<GuideError> for RunError {
    fn from(error: GuideError) -> Self {
        match error {
            // A refused key or a spent budget must stop the campaign, whoever meets it.
            GuideError::Provider(ref fault) => Self {
                message: error.to_string(),
                ..fault.clone().into()
            },
            _ => Self::new(
                Status::Invalid,
                Blame::Infrastructure,
                "sidecar_failed",
                error,
            ),
        }
    }
}

/// Fails unless each of the agent's calls held every rule whole, so that a guided trial is never
/// quietly a static one.
fn require_guidelines(rules: &[String], calls: &[Call]) -> Result<(), RunError> {
    for call in calls
        .iter()
        .filter(|call| call.origin == Origin::Agent && !rules.is_empty())
    {
        let arrived = guidelines::arrived(rules, &call.prompt.join("\n")).len();
        if arrived < rules.len() {
            let message = format!(
                "only {arrived} of {} guidelines reached the model in turn {}; the trial's log may show why the plugin did not load",
                rules.len(),
                call.turn
            );
            return Err(RunError::new(
                Status::Invalid,
                Blame::Infrastructure,
                "guidelines_missing",
                message,
            ));
        }
    }
    Ok(())
}
