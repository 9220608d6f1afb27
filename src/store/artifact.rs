//! The files in `run_N.artifacts`, and the references to them in a run's record.

use bytes::Bytes;
use serde_json::{Map, Value, json};

use super::RunSlot;
use crate::digest::Digest;

/// The folder inside a snapshot.
pub(super) const SNAPSHOT_ROOT: &str = "workspace";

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
    pub references: Map<String, Value>,
    pub key_outputs: Vec<Value>,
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

/// Calls `visit` with each reference in `record`, and the name of its file.
pub(super) fn each_reference(record: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
    fn search(value: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
        if let Some(file) = value.get("file").and_then(Value::as_str).map(str::to_owned) {
            return visit(&file, value);
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| search(item, visit)),
            Value::Object(fields) => fields.values_mut().for_each(|item| search(item, visit)),
            _ => {}
        }
    }
    for key in ["output_artifacts", "runner_metadata"] {
        if let Some(value) = record.get_mut(key) {
            search(value, visit);
        }
    }
}

/// Points each artifact's `uri` at the folder of `slot`, wherever the record was made.
pub(super) fn point_at(record: &mut Value, slot: &RunSlot) {
    let folder = slot.artifacts();
    each_reference(record, &mut |file, reference| {
        let uri = reqwest::Url::from_file_path(folder.join(file));
        reference["uri"] = uri.ok().map(String::from).into();
    });
}
