//! The id that each image reference last had, so that stored trials are found without an engine.

use std::{collections::BTreeMap, iter, path::PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Result, Store, disk::write_file, json};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownImages {
    /// Ids by reference.
    images: BTreeMap<String, String>,
    /// Docker knows a pulled image by the digest of its configuration, and a cluster by its
    /// registry's digest. The one that was met first is its id, and the others lead to it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    aliases: BTreeMap<String, String>,
}

impl KnownImages {
    pub fn id(&self, reference: &str) -> Option<&str> {
        self.images.get(reference).map(String::as_str)
    }

    /// Notes what an engine says of `reference`.
    pub fn note(&mut self, reference: &str, id: &str, other_ids: Vec<String>) {
        let digests: Vec<_> = iter::once(id.to_owned()).chain(other_ids).collect();
        let ids = || self.images.values().chain(self.aliases.values());
        let met = |digest| {
            self.aliases
                .get(digest)
                .or_else(|| ids().find(|id| *id == digest))
        };
        let id = digests.iter().find_map(met).unwrap_or(&digests[0]).clone();
        let others = digests.into_iter().filter(|digest| *digest != id);
        self.aliases
            .extend(others.map(|digest| (digest, id.clone())));
        self.images.insert(reference.to_owned(), id);
    }
}

impl Store {
    fn images_file(&self) -> PathBuf {
        self.outputs.join("images.json")
    }

    pub fn images(&self) -> Result<KnownImages> {
        Ok(json::read(&self.images_file())?.ours().unwrap_or_default())
    }

    pub fn remember_images(&self, images: &KnownImages) -> Result<()> {
        if self.images()? == *images {
            return Ok(());
        }
        write_file(&self.images_file(), json::render(json!(images)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_keeps_its_id_from_engine_to_engine_until_it_changes() {
        let (docker, cluster) = (("config", vec!["served".to_owned()]), ("served", vec![]));
        for turns in [[&docker, &cluster, &docker], [&cluster, &docker, &cluster]] {
            let mut known = KnownImages::default();
            for (id, others) in turns {
                known.note("image", id, others.clone());
                assert_eq!(known.id("image"), Some(turns[0].0));
            }
            known.note("image", "rebuilt", vec![]);
            assert_eq!(known.id("image"), Some("rebuilt"));
            known.note("image", "served", vec![]);
            assert_eq!(known.id("image"), Some(turns[0].0));
        }
    }
}
