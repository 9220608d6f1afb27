//! Keeps what a learner's model answered, so that no question is paid for twice.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;

use super::{EvolveError, Result};
use crate::{digest::Digest, evidence::Usage, files::write_atomic};

/// One file for each answer, named by the digest of all that it depends on.
pub(super) struct Journal {
    pub folder: PathBuf,
    /// Ask everything again, as `--rerun` does.
    pub afresh: bool,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    format_version: u32,
    answer: T,
    usage: Usage,
}

impl Journal {
    /// An entry that cannot be read is only a question to ask again.
    pub fn recall<T: DeserializeOwned>(&self, key: Digest) -> Option<(T, Usage)> {
        let bytes = fs::read(self.path(key)).ok().filter(|_| !self.afresh)?;
        let entry: Entry<T> = serde_json::from_slice(&bytes).ok()?;
        Some((entry.answer, entry.usage))
    }

    pub fn keep(&self, key: Digest, answer: &impl Serialize, usage: Usage) -> Result<()> {
        let entry = Entry {
            format_version: 1,
            answer,
            usage,
        };
        let path = self.path(key);
        write_atomic(&path, json!(entry).to_string())
            .map_err(|cause| EvolveError::Write { path, cause })
    }

    fn path(&self, key: Digest) -> PathBuf {
        self.folder.join(format!("{key}.json"))
    }
}
