//! What a user's files put into a trial's prompt. These are compared exactly, before a container
//! starts, and still tell a changed agent from an upgrade when OpenClaw's own text has changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    config::{Agent, Case, Model, ProbeSettings},
    digest::Digest,
    workspace::INSTRUCTION_FILES,
};

/// A short hash of each input, under a name that a message can use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs(BTreeMap<String, String>);

impl Inputs {
    pub fn openclaw(case: &Case, model: &Model, agent: &Agent) -> Self {
        let mut inputs = Self::common(case, model);
        let Agent {
            identity,
            agents_defaults,
            entry,
            aliases,
            primary_params,
            config,
            ..
        } = agent;
        inputs.add(
            "agent.yaml",
            &json!([
                identity,
                agents_defaults,
                entry,
                aliases,
                primary_params,
                config
            ]),
        );
        for (path, bytes) in case.workspace(agent).files() {
            let text = || {
                String::from_utf8_lossy(bytes)
                    .trim_start_matches('\u{feff}')
                    .replace("\r\n", "\n")
            };
            // 2026.4.15 falls back on the lower-case name.
            if INSTRUCTION_FILES.contains(&path) || path == "memory.md" {
                inputs.add(path, &text().into());
            } else if path.ends_with("/SKILL.md") {
                // The prompt lists a skill's name and description. The rest is a tool's result.
                inputs.add(
                    &format!("the front matter of {path}"),
                    &text().split("\n---").next().into(),
                );
            }
        }
        inputs
    }

    pub fn probe(case: &Case, model: &Model, settings: ProbeSettings) -> Self {
        let mut inputs = Self::common(case, model);
        inputs.add(
            "the probe's settings",
            &json!(ProbeSettings {
                timeout_seconds: None,
                retries: None,
                ..settings
            }),
        );
        inputs
    }

    fn common(case: &Case, model: &Model) -> Self {
        let attachments: Vec<_> = case
            .attachments
            .iter()
            .map(|file| [&file.name, &file.text])
            .collect();
        let mut inputs = Self::default();
        inputs.add(
            "the task",
            &json!([case.messages, case.turns, attachments, case.context]),
        );
        inputs.add("the model", &json!([model.name, model.params]));
        inputs
    }

    fn add(&mut self, name: &str, value: &Value) {
        self.0
            .insert(name.to_owned(), format!("{:.12}", Digest::of_json(value)));
    }

    /// A clause for each input that differs from the `recorded` one.
    pub(super) fn changes_since(&self, recorded: &Self) -> Vec<String> {
        let names: BTreeSet<_> = self.0.keys().chain(recorded.0.keys()).collect();
        let change = |name: &String| match (recorded.0.get(name), self.0.get(name)) {
            (None, _) => Some(format!("{name} is new")),
            (_, None) => Some(format!("{name} is gone")),
            (then, now) => (then != now).then(|| format!("{name} changed")),
        };
        names.into_iter().filter_map(change).collect()
    }
}
