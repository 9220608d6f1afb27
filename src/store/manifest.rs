//! pae's manifests. They are written for other readers: clawlab finds a trial by its own files, so
//! a lost or damaged manifest loses nothing, and the next campaign writes it again.

use std::path::Path;

use serde_json::Value;

use super::{
    Found, Result, Store,
    disk::{read_file, write_file},
    json,
};

impl Store {
    /// Makes the file `name` in `folder` hold `record`, unless it already does.
    pub fn write_manifest(&self, folder: &Path, name: &str, record: Value) -> Result<()> {
        let (path, text) = (folder.join(name), json::render(record));
        match read_file(&path)? {
            Some(old) if old == text.as_bytes() => return Ok(()),
            Some(old) if json::origin(&path, &old)? == Found::Pae => {
                self.keep_paes(&path)?;
            }
            _ => {}
        }
        write_file(&path, text)
    }

    /// Fails if a newer clawlab has written to `folder`.
    pub fn check_version(&self, folder: &Path) -> Result<()> {
        json::check_version(&folder.join("manifest.json"))
    }
}
