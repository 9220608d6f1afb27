//! Where a campaign's containers run. None of it enters a fingerprint or names a folder.

use schemars::JsonSchema;
use serde::Deserialize;

use super::KubernetesSettings;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EngineSettings {
    pub kind: EngineKind,
    pub kubernetes: KubernetesSettings,
}

impl EngineSettings {
    /// Applies `--engine`.
    pub fn choose(&mut self, kind: Option<EngineKind>) {
        self.kind = kind.unwrap_or(self.kind);
    }
}

impl From<EngineKind> for EngineSettings {
    fn from(kind: EngineKind) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }
}

/// What starts containers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum EngineKind {
    /// The engine that DOCKER_HOST or the current Docker context names
    #[default]
    Docker,
    /// Podman's socket
    Podman,
    /// The cluster that your kubeconfig names
    Kubernetes,
}
