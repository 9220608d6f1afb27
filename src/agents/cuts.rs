//! Which workspace files OpenClaw would cut short in its system prompt. An edit past the cut
//! changes the agent's fingerprint, and nothing that the model sees.

use std::collections::BTreeMap;

use crate::{
    config::{Agent, Problem, Selection},
    workspace::INSTRUCTION_FILES,
};

/// How one release builds the prompt, from its `buildBootstrapContextFiles`.
struct Release {
    version: &'static str,
    /// In the order in which they use up the total.
    files: &'static [&'static str],
    per_file: usize,
    /// A limit on `USER.md` that no setting raises.
    user_file: usize,
}

const TOTAL: usize = 60_000;
const RELEASES: [Release; 2] = [
    Release {
        version: "2026.4.15",
        files: &INSTRUCTION_FILES,
        per_file: 12_000,
        user_file: usize::MAX,
    },
    Release {
        version: "2026.9.6",
        files: &[
            "AGENTS.md",
            "SOUL.md",
            "IDENTITY.md",
            "USER.md",
            "BOOTSTRAP.md",
            "MEMORY.md",
        ],
        per_file: 20_000,
        user_file: 4_000,
    },
];

/// A warning for each file that the release in `image` cuts or, if its tag does not tell, that any does.
pub fn cuts(agent: &Agent, image: Option<&str>) -> Vec<Problem> {
    let named = RELEASES
        .iter()
        .find(|release| image.is_some_and(|image| image.contains(release.version)));
    named
        .map_or(&RELEASES[..], std::slice::from_ref)
        .iter()
        .flat_map(|release| release.cuts(agent))
        .collect()
}

/// [`cuts`] for each agent of a campaign, in the image of its arm unless `image` replaces that.
pub fn cuts_in(selection: &Selection, image: Option<&str>) -> Vec<Problem> {
    let arms = &selection.run_profile.arms;
    let pairs = selection
        .cases
        .iter()
        .flat_map(|case| case.agents.iter().zip(arms));
    let distinct: BTreeMap<_, _> = pairs
        .map(|(agent, arm)| ((&agent.id, image.or(arm.image.as_deref())), agent))
        .collect();
    distinct
        .into_iter()
        .flat_map(|((_, image), agent)| cuts(agent, image))
        .collect()
}

impl Release {
    fn cuts(&self, agent: &Agent) -> Vec<Problem> {
        let per_file = setting(agent, "bootstrapMaxChars").unwrap_or(self.per_file);
        let mut left = setting(agent, "bootstrapTotalMaxChars").unwrap_or(TOTAL);
        let mut warnings = Vec::new();
        for &name in self.files {
            let Some(bytes) = agent.workspace.file(name) else {
                continue;
            };
            // JavaScript counts UTF-16 units.
            let length = String::from_utf8_lossy(bytes)
                .trim_end()
                .encode_utf16()
                .count();
            let limits = [
                (
                    if name == "USER.md" {
                        self.user_file
                    } else {
                        usize::MAX
                    },
                    ", or move a part to AGENTS.md",
                ),
                (
                    per_file,
                    ", or raise `openclaw.agents_defaults.bootstrapMaxChars` in agent.yaml",
                ),
                (
                    left,
                    " or the files before it, or raise `openclaw.agents_defaults.bootstrapTotalMaxChars` in agent.yaml",
                ),
            ];
            let (limit, remedy) = limits
                .into_iter()
                .min_by_key(|(limit, _)| *limit)
                .unwrap_or_default();
            left -= length.min(limit);
            if length > limit {
                let message = format!(
                    "OpenClaw {} shows the model at most {limit} of this file's {length} characters",
                    self.version
                );
                warnings.push(
                    Problem::new(message, format!("shorten it{remedy}"))
                        .in_file(agent.file.with_file_name("workspace").join(name)),
                );
            }
        }
        warnings
    }
}

fn setting(agent: &Agent, key: &str) -> Option<usize> {
    let overlaid = || agent.config.get("agents")?.get("defaults")?.get(key);
    let value = agent
        .entry
        .get(key)
        .or_else(overlaid)
        .or(agent.agents_defaults.get(key))?;
    value.as_u64()?.try_into().ok()
}
