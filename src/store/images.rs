//! The id that each image reference last had, so that stored trials are found without an engine.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::{Result, Store, disk::write_file, json};

#[derive(Deserialize)]
struct Record {
    images: BTreeMap<String, String>,
}

impl Store {
    fn images_file(&self) -> PathBuf {
        self.outputs.join("images.json")
    }

    /// Ids by reference.
    pub fn images(&self) -> Result<BTreeMap<String, String>> {
        let record = json::read::<Record>(&self.images_file())?.ours();
        Ok(record.map(|record| record.images).unwrap_or_default())
    }

    pub fn remember_images(&self, images: &BTreeMap<String, String>) -> Result<()> {
        if self.images()? == *images {
            return Ok(());
        }
        write_file(&self.images_file(), json::render(json!({"images": images})))
    }
}
