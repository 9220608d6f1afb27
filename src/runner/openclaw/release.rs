//! What differs between OpenClaw's releases.

use serde::Serialize;

/// The oldest release known to want `agents.entries` and to refuse `systemPromptOverride`.
const MODERN: [u32; 3] = [2026, 9, 6];

#[derive(Clone, Debug)]
pub struct Release {
    pub version: String,
    pub modern: bool,
}

/// Where a release keeps what, as the patterns that `relay/reset/index.js` describes.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    trial_files: &'static str,
    own_folders: &'static str,
    trial_tables: &'static str,
    housekeeping_tables: &'static str,
}

const LAYOUT_2026_4_15: Layout = Layout {
    trial_files: concat!(
        r"^/tmp/openclaw/|^/work/state/logs/config-health\.json$|^/home/node/\.openclaw/exec-approvals\.json$",
        r"|^/work/state/agents/[^/]+/sessions/(sessions\.json|[^/]+\.jsonl\.deleted\.[^/]+)$",
    ),
    own_folders: r"^/work/state/|^/home/node/\.openclaw/",
    trial_tables: "^(task_runs|task_delivery_state)$",
    housekeeping_tables: "^$",
};

const LAYOUT_2026_9_6: Layout = Layout {
    trial_files: r"^/tmp/openclaw/|^/work/state/agents/[^/]+/sessions/[^/]+\.jsonl\.deleted\.[^/]+$",
    own_folders: r"^/work/state/|^/home/node/\.openclaw/",
    trial_tables: "^(session_transcript_(archives|fts)|audit_events|workspace_setup_state|plugin_state_entries)$",
    housekeeping_tables: concat!(
        "^(sqlite_sequence|sqlite_stat1|agent_databases|agent_database_leases|state_leases|schema_meta",
        "|agent_integrity_verifications|config_health_entries|gateway_boot_lifecycle)$",
    ),
};

impl Release {
    pub fn new(version: String) -> Self {
        Self {
            modern: crate::version::is_at_least(&version, MODERN),
            version,
        }
    }

    /// `None` for a release whose state has not been studied. Its runtimes are used once.
    pub fn layout(&self) -> Option<&'static Layout> {
        match self.version.as_str() {
            "2026.4.15" => Some(&LAYOUT_2026_4_15),
            "2026.9.6" => Some(&LAYOUT_2026_9_6),
            _ => None,
        }
    }

    /// 2026.4.15 is still loading plugins in its second turn.
    pub fn warm_up_turns(&self) -> usize {
        if self.modern { 1 } else { 2 }
    }

    /// A workspace file that this release refuses to start with. It keeps the same facts in its
    /// database, and works them out again from the other files.
    pub fn refused_file(&self) -> Option<&'static str> {
        self.modern.then_some(".openclaw/workspace-state.json")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_release_is_configured_by_its_date_and_never_reused() {
        let later = Release::new("2026.10.1-beta.2".into());
        assert!(later.modern && later.layout().is_none());
        let earlier = Release::new("2026.4.14".into());
        assert!(!earlier.modern && earlier.layout().is_none());
    }
}
