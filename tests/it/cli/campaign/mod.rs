//! Campaigns without an engine: of `llm_probe` cases without tools, and of stored trials.

mod budget;
mod control;
mod layout;
mod learning;
mod openclaw;
mod pae;
mod probe;
mod provider;
mod replay;
mod reuse;
mod tools;

use crate::support::project::{agreeable, asked};

const TWO_ARMS: &str = "arms: [{arm_id: static}, {arm_id: guided, guidelines: {file: rules.md}}]";
const RULES: &str = "configs/run_profiles/rules.md";
