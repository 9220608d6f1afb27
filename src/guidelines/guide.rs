//! One arm's guidelines during a campaign.

use std::{path::Path, sync::Arc};

use axum::{
    Json, Router,
    extract::State,
    routing::{get, post},
};
use serde_json::json;

use super::{
    file::{FileError, GuidelineFile},
    render,
    rule::RuleId,
    wire::{Health, Item, RulesReply},
};
use crate::{digest::Digest, evidence::Usage};

/// A fault of the sidecar or of the learner's provider. It is never the agent's.
#[derive(Debug, thiserror::Error)]
pub enum GuideError {
    #[error("the guideline sidecar failed: {0}")]
    Sidecar(String),
}

/// Cheap to clone. Around each trial: [`rules`](Self::rules) before, [`settle`](Self::settle) after.
#[derive(Clone, Debug)]
pub struct Guide(Arc<Vec<String>>);

impl Guide {
    /// The rules of a guideline file, frozen.
    pub fn file(path: &Path) -> Result<Self, FileError> {
        Ok(Self::frozen(GuidelineFile::read(path)?.texts()?))
    }

    pub fn frozen(rules: Vec<String>) -> Self {
        Self(Arc::new(rules))
    }

    /// Covers what the model is told, so comments and layout in a file rerun nothing.
    pub fn digest(&self) -> Digest {
        Digest::of(render(&self.0))
    }

    /// Begins a trial, and gives the rules that must reach the model in it.
    pub async fn rules(&self) -> Result<Vec<String>, GuideError> {
        Ok(self.0.to_vec())
    }

    /// Learns from the turns since the last call, and gives what that cost.
    pub async fn settle(&self) -> Result<Usage, GuideError> {
        Ok(Usage::default())
    }

    /// The routes that the plugin calls.
    pub fn router(&self) -> Router {
        let frozen = || async { Json(json!({"skipped": true, "reason": "the rules are frozen"})) };
        Router::new()
            .route("/health", get(|| async { Json(Health::new(false)) }))
            .route("/rules/{agent}", get(serve_rules))
            .route("/step", post(frozen))
            .with_state(self.clone())
    }
}

async fn serve_rules(State(guide): State<Guide>) -> Json<RulesReply> {
    let items = guide.0.iter().map(|text| Item {
        id: RuleId::of_text(text),
        text: text.clone(),
        ..Item::default()
    });
    Json(RulesReply {
        rules: render(&guide.0),
        rule_count: guide.0.len(),
        items: Some(items.collect()),
        ..RulesReply::default()
    })
}
