//! The guidelines of each arm.

use std::collections::HashMap;

use clap::ValueEnum;

use super::{GuidelinesInfo, GuidelinesKind};
use crate::{
    config::{Arm, Env, Guidelines, Selection},
    digest::Digest,
    guidelines::{Guide, GuidelineFile, SetupError},
    model::Client,
    plan::Key,
};

/// A guide for each arm that has guidelines and, where it learns, for each model and pass.
pub(super) struct Guides {
    /// By model, arm and repetition.
    guides: HashMap<(usize, usize, u32), Guide>,
    infos: Vec<Option<GuidelinesInfo>>,
    models: usize,
}

impl Guides {
    /// `client` gives the client for the learner of a pass.
    pub fn new(
        selection: &Selection,
        env: &Env,
        client: impl Fn(Key) -> Client,
    ) -> Result<Self, SetupError> {
        let (profile, models) = (&selection.run_profile, &selection.suite.models);
        let (mut guides, mut infos) = (HashMap::new(), vec![None; profile.arms.len()]);
        for (arm, Arm { guidelines, .. }) in profile.arms.iter().enumerate() {
            let Some(guidelines) = guidelines else {
                continue;
            };
            for (at, model) in models.iter().enumerate() {
                let for_pass = |repetition| {
                    Guide::for_arm(
                        guidelines,
                        model,
                        &client(Key {
                            model: at,
                            case: 0,
                            repetition,
                            arm,
                        }),
                        env,
                    )
                };
                let mut guide = for_pass(0)?;
                if at == 0 {
                    infos[arm] = Some(info(guidelines, guide.digest())?);
                }
                for repetition in 0..profile.repetitions {
                    if repetition > 0 && guide.learns() {
                        guide = for_pass(repetition)?;
                    }
                    guides.insert((at, arm, repetition), guide.clone());
                }
            }
        }
        Ok(Self {
            guides,
            infos,
            models: models.len(),
        })
    }

    pub fn of(&self, key: Key) -> Option<&Guide> {
        self.guides.get(&(key.model, key.arm, key.repetition))
    }

    /// For each model. Empty if the arm has no guidelines.
    pub fn digests(&self, arm: usize) -> Vec<Digest> {
        let guides = (0..self.models).filter_map(|model| self.guides.get(&(model, arm, 0)));
        guides.map(Guide::digest).collect()
    }

    pub fn info(&self, arm: usize) -> Option<GuidelinesInfo> {
        self.infos[arm].clone()
    }
}

fn info(guidelines: &Guidelines, digest: Digest) -> Result<GuidelinesInfo, SetupError> {
    let (kind, source, rules) = match guidelines {
        Guidelines::File { path, text } => {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            (
                GuidelinesKind::File,
                name,
                GuidelineFile::parse(path, text)?.texts()?,
            )
        }
        Guidelines::Url { url, .. } => (GuidelinesKind::Url, url.clone(), Vec::new()),
        Guidelines::Learn { learner, .. } => {
            let name = learner
                .to_possible_value()
                .map(|value| value.get_name().to_owned());
            (GuidelinesKind::Learn, name.unwrap_or_default(), Vec::new())
        }
    };
    Ok(GuidelinesInfo {
        kind,
        source,
        digest,
        rules,
    })
}
