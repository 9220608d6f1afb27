//! Saving a trial's evidence, and loading it again.

use std::{borrow::Cow, time::Duration};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Origin, Result, RunIndex, RunSlot, Slot, Store, StoreError,
    artifact::{Artifact, Artifacts, point_at},
    json, read_file,
    record::{self, Body, Head},
    remove_file, write_file,
};
use crate::{
    config::Case,
    evidence::{Event, Evidence, OpenClawEvidence},
    id::Id,
    redact::Redactor,
    workspace::{self, Entry, Tree},
};

/// The folder inside a snapshot.
const SNAPSHOT_ROOT: &str = "workspace";

/// A finished trial, with all that its files say about it.
pub struct NewRun<'a> {
    pub suite_id: &'a Id,
    pub run_profile_id: &'a Id,
    pub arm_id: &'a Id,
    pub case: &'a Case,
    pub agent_id: Option<&'a Id>,
    /// pae's `request`.
    pub request: Value,
    /// What `origin.fingerprint` is the hash of.
    pub payload: Value,
    pub origin: Origin,
    pub evidence: &'a Evidence,
    /// The workspace that the trial started from.
    pub before: &'a Tree,
    pub redactor: &'a Redactor,
}

/// A trial read back from the store.
#[derive(Clone, Debug)]
pub struct StoredRun {
    pub run_id: String,
    /// `run_N.json`, with its `uri`s pointing at where the artifacts are now.
    pub record: Value,
    pub evidence: Evidence,
    /// What the trial changed in its workspace, as a unified diff.
    pub diff: String,
}

/// What was said and changed in a trial: what reports show, without the cost of its snapshot.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub trace: Vec<Event>,
    pub guidelines: Vec<String>,
    pub diff: String,
    pub openclaw_version: Option<String>,
}

impl Store {
    /// Stores `run` in `slot`, with every secret masked.
    pub fn save_run(&self, slot: &RunSlot, run: NewRun) -> Result<RunIndex> {
        let NewRun {
            evidence, redactor, ..
        } = run;
        let run_id = format!("run_{}", uuid::Uuid::new_v4().simple());
        let artifacts = pack(&run).map_err(StoreError::write(&slot.artifacts()))?;
        let mut record = record::build(&run, &run_id, &artifacts);
        redactor.json(&mut record);

        let mut error = evidence.error.clone();
        if let Some(error) = &mut error {
            error.message = redactor.text(&error.message).into_owned();
        }
        let mut warnings = Vec::new();
        if !evidence.omissions.is_empty() {
            warnings.push("the snapshot leaves out some files; `clawlab show` lists them".into());
        }
        let files = artifacts.files.iter();
        let mut index = RunIndex {
            run_id,
            error,
            completed_at: evidence.completed_at,
            duration_seconds: record["timing"]["duration_seconds"].as_f64(),
            usage: evidence.usage,
            learner_usage: evidence.learner_usage,
            rule_count: evidence.guidelines.len(),
            warnings,
            record_bytes: 0,
            artifacts: files
                .map(|(name, bytes)| (name.clone(), bytes.len() as u64))
                .collect(),
            origin: Some(run.origin.clone()),
        };
        let mut input = json!({
            "fingerprint": run.origin.fingerprint.whole,
            "fingerprint_version": 1,
            "hash_algorithm": "sha256",
            "kind": "run",
            "payload": run.payload,
        });
        redactor.json(&mut input["payload"]);

        self.supersede(slot)?;
        for (name, bytes) in &artifacts.files {
            write_file(&slot.artifacts().join(name), bytes)?;
        }
        commit(slot, record, input, &mut index)?;
        Ok(index)
    }

    /// As [`Store::restore`], with the record's `uri`s pointing at the copy.
    pub fn restore_run(
        &self,
        source: &RunSlot,
        slot: &RunSlot,
        index: &mut RunIndex,
    ) -> Result<()> {
        let record = json::load(&source.record());
        if let Err(StoreError::Damaged { .. }) = record {
            source.disown()?;
        }
        let record = record?;
        let input = json::load(&source.fingerprint_input())?;
        self.supersede(slot)?;
        for name in super::names_after(&source.artifacts(), "")? {
            if let Some(bytes) = read_file(&source.artifacts().join(&name))? {
                write_file(&slot.artifacts().join(name), bytes)?;
            }
        }
        commit(slot, record, input, index)?;
        self.release(source, slot)
    }
}

fn commit(slot: &RunSlot, mut record: Value, mut input: Value, index: &mut RunIndex) -> Result<()> {
    point_at(&mut record, slot);
    let record = json::render(record);
    index.record_bytes = record.len() as u64;
    input["trial"] = json!(index);
    write_file(&slot.fingerprint_input(), json::render(input))?;
    write_file(&slot.record(), record)
}

fn pack(run: &NewRun) -> std::io::Result<Artifacts> {
    let NewRun {
        evidence, redactor, ..
    } = run;
    let mut artifacts = Artifacts::default();
    if let Some(openclaw) = &evidence.openclaw {
        for (artifact, value) in [
            (Artifact::CONFIG, &openclaw.config),
            (Artifact::RAW_TRACE, &openclaw.raw_trace),
        ] {
            let mut value = value.clone();
            redactor.json(&mut value);
            artifacts.add(artifact, format!("{value:#}\n"));
        }
        artifacts.add(Artifact::LOGS, redactor.text(&openclaw.logs).into_owned());
    }
    if let Some(after) = &evidence.workspace {
        let after = masked(after, redactor);
        artifacts.add(
            Artifact::SNAPSHOT,
            workspace::to_tar_gz(&after, SNAPSHOT_ROOT)?,
        );
        artifacts.add(
            Artifact::DIFF,
            workspace::diff(&masked(run.before, redactor), &after),
        );
        for path in &run.case.key_outputs {
            if let Some(bytes) = after.file(path) {
                artifacts.add_key_output(path, bytes.clone());
            }
        }
    }
    if !evidence.outside.is_empty() {
        let outside = masked(&evidence.outside, redactor);
        artifacts.add(Artifact::OUTSIDE, workspace::to_tar_gz(&outside, "")?);
    }
    Ok(artifacts)
}

/// `tree` as it is stored: without a secret in any name, file or link.
pub fn masked(tree: &Tree, redactor: &Redactor) -> Tree {
    let mut clean = Tree::default();
    for (path, entry) in tree.iter() {
        let mut entry = entry.clone();
        match &mut entry {
            Entry::File { bytes, .. } => {
                if let Cow::Owned(changed) = redactor.bytes(bytes) {
                    *bytes = changed.into();
                }
            }
            Entry::Link { target } => *target = redactor.text(target).into_owned(),
            Entry::Dir => {}
        }
        clean.insert(&redactor.text(path), entry);
    }
    clean
}

fn openclaw_metadata(record: &Value) -> &Value {
    &record["runner_metadata"]["openclaw"]["metadata"]
}

impl RunSlot {
    /// Reads the whole trial. Artifacts are found beside the record, never by their `uri`.
    pub fn load(&self) -> Result<StoredRun> {
        let path = self.record();
        let mut record = json::load(&path)?;
        let damaged = |error| StoreError::damaged(&path, error);
        let head = Head::deserialize(&record).map_err(damaged)?;
        let body = Body::deserialize(&record).map_err(damaged)?;
        point_at(&mut record, self);

        let openclaw = openclaw_metadata(&record);
        let openclaw = match self.text(Artifact::CONFIG)? {
            Some(config) => Some(OpenClawEvidence {
                version: openclaw["version"].as_str().unwrap_or_default().to_owned(),
                config: serde_json::from_str(&config).unwrap_or_default(),
                raw_trace: (self.text(Artifact::RAW_TRACE)?).map_or(Value::Null, |text| {
                    serde_json::from_str(&text).unwrap_or(text.into())
                }),
                logs: self.text(Artifact::LOGS)?.unwrap_or_default(),
                runtime: openclaw["runtime"].clone(),
            }),
            None => None,
        };
        let seconds = head.timing.duration_seconds.unwrap_or_default();
        let evidence = Evidence {
            error: head.error(),
            started_at: head.timing.started_at.unwrap_or_default(),
            completed_at: head.timing.completed_at.unwrap_or_default(),
            duration: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            trace: body.trace,
            usage: head.usage.get(),
            provider: body.provider,
            workspace: self.tree(Artifact::SNAPSHOT, SNAPSHOT_ROOT)?,
            outside: self.tree(Artifact::OUTSIDE, "")?.unwrap_or_default(),
            omissions: body.omissions,
            guidelines: body.guidelines,
            learner_usage: body
                .learner_usage
                .map(|usage| usage.get())
                .unwrap_or_default(),
            openclaw,
        };
        let diff = self.text(Artifact::DIFF)?.unwrap_or_default();
        Ok(StoredRun {
            run_id: head.identity.run_id,
            record,
            evidence,
            diff,
        })
    }

    pub fn transcript(&self) -> Result<Transcript> {
        let path = self.record();
        let record = json::load(&path)?;
        let body = Body::deserialize(&record).map_err(|error| StoreError::damaged(&path, error))?;
        Ok(Transcript {
            trace: body.trace,
            guidelines: body.guidelines,
            diff: self.text(Artifact::DIFF)?.unwrap_or_default(),
            openclaw_version: openclaw_metadata(&record)["version"]
                .as_str()
                .map(str::to_owned),
        })
    }

    /// Makes a run that turned out to be damaged count as missing from now on.
    pub fn disown(&self) -> Result<()> {
        remove_file(&self.fingerprint_input())
    }

    fn text(&self, artifact: Artifact) -> Result<Option<String>> {
        let bytes = read_file(&self.artifacts().join(artifact.file))?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn tree(&self, artifact: Artifact, root: &str) -> Result<Option<Tree>> {
        let path = self.artifacts().join(artifact.file);
        let snapshot = read_file(&path)?.map(|bytes| workspace::from_tar_gz(&bytes, root));
        let snapshot = snapshot
            .transpose()
            .map_err(|error| StoreError::damaged(&path, error))?;
        Ok(snapshot.map(|snapshot| snapshot.tree))
    }
}
