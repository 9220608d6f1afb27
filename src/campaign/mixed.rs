//! Notices stored trials that did not all meet the same conditions. A report takes each trial
//! whatever flags and environment it was run with, and shards may have been given different ones.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use reqwest::Url;
use serde_json::Value;

use crate::{plan::Plan, report::format::count, store::StoreError};

/// One warning for each condition that differs where it should be one.
pub(super) fn warnings(plan: &Plan) -> Result<Vec<String>, StoreError> {
    let design = &plan.design;
    // By subject and condition, how many trials met each value.
    let mut met = BTreeMap::<(String, &str), BTreeMap<String, usize>>::new();
    let mut note = |subject, condition, value| {
        let values = met.entry((subject, condition)).or_default();
        *values.entry(value).or_default() += 1;
    };
    let mut endpoints = HashMap::new();
    for trial in &plan.trials {
        let Some(run) = &trial.run else { continue };
        let Some(origin) = &run.index.origin else {
            continue;
        };
        let (key, arm) = (trial.key, &design.arm(trial.key).id);
        if let Some(image) = &origin.image {
            note(format!("arm `{arm}`"), "images", image.id.clone());
        }
        // An agent may rule out the network for itself.
        if let Some(network) = origin.network {
            let subject = match design.agent(key) {
                Some(agent) => format!("agent `{}` in arm `{arm}`", agent.id),
                None => format!("the probes in arm `{arm}`"),
            };
            note(subject, "networks", format!("{network:?}").to_lowercase());
        }
        // A command has one address for each model, so one of its payloads tells.
        let command = (origin.command, key.model);
        let endpoint = match endpoints.entry(command) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(endpoint(&run.slot.payload()?).unwrap_or_default()),
        };
        let subject = format!("model `{}`", design.model(key).id);
        note(subject, "endpoints", endpoint.clone());
    }
    met.retain(|_, values| values.len() > 1);
    let describe = |((subject, condition), values): ((_, _), BTreeMap<_, _>)| {
        let values = values.iter();
        let values = values.map(|(value, &trials)| format!("{value} ({})", count(trials, "trial")));
        format!(
            "the trials of {subject} were run on several {condition}: {}; `clawlab run-eval` runs again those that differ from today's",
            Vec::from_iter(values).join(", ")
        )
    };
    Ok(met.into_iter().map(describe).collect())
}

/// Without a login or a query, since reports are shared.
fn endpoint(payload: &Value) -> Option<String> {
    let url = Url::parse(payload["setting"]["endpoint_url"].as_str()?).ok()?;
    Some(url.origin().ascii_serialization() + url.path())
}
