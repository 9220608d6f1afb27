//! Campaigns without an engine: of `llm_probe` cases without tools, and of stored trials.

mod budget;
mod control;
mod crash;
mod layout;
mod learning;
mod openclaw;
mod pae;
mod probe;
mod provider;
mod replay;
mod reuse;
mod tools;

use crate::support::{
    project::{JUDGE, case_of, verdict},
    provider::{Provider, Reply},
};

const TWO_ARMS: &str = "arms: [{arm_id: static}, {arm_id: guided, guidelines: {file: rules.md}}]";
const RULES: &str = "configs/run_profiles/rules.md";

/// Passes every case, and judges each an 8.
fn agreeable() -> Provider {
    Provider::start(|request| match request.model() {
        JUDGE => verdict(8.0),
        _ => Reply::text("ok"),
    })
}

/// The cases that were put to the model under test, in order, from request `since` on.
fn asked(provider: &Provider, since: usize) -> Vec<String> {
    let requests = provider.requests();
    requests[since..]
        .iter()
        .filter(|request| request.model() == "mock/model")
        .map(case_of)
        .collect()
}
