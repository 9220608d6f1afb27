//! `run_N.json` and its artifacts, in pae's shape with clawlab's additions.

use std::path::Path;

use bytes::Bytes;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{NewRun, RunSlot, json::round};
use crate::{
    digest::Digest,
    evidence::{Blame, Event, RunError, Status, Usage},
};

/// A kind of file in `run_N.artifacts`.
#[derive(Clone, Copy, Debug)]
pub struct Artifact {
    /// Its id, `--`, and a name.
    pub file: &'static str,
    pub kind: &'static str,
    media_type: &'static str,
    /// Its key in `runner_metadata`.
    key: &'static str,
}

impl Artifact {
    pub const CONFIG: Self = Self {
        file: "openclaw_config--openclaw.json",
        kind: "openclaw_generated_config",
        media_type: "application/json",
        key: "generated_openclaw_config",
    };
    pub const RAW_TRACE: Self = Self {
        file: "openclaw_raw_trace--raw_session_trace.json",
        kind: "openclaw_raw_session_trace",
        media_type: "application/json",
        key: "raw_session_trace",
    };
    pub const LOGS: Self = Self {
        file: "openclaw_logs--openclaw.log",
        kind: "openclaw_logs",
        media_type: "text/plain",
        key: "openclaw_logs",
    };
    pub const SNAPSHOT: Self = Self {
        file: "openclaw_workspace_snapshot--workspace_snapshot.tar.gz",
        kind: "openclaw_workspace_snapshot",
        media_type: "application/gzip",
        key: "workspace_snapshot",
    };
    pub const DIFF: Self = Self {
        file: "openclaw_workspace_diff--workspace.diff",
        kind: "openclaw_workspace_diff",
        media_type: "text/x-diff",
        key: "workspace_diff",
    };
    pub const OUTSIDE: Self = Self {
        file: "outside_files--outside.tar.gz",
        kind: "outside_files",
        media_type: "application/gzip",
        key: "outside_files",
    };
    pub const KEY_OUTPUT: &'static str = "openclaw_key_output";

    const FIXED: [Self; 6] = [
        Self::CONFIG,
        Self::RAW_TRACE,
        Self::LOGS,
        Self::SNAPSHOT,
        Self::DIFF,
        Self::OUTSIDE,
    ];

    /// The key that pae's `evidence_paths` gives the artifact in the file `name`.
    pub fn evidence_key(name: &str) -> String {
        match Self::FIXED.iter().find(|artifact| artifact.file == name) {
            Some(artifact) => artifact.kind.to_owned(),
            None => format!("{}:{}", Self::KEY_OUTPUT, artifact_id(name)),
        }
    }
}

fn artifact_id(file: &str) -> &str {
    file.split_once("--").map_or(file, |(id, _)| id)
}

/// The artifacts of one run, with the references to them.
#[derive(Default)]
pub(super) struct Artifacts {
    pub files: Vec<(String, Bytes)>,
    references: Map<String, Value>,
    key_outputs: Vec<Value>,
}

impl Artifacts {
    pub fn add(&mut self, artifact: Artifact, bytes: impl Into<Bytes>) {
        let Artifact {
            file,
            kind,
            media_type,
            key,
        } = artifact;
        let reference = self.file(file.to_owned(), kind, media_type, bytes.into());
        self.references.insert(key.to_owned(), reference);
    }

    /// Adds the workspace file at `path` as the next key output.
    pub fn add_key_output(&mut self, path: &str, bytes: Bytes) {
        let name = path.rsplit('/').next().unwrap_or(path);
        // With its prefix, the name must fit in a file system's 255 bytes.
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(200))..];
        let file = format!(
            "{}_{}--{name}",
            Artifact::KEY_OUTPUT,
            self.key_outputs.len() + 1
        );
        let media_type = match str::from_utf8(&bytes) {
            Ok(_) => "text/plain",
            Err(_) => "application/octet-stream",
        };
        let mut reference = self.file(file, Artifact::KEY_OUTPUT, media_type, bytes);
        reference["metadata"]["workspace_relative_path"] = path.into();
        self.key_outputs.push(reference);
    }

    fn file(&mut self, file: String, kind: &str, media_type: &str, bytes: Bytes) -> Value {
        let reference = json!({
            "artifact_id": artifact_id(&file),
            "artifact_type": kind,
            "file": file,
            "uri": null,
            "media_type": media_type,
            "byte_size": bytes.len(),
            "sha256": Digest::of(&bytes),
            "metadata": {},
        });
        self.files.push((file, bytes));
        reference
    }
}

/// The record of a run, but for its `uri`s: see [`point_at`].
pub(super) fn build(run: &NewRun, run_id: &str, artifacts: &Artifacts) -> Value {
    let NewRun { evidence, case, .. } = run;
    let mut provider = json!({
        "gateway": run.request["gateway"],
        "provider_name": null,
        "provider_model_id": null,
        "request_id": null,
        "response_id": null,
        "finish_reason": null,
        "native_finish_reason": null,
        "metadata": {},
    });
    for (key, value) in &evidence.provider {
        provider[key] = value.clone();
    }
    let mut files = Value::Object(artifacts.references.clone());
    let runner_metadata = match run.agent_id {
        Some(agent_id) => {
            let openclaw = evidence.openclaw.as_ref();
            let image = run.origin.image.as_ref();
            files["schema_version"] = 1.into();
            files["agent_id"] = json!(agent_id);
            files["container_image"] = json!(image.map(|image| &image.reference));
            files["key_output_artifacts"] = json!(artifacts.key_outputs);
            files["metadata"] = json!({
                "image_id": image.map(|image| &image.id),
                "version": openclaw.map(|openclaw| &openclaw.version),
                "runtime": openclaw.map(|openclaw| &openclaw.runtime),
            });
            json!({"openclaw": files})
        }
        None => json!({"llm_probe": files}),
    };
    json!({
        "identity": {
            "schema_version": 1,
            "run_id": run_id,
            "case_id": case.id,
            "suite_id": run.suite_id,
            "run_profile_id": run.run_profile_id,
            "runner_type": case.runner,
            "arm_id": run.arm_id,
        },
        "status": evidence.status(),
        "timing": {
            "queued_at": run.origin.command.min(evidence.started_at),
            "started_at": evidence.started_at,
            "completed_at": evidence.completed_at.max(evidence.started_at),
            "duration_seconds": round(evidence.duration.as_secs_f64(), 4),
        },
        "request": run.request,
        "provider": provider,
        "usage": usage(evidence.usage),
        "learner_usage": usage(evidence.learner_usage),
        "trace": evidence.trace,
        "output_artifacts": artifacts.key_outputs,
        "error": evidence.error.as_ref().map(|error| json!({
            "code": error.code,
            "message": error.message,
            "error_type": null,
            "retryable": error.blame != Blame::Agent,
            "provider_code": null,
            "metadata": {"blame": error.blame},
        })),
        "runner_metadata": runner_metadata,
        "guidelines": evidence.guidelines,
        "omissions": evidence.omissions,
    })
}

fn usage(usage: Usage) -> Value {
    let mut normalized = json!(usage);
    let cost = normalized
        .as_object_mut()
        .and_then(|fields| fields.shift_remove("cost_usd"));
    json!({"normalized": normalized, "cost_usd": cost, "raw_provider_usage": null})
}

/// Points each artifact's `uri` at the folder of `slot`, wherever the record was made.
pub(super) fn point_at(record: &mut Value, slot: &RunSlot) {
    fn visit(value: &mut Value, folder: &Path) {
        if let Some(file) = value.get("file").and_then(Value::as_str) {
            let uri = reqwest::Url::from_file_path(folder.join(file));
            value["uri"] = uri.ok().map(String::from).into();
            return;
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| visit(item, folder)),
            Value::Object(fields) => fields.values_mut().for_each(|item| visit(item, folder)),
            _ => {}
        }
    }
    for key in ["output_artifacts", "runner_metadata"] {
        if let Some(value) = record.get_mut(key) {
            visit(value, &slot.artifacts());
        }
    }
}

/// The fields of a record that say how it ended, whether clawlab or pae wrote it.
#[derive(Deserialize)]
pub(super) struct Head {
    pub identity: Identity,
    status: Status,
    error: Option<StoredError>,
    pub timing: Timing,
    pub usage: StoredUsage,
}

/// The rest of the evidence in a record.
#[derive(Deserialize)]
pub(super) struct Body {
    pub trace: Vec<Event>,
    pub provider: Map<String, Value>,
    pub learner_usage: Option<StoredUsage>,
    #[serde(default)]
    pub guidelines: Vec<String>,
    #[serde(default)]
    pub omissions: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Identity {
    pub run_id: String,
}

#[derive(Deserialize)]
pub(super) struct Timing {
    pub started_at: Option<Timestamp>,
    pub completed_at: Option<Timestamp>,
    pub duration_seconds: Option<f64>,
}

#[derive(Deserialize)]
struct StoredError {
    code: String,
    message: String,
    metadata: ErrorMetadata,
}

#[derive(Deserialize)]
struct ErrorMetadata {
    blame: Option<Blame>,
}

#[derive(Deserialize)]
pub(super) struct StoredUsage {
    normalized: Map<String, Value>,
    cost_usd: Option<f64>,
}

impl Head {
    pub fn error(&self) -> Option<RunError> {
        let error = self.error.as_ref()?;
        // pae does not say whose fault a failure is; only this status can never be the agent's.
        let blame = error.metadata.blame.unwrap_or(match self.status {
            Status::ProviderError => Blame::Infrastructure,
            _ => Blame::Agent,
        });
        Some(RunError::new(
            self.status,
            blame,
            &error.code,
            &error.message,
        ))
    }
}

impl StoredUsage {
    pub fn get(&self) -> Usage {
        counts(&self.normalized, self.cost_usd)
    }
}

/// pae writes null for a count that it does not know.
pub(super) fn counts(fields: &Map<String, Value>, cost_usd: Option<f64>) -> Usage {
    let count = |name| fields.get(name).and_then(Value::as_u64).unwrap_or(0);
    Usage {
        input_tokens: count("input_tokens"),
        output_tokens: count("output_tokens"),
        total_tokens: count("total_tokens"),
        reasoning_tokens: count("reasoning_tokens"),
        cached_input_tokens: count("cached_input_tokens"),
        cache_write_tokens: count("cache_write_tokens"),
        cost_usd,
    }
}
