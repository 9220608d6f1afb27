//! Gives each arm's image the id that its trials are known by, whichever engine runs them.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use super::{Campaign, CampaignError};
use crate::{
    engine::{EngineError, Image},
    plan::Key,
    store::{KnownImages, StoreError},
};

/// How long an engine may take to name an image's id before the remembered one is used.
const ENGINE_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(super) struct Images {
    known: KnownImages,
    /// By reference, each under the engine's own id.
    at_engine: HashMap<String, Image>,
}

impl Campaign {
    /// Gives each image the id that it last had.
    pub(super) fn recall_images(&mut self) -> Result<(), StoreError> {
        self.images.known = self.store.images()?;
        self.apply_images();
        Ok(())
    }

    /// Gives each image the id that the engine has for it or, failing that, the one it last had.
    pub(super) async fn find_images(&mut self) -> Result<(), StoreError> {
        self.recall_images()?;
        let images = self.design.arms.iter().filter_map(|arm| arm.image.clone());
        for reference in images.map(|image| image.reference).collect::<BTreeSet<_>>() {
            let find = async {
                match self.engine.get().await?.find_image(&reference).await? {
                    Some(image) => self.adopt(image).await,
                    None => Ok(false),
                }
            };
            // An engine that fails or hangs is an error only if a trial must run.
            drop(tokio::time::timeout(ENGINE_PATIENCE, find).await);
        }
        Ok(())
    }

    /// Pulls those that the engine lacks, and returns whether any id is news.
    pub(super) async fn require_images(
        &mut self,
        references: BTreeSet<String>,
    ) -> Result<bool, CampaignError> {
        let mut news = false;
        for reference in references {
            let image = self.engine.get().await?.image(&reference).await?;
            news |= self.adopt(image).await?;
        }
        Ok(news)
    }

    pub(super) fn remember_images(&self) -> Result<(), StoreError> {
        self.store.remember_images(&self.images.known)
    }

    /// What the engine is to start for a trial.
    pub(super) fn image_to_start(&self, key: Key) -> Option<&Image> {
        self.images
            .at_engine
            .get(&self.design.image(key)?.reference)
    }

    async fn adopt(&mut self, image: Image) -> Result<bool, EngineError> {
        let other_ids = self.engine.get().await?.other_ids(&image).await;
        self.images
            .known
            .note(&image.reference, &image.id, other_ids);
        self.images.at_engine.insert(image.reference.clone(), image);
        Ok(self.apply_images())
    }

    /// Returns whether an arm's id has changed.
    fn apply_images(&mut self) -> bool {
        let mut changed = false;
        for image in self
            .design
            .arms
            .iter_mut()
            .filter_map(|arm| arm.image.as_mut())
        {
            if let Some(id) = self
                .images
                .known
                .id(&image.reference)
                .filter(|id| *id != image.id)
            {
                id.clone_into(&mut image.id);
                changed = true;
            }
        }
        changed
    }
}
