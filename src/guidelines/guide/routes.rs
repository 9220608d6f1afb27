//! The sidecar's routes as a campaign serves them to the plugin in a container.
//!
//! The agent can reach them too, so those that configure or judge are not among them.

use axum::{
    Extension, Json, Router,
    extract::{DefaultBodyLimit, Query, State},
    routing::{get, post},
};
use serde::Deserialize;

use super::{Guide, Source};
use crate::{
    guidelines::{
        render,
        rule::RuleId,
        server::body::{Fields, LARGEST_BODY, Malformed},
        wire::{Health, Item, Lifetime, RulesReply, StepReply},
    },
    redact::Redactor,
};

/// Between two calls of `settle`. A turn makes one, and one more for each retry.
const MOST_QUEUED: usize = 32;

#[derive(Deserialize)]
struct Turn {
    /// Given when a turn begins in this conversation.
    task_id: Option<String>,
}

impl Guide {
    /// The routes that the plugin calls. No learner hears of what `secrets` masks.
    pub fn router(&self, secrets: Redactor) -> Router {
        let health = async |State(guide): State<Self>| Json(Health::new(guide.learns()));
        Router::new()
            .route("/health", get(health))
            .route("/rules/{*agent}", get(rules))
            .route("/step", post(step).layer(Extension(secrets)))
            .layer(DefaultBodyLimit::max(LARGEST_BODY))
            .with_state(self.clone())
    }
}

async fn rules(
    State(guide): State<Guide>,
    Query(Turn { task_id }): Query<Turn>,
) -> Json<RulesReply> {
    let item = |text: &String, tactical| Item {
        id: RuleId::of_text(text),
        text: text.clone(),
        tactical,
        ..Item::default()
    };
    let mut items = Vec::new();
    match &guide.0.source {
        Source::Frozen(rules) => items.extend(rules.iter().map(|text| item(text, false))),
        _ => guide.0.trial.send_modify(|trial| {
            items.extend(trial.rules.iter().map(|text| item(text, false)));
            for (task, learned) in &trial.learned {
                let tactical = learned.lifetime == Lifetime::Tactical;
                if (!tactical || Some(task) == task_id.as_ref())
                    && !trial.rules.contains(&learned.text)
                {
                    items.push(item(&learned.text, tactical));
                }
            }
            if let Some(task) = task_id {
                trial.enter(&task);
                trial.awaited.push(task);
            }
        }),
    }
    let texts: Vec<_> = items.iter().map(|item| item.text.clone()).collect();
    Json(RulesReply {
        rules: render(&texts),
        rule_count: items.len(),
        items: Some(items),
        rejected_ids: Vec::new(),
        learning: guide.learns(),
    })
}

async fn step(
    State(guide): State<Guide>,
    Extension(secrets): Extension<Redactor>,
    fields: Fields,
) -> Result<Json<StepReply>, Malformed> {
    let mut step = fields.step()?;
    step.mask(&secrets);
    // A report that nothing awaits is late, from a trial that has ended.
    let queued = guide.0.trial.send_if_modified(|trial| {
        let awaited = trial.awaited.iter().position(|task| *task == step.task_id);
        let wanted = awaited.map(|at| trial.awaited.remove(at)).is_some();
        if wanted && trial.queued.len() < MOST_QUEUED {
            trial.queued.push(step);
        }
        wanted
    });
    let reason = if queued {
        "queued until the turn is settled"
    } else {
        "nothing is learned from this turn"
    };
    Ok(Json(StepReply::skipped(reason)))
}
