//! Puts a trial's evidence in its slot, with every secret masked.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::{
    Origin, Result, RunIndex, RunSlot, Store, StoreError,
    artifact::{Artifact, Artifacts, SNAPSHOT_ROOT, point_at},
    disk::{files_in, read_file, write_file},
    json, record,
};
use crate::{
    config::Case,
    evidence::Evidence,
    id::Id,
    redact::Redactor,
    workspace::{self, Entry, Tree},
};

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

impl Store {
    /// What `slot` held moves to the history.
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
        let record = json::load(&source.record())?;
        let input = json::load(&source.fingerprint_input())?;
        // `slot` may hold a damaged copy of `source`, which goes to the same place in the history.
        let mut artifacts = Vec::new();
        for path in files_in(&source.artifacts())? {
            let copy = slot.artifacts().join(path.file_name().unwrap_or_default());
            artifacts.extend(read_file(&path)?.map(|bytes| (copy, bytes)));
        }
        self.supersede(slot)?;
        for (path, bytes) in artifacts {
            write_file(&path, bytes)?;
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
