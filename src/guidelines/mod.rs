//! Guidelines: short rules that reach the agent's prompt, from a file or from a learner.
//!
//! A [`Guide`] is one arm's guidelines in a campaign.

mod block;
pub mod file;
mod guide;
pub mod plugin;
pub mod rule;
mod wire;

pub use block::{arrived, render};
pub use file::{FileError, GuidelineFile};
pub use guide::{Guide, GuideError};
pub use wire::Step;

/// The name under which the plugin stores rules unless it is told another.
pub const DEFAULT_AGENT: &str = "openclaw-agent";
