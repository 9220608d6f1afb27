//! Tells a whole run from one that a power cut has damaged.
//!
//! Runs are not synced one by one, so any file of the last ones may be missing, short, or of the
//! right size and full of zeros. Such a run counts as missing, and is made again.

use std::{
    fs::{self, File},
    os::unix::fs::FileExt,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Artifact, Result, RunIndex, RunSlot, StoreError,
    artifact::each_reference,
    disk::{read_file, remove_file, unless_absent},
    json,
};
use crate::digest::Digest;

/// What grades and reports are made from. The other artifacts may be deleted to save room.
const NEEDED: [Artifact; 3] = [Artifact::SNAPSHOT, Artifact::OUTSIDE, Artifact::DIFF];

impl RunSlot {
    /// By the sizes of the files and the record's last byte, which is cheap enough for every plan.
    pub(super) fn looks_whole(&self, index: &RunIndex) -> Result<bool> {
        let path = self.record();
        let record = unless_absent(File::open(&path)).map_err(StoreError::read(&path))?;
        let mut end = [0; 2];
        let last = index.record_bytes.saturating_sub(1);
        let read = record.map(|file| file.read_at(&mut end, last)).transpose();
        if read.map_err(StoreError::read(&path))? != Some(1) || end[0] != b'\n' {
            // It may have another size because a newer clawlab wrote it.
            return json::check_version(&path).map(|()| false);
        }
        for Artifact { file, .. } in NEEDED {
            let Some(&bytes) = index.artifacts.get(file) else {
                continue;
            };
            let path = self.artifacts().join(file);
            let found = unless_absent(fs::metadata(&path)).map_err(StoreError::read(&path))?;
            if found.is_none_or(|found| found.len() != bytes) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// By every byte: the record is JSON, and each artifact that is there has its digest.
    pub fn is_whole(&self) -> Result<bool> {
        #[derive(Deserialize, Serialize)]
        struct References {
            runner_metadata: Value,
        }
        let Some(references) = json::read::<References>(&self.record())?.ours() else {
            return Ok(false);
        };
        let mut digests = Vec::new();
        each_reference(&mut json!(references), &mut |file, reference| {
            digests.push((self.artifacts().join(file), reference["sha256"].take()));
        });
        for (path, digest) in digests {
            if read_file(&path)?.is_some_and(|bytes| json!(Digest::of(bytes)) != digest) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes a run that turned out to be damaged count as missing from now on.
    pub fn disown(&self) -> Result<()> {
        remove_file(&self.fingerprint_input())
    }
}
